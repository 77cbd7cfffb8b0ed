"""What a worker tells the controller about a task, inside the reports that pytest makes."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pytest

from pytest_curator.suite import Candidate, Entry, Outcome, Version

STAMP = "curator"
"""The attribute of a report that holds its `Stamp`."""

BEST_FIRST: tuple[Outcome, ...] = ("passed", "xfailed", "skipped", "error", "failed")


def worst(one: Outcome, other: Outcome) -> Outcome:
    return max(one, other, key=BEST_FIRST.index)


class Ticket(NamedTuple):
    """A candidate as it was collected."""

    suite: str
    entry: Entry
    version: Version | None
    items: int
    """How many have to pass: its probes and the user's checks, be they selected or not."""
    checks: list[str]
    labels: dict[str, str]
    needs: list[str]
    shared: bool

    @classmethod
    def parse(cls, text: str) -> "Ticket":
        suite, entry, version, *rest = json.loads(text)
        return cls(suite, Entry(*entry), version and Version(*version), *rest)


class Stamp(NamedTuple):
    """How an item has gone so far. It travels as a plain tuple."""

    ticket: str
    number: int
    """Which of its task's items this is."""
    outcome: Outcome
    """The worst that any phase or attempt has raised."""
    called: bool
    dependents: tuple[str, ...]
    """After a fault, the tickets of the tasks that need this one."""


@dataclass(eq=False)
class Roll:
    """The items that were collected for one candidate."""

    suite: str
    entry: Entry
    version: Version | None = None
    labels: dict[str, str] = field(default_factory=dict)
    needs: list[str] = field(default_factory=list)
    shared: bool = False
    items: int = 0
    checks: dict[str, None] = field(default_factory=dict)
    dependents: list["Roll"] = field(default_factory=list)
    has_probes: bool = False

    def describe(self, candidate: Candidate, version: Version | None) -> None:
        self.version = version and Version(version.digest, dict(version.grader))
        self.labels, self.needs = dict(candidate.labels), list(candidate.needs)
        self.shared, self.has_probes = candidate.shared, bool(candidate.probes)

    def enrol(self, item: pytest.Item) -> None:
        item.stash[ENROLMENT] = Enrolment(self, self.items)
        self.items += 1

    @cached_property
    def ticket(self) -> str:
        """The ticket as JSON, once collection is over. A task with no probe is never whole."""
        items, checks = self.items + (not self.has_probes), sorted(self.checks)
        facts = (self.labels, self.needs, self.shared)
        return json.dumps(Ticket(self.suite, self.entry, self.version, items, checks, *facts))


@dataclass(slots=True)
class Enrolment:
    """An item's place in a gate, and the worst that it has raised."""

    roll: Roll
    number: int
    outcome: Outcome = "passed"
    called: bool = False


ENROLMENT = pytest.StashKey[Enrolment]()
