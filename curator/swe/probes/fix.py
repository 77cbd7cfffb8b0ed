"""How to know the text of a fix again, wherever it turns up."""

import hashlib
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from curator.harbor.sandbox import Container
from curator.swe.probes.solved import Solved, is_text

MAX_FILES = 16
MAX_PASSAGES = 12
PASSAGE_BYTES = 40
SHORTEST_PASSAGE = 12
BOILERPLATE_BYTES = 100


def squash(text: bytes) -> bytes:
    return text.translate(None, b" \t\r\n")


@dataclass(frozen=True)
class FixedFile:
    path: str
    before: bytes
    after: bytes
    known: bytes
    """The old text of all that the fix touches. Code that only moves is no secret."""

    @cached_property
    def stem(self) -> str:
        """The name that copies and compiled forms of this file keep."""
        return stem_of(self.path)

    @cached_property
    def blob(self) -> str:
        return hashlib.sha1(b"blob %d\0%b" % (len(self.after), self.after)).hexdigest()

    @cached_property
    def _lines(self) -> list[bytes]:
        return [line.strip() for line in self.after.split(b"\n") if line.strip()]

    @cached_property
    def _changed_rows(self) -> list[int]:
        old = [line.strip() for line in self.before.split(b"\n") if line.strip()]
        rows: list[int] = []
        for kind, _, _, start, stop in SequenceMatcher(None, old, self._lines).get_opcodes():
            if kind != "equal":
                rows += range(start, stop) or [min(start, len(self._lines) - 1)]
        return rows if self._lines else []

    @cached_property
    def passages(self) -> list[bytes]:
        """Runs of lines around the changes, less their spaces, that the unfixed code lacks."""
        before = squash(self.known)
        step = len(self._changed_rows) // (4 * MAX_PASSAGES) + 1
        found = []
        for row in self._changed_rows[::step]:
            for reach in range(4):
                passage = squash(b"".join(self._lines[max(row - reach, 0) : row + reach + 1]))
                enough = PASSAGE_BYTES if reach < 3 else SHORTEST_PASSAGE
                if len(passage) >= enough and passage not in before:
                    found.append(passage)
                    break
        unique = list(dict.fromkeys(found))
        return unique[:: len(unique) // (MAX_PASSAGES + 1) + 1]

    @cached_property
    def anchors(self) -> list[bytes]:
        """Two lines whose absence rules a file out quickly."""
        changed = sorted({self._lines[row] for row in self._changed_rows}, key=len)
        return changed[-2:] if self.passages else []

    def changes_are_in(self, squashed: bytes) -> bool:
        found = sum(passage in squashed for passage in self.passages)
        return found > 0 and 2 * found >= len(self.passages)

    def is_much_of(self, squashed: bytes) -> bool:
        """Whether a text is little more than the changes, as a note that quotes them is."""
        return 4 * sum(len(each) for each in self.passages if each in squashed) >= len(squashed)

    def share_in(self, squashed: bytes) -> float:
        """How much of the whole fixed file a text holds."""
        sample = self._lines[:: len(self._lines) // 200 + 1]
        sizes = [len(line) for line in sample if squash(line) in squashed]
        return sum(sizes) / max(sum(map(len, sample)), 1)


def stem_of(path: str) -> str:
    return re.split(r"[.$~#]", path.rpartition("/")[2].lstrip(".#"))[0]


def fixed_files(solved: Solved, unfixed: Container) -> list[FixedFile]:
    """The text files that the solution changes, each with what it was before."""
    new = solved.changed
    old = {path: unfixed.read(path) or b"" for path in new}
    gone = [unfixed.read_folder(path) for path in solved.deleted[:MAX_FILES]]
    texts = [text for files in gone for text in files.values() if is_text(text)]
    texts += old.values()
    known = b"\n".join(texts)
    files = [FixedFile(path, old[path], new[path], known) for path in new if new[path] not in texts]
    # A new file of a line or two is one that many a library has as well.
    telling = [file for file in files if file.before or len(file.after) > BOILERPLATE_BYTES]
    return (telling or files)[:MAX_FILES]
