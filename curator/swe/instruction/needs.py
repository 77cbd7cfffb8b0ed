"""The names, signatures and exact texts that the held tests need and the unfixed tree lacks."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from curator.swe.instruction.brief import Name, Needs, Text
from curator.swe.instruction.declarations import Declaration
from curator.swe.instruction.evidence import Edit, Evidence
from curator.swe.instruction.syntax import Mention, grammar_of, is_code

_UNTYPED = ("python", "javascript")
_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|%(?:\(\w+\))?[-#0-9.+]*l*[a-zA-Z]|\\[ntr]|\n")
_SHORTEST_TEXT = 4
_LONGEST_EXAMPLE = 200


class _Usage:
    """What the new lines of the held tests refer to."""

    def __init__(self, tests: list[Edit]) -> None:
        def fresh(part: str) -> Iterator[Mention]:
            for edit in tests:
                for mention in getattr(edit.new, part):
                    rows = range(mention.row, mention.row + mention.text.count("\n") + 1)
                    if not edit.new_rows.isdisjoint(rows):
                        yield mention

        self.strings = list(dict.fromkeys(mention.text for mention in fresh("strings")))
        self.keys = {mention.text for mention in fresh("keys")}
        # A name in a string is a use too: `mock.patch("pkg._helper")`, `getattr(x, "size")`.
        paths = (text for text in self.strings if re.fullmatch(r"[\w./@<>-]+", text))
        self.quoted = {word for text in paths for word in re.findall(r"\w+", text)}
        self.names = {mention.text for mention in fresh("names")}
        declared = [each for edit in tests for each in edit.new.declarations]
        self.own = {
            each.name
            for each in declared
            if each.kind not in ("export", "attribute", "impl") and (each.local or not each.owner)
        }
        members = {
            word
            for edit in tests
            for row in edit.new_rows
            for word in re.findall(r"(?:\.|->|::)(\w+)", edit.new.code_lines[row])
        }
        self.borrowed = (self.names - self.own) | (members & self.names) | self.keys


def find_needs(evidence: Evidence) -> Needs:
    usage = _Usage(evidence.tests)
    names = [name for edit in evidence.fix for name in _needed_names(edit, usage, evidence)]
    unique = {(name.owner, _shape(name.signature)): name for name in reversed(names)}
    names = list(reversed(unique.values()))
    stated = {word for name in names for word in re.findall(r"\w+", name.signature)}
    names += _options(evidence, usage, stated)
    stated |= {name.signature for name in names}
    texts = [text for text in _needed_texts(evidence, usage) if text.required not in stated]
    return Needs(tuple(names), tuple(texts))


def _shape(signature: str) -> str:
    """A C prototype and its definition are one declaration."""
    return re.sub(r"\b(extern|inline|static|virtual|override)\b|\w+::|\s", "", signature)


def _needed_names(edit: Edit, usage: _Usage, evidence: Evidence) -> Iterator[Name]:
    if not is_code(edit.path):
        return
    before: dict[tuple[str, str], list[Declaration]] = {}
    for each in edit.old.declarations:
        if not each.local:
            before.setdefault((each.owner, each.name), []).append(each)
    typed = grammar_of(edit.path) not in _UNTYPED
    stem = PurePosixPath(edit.path).stem
    if not edit.before and stem in usage.names | usage.quoted and not evidence.has_name(stem):
        yield Name("", edit.path, "", (stem,))
    for each in edit.new.declarations:
        if each.kind == "parameter" or (each.local and each.kind == "value"):
            continue
        if earlier := before.get((each.owner, each.name)):
            required = _changed(each, earlier, usage, evidence, typed=typed)
        else:
            required = _added(each, edit, usage, evidence, typed=typed)
        if required is not None:
            yield Name(each.signature, edit.path, each.owner, required)


def _is_used(each: Declaration, usage: _Usage) -> bool:
    if each.is_constructor or each.name.startswith("operator"):
        return each.owner in usage.names
    return each.name in usage.borrowed


def _added(
    each: Declaration, edit: Edit, usage: _Usage, evidence: Evidence, *, typed: bool
) -> tuple[str, ...] | None:
    """The words that an instruction must hold for a new declaration; None if it is not needed."""
    used = _is_used(each, usage)
    if not used and each.name not in usage.quoted:
        return None
    keywords = tuple(name for name in each.parameters if name in usage.keys)
    if each.kind == "export":
        is_front = PurePosixPath(edit.path).stem in ("__init__", "index", "lib", "mod")
        return (each.name,) if is_front and used else None
    if each.kind == "impl":
        return (each.name,) if " for " in each.signature else None
    if each.is_constructor or each.name.startswith("operator"):
        return keywords
    if not evidence.has_name(each.name) and (evidence.tree_is_whole or each.kind != "attribute"):
        return (each.name, *keywords)
    # The tree has the word already, so the tests may well mean something else by it.
    hidden_owner = each.owner not in usage.names and not evidence.has_name(each.owner or " ")
    if not used or each.local or each.kind == "attribute" or (each.owner and hidden_owner):
        return None
    if re.search(r"@Override|\b(private|override)\b", each.signature):
        return None
    if not each.owner or typed:
        return (each.name, *keywords)
    return () if each.owner in usage.names else None


def _changed(
    each: Declaration, earlier: list[Declaration], usage: _Usage, evidence: Evidence, *, typed: bool
) -> tuple[str, ...] | None:
    if each.kind == "impl":
        is_new = all(old.signature != each.signature for old in earlier)
        return () if is_new and " for " in each.signature and each.name in usage.names else None
    if each.kind != "function" or any(old.signature == each.signature for old in earlier):
        return None
    known = {name for old in earlier for name in old.parameters}
    keywords = tuple(name for name in each.parameters if name not in known and name in usage.keys)
    if not _is_used(each, usage):
        return tuple(name for name in keywords if not evidence.has_name(name)) or None
    if keywords:
        return keywords
    if re.search(r"\bprivate\b", each.signature):
        return None
    if all(len(old.parameters) != len(each.parameters) for old in earlier):
        return (each.owner if each.is_constructor else each.name,) if typed else ()
    return () if typed else None


def _options(evidence: Evidence, usage: _Usage, stated: set[str]) -> Iterator[Name]:
    """Keys that the tests pass or read and the fix only looks up: `options.strict`."""
    for edit in evidence.fix if evidence.tree_is_whole else ():
        mentions = (*edit.new.names, *edit.new.strings)
        read = {text for text, row in mentions if row in edit.new_rows} & usage.keys
        written = {text for text, row in edit.new.keys if row in edit.new_rows} & usage.borrowed
        for key in sorted((read | written) - stated):
            if key.isidentifier() and not evidence.has_name(key):
                stated.add(key)
                yield Name(key, edit.path, "", (key,))


def _needed_texts(evidence: Evidence, usage: _Usage) -> Iterator[Text]:
    """Wording that the fix brings in and the tests compare with."""
    pieces = dict.fromkeys(
        piece
        for edit in evidence.fix
        for text, row in edit.new.strings
        if row in edit.new_rows
        for piece in _pieces(text)
    )
    seen: set[str] = set()
    for quoted in usage.strings:
        plain = re.sub(r"\\(?=\W)", "", quoted).removeprefix("^").removesuffix("$")
        shared = [piece for piece in pieces if _holds(plain, piece)]
        shared += [part for part in _pieces(plain) if any(_holds(each, part) for each in pieces)]
        for required in sorted(shared, key=len, reverse=True):
            if not any(required in each for each in seen) and required not in evidence.code:
                seen.add(required)
                is_short = len(plain) <= _LONGEST_EXAMPLE and "\n" not in plain
                yield Text(plain if is_short else required, required)


def _pieces(text: str) -> list[str]:
    """The fixed parts of a format string or pattern."""
    parts = _PLACEHOLDER.split(re.sub(r"\.[*+]", "\n", text))
    bare = (re.sub(r"\\(?=\W)", "", part).strip(" '\"`:.,") for part in parts)
    return [part for part in bare if len(part) >= _SHORTEST_TEXT and re.search(r"\w\w", part)]


def _holds(text: str, part: str) -> bool:
    return part in text and re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text) is not None
