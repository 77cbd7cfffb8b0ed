"""The probes that a Harbor task has to pass."""

from collections.abc import Iterator
from dataclasses import replace

from curator.contract import BadInput, CuratorError
from curator.harbor.clock import telling_dates
from curator.harbor.outcome import NOP, ORACLE, Agent, Conditions
from curator.pool.manifest import Gate
from pytest_curator.harbor import checks
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Probe

FULL = 2
"""The full gate's level in its record. Raising it has `--harbor-only=new` prove listings again."""


class HarborGate:
    def __init__(self, name: str, min_strength: float) -> None:
        self._full, self._min_strength = name == "full", min_strength
        self.record: Gate = {"baselines": 1}
        if not 0 <= min_strength <= 1:
            raise BadInput("--harbor-min-strength is a share, from 0 to 1")
        if self._full:
            self.record |= {"full": FULL, "min_strength": min_strength}
        elif min_strength:
            raise BadInput("--harbor-min-strength needs --harbor-gate=full")

    def probes(self, task: Subject) -> list[Probe]:
        baselines = [Probe(checks.test_nop), Probe(checks.test_oracle)]
        return [*baselines, *self._further_probes(task)] if self._full else baselines

    def _further_probes(self, task: Subject) -> Iterator[Probe]:
        try:
            cheats, partial_fixes = task.cheats, task.partial_fixes or []
        except (OSError, CuratorError) as error:
            yield Probe(checks.test_folder, "", {"fault": error})
            return
        yield Probe(checks.test_instruction)
        solved = task.task.has_solution
        if solved:
            yield Probe(checks.test_boundary)
        yield from (Probe(checks.test_cheat, each.name, {"agent": each}) for each in cheats)
        yield from _repeats(NOP)
        if not solved:
            return
        yield from _repeats(ORACLE)
        for each in partial_fixes:
            yield Probe(checks.test_partial_fix, each.name, {"agent": each})
        yield Probe(checks.test_strength, "", {"least": self._min_strength})


def _repeats(first: Agent) -> Iterator[Probe]:
    """Each repeat is also a trial on another date or machine, so that those cost no more."""
    others = {name: Conditions(clock=moment) for name, moment in telling_dates().items()}
    if first.solves:
        others["slow-machine"] = Conditions(slow=True)
    for name, conditions in others.items():
        agent = replace(first, name=f"{first.name}-{name}", conditions=conditions)
        yield Probe(checks.test_repeat, agent.name, {"agent": agent, "first": first})
