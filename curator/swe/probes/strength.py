"""How many near misses of the reference fix a task's tests catch."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice

from curator.harbor.outcome import ORACLE, Agent, Conditions, NoReward
from curator.harbor.runner import TaskRunner
from curator.swe.change.patch import solution_patches
from curator.swe.probes.code import mutation_for

NEAR_MISSES = 6
"""Of a task, partial fixes and mutants together."""
MAX_MUTANTS = 4
SPARE_MUTANTS = 2
"""Tried in place of mutants that show nothing."""
PATIENCE = 10
LEAST_SECONDS = 60
"""A near miss may loop. Its verifier has `PATIENCE` times the oracle's time, and at least this."""


class Fate(Enum):
    CAUGHT = "earns less than 1"
    PAID = "earns 1"
    NOT_BUILT = "does not compile or load"
    NO_REWARD = "gets no reward"


@dataclass(frozen=True)
class TriedNearMiss:
    name: str
    fate: Fate

    @property
    def counts(self) -> bool:
        """Whether the tests were asked about it."""
        return self.fate in (Fate.CAUGHT, Fate.PAID)


def try_near_miss(runner: TaskRunner, agent: Agent) -> TriedNearMiss:
    """Run an agent that does nearly what the reference does."""
    oracle = runner.trial(ORACLE)
    limit = Conditions(verifier_seconds=max(LEAST_SECONDS, round(PATIENCE * oracle.seconds)))
    try:
        trial = runner.trial(replace(agent, conditions=limit))
    except NoReward:
        return TriedNearMiss(agent.name, Fate.NO_REWARD)
    if trial.reward >= 1:
        return TriedNearMiss(agent.name, Fate.PAID)
    mutations = filter(None, (mutation_for(patch.path) for patch in solution_patches(runner.task)))
    broken = any(
        re.search(sign, trial.agent_log + trial.log)
        and not re.search(sign, oracle.agent_log + oracle.log)
        for sign in {mutation.not_built for mutation in mutations}
    )
    return TriedNearMiss(agent.name, Fate.NOT_BUILT if broken else Fate.CAUGHT)


def try_mutants(
    runner: TaskRunner, mutants: Iterable[Agent], partial_fixes: int
) -> list[TriedNearMiss]:
    """Run as many mutants as a task with that many partial fixes has trials left for."""
    wanted = min(MAX_MUTANTS, NEAR_MISSES - partial_fixes)
    tried: list[TriedNearMiss] = []
    for agent in islice(mutants, wanted + SPARE_MUTANTS):
        tried.append(try_near_miss(runner, agent))
        if sum(each.counts for each in tried) == wanted:
            break
    return tried


def strength(near_misses: Sequence[TriedNearMiss]) -> float | None:
    """The share that is caught of those that count, or None if none does."""
    counted = [each.fate is Fate.CAUGHT for each in near_misses if each.counts]
    return sum(counted) / len(counted) if counted else None
