"""The three outcomes of a check: reward 1, reward 0, and could not be run."""

from typing import NamedTuple


class Verdict(NamedTuple):
    """A grader's decision. `unmet` names the requirements that were not met."""

    passed: bool
    reason: str
    unmet: tuple[str, ...] = ()

    @property
    def reward(self) -> float:
        return float(self.passed)

    def __bool__(self) -> bool:
        return self.passed


class CuratorError(Exception):
    """A failure whose message is complete, so it is shown without a traceback."""


class CouldNotRun(CuratorError):
    """No reward was reached: an engine, server or model failed. Never a reward of 0."""


class BadInput(CuratorError):
    """A file or option cannot be used. The message names the file, the place and the cause."""
