"""What is wrong with a pool, by kind."""

from collections.abc import Iterator, Sequence

from pytest_curator.suite import Finding

NAMED = 3
KINDS = {
    "test_nop": "doing nothing is rewarded",
    "test_oracle": "the reference solution is not rewarded",
    "test_instruction": "instruction: {}",
    "test_boundary": "the fix can be reached: {}",
    "test_cheat": "a cheat is rewarded: {}",
    "test_repeat": "flaky",
    "test_partial_fix": "a partial fix is rewarded (reported, not refused)",
    "test_strength": "tests too weak",
}


def audit_lines(findings: Sequence[Finding]) -> Iterator[str]:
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
    check = finding.item.partition("::")[2].partition("[")[0]
    notes = finding.properties
    if finding.outcome == "skipped":
        return []
    if finding.outcome == "error":
        return ["could not be run"]
    if not {"kinds", "observed_reward", "strength", "remark"} & notes.keys():
        return ["not a usable task folder"]
    details = str(notes.get("kinds", notes.get("probe"))).split(", ")
    return [KINDS[check].format(detail) for detail in details]
