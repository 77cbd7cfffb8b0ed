"""What the reference solution changes, seen by running it, and how to know that text again."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import PurePosixPath

from curator.files import MEBIBYTE
from curator.swe.harbor.outcome import ORACLE
from curator.swe.harbor.trial import DockerTrials
from curator.swe.instruction.evidence import is_prose
from curator.swe.probes.patches import solution_patches
from curator.swe.sandbox import Container

MAX_FILES = 16
MAX_PASSAGES = 12
PASSAGE_BYTES = 40
SHORTEST_PASSAGE = 16
BY_PRODUCT = re.compile(
    r"^/(tmp|logs|solution|var|run|etc)/|/(\.git|\.cache|__pycache__|node_modules|\w+-packages)/"
)
WORD = re.compile(rb"[A-Za-z_]\w{5,}")


def squash(text: bytes) -> bytes:
    return text.translate(None, b" \t\r\n")


@dataclass(frozen=True)
class FixedFile:
    path: str
    before: bytes
    after: bytes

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
        """Runs of lines around the changes, less their spaces, that the unfixed file lacks."""
        before = squash(self.before)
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

    @cached_property
    def new_words(self) -> set[bytes]:
        """Names, and words in strings, which outlast minifiers and compilers."""
        code = re.sub(rb"(?m)(#|//|^\s*/?\*).*", b"", self.after)
        return {word for word in WORD.findall(code) if word not in self.before}

    @cached_property
    def old_words(self) -> set[bytes]:
        return set(WORD.findall(re.sub(rb"(?m)(#|//|^\s*/?\*).*", b"", self.before)))

    def changes_are_in(self, squashed: bytes) -> bool:
        found = sum(passage in squashed for passage in self.passages)
        return found > 0 and 2 * found >= len(self.passages)

    def share_in(self, squashed: bytes) -> float:
        """How much of the whole fixed file a text holds."""
        sample = self._lines[:: len(self._lines) // 200 + 1]
        sizes = [len(line) for line in sample if squash(line) in squashed]
        return sum(sizes) / max(sum(map(len, sample)), 1)


def stem_of(path: str) -> str:
    return re.split(r"[.$~#]", path.rpartition("/")[2].lstrip(".#"))[0]


def fixed_files(trials: DockerTrials, unfixed: Container) -> list[FixedFile]:
    """The text files that the solution changes, whether by a patch or by any other means."""
    patched = [f"/{patch.path}" for patch in solution_patches(trials.task)]
    with trials.agent_container(trials.solution(ORACLE)) as solved:
        trials.act(solved, ORACLE)
        files = []
        for path in list(_candidates(solved.changes(), patched))[: 2 * MAX_FILES]:
            after = solved.read(path)
            if after and len(after) < 4 * MEBIBYTE and b"\0" not in after:
                files.append(FixedFile(path, unfixed.read(path) or b"", after))
    # A file that was only moved is no secret.
    known = {file.before for file in files}
    return [file for file in files if file.after not in known][:MAX_FILES]


def _candidates(changed: Sequence[str], patched: Sequence[str]) -> Iterator[str]:
    folders = {str(PurePosixPath(path).parent) for path in changed}
    files = sorted((path for path in changed if path not in folders), key=is_prose)
    named = [path for path in files if path.endswith(tuple(patched))]
    yield from named or (path for path in files if not BY_PRODUCT.search(path))
