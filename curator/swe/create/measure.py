"""Naming a task's tests: those that the fix is for, and those that have to go on passing.

A test is named only if it behaves alike on other dates and on one core.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import cycle, islice

from curator.harbor.clock import telling_dates
from curator.harbor.sandbox import tail
from curator.swe.create.lab import Lab
from curator.swe.create.survey import FIRST_GUESS, MOST_MENDINGS, Survey, Units, survey, unfinished
from curator.swe.languages import TestPlan
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier import targets
from curator.swe.verifier.reports import FAILED, PASSED, Result
from curator.swe.verifier.roles import role_of
from curator.swe.verifier.rounds import Round, Run
from curator.swe.verifier.spec import Cost, Part, Spec

VARYING = "the tests' ids or results vary"
MOST_SETTLINGS = 4
QUICK_SECONDS = 3
"""Targets that take less are tried on more dates, and under a heavier load."""
SLOWDOWN, HEAVY_SLOWDOWN = 2, 6
DAYS_LATER = (37, 129, 222)


@dataclass(frozen=True)
class Measurement:
    spec: Spec
    failures: Mapping[str, str]
    """Why each target fails without the fix, where that is known."""


def measure(
    lab: Lab,
    spec: Spec,
    plan: TestPlan,
    repeats: int,
    fair: Callable[[Sequence[str]], Sequence[str]] = list,
) -> Measurement:
    """`fair` keeps the would-be targets that an instruction can state."""
    near = survey(lab, spec, [tuple(spec.near)], None)
    spec = replace(spec, skip=near.skip)
    after = {test: each for run in near.runs.values() for test, each in run.results.items()}
    passing = {test for run in near.runs.values() for test in run.passed}
    if not passing:
        raise Dropped("no test passes with the fix" if after else "no test ran", tail(near.log))
    unfixed = _without_fix(lab, spec, near)
    before = unfixed.results
    # A solver has no way to know a doctest that the fix brings.
    brought = {test for test in passing if _is_in_source(after[test], spec)}
    mended = sorted(passing - unfixed.passed - brought)
    if not mended:
        raise _nothing_to_fix(after)
    stated = list(fair(mended))

    holding = [units for units, run in near.runs.items() if run.passed & set(stated)]
    cost = _costliest([near.runs[units] for units in holding])
    units = [unit for each in holding for unit in each]
    spec = replace(spec, near=units, fail_to_pass=stated, target_cost=cost)
    spec = _settle_targets(lab, spec, repeats, hangs=bool(unfixed.stopped))

    size = plan.units_a_part
    distant = [tuple(plan.rest[at : at + size]) for at in range(0, len(plan.rest), size)]
    rest = survey(lab, spec, distant, FIRST_GUESS)
    spec = replace(spec, skip=rest.skip)
    rounds = [Round(units=units, cost=run.cost) for units, run in rest.runs.items()]
    for run in lab.run(spec, rounds, fixed=False):
        before = run.results | before
    parts = near.runs | rest.runs
    unaffected = {test for run in parts.values() for test in _unaffected(run, before)}
    spec = _name_suite(lab, spec, parts, unaffected, repeats)
    failures = {test: before[test].message if test in before else "" for test in spec.fail_to_pass}
    return Measurement(spec, failures)


def confirm(lab: Lab, spec: Spec) -> Spec:
    """The spec to publish, once its first round, planted tests and all, is seen to pass."""
    if spec.plant_beside:
        [run] = lab.run(replace(spec, target_cost=None), [targets.target_round(spec)], fixed=True)
        if found := targets.faults(run, spec):
            raise Dropped("a planted test did not fail", "\n".join([*found[:5], tail(run.log)]))
        spec = replace(spec, target_cost=_costliest([run], spec.target_cost))
    return lab.with_findings(spec)


def other_dates(spec: Spec, count: int) -> list[str]:
    start = datetime.fromisoformat(spec.clock)
    later = (start + timedelta(days=days, minutes=5 * days) for days in DAYS_LATER)
    moments = cycle([*telling_dates().values(), *later])
    return [moment.isoformat() for moment in islice(moments, max(count, 1))]


def _without_fix(lab: Lab, spec: Spec, near: Survey) -> Run:
    """A test that hangs or crashes hides those after it, so the run is made again without it."""
    results: dict[str, Result] = {}
    stopped = ""
    rounds = [Round(units=units, cost=run.cost) for units, run in near.runs.items()]
    for _ in range(MOST_MENDINGS):
        runs = lab.run(spec, rounds, fixed=False)
        results = {test: each for run in runs for test, each in run.results.items()} | results
        stopped = max(stopped, *(run.stopped for run in runs))
        if not (to_blame := {test for run in runs for test in unfinished(run)} - set(spec.skip)):
            break
        spec = replace(spec, skip=[*spec.skip, *sorted(to_blame)])
    return Run(results, stopped=stopped)


def _is_in_source(result: Result, spec: Spec) -> bool:
    return bool(result.home) and role_of(result.home, spec.roles) == "source"


def _unaffected(fixed: Run, before: Mapping[str, Result]) -> set[str]:
    """The tests that pass with and without the fix, less the doctests that it had to rewrite."""
    return {
        test
        for test in fixed.passed & before.keys()
        if before[test].status == PASSED and before[test].detail == fixed.results[test].detail
    }


def _nothing_to_fix(after: Mapping[str, Result]) -> Dropped:
    if failing := [test for test, result in after.items() if result.status == FAILED]:
        return Dropped("the failing tests fail with the fix too", ", ".join(failing[:5]))
    return Dropped("the tests pass without the fix")


def _settle_targets(lab: Lab, spec: Spec, repeats: int, hangs: bool) -> Spec:
    """Keep the targets that always pass with the fix, and always fail alike without it.

    Leaving one out changes what runs before the others, so those are then tried again, briefly.
    """
    candidates = spec.fail_to_pass
    for _ in range(MOST_SETTLINGS):
        tests = spec.fail_to_pass
        [first] = lab.run(spec, [Round(tests, stop_at_failure=True)], fixed=True)
        if spec.alone and not first.passed.issuperset(tests):
            spec = replace(spec, alone=False)
            continue
        is_quick = first.cost.seconds < QUICK_SECONDS
        count = (repeats - 1) * (3 if is_quick else 1)
        dates = other_dates(spec, count if tests == candidates else 1)
        rounds = [Round(tests, clock=date, one_core=date == dates[0]) for date in dates]
        loaded = Round(tests, slowdown=HEAVY_SLOWDOWN if is_quick else SLOWDOWN)
        afters = [first, *lab.run(spec, [*rounds, loaded], fixed=True)]
        measured = replace(spec, target_cost=_costliest(afters))
        befores = lab.run(measured, [Round(tests), *rounds[: 1 if hangs else None]], fixed=False)
        steady = [
            test
            for test in tests
            if all(test in run.passed for run in afters)
            if not any(test in run.passed for run in befores)
            if len({run.status(test) for run in befores}) == 1
        ]
        if steady == tests:
            return measured
        if not steady:
            break
        spec = replace(spec, fail_to_pass=steady)
    raise Dropped(VARYING, ", ".join(candidates[:5]))


def _name_suite(
    lab: Lab, spec: Spec, parts: Mapping[Units, Run], unaffected: set[str], repeats: int
) -> Spec:
    """Name the tests that pass every time. Failing under load only marks one as sensitive."""
    parts = {units: run for units, run in parts.items() if run.passed & unaffected}
    dates = other_dates(spec, repeats - 2)
    rounds = []
    for units, run in parts.items():
        whole = Round(units=units, cost=run.cost)
        rounds += [replace(whole, clock=date, one_core=date == dates[0]) for date in dates]
        rounds.append(replace(whole, slowdown=SLOWDOWN))
    runs = iter(lab.run(spec, rounds, fixed=True))

    unnamed = set(unaffected)
    named: list[Part] = []
    sensitive: list[str] = []
    for units, first in parts.items():
        *others, loaded = islice(runs, len(dates) + 1)
        tests = sorted(unnamed.intersection(first.passed, *(run.passed for run in others)))
        if tests and not any(run.stopped and not run.stalled for run in others):
            unnamed.difference_update(tests)
            homes = {test: home for test in tests if (home := first.results[test].home)}
            named.append(Part(units, tests, _costliest([first, *others]), homes))
            sensitive += [test for test in tests if loaded.status(test) == FAILED]
    return replace(spec, parts=named, sensitive=sensitive)


def _costliest(runs: Sequence[Run], known: Cost | None = None) -> Cost:
    """A run that stalled shows only what its limit was."""
    costs = [*(run.cost for run in runs), known or Cost()]
    waits = [*(run.cost for run in runs if not run.stalled), known or Cost()]
    return Cost(max(each.cpu_seconds for each in costs), max(each.idle_seconds for each in waits))
