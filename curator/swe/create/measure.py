"""Finding the tests that a fix turns from failing to passing, by running the task's own grader."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from curator.contract import CouldNotRun
from curator.harbor.sandbox import tail
from curator.harbor.trial import DockerTrials
from curator.swe.create.spec import NamedTests
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier.grade import WORK
from curator.swe.verifier.reports import FAILED, PASSED, Result

REGRESSION_SECONDS = 2.0
"""Every trial pays for the tests that passed already, so the slowest beyond this are left out."""
NEVER_SLOW_SECONDS = 0.05
EXTRA_ROUNDS = 2
STALL_SECONDS = 20
"""Added to three times the longest that the tests were seen to do nothing."""
VARYING = "the tests' ids or results vary"


@dataclass(frozen=True)
class Run:
    results: dict[str, Result]
    planted: Sequence[str] = ()
    log: str = ""
    idle_seconds: int = 0

    def status(self, test: str) -> str | None:
        return self.results[test].status if test in self.results else None


def run_grader(trials: DockerTrials, work: bytes) -> Run:
    """In a fresh container, under the task's own limits."""
    trial = trials.verify({str(WORK): work})
    if "results.json" not in trial.files:
        raise CouldNotRun(f"the grader failed\n{tail(trial.log)}")
    facts = json.loads(trial.files["results.json"])
    results = {row[0]: Result(*row) for row in facts["results"]}
    return Run(results, facts["planted"], trial.log, facts["idle_seconds"])


def measure(run: Callable[[NamedTests, bool], Run], repeats: int) -> NamedTests:
    """`run` takes the tests named so far, and whether to apply the fix."""
    named = NamedTests()
    befores: list[Run] = []
    afters: list[Run] = []
    for done in range(1, repeats + EXTRA_ROUNDS + 1):
        befores.append(run(named, False))
        if done == 1:
            named = NamedTests(skip=_slow_passes(befores[0]))
        afters.append(after := run(named, True))
        if done == 1:
            _check_some_pass(after)
        fail_to_pass, pass_to_pass = _steady(befores, afters)
        if not fail_to_pass:
            raise _nothing_to_fix(befores, afters)
        # Tests are planted beside the targets, so the last round has to have had the final ones.
        settled = fail_to_pass == named.fail_to_pass
        if settled and {after.status(test) for test in after.planted} != {FAILED}:
            raise Dropped("a planted test did not fail", tail(after.log))
        named = NamedTests(fail_to_pass, pass_to_pass, named.skip)
        if settled and done >= repeats:
            idle = max(each.idle_seconds for each in (*befores, *afters))
            return replace(named, stall_seconds=STALL_SECONDS + 3 * idle)
    raise Dropped(VARYING, "each repeat lost another target")


def _check_some_pass(after: Run) -> None:
    if not after.results:
        raise Dropped("no test ran", tail(after.log))
    if all(result.status != PASSED for result in after.results.values()):
        raise Dropped("no test passes with the fix", tail(after.log))


def _steady(befores: list[Run], afters: list[Run]) -> tuple[list[str], list[str]]:
    """Of the tests that always pass with the fix: those that never, and always, pass without."""
    fail_to_pass: list[str] = []
    pass_to_pass: list[str] = []
    for test in sorted(afters[0].results):
        before = {run.status(test) for run in befores}
        if len(before) == 1 and all(run.status(test) == PASSED for run in afters):
            (pass_to_pass if PASSED in before else fail_to_pass).append(test)
    return fail_to_pass, pass_to_pass


def _nothing_to_fix(befores: list[Run], afters: list[Run]) -> Dropped:
    if len(afters) > 1:
        varying = _steady(befores[:1], afters[:1])[0]
        return Dropped(VARYING, ", ".join(varying[:5]))
    if failing := [test for test in afters[0].results if afters[0].status(test) == FAILED]:
        return Dropped("the failing tests fail with the fix too", ", ".join(failing[:5]))
    return Dropped("the tests pass without the fix")


def _slow_passes(unfixed: Run) -> list[str]:
    passes = [result for result in unfixed.results.values() if result.status == PASSED]
    spent = 0.0
    slow = []
    for result in sorted(passes, key=lambda each: each.seconds):
        spent += result.seconds
        if spent > REGRESSION_SECONDS and result.seconds > NEVER_SLOW_SECONDS:
            slow.append(result.id)
    return sorted(slow)
