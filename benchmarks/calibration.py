"""The knob search against a grid, on simulated agents whose true pass rates are known."""

from functools import partial
from math import exp
from random import Random
from statistics import fmean

from benchmarks.timing import ratio
from curator.calibration.ladder import RUNGS, search
from curator.calibration.statistics import Flag, flag_of

BAND = (0.1, 0.6)
BUDGET = 200


def logistic(log_odds):
    return 1 / (1 + exp(-log_odds))


def smooth(random):
    """Skill is where on the ladder the agent passes half of its tasks."""
    skill, slope = random.uniform(-0.2, 1.2), random.uniform(3, 15)
    return [logistic(slope * (skill - rung / (RUNGS - 1))) for rung in range(RUNGS)]


def careless(random):
    """Fails some tasks, however easy they are."""
    ceiling = random.uniform(0.7, 0.95)
    return [ceiling * rate for rate in smooth(random)]


def stepped(random):
    """Only two or three steps of the ladder matter."""
    rates = smooth(random)
    steps = [0, *random.sample(range(1, RUNGS), random.randint(2, 3))]
    return [rates[max(step for step in steps if step <= rung)] for rung in range(RUNGS)]


def bumpy(random):
    """Breaks the search's assumption: a harder rung is now and then easier."""
    return [rate ** exp(random.gauss(0, 0.2)) for rate in smooth(random)]


def agents(count, seed, reachable=True):
    """Pass rates by rung, of agents for whom some rung is (or none is) in the band."""
    random = Random(seed)
    found = []
    while len(found) < count:
        rates = (smooth, careless, stepped, bumpy)[len(found) % 4](random)
        if any(map(in_band, rates)) == reachable:
            found.append(rates)
    return found


def in_band(rate):
    return flag_of(rate, BAND) is Flag.IN_BAND


def play(rates, random, rung, count):
    return [random.random() < rates[rung] for _ in range(count)]


def run_search(population):
    """The share of right answers, and the mean number of rollouts."""
    random = Random(0)
    right, rollouts = [], []
    for rates in population:
        finding = search(RUNGS, partial(play, rates, random), BAND, BUDGET)
        landed = finding.flag is Flag.IN_BAND
        right.append(
            landed and in_band(rates[finding.rung]) if any(map(in_band, rates)) else not landed
        )
        rollouts.append(finding.rollouts)
    return fmean(right), fmean(rollouts)


def run_grid(population, each):
    """The share in the band after playing every rung alike and taking the nearest to its middle."""
    random = Random(0)
    landed = []
    for rates in population:
        misses = [
            abs(fmean(play(rates, random, rung, each)) - fmean(BAND)) for rung in range(RUNGS)
        ]
        landed.append(in_band(rates[misses.index(min(misses))]))
    return fmean(landed)


def smallest_grid(population, share):
    return next(RUNGS * each for each in range(1, 1000) if run_grid(population, each) >= share)


def main():
    population = agents(1000, seed=1)
    landed, rollouts = run_search(population)
    ratio("calibrate: agents landed in the band, of all", landed, 1, at_least=0.9)
    ratio(
        "calibrate: rollouts, to a grid that lands as often",
        rollouts,
        smallest_grid(population, landed),
        at_most=0.5,
    )
    ratio("calibrate: rollouts, to a grid that lands 90%", rollouts, smallest_grid(population, 0.9))
    right, rollouts = run_search(agents(400, seed=2, reachable=False))
    print(f"calibrate: says so when no rung is in band: {right:.1%}, in {rollouts:.0f} rollouts")


if __name__ == "__main__":
    main()
