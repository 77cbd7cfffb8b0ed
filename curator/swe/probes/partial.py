"""The reference fix with one hunk left out. Tests that are strong enough give each a 0."""

import re

from curator.files import read_bytes
from curator.harbor.outcome import Agent
from curator.harbor.task import HarborTask
from curator.pool.digest import digest_bytes
from curator.swe.change.patch import FilePatch, Hunk, solution_patches
from curator.swe.probes.inert import is_inert

MAX_PARTIAL_FIXES = 4


def partial_fixes(task: HarborTask) -> list[Agent] | None:
    """One agent for each of a few hunks, or None if the solution is no patch of code.

    A fix of one hunk has none, since leaving that out is NOP.
    """
    hunks = [
        (patch, hunk)
        for patch in solution_patches(task)
        for hunk in patch.hunks
        if not is_inert(patch.path, hunk)
    ]
    if len(hunks) < 2:
        return [] if hunks else None
    named: dict[str, tuple[FilePatch, Hunk]] = {}
    for patch, hunk in hunks:
        name = re.sub(r"[^\w./-]", "_", patch.path, flags=re.ASCII) + f"@{hunk.first_line}"
        named.setdefault(name, (patch, hunk))
    # By digest, so that the choice is spread over the fix and is the same everywhere.
    chosen = sorted(named, key=lambda name: digest_bytes(name.encode()))[:MAX_PARTIAL_FIXES]
    return [_leaving_out(task, name, *named[name]) for name in named if name in chosen]


def _leaving_out(task: HarborTask, name: str, patch: FilePatch, hunk: Hunk) -> Agent:
    lines = read_bytes(task.folder / "solution" / patch.holder).split(b"\n")
    cut = patch.rows_without(hunk)
    del lines[cut.start : cut.stop]
    return Agent(name, solves=True, replaced={patch.holder: b"\n".join(lines)})
