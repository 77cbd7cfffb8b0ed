"""What a suite tells the plugin: which tasks there are, and the probes that prove each one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import pytest

from curator.pool.manifest import Gate

Note = Callable[[str, Any], None]
"""Adds a property to the running item's report, and so to its JUnit case.

The summary counts and prints each different value of the property `remark`.
"""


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
    """A task and its probes, which run in order on one worker."""

    entry: Entry
    probes: Sequence[Probe]
    digest: str = ""
    """Of the content that the probes run on."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    """JUnit properties of every item, and the task's row in the summary."""
    needs: Sequence[str] = ()
    """Ids of shared candidates that must pass too."""
    shared: bool = False
    """Checks on many tasks at once, which are not a task themselves."""


class Finding(NamedTuple):
    """An item that did not simply pass."""

    task_id: str
    item: str
    outcome: str
    """failed, error, xfailed or skipped."""
    properties: Mapping[str, Any]


class Suite(Protocol):
    """Built from the pytest config in every process. `BadInput` there is a usage error."""

    name: str
    gate: Gate
    """A `strength` that an item notes is recorded with the task's listing. A failing item that
    notes `flaky` refuses that content for good."""

    def pools(self) -> Mapping[str, Path]:
        """Controller: the folders whose manifests this run keeps."""

    def path(self, entry: Entry) -> Path:
        """Controller: the file or folder of a task in one of those pools."""

    def plan(self) -> Sequence[Entry]:
        """Controller, once: the tasks to prove. An error raised here stops the run."""

    def candidates(self, entries: Sequence[Entry]) -> Iterable[Candidate]:
        """Every process that runs items: the same entries must give the same items."""

    def summarize(self, terminal: pytest.TerminalReporter, findings: Sequence[Finding]) -> None:
        """Controller: lines to follow the plugin's own table."""

    def close(self) -> None:
        """Every process, at the end, Ctrl-C included."""
