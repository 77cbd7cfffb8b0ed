"""One task under test, with what its checks share."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from curator.harbor.outcome import Agent
from curator.harbor.runner import TaskRunner
from curator.harbor.task import HarborTask

if TYPE_CHECKING:
    from curator.swe.probes.solved import Solved
    from curator.swe.probes.strength import TriedNearMiss


class Subject:
    """Reads and runs nothing until a check asks, so that a task's faults are its own items'."""

    def __init__(self, folder: Path, build_network: str | None, harbor_env: str | None) -> None:
        self.folder = folder
        self._build_network = build_network
        self._harbor_env = harbor_env

    @cached_property
    def task(self) -> HarborTask:
        return HarborTask.load(self.folder)

    @cached_property
    def runner(self) -> TaskRunner:
        return TaskRunner(self.task, self._build_network, self._harbor_env)

    @cached_property
    def cheats(self) -> list[Agent]:
        from curator.swe.probes.cheats import cheats

        return cheats(self.task, self.folder.parent.name)

    @cached_property
    def partial_fixes(self) -> list[Agent] | None:
        from curator.swe.probes.partial import partial_fixes

        return partial_fixes(self.task)

    @cached_property
    def solved(self) -> "Solved":
        from curator.swe.probes.solved import look_at_solution

        return look_at_solution(self.runner.docker)

    @cached_property
    def mutants(self) -> list["TriedNearMiss"]:
        """What became of the mutants of the fix, which this runs."""
        from curator.swe.probes.mutants import mutants
        from curator.swe.probes.strength import try_mutants

        if self.partial_fixes is None:
            return []
        return try_mutants(self.runner, mutants(self.task, self.solved), len(self.partial_fixes))

    def near_misses(self) -> list["TriedNearMiss"]:
        """What became of the partial fixes and the mutants. Each is run only once."""
        from curator.swe.probes.strength import try_near_miss

        partial = [try_near_miss(self.runner, each) for each in self.partial_fixes or []]
        return partial + self.mutants
