"""What one task's probes share."""

from collections.abc import Sequence
from functools import cached_property

from curator.chat.probes.player import Played, play
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.steps import Step


class Bench:
    def __init__(self, stage: Stage, workspace: str = "embedded") -> None:
        self.stage = stage
        self.task = stage.task
        self.workspace = workspace

    def play(self, steps: Sequence[Step]) -> Played:
        return play(self.stage, steps, self.workspace, direct=True)

    @cached_property
    def oracle(self) -> Played:
        """Played once, finding every post through the tools."""
        return play(self.stage, self.task.oracle_solution, self.workspace)
