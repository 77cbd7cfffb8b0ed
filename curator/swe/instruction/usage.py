"""What the new lines of the held tests refer to, and what they say of themselves."""

import re
from collections.abc import Callable, Iterator

from curator.swe.change.syntax import Outline, Token
from curator.swe.instruction.evidence import Edit

_TEST_NAME = re.compile(r"test_?|should_?", re.IGNORECASE)
_TITLE = re.compile(
    r"""\b(?:it|test|t\.Run|TEST_CASE|SECTION|SCENARIO|DisplayName)\(\s*(["'`])(.+?)\1"""
    r"|\bTEST(?:_F|_P)?\(\w+, *(\w+)\)"
)
_COMMENT_MARKS = re.compile(r"""^\s*(?:/\*+|//+|#+|\*(?!/)|r?\"\"\"|''') ?|\*/|\"\"\"|'''""", re.M)
_MECHANICS = re.compile(
    r"\b(fake|mock|stub|spy|monkeypatch|stand-in|assert|fixture|suite|manually)|\bfix\b",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(
    r"copyright|licen[cs]e|noqa|pragma|type:|lint|@\w|ts-|fmt:|[;{}=]\s*$", re.IGNORECASE
)


def _fresh(edit: Edit, mentions: list[Token]) -> Iterator[Token]:
    for text, row in mentions:
        if not edit.new_rows.isdisjoint(range(row, row + text.count("\n") + 1)):
            yield Token(text, row)


class Usage:
    def __init__(self, tests: list[Edit]) -> None:
        def fresh(part: Callable[[Outline], list[Token]]) -> list[str]:
            return [each.text for edit in tests for each in _fresh(edit, part(edit.new))]

        self.strings = list(dict.fromkeys(fresh(lambda outline: outline.strings)))
        self.keys = set(fresh(lambda outline: outline.keys))
        self.names = set(fresh(lambda outline: outline.names))
        # A name in a string is a use too: `mock.patch("pkg._helper")`, `getattr(x, "size")`.
        paths = [text for text in self.strings if re.fullmatch(r"[\w./@<>-]+", text)]
        paths += [edit.after for edit in tests if edit.path.endswith(".sh")]
        self.quoted = {word for text in paths for word in re.findall(r"\w+", text)}
        own = {
            each.name
            for edit in tests
            for each in edit.new.declarations
            if each.kind not in ("export", "attribute", "impl")
            and (each.local or not each.owner)
            and not each.signature.startswith("extern ")
        }
        members = {
            word
            for edit in tests
            for row in edit.new_rows
            for word in re.findall(r"(?:\.|->|::)(\w+)", edit.new.code_lines[row])
        }
        self.borrowed = (self.names - own) | (members & self.names) | self.keys
        """The names that the tests use and do not define themselves."""


def described_cases(tests: list[Edit]) -> Iterator[str]:
    """The new tests' titles, docstrings and comments, as prose. Never their code."""
    for edit in tests:
        remarks = list(_remarks(edit))
        explained = {row - 1 for _, row in remarks}
        explained |= {row + text.count("\n") + 1 for text, row in edit.new.comments}
        found = [*(each for each in _titles(edit) if each.row not in explained), *remarks]
        for text, _ in sorted(found, key=lambda each: each.row):
            opening = re.split(r"(?<=[a-z`)]\.) (?=[A-Z`])", text)[:2]
            yield " ".join(each for each in opening if not _MECHANICS.search(each)).strip("-= ")


def _titles(edit: Edit) -> Iterator[Token]:
    lines = edit.new.code_lines
    known = {each.name for each in edit.old.declarations}
    for each in edit.new.declarations:
        is_marked = re.search(
            r"#\[test\]|@Test", "".join(lines[max(each.row - 1, 0) : each.row + 1])
        )
        is_test = is_marked or _TEST_NAME.match(each.name)
        if each.kind == "function" and is_test and each.name not in known:
            yield Token(_as_words(each.name), each.row)
    for row in edit.new_rows:
        if title := _TITLE.search(lines[row]):
            yield Token(title[2] or _as_words(title[3]), row)


def _as_words(name: str) -> str:
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+", name)
    return " ".join(word for word in map(str.lower, words) if word != "test")


def _remarks(edit: Edit) -> Iterator[Token]:
    """Comments on neighbouring lines are one remark."""
    remarks: list[Token] = []
    last_row = -2
    for text, row in _fresh(edit, edit.new.comments):
        words = " ".join(_COMMENT_MARKS.sub("", text).split())
        if row == last_row + 1 and remarks:
            remarks[-1] = Token(f"{remarks[-1].text} {words}", remarks[-1].row)
        else:
            remarks.append(Token(words, row))
        last_row = -2 if edit.new.code_lines[row].strip() else row + text.rstrip().count("\n")
    return (remark for remark in remarks if not _NOT_PROSE.search(remark.text))
