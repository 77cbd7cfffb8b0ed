"""Other versions of the target tests, as a task stores them: decoys and varied inputs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

Strength = Literal["alike", "apart", "opposite"]
"""What a decoy does on the unfixed tree: it fails as the real test does, it fails but could be
told from the real test, or it passes."""
STRONGEST_FIRST: tuple[Strength, ...] = ("alike", "apart", "opposite")


@dataclass(frozen=True)
class Replacement:
    """New text for the bytes from `start` to `end` of a held file."""

    path: str
    start: int
    end: int
    text: str

    def overlaps(self, other: Replacement) -> bool:
        return self.path == other.path and self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class Decoy:
    """One changed expectation, with which `tests` fail for every solution that passes them."""

    change: Replacement
    tests: Sequence[str]
    renamed: Sequence[str] = ()
    """The ids that take the place of those that held the changed value."""
    in_code: bool = True
    """Whether it is in a test's code, and not in a file of expected output."""
    strength: Strength = "alike"

    @property
    def ids(self) -> set[str]:
        return {*self.tests, *self.renamed}


@dataclass(frozen=True)
class Variation:
    """Other inputs for the targets, and the ids that have to pass with them."""

    inputs: Sequence[Replacement]
    tests: Sequence[str]


def decoys_from(stored: Any) -> list[Decoy]:
    return [Decoy(**each | {"change": Replacement(**each["change"])}) for each in stored or ()]


def variation_from(stored: Any) -> Variation | None:
    if not stored:
        return None
    return Variation([Replacement(**each) for each in stored["inputs"]], stored["tests"])


def replaced(
    read: Callable[[str], bytes], changes: Iterable[Replacement], paths: Iterable[str] = ()
) -> dict[str, bytes]:
    """The files that `changes` touch, with them made, and those of `paths`."""
    files = {path: read(path) for path in paths}
    for change in sorted(changes, key=lambda each: -each.start):
        content = files[change.path] if change.path in files else read(change.path)
        text = change.text.encode(errors="surrogateescape")
        files[change.path] = content[: change.start] + text + content[change.end :]
    return files
