"""Where the hunks of a task's solution are, be it a patch file or a patch inside a script.

A patch library would rewrite the text. Cutting lines out keeps every other byte as it was.
"""

import os
import re
from codecs import escape_decode
from collections.abc import Iterator
from dataclasses import dataclass, field

from curator.files import MEBIBYTE, read_bytes
from curator.harbor.task import HarborTask

HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@")
HEADER = re.compile(
    rb"diff |index |(old|new|deleted) |(dis)?similarity |rename |copy |--- |\+\+\+ "
)
MAX_PATCH = 64 * MEBIBYTE


@dataclass(frozen=True)
class Hunk:
    rows: range
    first_line: int
    lines: list[str]
    """With their marks: a space, + or -."""

    def side(self, mark: str) -> str:
        return "\n".join(line[1:] for line in self.lines if line[:1] in (mark, " ", ""))


@dataclass
class FilePatch:
    holder: str
    """The file of solution/ that it is in."""
    path: str
    start: int
    hunks: list[Hunk] = field(default_factory=list)

    def rows_without(self, hunk: Hunk) -> range:
        """What to cut to leave a hunk out: with the only one goes the file's header."""
        return hunk.rows if len(self.hunks) > 1 else range(self.start, hunk.rows.stop)


def solution_patches(task: HarborTask) -> list[FilePatch]:
    if not (task.folder / "solution").is_dir():
        return []
    return [
        patch
        for name, path in task.files("solution").items()
        if path.is_file() and path.stat().st_size <= MAX_PATCH
        for patch in parse(read_bytes(path), name.removeprefix("/solution/"))
    ]


def parse(content: bytes, holder: str = "") -> Iterator[FilePatch]:
    lines = content.split(b"\n")
    row = floor = 0
    while row + 2 < len(lines):
        old, new, first = lines[row : row + 3]
        if not (old.startswith(b"--- ") and new.startswith(b"+++ ") and HUNK.match(first)):
            row += 1
            continue
        start = row
        while start > floor and lines[start][:5] != b"diff " and HEADER.match(lines[start - 1]):
            start -= 1
        patch = FilePatch(holder, _path(old if b" /dev/null" in new else new), start)
        row += 2
        while row < len(lines) and (match := HUNK.match(lines[row])):
            patch.hunks.append(_read_hunk(lines, row, match))
            row = floor = patch.hunks[-1].rows.stop
        yield patch


def _path(line: bytes) -> str:
    name = line[4:].rstrip(b"\r").split(b"\t")[0]
    if name.startswith(b'"'):
        name = escape_decode(name[1:-1], "ignore")[0]
    return os.fsdecode(re.sub(rb"^[ab]/", b"", name))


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
