"""Which tests a task names, given what repeated runs reported."""

from itertools import count

import pytest

from curator.swe.create.measure import Run, measure
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, Result


def measured(before, after, planted=FAILED, seconds=None):
    """`before` and `after` give a round's statuses, from its number."""
    rounds = {False: count(), True: count()}

    def run(named, fixed):
        statuses = (after if fixed else before)(next(rounds[fixed]))
        statuses |= {"planted": planted} if named.fail_to_pass else {}
        results = {
            test: Result(test, status, (seconds or {}).get(test, 0))
            for test, status in statuses.items()
            if test not in named.skip
        }
        return Run(results, ["planted"])

    return measure(run, repeats=3)


def test_row_11_tests_that_passed_before_are_required_too():
    named = measured(
        lambda _: {"target": FAILED, "neighbour": PASSED, "broken": FAILED},
        lambda _: {"target": PASSED, "new": PASSED, "neighbour": PASSED, "broken": FAILED},
    )
    assert (named.fail_to_pass, named.pass_to_pass) == (["new", "target"], ["neighbour"])


def test_tests_that_sleep_get_more_patience():
    def run(named, fixed):
        assert named.stall_seconds == 0
        statuses = {"target": PASSED if fixed else FAILED, "planted": FAILED}
        results = {test: Result(test, status, 0) for test, status in statuses.items()}
        return Run(results, ["planted"], idle_seconds=30 if fixed else 0)

    assert measure(run, repeats=2).stall_seconds == 110


def test_row_17_no_test_run_makes_no_task():
    with pytest.raises(Dropped, match="no test ran"):
        measured(lambda _: {}, lambda _: {})


def test_row_18_a_skip_is_no_pass():
    with pytest.raises(Dropped):
        measured(lambda _: {"a": FAILED, "b": PASSED}, lambda _: {"a": SKIPPED, "b": PASSED})


def test_row_20_ids_that_change_are_left_out():
    named = measured(
        lambda n: {"target": FAILED, f"at[{n}]": FAILED},
        lambda n: {"target": PASSED, f"at[{n + 10}]": PASSED},
    )
    assert (named.fail_to_pass, named.pass_to_pass) == (["target"], [])
    with pytest.raises(Dropped, match="vary"):
        measured(lambda n: {f"at[{n}]": FAILED}, lambda n: {f"at[{n + 10}]": PASSED})


def test_row_20_a_twin_of_an_unstable_test_does_not_cost_the_task():
    numbers = count()

    def run(named, fixed):
        tests = ["target", f"at[{next(numbers)}]"]
        results = {test: Result(test, PASSED if fixed else FAILED) for test in tests}
        planted = [f"twin of {test}" for test in named.fail_to_pass[:1]]
        return Run(results | {"twin of target": Result("twin of target", FAILED)}, planted)

    assert measure(run, repeats=2).fail_to_pass == ["target"]


@pytest.mark.parametrize("odd_round", range(3))
def test_row_23_results_that_change_are_left_out(odd_round):
    named = measured(
        lambda n: {"a": FAILED, "b": PASSED if n == odd_round else FAILED, "c": PASSED},
        lambda n: {"a": PASSED, "b": PASSED, "c": FAILED if n == odd_round else PASSED},
    )
    assert (named.fail_to_pass, named.pass_to_pass) == (["a"], [])


def test_row_25_tests_that_pass_before_the_fix_make_no_task():
    with pytest.raises(Dropped, match="pass without the fix"):
        measured(lambda _: {"a": PASSED}, lambda _: {"a": PASSED})


@pytest.mark.parametrize("status", [PASSED, SKIPPED])
def test_a_planted_test_has_to_fail(status):
    with pytest.raises(Dropped, match="planted"):
        measured(lambda _: {"a": FAILED}, lambda _: {"a": PASSED}, planted=status)


def test_slow_tests_are_left_out_unless_the_fix_is_for_them():
    named = measured(
        lambda _: {"target": FAILED, "quick": PASSED, "slow": PASSED},
        lambda _: {"target": PASSED, "quick": PASSED, "slow": PASSED},
        seconds={"target": 60, "quick": 1, "slow": 30},
    )
    assert (named.fail_to_pass, named.pass_to_pass, named.skip) == (["target"], ["quick"], ["slow"])
