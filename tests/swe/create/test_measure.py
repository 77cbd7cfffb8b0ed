"""Which tests a task names, given how they behave in each round."""

from dataclasses import dataclass, field
from itertools import count

import pytest

from curator.swe.create.measure import confirm, measure
from curator.swe.languages import TestPlan
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, UNFINISHED, Result
from curator.swe.verifier.rounds import Run
from curator.swe.verifier.spec import Cost, Spec

CLOCK = "2020-05-05T12:10:00+00:00"
HANGS = "hangs"


def passes(fixed, round):
    return True


def target(fixed, round):
    return fixed


@dataclass
class ScriptedLab:
    """Each test, named `unit::name`, is a function of the tree and the round."""

    tests: dict
    planted: str = FAILED
    unloadable: set = field(default_factory=set)

    def run(self, spec, rounds, fixed):
        return [self._run(spec, each, fixed) for each in rounds]

    def with_findings(self, spec):
        return spec

    def _run(self, spec, round, fixed):
        units, results = round.units or spec.near, {}
        if self.unloadable & set(units):
            return Run({})
        for test, behave in self.tests.items():
            chosen = test in round.tests or not (round.tests and spec.alone)
            if chosen and test.partition("::")[0] in units and test not in spec.skip:
                outcome = behave(fixed, round, *[results][: behave.__code__.co_argcount - 2])
                if outcome == HANGS:
                    results[test] = Result(test, FAILED, message=UNFINISHED)
                    return Run(results, stopped="too long")
                status = {True: PASSED, False: FAILED}.get(outcome, outcome)
                result = outcome if isinstance(outcome, Result) else Result(test, status)
                results[result.id] = result
        if round.plant:
            results["planted"] = Result("planted", self.planted)
        return Run(results, ["planted"] * round.plant, cost=Cost(1, fixed))


def measured(tests, fair=list, **more):
    lab = ScriptedLab(tests, **more)
    rest = sorted({test.partition("::")[0] for test in tests} - {"a"})
    spec = measure(lab, Spec(near=["a"], clock=CLOCK), TestPlan(["a"], rest), 3, fair).spec
    return confirm(lab, spec)


def test_the_whole_steady_suite_is_named():
    tests = {"a::t": target, "a::near": passes, "z::far": passes, "z::broken": lambda f, r: False}
    spec = measured(tests)
    assert (spec.fail_to_pass, spec.pass_to_pass) == (["a::t"], ["a::near", "z::far"])
    assert spec.target_cost == Cost(1, 1)
    assert Spec.from_json(spec.to_json()).parts[1].tests == ["z::far"]


def test_a_hanging_or_unloadable_piece_costs_only_itself():
    tests = {f"{unit}::t": passes for unit in "bcdef"}
    tests |= {"a::t": target, "c::t": lambda f, r: HANGS, "c::later": passes}
    spec = measured(tests, unloadable={"e"})
    assert sorted(spec.pass_to_pass) == ["b::t", "c::later", "d::t", "f::t"]
    assert spec.skip == ["c::t"]


def test_a_target_that_hangs_does_not_make_targets_of_those_after_it():
    spec = measured({"a::t": lambda fixed, r: fixed or HANGS, "a::later": passes})
    assert (spec.fail_to_pass, spec.pass_to_pass, spec.skip) == (["a::t"], ["a::later"], [])


@pytest.mark.parametrize(
    "unsteady",
    [
        pytest.param(lambda f, r: f or "-12-31" in r.clock, id="passes unfixed on one date"),
        pytest.param(lambda f, r: f and "-02-29" not in r.clock, id="fails fixed on one date"),
        pytest.param(lambda f, r: SKIPPED if r.one_core else f, id="needs two cores"),
        pytest.param(lambda f, r: f and r.slowdown == 1, id="fails under load"),
        pytest.param(lambda f, r: Result(f"a::{r.clock}", PASSED if f else FAILED), id="dated id"),
        pytest.param(lambda f, r: f and SKIPPED, id="is skipped"),
    ],
)
def test_what_is_no_target(unsteady):
    spec = measured({"a::t": target, "a::unsteady": unsteady})
    assert (spec.fail_to_pass, spec.pass_to_pass) == (["a::t"], [])


@pytest.mark.parametrize("odd_run", range(9))
def test_a_target_that_fails_once_makes_no_task(odd_run):
    runs = count()
    with pytest.raises(Dropped):
        measured(
            {"a::t": lambda f, r: f and next(runs) not in (odd_run, odd_run + 1), "a::u": passes}
        )


def test_which_passing_tests_are_required_and_which_are_sensitive():
    def doctest(name, examples):
        return lambda fixed, r: Result(name, PASSED, detail=examples[fixed], home="lib.py")

    tests = {
        "a::t": target,
        "b::timed": lambda f, r: r.slowdown == 1,
        "b::two_cores": lambda f, r: not r.one_core,
        "b::dated": lambda f, r: not r.clock,
        "b::kept": doctest("b::kept", "11"),
        "b::rewritten": doctest("b::rewritten", "12"),
    }
    spec = measured(tests)
    assert (spec.pass_to_pass, spec.sensitive) == (["b::kept", "b::timed"], ["b::timed"])
    assert spec.parts[0].homes == {"b::kept": "lib.py"}


def test_targets_that_need_the_tests_before_them_run_with_those():
    spec = measured({"a::first": passes, "a::t": lambda f, r, ran: f and "a::first" in ran})
    assert (spec.fail_to_pass, spec.alone) == (["a::t"], False)


def test_a_target_that_cannot_be_stated_is_in_no_list():
    spec = measured({"a::t": target, "a::u": target}, fair=lambda tests: tests[:1])
    assert (spec.fail_to_pass, spec.pass_to_pass) == (["a::t"], [])


@pytest.mark.parametrize(
    ("tests", "more", "reason"),
    [
        ({}, {}, "no test ran"),
        ({"a::t": passes}, {}, "pass without the fix"),
        ({"a::t": lambda f, r: False}, {}, "no test passes with the fix"),
        ({"a::t": target}, {"planted": PASSED}, "planted"),
        ({"a::t": target}, {"planted": SKIPPED}, "planted"),
    ],
)
def test_what_makes_no_task(tests, more, reason):
    with pytest.raises(Dropped, match=reason):
        measured(tests, **more)
