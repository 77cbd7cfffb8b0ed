"""Counts one suite's reports, and says of each task whether all its items have passed."""

from collections import Counter
from collections.abc import Sequence

import pytest

from pytest_curator.listing import Lister, Progress, State
from pytest_curator.suite import Entry, Finding, Outcome, Suite
from pytest_curator.tickets import Stamp, Ticket, worst

_REWARDS = ("expected_reward", "observed_reward")


class Tally:
    def __init__(self, suite: Suite, *, forget_refusals: bool) -> None:
        self.suite = suite
        self.lister = Lister(suite, forget_refusals=forget_refusals)
        self.tasks: dict[Entry, Progress] = {}
        self.findings: list[Finding] = []
        self.remarks: Counter[str] = Counter()
        self.has_a_pass = False
        self.skipped = ""
        """The first item that was."""
        self._waiting: dict[Entry, list[Progress]] = {}
        self._faults: dict[tuple[Entry, int], Outcome] = {}

    def state_of(self, entry: Entry) -> State:
        return self.tasks[entry].state if entry in self.tasks else "incomplete"

    def count(
        self, report: pytest.TestReport, stamp: Stamp, ticket: Ticket, dependents: Sequence[Ticket]
    ) -> None:
        """Take in one phase of an item. Its worst phase decides, and so does its worst attempt."""
        task, item = self._progress(ticket), (ticket.entry, stamp.number)
        before = self._faults.get(item, "passed")
        outcome = worst(before, _outcome_of(report, stamp))
        if outcome != before:
            self._faults[item] = outcome
            self._take_fault(task, outcome, report, dependents)
        if report.when == "teardown":
            self._take_notes(task, report)
            if stamp.called and outcome in ("passed", "xfailed"):
                self.has_a_pass = True
                task.proven.add(stamp.number)
                self._settle(task)
        self.lister.write_if_due()

    def _take_fault(
        self,
        task: Progress,
        outcome: Outcome,
        report: pytest.TestReport,
        dependents: Sequence[Ticket],
    ) -> None:
        notes = dict(report.user_properties)
        self.findings.append(Finding(task.ticket.entry.task_id, report.nodeid, outcome, notes))
        if outcome == "failed":
            self._take_facts(task, report)
            if len({notes[key] for key in notes.keys() & _REWARDS}) > 1:
                # Decided afresh, even if another item has refused it already.
                task.gave_a_wrong_reward, task.state = True, "incomplete"
            for refused in (task, *map(self._progress, dependents)):
                self._decide(refused, "failed")
        elif outcome == "error" and task.state == "incomplete":
            task.state = "error"
        elif outcome == "skipped":
            self.skipped = self.skipped or report.nodeid

    def _take_notes(self, task: Progress, report: pytest.TestReport) -> None:
        self._take_facts(task, report)
        for name, value in report.user_properties:
            if name == "remark":
                self.remarks[str(value)] += 1

    def _take_facts(self, task: Progress, report: pytest.TestReport) -> None:
        for name, value in report.user_properties:
            if name == "strength" and isinstance(value, int | float):
                task.strength = value
            elif name == "base_image":
                task.base_image = str(value)

    def _progress(self, ticket: Ticket) -> Progress:
        if ticket.entry not in self.tasks:
            self.tasks[ticket.entry] = Progress(ticket)
        task = self.tasks[ticket.entry]
        if ticket is not task.ticket and ticket != task.ticket and task.state == "incomplete":
            task.state = "error"
            problem = f"{ticket.entry.task_id} differs between workers; run again"
            self.lister.problems[problem] = None
        return task

    def _settle(self, task: Progress) -> None:
        if task.state != "incomplete" or len(task.proven) < task.ticket.items:
            return
        for need in task.ticket.needs:
            entry = Entry(need, task.ticket.entry.pool)
            if self.state_of(entry) != "passed":
                self._waiting.setdefault(entry, []).append(task)
                return
        self._decide(task, "passed")
        for dependent in self._waiting.pop(task.ticket.entry, ()):
            self._settle(dependent)

    def _decide(self, task: Progress, state: State) -> None:
        if task.state != state:
            task.state = state
            self.lister.add(task)


def _outcome_of(report: pytest.TestReport, stamp: Stamp) -> Outcome:
    """The worse of what the item raised and what pytest reports, which hooks may have changed."""
    if report.passed or stamp.outcome in ("error", "failed"):
        return stamp.outcome
    if report.skipped:
        return "xfailed" if stamp.outcome == "xfailed" and report.when == "call" else "skipped"
    return "failed" if report.when == "call" else "error"
