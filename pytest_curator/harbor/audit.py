"""What is wrong with a pool, by kind."""

from collections.abc import Iterator, Sequence

from pytest_curator.suite import Finding

NAMED = 3
FAULT = "fault:"
"""Begins the name of each property by which an item says what kind of fault it found."""


def audit_lines(findings: Sequence[Finding]) -> Iterator[str]:
    """A table of how many tasks have each kind of fault, with a few of their ids."""
    tasks: dict[str, dict[str, None]] = {}
    for finding in findings:
        for kind in _kinds(finding):
            tasks.setdefault(kind, {})[finding.task_id] = None
    if tasks:
        yield ""
        yield "tasks  finding"
    for kind, ids in sorted(tasks.items(), key=lambda row: (-len(row[1]), row[0])):
        more = ", ..." if len(ids) > NAMED else ""
        yield f"{len(ids):5}  {kind} ({', '.join(sorted(ids)[:NAMED])}{more})"


def _kinds(finding: Finding) -> list[str]:
    if finding.outcome == "error":
        return ["could not be run"]
    kinds = [str(kind) for name, kind in finding.properties.items() if name.startswith(FAULT)]
    if kinds or finding.outcome != "failed":
        return kinds
    return [f"fails {finding.item.rpartition('::')[2].partition('[')[0]}"]
