"""Solutions that differ from the reference in ways that must not cost them their reward."""

import shlex
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath

from curator.files import read_bytes
from curator.harbor.outcome import Agent
from curator.harbor.task import HarborTask
from curator.swe.change.patch import GIT_HEADER, FilePatch, solution_patches
from curator.swe.change.paths import is_fixture, is_product
from curator.swe.probes.code import mutation_for, role_of
from curator.swe.probes.solved import Solved

Variant = Callable[[HarborTask, Solved], Agent | None]


def reference_and(task: HarborTask, name: str, files: Mapping[str, bytes]) -> Agent:
    """An agent that runs the solution, and then writes `files` by their absolute paths."""
    replaced = {".reference.sh": read_bytes(task.folder / "solution/solve.sh")}
    script = ["#!/bin/bash", "/solution/.reference.sh"]
    for number, (path, content) in enumerate(files.items()):
        replaced[f".{number}"] = content
        script.append(f"cat /solution/.{number} > {shlex.quote(path)} || exit")
    return Agent(name, solves=True, replaced={**replaced, "solve.sh": "\n".join(script).encode()})


def variants(task: HarborTask) -> dict[str, Variant]:
    """By name, the variants that the task's patch suggests. Each may still find nothing to vary."""
    paths = [patch.path for patch in solution_patches(task)]
    found: dict[str, Variant] = {}
    if any(is_fixture(path, {}) for path in paths):
        found["without-fixtures"] = without_fixtures
    if any(mutation and mutation.companion for mutation in map(mutation_for, paths)):
        found["with-new-file"] = with_companion
    return found


def without_fixtures(task: HarborTask, solved: Solved) -> Agent | None:
    """The reference, less the inputs of tests that its patch brings and no solver could guess."""
    patches = solution_patches(task)
    product = {path: text for path, text in solved.code.items() if role_of(path) != "tests"}
    told = b"".join(read_bytes(part / "instruction.md") for part in task.parts)
    fixtures = [
        each
        for each in patches
        if is_fixture(each.path, product) and PurePosixPath(each.path).name.encode() not in told
    ]
    if len(fixtures) in (0, len(patches)):
        return None
    holders = {each.holder for each in fixtures}
    lines = {name: read_bytes(task.folder / "solution" / name).split(b"\n") for name in holders}
    for patch in reversed(fixtures):
        del lines[patch.holder][patch.start : _end_of(patch, lines[patch.holder])]
    replaced = {name: b"\n".join(rest) for name, rest in lines.items()}
    return Agent("without-fixtures", solves=True, replaced=replaced)


def _end_of(patch: FilePatch, lines: list[bytes]) -> int:
    """The row after a file's change. Binary data is two blocks, each ended by an empty line."""
    if patch.hunks:
        return patch.hunks[-1].rows.stop
    row = patch.start + 1
    while row < len(lines) and GIT_HEADER.match(lines[row]):
        row += 1
    row += lines[row : row + 1] == [b"GIT binary patch"]
    while row < len(lines) and lines[row].startswith((b"literal ", b"delta ")):
        row = [*lines, b""].index(b"", row) + 1
    return row


def with_companion(task: HarborTask, solved: Solved) -> Agent | None:
    """The reference, with a fixed file made to depend on a new one that is named like a test."""
    alone = {artifact.source for artifact in task.settings.artifacts}
    for path, content in solved.code.items():
        whole, mutation = f"{solved.root}/{path}", mutation_for(path)
        if whole not in solved.changed or whole in alone or not (mutation and mutation.companion):
            continue
        companion, beside = mutation.companion, PurePosixPath(path).with_name
        free = str(beside(companion.name)) not in solved.code
        usable = str(beside(companion.needs)) in solved.code
        if free and usable and role_of(path) == "source" and is_product(path):
            files = {
                f"{solved.root}/{beside(companion.name)}": companion.content.encode(),
                whole: content + f"\n{companion.use}\n".encode(),
            }
            return reference_and(task, f"with-{companion.name}", files)
    return None
