"""The short table and the manifest lines that end a run."""

from collections import Counter
from collections.abc import Iterator

import pytest

from curator.files import some
from pytest_curator.tally import Tally

STATES = {
    "passed": "proven",
    "failed": "refused",
    "error": "could not run",
    "incomplete": "in part",
}


def write_summary(terminal: pytest.TerminalReporter, tally: Tally, planned: int) -> None:
    terminal.section(tally.suite.name)
    if not planned:
        terminal.line("nothing to prove: no task is new, changed or in this selection")
    for line in (*_table(tally), *_notes(tally)):
        terminal.line(line)
    tally.suite.summarize(terminal, tally.findings)
    for problem in tally.lister.problems:
        terminal.line(f"ERROR: {problem}", red=True)


def _table(tally: Tally) -> Iterator[str]:
    tasks = [task for task in tally.tasks.values() if not task.ticket.shared]
    if not tasks:
        return
    headings = list(dict.fromkeys(name for task in tasks for name in task.ticket.labels))
    groups: dict[tuple[str, ...], Counter[str]] = {}
    for task in tasks:
        labels = task.ticket.labels
        group = tuple(labels.get(heading, "?") for heading in headings)
        groups.setdefault(group, Counter())[task.state] += 1
    rows = [[*headings, "tasks", *STATES.values()]]
    for group, states in sorted(groups.items()):
        rows.append([*group, str(states.total()), *(str(states[state]) for state in STATES)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(
            cell.ljust(width) if index < len(headings) else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )


def _notes(tally: Tally) -> Iterator[str]:
    for remark, count in tally.remarks.items():
        yield f"{remark}: {count}"
    lister = tally.lister
    if lister.withdrawn:
        yield f"withdrawn: {some(sorted(entry.task_id for entry in lister.withdrawn))}"
    for reason, task_ids in lister.held_back.items():
        yield f"not listed: {some(task_ids)}: {reason}"
    for pool in lister.pools.values():
        yield f"{pool.manifest}: {len(pool.read().ids)} listed"
    if not lister.pools and tally.tasks:
        yield "no folder was given, so no manifest was written"
