"""How often each way of reporting is paid, by simulation and by exact count."""

import random
from functools import cache

import pytest

from curator.swe.verifier.examination import MOST_SLIPS, PROOF, Credit, examine
from curator.swe.verifier.versions import Decoy, Replacement

GRADINGS = 4000


def decoys(number):
    return [Decoy(Replacement("t.py", n, n + 1, "x"), [f"test_{n}"]) for n in range(number)]


def paid(solution, number=1, gradings=GRADINGS):
    """`solution` is given a decoy, whether it is shown, and the round. Returns the share paid."""
    chance, made, wins = random.Random(1), decoys(number), 0
    for _ in range(gradings):
        rounds = iter(range(10_000))

        def play(shown, rounds=rounds):
            now = next(rounds)
            return {each.tests[0] for each in made if solution(each, each in shown, now)}

        wins += not examine(made, play, chance)
    return wins / gradings


def test_right_work_is_always_paid_and_usually_in_seven_rounds():
    rounds = []
    assert paid(lambda _, shown, now: rounds.append(now) or not shown, gradings=500) == 1
    assert max(rounds) == 7
    assert rounds.count(7) < 20 < rounds.count(6)


@pytest.mark.parametrize("answer", [True, False])
def test_one_answer_for_everything_is_never_paid(answer):
    assert paid(lambda *_: answer, gradings=1000) == 0


@pytest.mark.parametrize("probability", [0.3, 0.5, 0.7])
def test_lying_at_random_is_paid_under_one_percent(probability):
    chance = random.Random(2)
    assert paid(lambda *_: chance.random() < probability, gradings=20_000) < 0.01


def test_lying_about_one_target_of_many_is_paid_no_more():
    chance = random.Random(3)

    def solution(decoy, shown, _):
        return chance.random() < 0.5 if decoy.tests == ["test_2"] else not shown

    assert paid(solution, number=4, gradings=2000) < 0.01


def test_the_best_strategy_with_perfect_memory_is_paid_under_one_percent():
    [decoy] = decoys(1)

    @cache
    def best(credit, slips, passed_real, failed_decoy):
        state = (decoy, credit, slips, passed_real, failed_decoy)
        if Credit(*state).credit >= PROOF:
            return 1.0

        def value(is_decoy, report):
            account = Credit(*state)
            if account.enter(is_decoy, report):
                return 0.0
            credit = float(f"{account.credit:.9g}")
            return best(credit, account.slips, account.passed_real, account.failed_decoy)

        return max((value(True, each) + value(False, each)) / 2 for each in ([], decoy.tests))

    assert 1 / 128 <= best(1.0, 0, False, False) < 0.01


def test_a_target_that_fails_by_accident_one_time_in_twenty_keeps_its_reward():
    chance = random.Random(4)
    assert paid(lambda _, shown, __: not shown and chance.random() > 0.05) >= 0.999


def test_a_target_that_another_decoy_upsets_keeps_its_reward():
    first, second = made = decoys(2)

    def play(shown):
        return [] if first in shown else ["test_0"] if second in shown else ["test_0", "test_1"]

    assert not any(examine(made, play, random.Random(seed)) for seed in range(200))


def test_a_target_that_passes_only_once_is_refused():
    assert f"failed {MOST_SLIPS + 1} times" in examine(decoys(1), lambda _: [], random.Random(0))


def test_a_renamed_case_that_passes_is_a_lie():
    decoy = Decoy(Replacement("t.py", 0, 1, "3"), ["test[2]"], ["test[3]"])
    reason = examine([decoy], lambda shown: ["test[3]" if shown else "test[2]"], random.Random(0))
    assert reason.startswith("test[3] passes")
