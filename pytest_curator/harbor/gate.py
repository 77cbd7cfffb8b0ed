"""The probes that a Harbor task has to pass."""

from collections.abc import Iterator
from dataclasses import replace

from curator.contract import BadInput, CuratorError
from curator.harbor.clock import telling_dates
from curator.harbor.outcome import NOP, ORACLE, Agent, Conditions
from curator.pool.decisions import Gate
from pytest_curator.harbor import checks
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Probe

FULL = 2
"""The full gate's level in its record. Raising it has `--harbor-only=new` prove listings again."""
MIN_STRENGTH = 0.25


class HarborGate:
    """Chooses each task's probes, cheap ones first, and says in `record` how hard they are."""

    def __init__(self, name: str, min_strength: float | None) -> None:
        """With no `min_strength`, the default floor holds wherever strength can be measured."""
        if not 0 <= (min_strength or 0) <= 1:
            raise BadInput("--harbor-min-strength is a share, from 0 to 1")
        self._full = name == "full"
        if min_strength and not self._full:
            raise BadInput("--harbor-min-strength needs --harbor-gate=full")
        self._least = MIN_STRENGTH if min_strength is None else min_strength
        self._must_measure = bool(min_strength)
        self.record: Gate = {"baselines": 1}
        if self._full:
            self.record |= {"full": FULL, "min_strength": self._least}
        if self._must_measure:
            self.record["known_strength"] = 1

    def probes(self, task: Subject) -> list[Probe]:
        baselines = [Probe(checks.test_nop), Probe(checks.test_oracle)]
        if not self._full:
            return baselines
        try:
            return [*baselines, *self._further_probes(task)]
        except (OSError, CuratorError) as error:
            return [*baselines, Probe(checks.test_folder, "", {"fault": error})]

    def _further_probes(self, task: Subject) -> Iterator[Probe]:
        yield Probe(checks.test_instruction)
        yield from (Probe(checks.test_cheat, each.name, {"agent": each}) for each in task.cheats)
        yield from _repeats(NOP)
        if task.task.has_solution:
            yield from _repeats(ORACLE)
            yield Probe(checks.test_boundary)
            yield from _variants(task)
            yield Probe(checks.test_regression)
            yield from self._near_misses(task)

    def _near_misses(self, task: Subject) -> Iterator[Probe]:
        if task.partial_fixes is not None:
            for each in task.partial_fixes:
                yield Probe(checks.test_partial_fix, each.name, {"agent": each})
            yield Probe(checks.test_mutants)
        floor = {"least": self._least, "must_measure": self._must_measure}
        yield Probe(checks.test_strength, "", floor)


def _variants(task: Subject) -> Iterator[Probe]:
    from curator.swe.probes.variants import variants

    for name, variant in variants(task.task).items():
        yield Probe(checks.test_variant, name, {"variant": variant})


def _repeats(first: Agent) -> Iterator[Probe]:
    """Each repeat is also a trial on another date or machine, so that those cost no more."""
    others = {name: Conditions(clock=moment) for name, moment in telling_dates().items()}
    if first.solves:
        others["slow-machine"] = Conditions(slow=True)
    for name, conditions in others.items():
        agent = replace(first, name=f"{first.name}-{name}", conditions=conditions)
        yield Probe(checks.test_repeat, agent.name, {"agent": agent, "first": first})
