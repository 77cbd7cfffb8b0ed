from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from curator.calibration.statistics import Flag, Score, pass_all, pass_at, summarize

BAND = (0.1, 0.6)


def singles(passed, played):
    return [Score(int(number < passed), 1) for number in range(played)]


def test_single_rollouts_get_wilsons_interval():
    summary = summarize(singles(81, 263), BAND, 1)
    assert (summary.low, summary.high) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_rollouts_that_all_agree_count_as_their_tasks():
    repeated = summarize([Score(8, 8)] * 4 + [Score(0, 8)] * 6, BAND, 8)
    once = summarize(singles(4, 10), BAND, 1)
    assert (repeated.low, repeated.high) == pytest.approx((once.low, once.high))
    assert repeated.disagreeing == 0


@pytest.mark.parametrize("tasks", [5, 20])
@pytest.mark.parametrize("alike", [0.3, 3, 100])
def test_the_interval_holds_the_true_rate(tasks, alike):
    random, held = Random(0), []
    for _ in range(500):
        rates = [random.betavariate(0.3 * alike, 0.7 * alike) for _ in range(tasks)]
        tallies = [Score(sum(random.random() < rate for _ in range(8)), 8) for rate in rates]
        summary = summarize(tallies, BAND, 1)
        held.append(summary.low <= 0.3 <= summary.high)
    assert fmean(held) >= 0.93


@pytest.mark.parametrize("k", [1, 2, 5])
def test_pass_at_k_is_the_share_of_all_draws(k):
    draws = list(combinations([True, True, False, False, False], k))
    assert pass_at(k, Score(2, 5)) == pytest.approx(fmean(map(any, draws)))
    assert pass_all(k, Score(2, 5)) == pytest.approx(fmean(map(all, draws)))


def test_tasks_with_too_few_rollouts_are_left_out_of_pass_at_k():
    summary = summarize([Score(1, 2), Score(2, 2), Score(0, 1)], BAND, 2)
    assert (summary.pass_at_k, summary.pass_all_k, summary.disagreeing) == (1, 0.5, 0.5)


@pytest.mark.parametrize(
    ("passed", "played", "flag", "sure"),
    [
        (5, 5, Flag.SATURATED, False),
        (20, 20, Flag.SATURATED, True),
        (6, 10, Flag.IN_BAND, False),
        (1, 10, Flag.IN_BAND, False),
        (35, 100, Flag.IN_BAND, True),
        (0, 20, Flag.TOO_HARD, False),
        (0, 40, Flag.TOO_HARD, True),
    ],
)
def test_flags(passed, played, flag, sure):
    summary = summarize(singles(passed, played), BAND, 1)
    assert (summary.flag, summary.sure) == (flag, sure)
