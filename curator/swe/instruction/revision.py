"""One file before and after a change."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath

from curator.swe.change.syntax import Outline, outline
from curator.swe.languages import Conventions, languages

_OF_DATA = Conventions(test="(?!)", public=None)


@dataclass(frozen=True)
class Revision:
    """A file's two texts. With no tree to start from, these hold a patch's hunks alone."""

    path: str
    before: str
    after: str

    @cached_property
    def old(self) -> Outline:
        return outline(self.path, self.before)

    @cached_property
    def new(self) -> Outline:
        return outline(self.path, self.after)

    @cached_property
    def new_rows(self) -> frozenset[int]:
        """The rows of `after` whose text `before` has nowhere."""
        known = set(_lines(self.before))
        return frozenset(row for row, line in enumerate(_lines(self.after)) if line not in known)

    @cached_property
    def written_rows(self) -> frozenset[int]:
        """The new rows, and those that repeat an old line between other neighbours."""
        known = set(pairwise(["", *_lines(self.before), ""]))
        pairs = pairwise(pairwise(["", *_lines(self.after), ""]))
        return frozenset(row for row, sides in enumerate(pairs) if known.isdisjoint(sides))

    @cached_property
    def undone(self) -> "Revision":
        """The change backwards, whose new rows are those that were removed."""
        return Revision(self.path, self.after, self.before)

    @cached_property
    def conventions(self) -> Conventions:
        suffix = PurePosixPath(self.path).suffix.lower()
        known = (each.conventions for each in languages().values() if suffix in each.grammars)
        return next(known, _OF_DATA)

    @property
    def is_typed(self) -> bool:
        return not self.path.endswith(self.conventions.untyped)

    @property
    def is_binary(self) -> bool:
        return "\0" in self.after


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")]
