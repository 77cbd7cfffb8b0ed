"""Cutting a suite into parts that run to their end, whatever in it hangs or crashes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from curator.swe.create.lab import Lab
from curator.swe.verifier.reports import FAILED, UNFINISHED
from curator.swe.verifier.rounds import Round, Run
from curator.swe.verifier.spec import Cost, Spec

SURVEY_SECONDS = 300
"""Once the parts have taken this long, the more distant ones are left out."""
AT_ONCE = 4
MOST_MENDINGS = 4
SLOW_FAILURE_SECONDS = 1
FIRST_GUESS = Cost(cpu_seconds=10, idle_seconds=5)
"""Gives a part that holds no target its limits, until its own cost is known."""

Units = tuple[str, ...]


@dataclass(frozen=True)
class Survey:
    runs: dict[Units, Run]
    """With the fix, by part."""
    skip: Sequence[str]
    log: str
    """That of the first run, mended or not."""


def unfinished(run: Run) -> set[str]:
    return {test for test, result in run.results.items() if result.message == UNFINISHED}


def survey(lab: Lab, spec: Spec, parts: Sequence[Units], guess: Cost | None) -> Survey:
    """A part that breaks is run again without the test to blame, and in halves.

    With no `guess` of their cost, the parts hold targets, and get all the time that there is.
    """
    waiting = [(units, 0) for units in parts]
    runs: dict[Units, Run] = {}
    logs: list[str] = []
    spent = 0.0
    while waiting and (spent < SURVEY_SECONDS or not guess):
        batch, waiting = waiting[:AT_ONCE], waiting[AT_ONCE:]
        rounds = [Round(units=units, cost=guess) for units, _ in batch]
        skip = set(spec.skip)
        for (units, mended), run in zip(batch, lab.run(spec, rounds, fixed=True), strict=True):
            spent += run.cost.seconds
            logs.append(f"{run.log}\n{run.stopped}")
            to_blame = unfinished(run) - set(spec.skip)
            is_broken = not run.results or (run.stopped and not run.stalled)
            if not to_blame and not is_broken:
                skip |= _slow_failures(run)
                runs[units] = run
            elif mended < MOST_MENDINGS:
                skip |= to_blame
                # Out of processor time, the part may be too long, whichever test came last.
                pieces = _halves(units) if is_broken and not spec.command else [units]
                if to_blame or len(pieces) > 1:
                    waiting += [(piece, mended + 1) for piece in pieces]
        spec = replace(spec, skip=sorted(skip))
    return Survey(runs, spec.skip, logs[0] if logs else "")


def _halves(units: Units) -> list[Units]:
    half = len(units) // 2
    return [units[:half], units[half:]] if half else [units]


def _slow_failures(run: Run) -> set[str]:
    failures = (each for each in run.results.values() if each.status == FAILED)
    return {each.id for each in failures if each.seconds > SLOW_FAILURE_SECONDS}
