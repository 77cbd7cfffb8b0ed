"""One task under test, with what its checks share."""

from functools import cached_property
from pathlib import Path

from curator.harbor.outcome import Agent
from curator.harbor.runner import TaskRunner
from curator.harbor.task import HarborTask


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
