"""Counts one suite's reports, and lists or withdraws each task as its outcome becomes known."""

import time
from collections import Counter
from dataclasses import dataclass, field

import pytest

from curator.contract import CuratorError
from curator.pool.digest import digest_path
from curator.pool.manifest import Decision, Pool
from pytest_curator.items import Ticket
from pytest_curator.suite import Entry, Finding, Suite

WRITING_SHARE = 0.02
"""Of the run's time. A manifest is rewritten whole, so quick tasks have to share a write."""


@dataclass
class Progress:
    ticket: Ticket
    proven: set[str] = field(default_factory=set)
    state: str = "incomplete"
    """Then passed, failed or error."""
    strength: float | None = None
    flaky: bool = False


class Tally:
    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.tasks: dict[Entry, Progress] = {}
        self.findings: list[Finding] = []
        self.remarks: Counter[str] = Counter()
        self.withdrawn: set[Entry] = set()
        self.held_back: list[Entry] = []
        self.problems: dict[str, None] = {}
        self.pools: dict[str, Pool] = {}
        self._waiting: dict[Entry, list[Progress]] = {}
        self._unwritten: dict[str, list[Progress]] = {}
        self._next_write = 0.0

    def withdraw_changed(self) -> None:
        self.pools = {key: Pool(folder) for key, folder in self.suite.pools().items()}
        for key, pool in self.pools.items():
            seen = pool.read()
            digests = {task_id: self._digest(Entry(task_id, key)) for task_id in seen.ids}
            if changed := seen.withdraw_changed(digests):
                with pool.editing() as listings:
                    # Again under the lock: another run may just have proven the new content.
                    digests = {task_id: self._digest(Entry(task_id, key)) for task_id in changed}
                    changed = listings.withdraw_changed(digests)
                self.withdrawn.update(Entry(task_id, key) for task_id in changed)

    def count(self, report: pytest.TestReport) -> None:
        ticket, outcome, dependents = vars(report)["proof"]
        task = self._progress(ticket)
        for name, value in report.user_properties:
            if name == "remark":
                self.remarks[str(value)] += 1
            elif name == "strength" and isinstance(value, int | float):
                task.strength = value
            elif name == "flaky":
                # Decided afresh, even if another item has refused it already.
                task.flaky, task.state = True, "incomplete"
        if outcome != "passed":
            notes = dict(report.user_properties)
            self.findings.append(Finding(task.ticket.task_id, report.nodeid, outcome, notes))
        if outcome in ("passed", "xfailed"):
            task.proven.add(report.nodeid)
            self._settle(task)
        elif outcome == "failed":
            for refused in (task, *map(self._progress, dependents)):
                self._decide(refused, "failed")
        elif outcome == "error" and task.state == "incomplete":
            task.state = "error"
        if self._unwritten and time.monotonic() >= self._next_write:
            self.write()

    def write(self) -> None:
        started = time.monotonic()
        for key, tasks in list(self._unwritten.items()):
            try:
                self._write(key, tasks)
            except CuratorError as error:
                self.problems[str(error)] = None
            del self._unwritten[key]
        self._next_write = started + (time.monotonic() - started) / WRITING_SHARE

    def _progress(self, ticket: tuple[object, ...]) -> Progress:
        key = (ticket[2], ticket[1])
        task = self.tasks.get(key)  # type: ignore[call-overload]
        if task is None:
            task = Progress(Ticket._make(ticket))
            self.tasks[Entry(task.ticket.task_id, task.ticket.pool)] = task
        return task  # type: ignore[no-any-return]

    def _settle(self, task: Progress) -> None:
        if task.state != "incomplete" or len(task.proven) < task.ticket.items:
            return
        for need in task.ticket.needs:
            entry = Entry(need, task.ticket.pool)
            if entry not in self.tasks or self.tasks[entry].state != "passed":
                self._waiting.setdefault(entry, []).append(task)
                return
        self._decide(task, "passed")
        for dependent in self._waiting.pop(Entry(task.ticket.task_id, task.ticket.pool), ()):
            self._settle(dependent)

    def _decide(self, task: Progress, state: str) -> None:
        if task.state != state and task.ticket.pool in self.pools and not task.ticket.shared:
            self._unwritten.setdefault(task.ticket.pool, []).append(task)
        task.state = state

    def _write(self, key: str, tasks: list[Progress]) -> None:
        digests = [self._digest(Entry(task.ticket.task_id, key)) for task in tasks]
        with self.pools[key].editing() as listings:
            for task, digest in zip(tasks, digests, strict=True):
                task_id, passed = task.ticket.task_id, task.state == "passed"
                entry, was_listed = Entry(task_id, key), task_id in listings.ids
                if digest == task.ticket.digest:
                    # No gate covers this one, so no lucky run relists the same content.
                    gate = self.suite.gate | {"flaky": 1} if task.flaky else self.suite.gate
                    decision = Decision(passed, digest, gate, task.strength)
                    if not listings.decide(task_id, decision) and passed:
                        self.held_back.append(entry)
                else:
                    listings.withdraw_changed({task_id: digest if task.ticket.digest else None})
                    if passed:
                        self.problems[f"{task_id} changed during its proof; run again"] = None
                if task_id in listings.ids:
                    self.withdrawn.discard(entry)
                elif was_listed:
                    self.withdrawn.add(entry)

    def _digest(self, entry: Entry) -> str | None:
        try:
            return digest_path(self.suite.path(entry))
        except (OSError, CuratorError):
            return None
