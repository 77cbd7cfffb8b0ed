"""Finding the rung of a ladder of ever harder settings whose pass rate lies in the band.

All that is assumed is that the rate never rises from one rung to the next. That makes the rates
a Markov chain, so every rollout informs every rung, and their posteriors are exact.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp, log
from operator import mul

from curator.calibration.statistics import Band, Flag, Score, flag_of

RUNGS = 13
CONFIDENCE = 0.95
LARGEST_BATCH = 4  # Larger ones go on playing a rung that is already ruled out.
FEWEST_ROLLOUTS = 8  # On the rung that is chosen, so that no answer rests on its neighbours alone.

# Even in log-odds, with steps of 0.2.
_RATES = [1 / (1 + exp(-(step + 0.5) / 5)) for step in range(-22, 22)]
# The prior weight of a fall by so many steps: usually small, now and then a cliff.
_FALLS = [1 / (1 + steps / 4) ** 2 for steps in range(len(_RATES))]

Chances = dict[Flag, float]


@dataclass(frozen=True)
class BestRung:
    """The best rung that was played. If sure of another flag than IN BAND, none is in the band."""

    rung: int
    flag: Flag
    sure: bool
    at_cliff: bool  # Some rungs are too easy, and others too hard.
    tallies: tuple[Score, ...]

    @property
    def rollouts(self) -> int:
        return sum(tally.played for tally in self.tallies)


def search(
    rungs: int, play: Callable[[int, int], Sequence[bool]], band: Band, budget: int
) -> BestRung:
    """`play(rung, most)` gives the outcomes of 1 to `most` rollouts, each on a new task."""
    tallies = [Score(0, 0)] * rungs
    while True:
        chances = _posterior(tallies, band)
        rung = max(range(rungs), key=lambda each: chances[each][Flag.IN_BAND])
        best = chances[rung]
        settled = best[Flag.IN_BAND] >= CONFIDENCE or best[Flag.IN_BAND] <= (1 - CONFIDENCE) / 2
        sure = settled and tallies[rung].played >= FEWEST_ROLLOUTS
        left = budget - sum(tally.played for tally in tallies)
        if sure or left <= 0:
            tried = [each for each in range(rungs) if tallies[each].played]
            rung = max(tried, key=lambda each: chances[each][Flag.IN_BAND])
            flags = [max(each, key=each.__getitem__) for each in chances]
            at_cliff = {Flag.SATURATED, Flag.TOO_HARD} <= set(flags)
            return BestRung(rung, flags[rung], sure, at_cliff, tuple(tallies))
        outcomes = play(rung, min(left, LARGEST_BATCH))
        passed, played = tallies[rung]
        tallies[rung] = Score(passed + sum(outcomes), played + len(outcomes))


def _posterior(tallies: Sequence[Score], band: Band) -> list[Chances]:
    """For each rung, the chance of each flag, by the forward-backward algorithm."""
    likelihoods = [_likelihood(tally) for tally in tallies]
    from_easier = _sweep(likelihoods)
    # Read from the hard end, the rate never falls: the same sweep with both axes reversed.
    from_harder = _sweep([each[::-1] for each in reversed(likelihoods)])[::-1]
    flags = [flag_of(rate, band) for rate in _RATES]
    posterior = []
    for own, easier, harder in zip(likelihoods, from_easier, from_harder, strict=True):
        weights = _normalized(list(map(mul, map(mul, own, easier), reversed(harder))))
        chances = dict.fromkeys(Flag, 0.0)
        for flag, weight in zip(flags, weights, strict=True):
            chances[flag] += weight
        posterior.append(chances)
    return posterior


def _likelihood(tally: Score) -> list[float]:
    failed = tally.played - tally.passed
    logs = [tally.passed * log(rate) + failed * log(1 - rate) for rate in _RATES]
    peak = max(logs)
    return [exp(max(each - peak, -100)) for each in logs]


def _sweep(likelihoods: Sequence[list[float]]) -> list[list[float]]:
    """What the rungs before each rung say about its rate."""
    beliefs = [[1.0] * len(_RATES)]
    for likelihood in likelihoods[:-1]:
        before = _normalized(list(map(mul, beliefs[-1], likelihood)))
        beliefs.append([sum(map(mul, before[step:], _FALLS)) for step in range(len(_RATES))])
    return beliefs


def _normalized(weights: list[float]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
