"""Pass rates, and how far they can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import comb, sqrt
from statistics import fmean
from typing import NamedTuple

Z_95 = 1.959964

Band = tuple[float, float]


class Flag(StrEnum):
    TOO_HARD = "TOO HARD"
    IN_BAND = "IN BAND"
    SATURATED = "SATURATED"


class Score(NamedTuple):
    """The graded rollouts of one task."""

    passed: int
    played: int


@dataclass(frozen=True)
class Summary:
    tasks: int
    passed: int
    played: int
    low: float
    high: float
    flag: Flag
    sure: bool  # The whole interval earns the same flag.
    pass_at_k: float | None
    pass_all_k: float | None
    disagreeing: float | None

    @property
    def rate(self) -> float:
        return self.passed / self.played


def flag_of(rate: float, band: Band) -> Flag:
    if rate < band[0]:
        return Flag.TOO_HARD
    return Flag.SATURATED if rate > band[1] else Flag.IN_BAND


def wilson(rate: float, samples: float) -> tuple[float, float]:
    """The 95% score interval."""
    pull = Z_95**2 / samples
    centre = (rate + pull / 2) / (1 + pull)
    reach = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def effective_samples(tallies: Sequence[Score]) -> float:
    """How many independent rollouts these are worth, since those of one task tend to agree."""
    played = sum(tally.played for tally in tallies)
    rate = sum(tally.passed for tally in tallies) / played
    if_all_agree = played**2 / sum(tally.played**2 for tally in tallies)
    tasks = len(tallies)
    if tasks == 1 or rate in (0, 1):
        return if_all_agree
    spread = sum((tally.passed - rate * tally.played) ** 2 for tally in tallies)
    seen = max(1 / played, spread / played**2 * tasks / (tasks - 1) / (rate * (1 - rate)))
    # A few tasks can look alike by luck, so the worst case weighs as much as four more of them.
    blended = ((tasks - 1) * seen + 4 / if_all_agree) / (tasks + 3)
    return max(if_all_agree, 1 / blended)


def pass_at(k: int, tally: Score) -> float:
    """The unbiased chance that at least one of k rollouts passes."""
    return 1 - comb(tally.played - tally.passed, k) / comb(tally.played, k)


def pass_all(k: int, tally: Score) -> float:
    """The unbiased chance that all of k rollouts pass."""
    return comb(tally.passed, k) / comb(tally.played, k)


def summarize(tallies: Sequence[Score], band: Band, k: int) -> Summary:
    passed, played = map(sum, zip(*tallies, strict=True))
    low, high = wilson(passed / played, effective_samples(tallies))
    enough = [tally for tally in tallies if tally.played >= k]
    disagree = [0 < tally.passed < tally.played for tally in tallies if tally.played > 1]
    return Summary(
        tasks=len(tallies),
        passed=passed,
        played=played,
        low=low,
        high=high,
        flag=flag_of(passed / played, band),
        sure=flag_of(low, band) == flag_of(high, band),
        pass_at_k=fmean(pass_at(k, tally) for tally in enough) if enough else None,
        pass_all_k=fmean(pass_all(k, tally) for tally in enough) if enough else None,
        disagreeing=fmean(disagree) if disagree else None,
    )
