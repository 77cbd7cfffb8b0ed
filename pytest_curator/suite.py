"""What a suite tells the plugin: which tasks there are, and the probes that prove each one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

import pytest

from curator.config import project_folder
from curator.config.projects import project_of
from curator.pool.decisions import Version
from curator.pool.manifest import Pool

__all__ = ["Candidate", "Entry", "Finding", "Note", "Outcome", "Probe", "Suite", "Version"]

Note = Callable[[str, Any], None]
"""Adds a property to the running item's report, and so to its JUnit case.

The summary counts each different `remark`, and a listing records `strength` and `base_image`. A
failing item whose `observed_reward` is not its `expected_reward` refuses that version for good.
"""

Outcome = Literal["passed", "xfailed", "skipped", "error", "failed"]


class Entry(NamedTuple):
    """A task that the controller chose for this run. Plain data, as it is sent to workers."""

    task_id: str
    pool: str = ""
    """The key of its pool in `Suite.pools`; no key there means that nothing is listed."""


class Probe(NamedTuple):
    """One pytest item, named `<check's name>[<task id>]` or `<check's name>[<task id>-<name>]`.

    The check is called with those of its parameters that it names: from `arguments`, from its
    candidate's `arguments`, or `note`. It passes by returning and fails by an assertion or
    `BadInput`. Any other exception, such as `CouldNotRun`, makes it an error. `pytest.xfail`
    reports a finding that does not refuse the task. A skipped item proves and lists nothing.
    """

    check: Callable[..., None]
    name: str = ""
    arguments: Mapping[str, Any] = {}


@dataclass
class Candidate:
    """A task and the probes that have to pass for it to be listed."""

    entry: Entry
    probes: Sequence[Probe]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """What the checks of all its probes may ask for."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """JUnit properties of every item, and the task's row in the summary."""
    version: Version | None = None
    """What the probes run on. By default `Suite.version` is asked as the candidate is collected."""
    needs: Sequence[str] = ()
    """Ids of shared candidates of its pool that must pass too."""
    shared: bool = False
    """Checks on many tasks at once, which are not a task themselves."""


class Finding(NamedTuple):
    """An item that did not simply pass."""

    task_id: str
    item: str
    outcome: Outcome
    properties: Mapping[str, Any]


class Suite(ABC):
    """A kind of task. `pytest_curator_suites` makes one in the controller and in every worker."""

    name: str
    gate: Mapping[str, float] = {"probes": 1}
    """How hard each kind of check is in this run. A weaker gate relists nothing that it refused."""
    fixture: str | None = None
    """The fixture by which a user's checks take a task, as `load` gives it."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config

    @abstractmethod
    def plan(self) -> Sequence[Entry]:
        """Choose the tasks to prove. Called once, in the controller."""

    @abstractmethod
    def candidates(self, entries: Sequence[Entry]) -> Iterable[Candidate]:
        """Give each of one pool's entries its probes. Every worker must get the same items."""

    def pools(self) -> Mapping[str, Path]:
        """Name the folders whose manifests this run keeps, each by a key of the suite's choice."""
        return {}

    def version(self, entry: Entry) -> Version | None:
        """Return a pool's task and its grader as they are now, or None if the task is gone.

        By default that is the digest of the file or folder that is named after the task.
        """
        return Pool(self.pools()[entry.pool]).version(entry.task_id)

    def load(self, entry: Entry) -> object:
        """Return the task as a user's checks get it."""
        return entry.task_id

    def project(self, pool: str) -> Path:
        """Return the folder whose `checks/` apply to a pool."""
        start, folder = self.config.invocation_params.dir, self.pools().get(pool)
        return project_of(folder, start) if folder else project_folder(start)

    def summarize(self, terminal: pytest.TerminalReporter, findings: Sequence[Finding]) -> None:  # noqa: B027
        """Write lines after the plugin's own table, in the controller."""

    def close(self) -> None:  # noqa: B027
        """Release what the suite holds. Called in every process, after Ctrl-C too."""
