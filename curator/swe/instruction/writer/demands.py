"""Finds what each target test demands that the unfixed tree's own tests do not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from curator.swe.change.syntax import is_code
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.writer.parts import CodePart, parts_of

_OF_TESTS = re.compile(r"test|spec|snap|fixture|golden|expect|sample|example|(^|/)t/", re.I)
PLACEHOLDER = re.compile(r"\$\{[^{}]*\}|%[a-z#]|\$[\w.]+|\\.")


@dataclass(eq=False)
class TargetDemand:
    """A target test that is new, or that rests on something new. Data may stand with no test."""

    test: CodePart | None
    targets: list[str]
    """The runner's ids for it. It has none if it passes on the unfixed tree."""
    support: list[CodePart] = field(default_factory=list)
    """The new or changed helpers, fixtures and tables that it uses."""
    data: list[Revision] = field(default_factory=list)
    """The new or changed snapshots and input files that it uses."""


class HeldTests:
    """The changed test files. With `targets` unknown, every changed test is taken for one."""

    def __init__(self, files: Sequence[Revision], targets: Sequence[str] | None) -> None:
        self.parts = [part for file in files if is_code(file.path) for part in parts_of(file)]
        self._tests = [part for part in self.parts if part.titles]
        self._support = [part for part in self.parts if not part.titles and not part.is_import]
        self._data = [file for file in files if self._is_data(file)]
        self._functions: dict[str, list[CodePart]] = {}
        for test in self._tests:
            if test.is_function:
                self._functions.setdefault(test.titles[0], []).append(test)
        self._titled = [test for test in self._tests if not test.is_function]
        self._declaring: dict[str, list[CodePart]] = {}
        for part in self._support:
            for name in part.declares:
                self._declaring.setdefault(name, []).append(part)
        self._unasked = [part for part in self._support if part.runs_unasked]
        self.demands = list(self._demands(targets))

    def _is_data(self, file: Revision) -> bool:
        """Code is data too where it is a sample that holds no test, and that a test names."""
        if not is_code(file.path):
            return True
        name = PurePosixPath(file.path).name
        has_tests = any(test.source.file is file for test in self._tests)
        return not has_tests and any(name in test.code for test in self._tests)

    def _demands(self, targets: Sequence[str] | None) -> Iterator[TargetDemand]:
        ids: dict[CodePart, list[str]] = {}
        strays = []
        for target in targets or ():
            tests = self._tests_of(target)
            strays += [] if tests else [target]
            for test in tests:
                ids.setdefault(test, []).append(target)
        # Some runners have one id for a whole program, or ids that the source does not spell.
        is_blind = targets is None or not any(test.is_changed for test in ids)
        named_files = {test.source.file.path for test in ids}
        used: set[CodePart | Revision] = set()
        for test in self._tests:
            path = test.source.file.path
            its_own = [each for each in strays if _is_about(each, path)] if test.is_changed else []
            if test not in ids and not (its_own and path not in named_files):
                if not (test.is_changed and is_blind and (strays or targets is None)):
                    continue
                its_own = strays
            demand = self._demand(test, ids.get(test, its_own))
            used.update(demand.support, demand.data, [test] if test.is_changed else [])
            if test.is_changed or demand.support or demand.data:
                yield demand
        explained = {target for test in ids if test.is_changed for target in ids[test]}
        loose = [target for target in targets or () if target not in explained]
        yield from self._without_a_test(loose, used, is_blind=is_blind)

    def _without_a_test(
        self, loose: list[str], used: set[CodePart | Revision], *, is_blind: bool
    ) -> Iterator[TargetDemand]:
        """What else may make the `loose` targets fail, whose own code has not changed."""
        for file in self._data:
            if file not in used and (loose or is_blind) and _OF_TESTS.search(file.path):
                its_own = [each for each in loose if _is_about(each, file.path)]
                yield TargetDemand(None, its_own or loose, data=[file])
        rest = [part for part in self._support if part.is_changed and part not in used]
        rest = [part for part in rest if part.source.file not in self._data]
        imports = [part for part in self.parts if part.is_import and part.is_changed]
        if (rest or imports) and is_blind and not used:
            yield TargetDemand(None, loose, support=rest or imports)
            return
        # A class may inherit all its tests.
        for part in rest:
            heirs = [each for each in loose if part.declares.intersection(each.split("::"))]
            if heirs:
                yield TargetDemand(None, heirs, support=[part])

    def demands_that_hold(self, passing: Sequence[str]) -> Iterator[TargetDemand]:
        """Of the changed tests that are no targets, those that have an id among `passing`."""
        targets = {demand.test for demand in self.demands}
        for test in self._tests:
            if test.is_changed and test not in targets:
                pieces = [max(PLACEHOLDER.split(title), key=len).strip() for title in test.titles]
                near = (each for each in passing if any(piece in each for piece in pieces))
                if any(test in self._tests_of(each) for each in near):
                    yield self._demand(test, [])

    def _tests_of(self, target: str) -> list[CodePart]:
        """The tests whose names, titles and surroundings best explain an id."""
        name = target.partition("[")[0].rpartition("::")[2]
        functions = (
            test for word in re.findall(r"\w+", name) for test in self._functions.get(word, ())
        )
        scores = {test: _function_score(test, target) for test in functions}
        scores |= {test: _title_score(test, target) for test in self._titled}
        best = max(scores.values(), default=0)
        return [test for test, score in scores.items() if score == best > 0]

    def _demand(self, test: CodePart, targets: list[str]) -> TargetDemand:
        reached = dict.fromkeys([test, *(each for each in self._unasked if _is_over(each, test))])
        queue = list(reached)
        while queue:
            for word in sorted(queue.pop().words):
                fresh = [part for part in self._declaring.get(word, ()) if part not in reached]
                own = [part for part in fresh if part.source is test.source]
                fresh = [part for part in own if _is_over(part, test)] if own else fresh
                reached.update(dict.fromkeys(fresh))
                queue += fresh
        support = [part for part in self._support if part in reached and part.is_changed]
        code = " ".join([*test.titles, *(part.code for part in reached)])
        data = [file for file in self._data if _reads(code, test, file)]
        return TargetDemand(
            test, targets, [each for each in support if each.source.file not in data], data
        )


