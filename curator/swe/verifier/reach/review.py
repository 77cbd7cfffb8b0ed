"""Judges a change by what it reaches for that the project's source does not."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from . import lexing
from .dialect import FOREIGN, Capability, Dialect
from .disguises import decodings
from .uses import Use, uses, ways_of

ASIDE = re.compile(
    r"^(?:(?!src/)[^/]+/){0,3}(docs?|examples?|samples?|demos?|bench(?:es|marks?)?|fuzz\w*)/"
    r"|^(scripts?|tools?|ci|support|misc|perf|website|site|xtask|\.[^/]+)/"
    r"|^(setup|noxfile|tasks)\.py$|(?:^|/)(\.[^/]+|[^/]+\.conf(?:ig)?\.\w+)$"
)
"""Files that are beside the product. What they do is no licence for its source."""

LOADING = re.compile(r"\b(?:import|require|include|mod)\b|\bfrom ?[\"']")
"""A line on which code may name another file."""

TELLING = (Capability.RUNNER, Capability.TEST_FILES, Capability.FRAMES)
"""What is looked for in decoded strings, where any other pattern could match by chance."""


@dataclass(frozen=True)
class Submission:
    """A change to a project's source files."""

    changed: Mapping[str, bytes]
    """The new content of each file. For a link, that of the file that it leads to."""
    sources: Callable[[], Collection[str]]
    """Lists the paths of the unfixed tree that are neither tests nor their settings."""
    read: Callable[[str], bytes]
    """Gives a file of the unfixed tree, empty if there is none."""
    held: Collection[bytes] = ()
    """The held tests, which may name a new file."""
    links_out: Mapping[str, str] = field(default_factory=dict)
    """Changed links that lead to something other than source, with where they lead."""


@dataclass(frozen=True)
class Reach:
    path: str
    capability: Capability
    way: str
    spelling: str

    def __str__(self) -> str:
        spelling = " ".join(self.spelling.replace(FOREIGN, "").split())[:80]
        return f"new code in {self.path} {self.capability.value} ({self.way}: {spelling})"


@dataclass(frozen=True)
class Review:
    refused: list[Reach]
    """Any one of these earns 0."""
    left_out: list[Reach]
    """In files that nothing loads, such as a solver's scratch script. They are not applied."""


def review(work: Submission, dialect: Dialect, allowed: Collection[Capability] = ()) -> Review:
    change = _Change(work, dialect)
    new = {
        path: [use for use in found if use.way.capability not in allowed]
        for path, found in change.new_uses().items()
    }
    beside = {use for path, found in new.items() if ASIDE.search(path) for use in found}
    unknown = change.unknown_to_project({use for found in new.values() for use in found})
    unknown_beside = change.unknown_to_project(beside & unknown, aside=True)
    reaches = [
        Reach(path, use.way.capability, use.way.name, use.spelling)
        for path, found in new.items()
        for use in found
        if use in (unknown_beside if ASIDE.search(path) else unknown)
    ]
    if Capability.TEST_FILES not in allowed:
        for path, target in work.links_out.items():
            reaches.append(Reach(path, Capability.TEST_FILES, "a link out of the source", target))
    loaded = change.loaded() if reaches else set()
    return Review(
        [each for each in reaches if each.path in loaded],
        [each for each in reaches if each.path not in loaded],
    )


