"""The held files as decoys see them: their tests, their new lines, and where targets fail."""

import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from curator.swe.change.syntax import is_code, parse
from curator.swe.decoys.expectations import Expectation, find_expectations
from curator.swe.decoys.flow import Flow
from curator.swe.decoys.style import TestStyle
from curator.swe.decoys.terms import Kind, Term, read_terms

LARGEST_FILE = 1 << 20
SUBTEST = re.compile("/| > ")
PLACEHOLDER_IN_TITLE = re.compile(r"%\w|\$\{.*?\}|\$[\w.]+|\\.")

Failures = Mapping[str, str | None]
"""How each target fails on the unfixed tree. None for one that is not even loaded there."""


@dataclass(frozen=True)
class HeldFile:
    path: str
    content: bytes
    before: bytes
    """As the agent sees it."""
    style: TestStyle
    is_inline: bool = False
    """It is grafted into a source file, so that a failure's line numbers are not its own."""

    @cached_property
    def flow(self) -> Flow | None:
        if not is_code(self.path) or len(self.content) > LARGEST_FILE:
            return None
        root = parse(self.path, self.style.stand_in(self.content))
        try:
            return Flow(read_terms(root, self.content, self.style.shapes), self.style)
        except RecursionError:
            return None

    @cached_property
    def expectations(self) -> dict[Term | None, list[Expectation]]:
        """By the test that has them."""
        found: dict[Term | None, list[Expectation]] = {}
        if flow := self.flow:
            for each in find_expectations(flow):
                found.setdefault(flow.test_of(each.trail.anchor), []).append(each)
        return found

    @cached_property
    def new_lines(self) -> set[int]:
        old, new = (
            [line.strip() for line in text.split(b"\n")] for text in (self.before, self.content)
        )
        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        kept = {start + n + 1 for _, start, size in blocks for n in range(size)}
        return set(range(1, len(new) + 1)) - kept

    def is_new(self, term: Term) -> bool:
        return not self.new_lines.isdisjoint(term.lines)

    @cached_property
    def tests(self) -> list[Term]:
        """Its tests, and its other outermost functions."""
        if not (flow := self.flow):
            return []
        return [each for each in flow.root.walk(Kind.FUNCTION) if flow.test_of(each) is each]

    def label(self, test: Term) -> "Label":
        functions = [each for each in (test, *test.ancestors()) if each.kind is Kind.FUNCTION]
        function = functions[-1].name if functions[-1].name not in ("_", "main") else ""
        if not (self.flow and test.parent and self.flow.is_declared(test)):
            return Label(function, "")
        title = test.parent.arguments[0]
        pieces = PLACEHOLDER_IN_TITLE.split(title.text) if title.kind is Kind.STRING else [""]
        return Label(function, max(map(_letters, pieces), key=len), len(pieces) == 1)


@dataclass(frozen=True)
class Label:
    """What a test's ids have to hold: its function's name, and the fixed part of its title."""

    function: str
    title: str
    is_whole_title: bool = False

    def __bool__(self) -> bool:
        return bool(self.function or self.title)

    def fits(self, target: str) -> bool:
        if self.function not in target or not self:
            return False
        if self.function and self.function not in re.findall(r"\w+", target):
            return False
        if self.is_whole_title and self.title:
            return any(_letters(each).endswith(self.title) for each in _with_parents(target))
        return self.title in _letters(target)


def _with_parents(target: str) -> list[str]:
    return [target, *(target[: cut.start()] for cut in SUBTEST.finditer(target))]


def without_parents(targets: Collection[str]) -> list[str]:
    """A test whose subtest is a target fails through it, and needs no decoy of its own."""
    parents = {parent for target in targets for parent in _with_parents(target)[1:]}
    return [target for target in targets if target not in parents]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def lines_in(failure: str, path: str) -> set[int]:
    """The lines of a file that a failure's traceback goes through."""
    name = re.escape(posixpath.basename(path))
    return set(map(int, re.findall(rf'(?<![\w.-]){name}(?::|\(|", line )(\d+)', failure)))


def last_error(failure: str) -> str:
    """The last type of error that a traceback names at the start or the end of a line."""
    named = re.findall(r"^(?:E +|.*:\d+: )?[\w.]*?([A-Z]\w*(?:Error|Exception))\b", failure, re.M)
    return str(named[-1]) if named else ""


@dataclass(frozen=True, eq=False)
class LocatedTarget:
    """A test function, and the targets that come from it."""

    file: HeldFile
    term: Term
    targets: frozenset[str]

    @property
    def expectations(self) -> list[Expectation]:
        return self.file.expectations.get(self.term, [])

    @property
    def is_new(self) -> bool:
        rows = [each.trail.row or each.term for each in self.expectations]
        return any(map(self.file.is_new, [self.extent, *rows]))

    @property
    def extent(self) -> Term:
        """The function with its decorators, or with the call that declares it."""
        outer = self.term.parent
        if outer and outer.parent and (outer.kind is Kind.CALL or outer.text.startswith("@")):
            return outer
        return self.term


def target_tests(files: list[HeldFile], failures: Failures) -> list[LocatedTarget]:
    """Leaves out old tests that fail only because their file does not load without the fix.

    A target that no function's name accounts for may come from any new test that has no target.
    """
    named = [
        LocatedTarget(file, test, frozenset(filter(file.label(test).fits, failures)))
        for file in files
        for test in file.tests
    ]
    unplaced = frozenset(failures).difference(*(each.targets for each in named))
    ids_have_names = any(each.targets for each in named)
    found = []
    for test in named:
        if not (ids_have_names and test.file.label(test.term)):
            test = LocatedTarget(test.file, test.term, unplaced)
        ran = any(failures[target] is not None for target in test.targets)
        if test.targets and (ran or test.is_new):
            found.append(test)
    return found
