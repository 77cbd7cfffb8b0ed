"""Candidate lists: one pull request a line, as an id or a URL."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator.files import MEBIBYTE, read_text

LIST_LIMIT = 64 * MEBIBYTE

_OWNER, _NAME, _NUMBER = r"(\w[\w-]{0,99})", r"((?!\.\.?[/:#-])[\w.-]{1,100})", r"0*([1-9]\d{0,8})"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_OWNER}/{_NAME} ?(?:: ?pr-|#){_NUMBER}",
        rf"(?:https?://)?(?:[\w.:-]+/)?{_OWNER}/{_NAME}/pull/{_NUMBER}(?:[/?#.]\S*)?",
        rf"(\w[\w-]{{0,99}}?)__{_NAME}-{_NUMBER}",
    )
]
_REPOSITORY = re.compile(rf"(?:https?://[\w.:-]+/)?{_OWNER}/([\w.-]{{1,100}}?)(?:\.git)?/?", re.A)


class PullId(NamedTuple):
    repository: str
    number: int

    def __str__(self) -> str:
        return f"{self.repository}:pr-{self.number}"

    @property
    def task_id(self) -> str:
        return f"{self.repository.replace('/', '__')}-{self.number}".lower()


class BadLine(NamedTuple):
    place: str
    cause: str


def repository_named(text: str) -> str | None:
    """OWNER/NAME, from that or from the repository's URL."""
    match = _REPOSITORY.fullmatch(text.strip())
    return f"{match[1]}/{match[2]}" if match and match[2].strip(".") else None


def read_candidates(path: Path) -> Iterator[PullId | BadLine]:
    """In order, without repeats in any letter case."""
    seen = set()
    for number, line in enumerate(read_text(path, LIST_LIMIT).splitlines(), start=1):
        # `cat` of lists saved on Windows leaves a byte order mark at the start of a later line.
        text = re.sub(r"(^|\s)#(?!\d+$).*|^#.*", "", line.strip("\ufeff").strip())
        entries = [entry.strip().strip("\"'<>") for entry in re.split(r"[,;\t]", text)]
        for entry in filter(None, entries):
            match = next(filter(None, (form.fullmatch(entry) for form in _FORMS)), None)
            if match is None:
                cause = f"{entry[:80]!r} is neither OWNER/NAME:pr-NUMBER nor a pull request's URL"
                yield BadLine(f"{path}: line {number}", cause)
                continue
            candidate = PullId(f"{match[1]}/{match[2]}", int(match[3]))
            if candidate.task_id not in seen:
                seen.add(candidate.task_id)
                yield candidate