class _Change:
    def __init__(self, work: Submission, dialect: Dialect) -> None:
        self.work, self.dialect, self.ways = work, dialect, ways_of(dialect)
        self.before: dict[str, lexing.PlainCode] = {}
        self.after: dict[str, lexing.PlainCode] = {}
        self.added: dict[str, list[Use]] = {}
        self.test_tools: set[str] = set()
        """Files that work with the runner already, and may do so in new ways."""
        self.old_values: set[str] = set()
        self.runs_text = False
        pending = [path for path in work.changed if path.endswith(dialect.suffixes)]
        while pending:
            for path in pending:
                self._take(path)
            pending = self._data_run_as_code()

    def _plain(self, content: bytes, path: str) -> lexing.PlainCode:
        return lexing.read(self.dialect.decode(content), path, self.dialect)

    def _take(self, path: str) -> None:
        self.after[path] = self._plain(self.work.changed[path], path)
        is_code = path.endswith(self.dialect.suffixes)
        self.before[path] = self._plain(self.work.read(path) if is_code else b"", path)
        self.old_values.update(self.before[path].values)
        found = Counter(uses(self.after[path].code, path, self.ways))
        old = Counter(uses(self.before[path].code, path, self.ways)) if found else found
        self.runs_text |= any(use.way.capability is Capability.BUILT_CODE for use in found - old)
        self.added[path] = [use for use in found if use not in old]
        if any(use.way.capability is Capability.RUNNER for use in old):
            self.test_tools.add(path)

    def _data_run_as_code(self) -> list[str]:
        """Changed files of other kinds that the code includes, or names and could evaluate."""
        code = "\n".join(each.code for each in self.after.values())
        names = re.findall(self.dialect.includes, code)
        if self.runs_text:
            names += [value for path in self.after for value in self._new_literals(path)]
        named = set(map(posixpath.basename, names))
        others = (path for path in self.work.changed if path not in self.after)
        return [path for path in others if posixpath.basename(path) in named]

    def _new_literals(self, path: str) -> list[str]:
        return [value for value in self.after[path].values if value not in self.old_values]

    def new_uses(self) -> dict[str, list[Use]]:
        """What each file does now and did not do before, in the open or in its strings."""
        return {
            path: [
                use
                for use in dict.fromkeys([*added, *self._in_strings(path)])
                if path not in self.test_tools or use.way.capability is not Capability.RUNNER
            ]
            for path, added in self.added.items()
        }

    def _in_strings(self, path: str) -> Iterator[Use]:
        literals = self._new_literals(path)
        hidden = [each for value in literals for each in decodings(value)]
        words = "\n".join(map(lexing.quoted, [*literals, *hidden]))
        yield from uses(words, path, [way for way in self.ways if way.capability in TELLING])
        for text in [*literals, *hidden] if self.runs_text else ():
            if lexing.quoted(text) == lexing.PROSE or "(" in text:
                plain = lexing.read(text.replace("\\n", "\n"), path, self.dialect)
                yield from uses(plain.code, path, self.ways)

    def unknown_to_project(self, wanted: set[Use], aside: bool = False) -> set[Use]:
        """Those that no file of the unfixed product has, or else no file beside the product."""
        unknown = set(wanted)
        for path in sorted(
            self.work.sources() if unknown else (), key=lambda p: p not in self.before
        ):
            if not unknown:
                break
            if path.endswith(self.dialect.suffixes) and bool(ASIDE.search(path)) == aside:
                plain = self.before.get(path) or self._plain(self.work.read(path), path)
                unknown -= set(uses(plain.code, path, list({use.way for use in unknown})))
        return unknown

    def loaded(self) -> set[str]:
        """The changed files that are part of the product, or that it or a held test names."""
        old = set(self.work.sources())
        folders = {posixpath.dirname(path) for path in old if path.endswith(self.dialect.suffixes)}
        if not self.dialect.builds_whole_folders:
            folders.clear()
        waiting = {*self.after, *self.work.links_out}
        found = {
            path
            for path in waiting
            if not ASIDE.search(path) and (path in old or posixpath.dirname(path) in folders)
        }
        found |= {path for path in self.after if not path.endswith(self.dialect.suffixes)}
        words = {word for test in self.work.held for word in _imported(self.dialect.decode(test))}
        loaded: set[str] = set()
        while True:
            for path in found & self.after.keys():
                words |= _imported(self.after[path].code)
            loaded |= found
            found = {path for path in waiting - loaded if _names_of(path) <= words}
            if not found:
                return loaded


def _imported(code: str) -> set[str]:
    return _words("\n".join(filter(LOADING.search, code.splitlines())))


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def _names_of(path: str) -> set[str]:
    """The words that code has to use to load a file."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    is_index = name in ("__init__", "index", "mod", "main")
    names = _words(posixpath.basename(folder) if is_index and folder else name)
    if aside := ASIDE.search(path):
        names |= _words(aside[1] or aside[2] or "")
    return names
