"""The rest of the project's suite, which has to go on passing."""

from collections.abc import Sequence

from curator.swe.verifier.bench import GradingBench
from curator.swe.verifier.relevance import choose_parts
from curator.swe.verifier.reports import FAILED, PASSED
from curator.swe.verifier.rounds import Round, Run, WorkRefused
from curator.swe.verifier.spec import Part
from curator.swe.verifier.targets import not_passed, refusal

ATTEMPTS = 3
"""Runs of a whole part, since a test may fail only after the ones before it."""
SENSITIVE_ATTEMPTS = 8
"""Further runs of only the tests that are known to fail under load."""
MOST_UNLUCKY = 10
"""More failures than this at once are not bad luck."""


def check(bench: GradingBench) -> None:
    for part in choose_parts(bench.spec.parts, bench.edits, bench.job):
        _check_part(bench, part)


def _check_part(bench: GradingBench, part: Part) -> None:
    edited = {edit.path for edit in bench.edits}
    sensitive = set(bench.spec.sensitive)
    whole = Round(units=part.units, cost=part.cost)

    def unmet(run: Run, tests: Sequence[str]) -> list[str]:
        if run.stopped and not run.stalled:
            raise WorkRefused("limits", run.stopped)
        rewritten = {test for test, home in part.homes.items() if home in edited}
        return [
            test
            for test in tests
            if run.status(test) != PASSED and (test not in rewritten or run.status(test) == FAILED)
        ]

    failing = list(part.tests)
    for _ in range(ATTEMPTS):
        run = bench.run(whole)
        failing = unmet(run, failing)
        failed = [test for test in failing if run.status(test) == FAILED and test not in sensitive]
        if not failing or len(failed) > MOST_UNLUCKY or not run.results:
            break
        if sensitive.issuperset(failing):
            for _ in range(SENSITIVE_ATTEMPTS):
                run = bench.run(Round(failing, units=part.units, cost=part.cost))
                if not (failing := unmet(run, failing)):
                    return
    if failing:
        raise refusal("suite", run, not_passed(run, failing))
