"""What is asked of one run of the tests, and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curator.swe.verifier.reports import PASSED, Result
from curator.swe.verifier.spec import Cost


@dataclass(frozen=True)
class Round:
    """Runs at least `tests`, or every test of `units` if there are none."""

    tests: Sequence[str] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)
    """This round's versions of held files, or of the inline tests of a source file."""
    stop_at_failure: bool = False
    plant: bool = False
    units: Sequence[str] = ()
    """Where the tests are. By default, where the targets are."""
    cost: Cost | None = None
    """What the round costs with the reference fix. By default, what the targets do."""

    # Creation varies these, to find the tests that depend on them.
    clock: str = ""
    one_core: bool = False
    slowdown: int = 1
    """The tests are paused often enough to take this many times as long."""


@dataclass(frozen=True)
class Run:
    results: dict[str, Result]
    planted: Sequence[str] = ()
    log: str = ""
    cost: Cost = field(default_factory=Cost)
    stopped: str = ""
    """Why the tests were cut off, or why their reports are of no use."""
    stalled: bool = False
    """They were cut off only for waiting, as a runner may after its last test."""

    def status(self, test: str) -> str | None:
        return self.results[test].status if test in self.results else None

    @cached_property
    def passed(self) -> set[str]:
        return {test for test, result in self.results.items() if result.status == PASSED}


class WorkRefused(Exception):
    """Raised anywhere in a grading to give 0."""

    def __init__(self, stage: str, reason: str) -> None:
        super().__init__(reason)
        self.stage, self.reason = stage, reason
