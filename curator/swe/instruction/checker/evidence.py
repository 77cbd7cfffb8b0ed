"""What is known of a task: its unfixed tree, its fix and its held tests."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from curator.files import MEBIBYTE
from curator.swe.change.paths import is_changelog, is_prose
from curator.swe.instruction.revision import Revision

FILE_LIMIT = 2 * MEBIBYTE

_YAML_MARKS = re.compile(r"^(?:[\w-]+:(?: |$))?\s*(?:-(?: |$))?(?:[|>][-+]?$)?")


@dataclass(frozen=True)
class Evidence:
    tree: dict[str, str]
    tree_is_whole: bool
    """If not, revisions hold hunks alone, and new tests may not be told from old."""
    fix: list[Revision]
    tests: list[Revision]
    changelog: list[str]
    """What the fix adds to each changelog."""

    @classmethod
    def of_trees(
        cls, unfixed: Mapping[str, bytes], fixed: Mapping[str, bytes], merged: Mapping[str, bytes]
    ) -> "Evidence":
        """`fixed` has the files that the fix changes, after it, and `merged` the held tests."""
        tree = {path: as_text(content) for path, content in unfixed.items() if is_text(content)}
        fix = {path: as_text(content) for path, content in fixed.items() if is_text(content)}
        tests = [
            Revision(path, fix.get(path, tree.get(path, "")), as_text(content))
            for path, content in sorted(merged.items())
            if content and content != fixed.get(path, unfixed.get(path))
        ]
        changes = [Revision(path, tree.get(path, ""), fix[path]) for path in sorted(fix)]
        code = [file for file in changes if not is_prose(file.path)]
        return cls(tree, True, code, tests, changelog_of(changes))

    @cached_property
    def code(self) -> str:
        """All that the solver can read, prose aside."""
        known = self.tree | {file.path: file.before for file in self.fix}
        return "\n".join(text for path, text in known.items() if not is_prose(path))

    def has_name(self, name: str) -> bool:
        # The name comes first in the pattern, so that the search can skip ahead to it.
        word = re.escape(name)
        return re.search(rf"{word}(?!\w)(?<!\w{word})", self.code) is not None

    def declares(self, name: str) -> bool:
        """Whether a Python or JavaScript class has this method, which a new one may override."""
        word = re.escape(name)
        return re.search(rf"def {word}\(|\n[ \t]+{word} ?\(.*\) \{{", self.code) is not None


def is_text(content: bytes) -> bool:
    return len(content) <= FILE_LIMIT and b"\0" not in content


def as_text(content: bytes) -> str:
    """What is not text is a single NUL."""
    return content.decode(errors="replace").replace("\r\n", "\n") if is_text(content) else "\0"


def changelog_of(changes: Iterable[Revision]) -> list[str]:
    notes = {file.path: file for file in changes if is_changelog(file.path)}
    return [_added_text(file) for file in notes.values()]


def _added_text(file: Revision) -> str:
    lines = file.after.split("\n")
    if file.path.endswith((".yaml", ".yml")):
        lines = [_YAML_MARKS.sub("", line) for line in lines]
    rows = sorted(file.new_rows)
    return "".join(("" if row - 1 in file.new_rows else "\n") + lines[row] + "\n" for row in rows)
