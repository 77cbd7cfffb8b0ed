"""Running proposals, many at a time, to see which are decoys and of which targets.

Each proposal is shown in its own choice of half the runs. A target that fails in exactly those runs
fails through that proposal and no other, so 8 runs tell 70 proposals apart. It also shows that no
two of them upset each other, since each is shown without each other one at least once.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count
from math import comb

from curator.swe.decoys.files import Failures, last_error, lines_in
from curator.swe.decoys.proposals import Proposal
from curator.swe.verifier.reports import FAILED, PASSED, Result
from curator.swe.verifier.versions import STRONGEST_FIRST, Decoy, Replacement, Strength

WAVES = 3
MOST_IN_A_WAVE = 70

Results = Mapping[str, Result]
Play = Callable[[Sequence[Sequence[Replacement]], bool], Sequence[Results]]
"""Runs the targets once with each set of changes, on the fixed tree or on the unfixed one."""


def screen(
    proposals: Sequence[Proposal], failures: Failures, real: Results, play: Play
) -> list[Decoy]:
    """At most one decoy a target. A later wave tries others for the targets that are left."""
    found: list[Decoy] = []
    untried = list(proposals)
    for number in range(1, WAVES + 1):
        wave = _next_wave(untried, _best(found), by_row=number < WAVES)
        if not wave:
            break
        codes = _codes(len(wave))
        shown = [
            [each.change for each, code in zip(wave, codes, strict=True) if run in code]
            for run in range(max(map(max, codes)) + 1)
        ]
        shown += [[each.change for each in wave]] * (len(wave) > 1)
        runs = play(shown, True)
        codes = [code | {len(runs) - 1} for code in codes]
        # One proposal that does not compile spoils every run that shows it, but not its fellows.
        spoilt = {at for at, run in enumerate(runs) if len(run) < len(real) / 2}
        spent = [p for p, code in zip(wave, codes, strict=True) if not spoilt or code <= spoilt]
        untried = [each for each in untried if each not in (spent or wave)]
        seen = _Patterns(runs, real)
        kept = {
            proposal: decoy
            for proposal, code in zip(wave, codes, strict=True)
            if (decoy := seen.decoy(proposal, code, failures))
        }
        if kept:
            [unfixed] = play([[each.change for each in kept]], False)
            found += [
                replace(decoy, strength=_strength(decoy, proposal, failures, unfixed))
                for proposal, decoy in kept.items()
            ]
    return _best(found)


def _next_wave(untried: list[Proposal], have: list[Decoy], by_row: bool) -> list[Proposal]:
    covered = {test for decoy in have for test in decoy.tests}
    done = {test for decoy in have if decoy.strength != "opposite" for test in decoy.tests}
    wave: list[Proposal] = []
    for each in untried:
        wanting = each.targets - (covered if each.rank.passes_unfixed else done)
        if not wanting or any(each.change.overlaps(other.change) for other in wave):
            continue
        if any(d.change.overlaps(each.change) and d.strength != "opposite" for d in have):
            continue
        sharing = [other for other in wave if other.targets & wanting]
        mates = [other for other in sharing if other.test == each.test]
        if mates:
            # The cases of a table are tried together, though some of them may be no targets.
            fits = by_row and len(each.targets) > 1 and _is_another_row(each, mates)
        else:
            fits = len({other.test for other in sharing}) < len(wanting) and (by_row or not sharing)
            fits &= not any(other.row is None and other.targets < each.targets for other in sharing)
        if fits and len(wave) < MOST_IN_A_WAVE:
            wave.append(each)
    return wave


def _is_another_row(proposal: Proposal, mates: list[Proposal]) -> bool:
    rows = [each.row for each in mates]
    is_as_new = proposal.rank.is_old <= mates[0].rank.is_old
    return is_as_new and None not in (proposal.row, *rows) and proposal.row not in rows


def _codes(wanted: int) -> list[frozenset[int]]:
    """Sets of runs of which none holds another."""
    runs = next(n for n in count(1) if comb(n, (n + 1) // 2) >= wanted)
    return [frozenset(each) for each in combinations(range(runs), (runs + 1) // 2)][:wanted]


@dataclass
class _Patterns:
    """In which runs each test did what."""

    runs: Sequence[Results]
    real: Results

    def where(self, test: str, status: str | None) -> frozenset[int]:
        statuses = (run[test].status if test in run else None for run in self.runs)
        return frozenset(number for number, seen in enumerate(statuses) if seen == status)

    def decoy(self, proposal: Proposal, code: frozenset[int], failures: Failures) -> Decoy | None:
        elsewhere = frozenset(range(len(self.runs))) - code
        steady = [
            test
            for test in failures
            if test in self.real and self.real[test].status == PASSED
            if self.where(test, PASSED) == elsewhere
        ]
        failed = [test for test in steady if self.where(test, FAILED) == code]
        gone = [test for test in steady if self.where(test, None) == code]
        renamed = sorted(
            test
            for test in self.runs[-1]
            if test not in self.real and self.where(test, FAILED) == code
        )
        tests = [test for test in failed + gone if test in proposal.targets]
        if not tests or len(gone) > len(renamed):
            return None
        return Decoy(proposal.change, sorted(tests), renamed if gone else [], proposal.in_code)


def _strength(decoy: Decoy, proposal: Proposal, failures: Failures, unfixed: Results) -> Strength:
    seen = [unfixed[test] for test in decoy.ids if test in unfixed]
    if any(each.status == PASSED for each in seen):
        return "opposite"
    path = decoy.change.path
    real = {_manner(text, path) for test in decoy.tests if (text := failures[test]) is not None}
    is_alike = {_manner(each.detail, path) for each in seen} == real
    is_told = proposal.rank.is_old or proposal.rank.hope > 0
    return "alike" if is_alike and not is_told else "apart"


def _manner(failure: str, path: str) -> tuple[frozenset[int], str]:
    return frozenset(lines_in(failure, path)), last_error(failure)


def _best(decoys: list[Decoy]) -> list[Decoy]:
    return list(_apart(sorted(decoys, key=lambda each: STRONGEST_FIRST.index(each.strength))))


def _apart(decoys: list[Decoy]) -> Iterator[Decoy]:
    """Each one that shares neither a test nor a place with an earlier one."""
    kept: list[Decoy] = []
    for decoy in decoys:
        if not any(decoy.ids & each.ids or decoy.change.overlaps(each.change) for each in kept):
            kept.append(decoy)
            yield decoy
