from functools import partial
from random import Random

import pytest

from benchmarks.calibration import BAND, agents, play, run_search, smallest_grid
from curator.calibration.ladder import search
from curator.calibration.rollout import call_budget
from curator.calibration.statistics import Flag
from curator.calibration.tuning import FIRST_SEED, ladder
from curator.chat import Knob, Stage, generate_task, load_families
from curator.chat.probes import player


def find(rates, band=BAND, budget=200):
    return search(len(rates), partial(play, rates, Random(0)), band, budget)


def test_it_lands_in_the_band_with_half_the_rollouts_of_a_grid():
    population = agents(200, seed=3)
    landed, rollouts = run_search(population)
    assert landed >= 0.9
    assert rollouts <= smallest_grid(population, 0.9) / 2


@pytest.mark.parametrize(("rate", "rung", "flag"), [(1, 6, Flag.SATURATED), (0, 0, Flag.TOO_HARD)])
def test_knobs_that_change_nothing_end_at_the_last_resort(rate, rung, flag):
    finding = find([rate] * 7)
    assert (finding.rung, finding.flag, finding.sure, finding.at_cliff) == (rung, flag, True, False)


def test_a_jump_over_the_band_is_not_taken_for_a_landing():
    finding = find([1, 1, 1, 0, 0])
    assert finding.flag is not Flag.IN_BAND
    assert finding.at_cliff


def test_the_band_is_the_users():
    assert find([1, 0.8, 0.3, 0], band=(0.65, 0.95)).rung == 1


def test_the_budget_is_kept():
    finding = find([0.6] * 5, budget=10)
    assert (finding.rollouts, finding.sure) == (10, False)


def test_a_search_cut_short_names_a_rung_that_it_played():
    finding = find([0] * 13, budget=4)
    assert finding.tallies[finding.rung] == (0, 4)


def test_the_ladder_rises_through_the_default_and_hard_settings():
    rungs = ladder({"a": Knob(0, 1, 2, 3, ""), "b": Knob(0, 40, 200, 2000, "")})
    values = [(rung["a"], rung["b"]) for rung in rungs]
    assert values[::4] == [(0, 0), (1, 40), (2, 200), (3, 2000)]
    assert all(list(column) == sorted(column) for column in zip(*values, strict=True))
    assert ladder({}) == [{}]


@pytest.mark.parametrize("name", load_families())
def test_the_whole_range_of_a_family_can_be_solved_within_the_call_budget(name):
    family = load_families()[name]
    for knobs in ladder(family.knobs)[::4]:
        stage = Stage(generate_task(family, family.levels[-1], FIRST_SEED, knobs))
        oracle = player.play(stage, stage.task.oracle_solution)
        assert oracle.verdict.passed, knobs
        assert len(oracle.calls) < call_budget(stage)
