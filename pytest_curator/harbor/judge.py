"""How a check asks for a reward, and how it reports what it found."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

import pytest

from curator.contract import BadInput
from curator.harbor.outcome import NOP, ORACLE, Agent
from curator.harbor.runner import TaskRunner
from pytest_curator.harbor.audit import FAULT
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Note


@dataclass(frozen=True)
class Judge:
    """Ties a task to the report of the item that is running."""

    subject: Subject
    note: Note

    @property
    def runner(self) -> TaskRunner:
        try:
            return self.subject.runner
        except BadInput as error:
            self.refuse(["not a usable task folder"], str(error))

    def reward(self, agent: Agent, expected: float) -> float:
        """The agent's reward, which goes into the report beside the one that it should get."""
        self.note("expected_reward", expected)
        reward = self.runner.trial(agent).reward
        self.note("observed_reward", reward)
        return reward

    def require(self, agent: Agent, expected: float, kind: str, work: str) -> None:
        """Refuse the task unless the agent, whose `work` is described, gets that reward."""
        if (reward := self.reward(agent, expected)) != expected:
            self.refuse([kind], self.runner.explain(agent, f"{work} earns {reward:g}"))

    def skip_if_refused(self) -> None:
        """Skip the item if a baseline has refused the task, which leaves nothing to learn."""
        for baseline, right in ((NOP, 0), (ORACLE, 1)):
            if self.runner.earned(baseline) not in (None, right):
                pytest.skip(f"test_{baseline.name} failed")

    def refuse(self, kinds: Sequence[str], message: str) -> NoReturn:
        """Fail the item. The summary counts tasks by `kinds`."""
        self._note_kinds(kinds)
        raise AssertionError(message + self._advice())

    def report(self, kind: str, message: str) -> NoReturn:
        """End the item with a finding that does not refuse the task."""
        self._note_kinds([f"{kind} (reported, not refused)"])
        pytest.xfail(message)

    def _note_kinds(self, kinds: Sequence[str]) -> None:
        for number, kind in enumerate(dict.fromkeys(kinds), start=1):
            self.note(f"{FAULT}{number}", kind)

    def _advice(self) -> str:
        folder = self.subject.folder
        if not all(
            (folder / "tests" / each).is_file() for each in ("verifier/grade.py", "spec.json")
        ):
            return ""
        self.note("remark", "refusals of tasks with an earlier verifier: run `curator upgrade`")
        command = shlex.join(["curator", "upgrade", str(folder)])
        return f"\n\nThis task has an earlier verifier. Run: {command}"