def _function_score(test: CodePart, target: str) -> int:
    words = re.findall(r"\w+", target.partition("[")[0])
    around = sum(name in words for name in test.scope)
    return 1 + 2 * around + _is_about(target, test.source.file.path)


def _title_score(test: CodePart, target: str) -> int:
    """How much of an id the titles of a test and its groups spell, in order, or else 0."""
    path, _, titles = target.partition("::")
    if not (titles and is_code(path)):
        titles = target
    elif path != test.source.file.path:
        return 0
    return max(_spelt([*test.scope, title], titles) for title in test.titles)


def _spelt(titles: Sequence[str], text: str) -> int:
    start, length = 0, 1
    for piece in (piece.strip() for title in titles for piece in PLACEHOLDER.split(title)):
        start = text.find(piece, start)
        if start < 0:
            return 0
        start += len(piece)
        length += len(piece)
    return length


def _stem(path: str) -> str:
    return PurePosixPath(path).name.partition(".")[0]


def _is_about(target: str, path: str) -> bool:
    stem = _stem(path)
    return bool(stem) and re.search(rf"(?<!\w){re.escape(stem)}(?!\w)", target) is not None


def _is_over(part: CodePart, test: CodePart) -> bool:
    return part.source is test.source and test.scope[: len(part.scope)] == part.scope


def _reads(code: str, test: CodePart, file: Revision) -> bool:
    """Whether a test names a data file, or the file is named after the test."""
    stem = _stem(file.path)
    folder = PurePosixPath(file.path).parent.name
    names = [name for name in (stem, "" if _OF_TESTS.search(folder) else folder) if len(name) > 2]
    is_named = any(re.search(rf"""["/`]{re.escape(name)}["./`]""", code) for name in names)
    words = re.split(r"[/.-]|__", file.path)
    title = re.sub(r"^[Tt]est_?", "", test.titles[0])
    is_namesake = test.is_function and (title in words or test.titles[0] in words)
    is_snapshot = not test.is_function and "napshot(" in code and title in file.after
    return bool(is_named or is_namesake or is_snapshot)
