"""The tests that the fix is for. They get one run, so that luck gets one chance."""

from collections.abc import Sequence

from curator.swe.verifier.bench import GradingBench
from curator.swe.verifier.reports import FAILED, PASSED
from curator.swe.verifier.rounds import Round, Run, WorkRefused
from curator.swe.verifier.spec import Spec

FAULTS_SHOWN = 20


def check(bench: GradingBench) -> None:
    spec = bench.spec
    run = bench.run(target_round(spec))
    if run.stopped and not run.stalled:
        raise WorkRefused("limits", run.stopped)
    if found := faults(run, spec):
        raise refusal("targets", run, found)


def target_round(spec: Spec) -> Round:
    return Round(spec.fail_to_pass, stop_at_failure=True, plant=bool(spec.plant_beside))


def faults(run: Run, spec: Spec) -> list[str]:
    """Empty when every target passed and every planted test failed."""
    if not spec.fail_to_pass or (spec.plant_beside and not run.planted):
        return ["no test was named and planted"]
    return not_passed(run, spec.fail_to_pass) + [
        f"{test}: {run.status(test) or 'not run'}, but it was planted to fail"
        for test in run.planted
        if run.status(test) != FAILED
    ]


def not_passed(run: Run, tests: Sequence[str]) -> list[str]:
    """A line for each, those that ran first."""
    missed = [test for test in tests if run.status(test) != PASSED]
    missed.sort(key=lambda test: test not in run.results)
    return [f"{test}: {run.status(test) or 'not run'}" for test in missed]


def refusal(stage: str, run: Run, found: list[str]) -> WorkRefused:
    if run.stopped:
        return WorkRefused("limits", run.stopped)
    more = [f"and {len(found) - FAULTS_SHOWN} more"] * (len(found) > FAULTS_SHOWN)
    return WorkRefused(stage, "\n".join(found[:FAULTS_SHOWN] + more))
