"""Reading a patch, be it a file of its own or part of a script.

Git decides what is a patch, and applies it. We only find where each hunk lies, because cutting
lines out keeps every other byte as it was, while a patch library would rewrite the text.
"""

import os
import re
from codecs import escape_decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from curator.contract import BadInput
from curator.files import MEBIBYTE, read_bytes
from curator.harbor.task import HarborTask
from curator.swe.sources.git import GitFailed, Tree, TreeEntry
from curator.swe.sources.scratch import scratch_repository

HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")
GIT_HEADER = re.compile(rb"index |(old|new|deleted) |(dis)?similarity |rename |copy ")
MAX_PATCH = 64 * MEBIBYTE


@dataclass(frozen=True)
class Hunk:
    rows: range
    """Where it lies in the patch."""
    first_line: int
    """Where it starts in the old file."""
    lines: list[str]
    """With their marks: a space, + or -."""

    def side(self, mark: str) -> str:
        """The text before the change (-) or after it (+)."""
        return "\n".join(line[1:] for line in self.lines if line[:1] in (mark, " ", ""))


@dataclass
class FilePatch:
    """The change to one file. A binary file, a bare rename and a change of mode have no hunks."""

    holder: str
    """The file of solution/ that it is in."""
    path: str
    """After the change, unless the file is deleted."""
    old_path: str
    """Before the change, unless the file is new."""
    start: int
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def added(self) -> list[str]:
        return self._marked("+")

    @property
    def removed(self) -> list[str]:
        return self._marked("-")

    def _marked(self, mark: str) -> list[str]:
        return [line[1:] for hunk in self.hunks for line in hunk.lines if line[:1] == mark]

    def side(self, mark: str) -> str:
        """All that the hunks show of the old file (-) or the new one (+)."""
        return "\n".join(hunk.side(mark) for hunk in self.hunks)

    def rows_without(self, hunk: Hunk) -> range:
        """What to cut to leave a hunk out: with the only one goes the file's header."""
        return hunk.rows if len(self.hunks) > 1 else range(self.start, hunk.rows.stop)


def solution_patches(task: HarborTask) -> list[FilePatch]:
    """Every patch in a task's solution/, whichever file holds it."""
    if not (task.folder / "solution").is_dir():
        return []
    return [
        patch
        for name, path in task.files("solution").items()
        if path.is_file() and path.stat().st_size <= MAX_PATCH
        for patch in parse(read_bytes(path), name.removeprefix("/solution/"))
    ]


def read_patch(path: Path) -> list[FilePatch]:
    """The changes in a patch file. `BadInput` if git cannot read it."""
    content = read_bytes(path, MAX_PATCH)
    if content.strip():
        with scratch_repository() as scratch:
            try:
                scratch.git("apply", "--numstat", stdin=content)
            except GitFailed as error:
                raise BadInput(f"{path}: not a valid patch: {error.cause}") from None
    return list(parse(content, path.name))


def apply_patch(
    files: Mapping[str, bytes], patch: bytes, *, reverse: bool = False
) -> dict[str, bytes | None]:
    """The files that a patch changes, None if deleted. `BadInput` if it does not fit."""
    named = {path for each in parse(patch) for path in (each.old_path, each.path) if path in files}
    with scratch_repository() as scratch:
        before = {path: TreeEntry("100644", scratch.store(files[path])) for path in named}
        try:
            after = Tree(scratch.folder, scratch.patched(scratch.tree(before), patch, reverse))
        except GitFailed as error:
            raise BadInput(f"the patch does not apply: {error.cause}") from None
        return {**dict.fromkeys(sorted(named)), **after.read_all(after.paths)}


def parse(content: bytes, holder: str = "") -> Iterator[FilePatch]:
    """The changes in any text. As git does, it passes over the lines around them."""
    lines = content.split(b"\n")
    row = 0
    while row < len(lines):
        start, names = row, None
        if lines[row].startswith(b"diff "):
            row += 1
            while row < len(lines) and GIT_HEADER.match(lines[row]):
                row += 1
            names = _names_in_header(lines[start:row])
        old, new, first = [*lines[row : row + 3], b"", b"", b""][:3]
        if old.startswith(b"--- ") and new.startswith(b"+++ ") and HUNK.match(first):
            present = [_path(each[4:]) for each in (old, new) if each[4:13] != b"/dev/null"]
            names = present or names
            row += 2
        if names:
            patch = FilePatch(holder, names[-1], names[0], start)
            while row < len(lines) and (match := HUNK.match(lines[row])):
                patch.hunks.append(_read_hunk(lines, row, match))
                row = patch.hunks[-1].rows.stop
            yield patch
        row = max(row, start + 1)


def _names_in_header(header: list[bytes]) -> list[str]:
    """The old and the new path, from the lines that git writes above the hunks."""
    if len(header) < 2 or not header[0].startswith(b"diff --git "):
        return []
    moves = (re.match(rb"(?:rename|copy) (?:from|to) (.*)", line) for line in header)
    if moved := [_unquoted(match[1]) for match in moves if match]:
        return moved
    twice = header[0].removeprefix(b"diff --git ").rstrip(b"\r")
    return [_path(twice[: len(twice) // 2])]


def _path(name: bytes) -> str:
    return re.sub(r"^[ab]/", "", _unquoted(name))


def _unquoted(name: bytes) -> str:
    name = name.rstrip(b"\r").split(b"\t")[0]
    return os.fsdecode(escape_decode(name[1:-1], "ignore")[0] if name.startswith(b'"') else name)


def _read_hunk(lines: list[bytes], start: int, header: re.Match[bytes]) -> Hunk:
    old, new = (int(count or 1) for count in header.group(2, 3))
    row = start + 1
    while row < len(lines) and (old > 0 or new > 0 or lines[row].startswith(b"\\ ")):
        mark = lines[row][:1]
        old -= mark not in (b"+", b"\\")
        new -= mark not in (b"-", b"\\")
        row += 1
    body = [line.decode(errors="replace").rstrip("\r") for line in lines[start + 1 : row]]
    return Hunk(range(start, row), int(header[1]), body)
