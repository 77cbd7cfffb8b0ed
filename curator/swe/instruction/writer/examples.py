"""Cuts what a target test demands down to an example that a solver can work from."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from curator.swe.instruction.revision import Revision
from curator.swe.instruction.writer.brief import Listing
from curator.swe.instruction.writer.parts import CodePart, ListedRow

WHOLE_LINES = 16
"""A changed test of up to this length is shown whole."""
FEWEST_ALIKE = 5
MOST_ALIKE = 16
CONTEXT_LINES = 2
GAP = "..."

_ASSERTION = re.compile(r"assert|expect|require\.|should|verify|check|t\.(Run|Error|Fatal)", re.I)
_ISSUE_NUMBER = re.compile(r"(?:(?<=issue)|(?<=issue[ _-])|(?<=gh[_-])|(?<=#))\d+", re.I)
_LITERAL = re.compile(r'"[^"]*"|\d+')


def listing_of(part: CodePart, telling: Collection[str]) -> Listing:
    """A part without its comments and old cases. `telling` words are never held back."""
    hidden = set(_old_rows(part))
    hidden.update(_held_back(part, hidden, telling))
    lines, quoted = part.source.outline.code_lines, part.source.quoted_rows
    rows = [row for row in part.rows if row not in hidden and (row in quoted or lines[row].strip())]
    text = _with_gaps(
        {row: lines[row] if row in quoted else lines[row].rstrip() for row in rows}, lines
    )
    for title in part.titles:
        text = text.replace(title, _ISSUE_NUMBER.sub("N", title), 1) if title else text
    is_movable = quoted.isdisjoint(rows)
    language = PurePosixPath(part.source.file.path).suffix[1:]
    return Listing(textwrap.dedent(text) if is_movable else text, language)


def listing_of_data(file: Revision) -> Listing:
    """The changed lines of a snapshot or input file, with their neighbours."""
    lines = file.after.rstrip("\n").split("\n")
    reach = range(-CONTEXT_LINES, CONTEXT_LINES + 1)
    near = {row + step for row in _changed_rows(file) for step in reach}
    shown = {row: line for row, line in enumerate(lines) if row in near}
    return Listing(_with_gaps(shown, lines), "", file.path)


def _changed_rows(file: Revision) -> set[int]:
    """The written rows, and those that stand where others were removed."""
    old, new = (text.split("\n") for text in (file.before, file.after))
    follows = set(zip(["", *old], old, strict=False))
    pairs = enumerate(zip(["", *new], new, strict=False))
    return {row for row, pair in pairs if pair not in follows} | file.written_rows


def _with_gaps(shown: dict[int, str], lines: list[str]) -> str:
    """The `shown` rows, with a mark wherever some of `lines` are left out."""
    text: list[str] = []
    for last, row in pairwise([-1, *shown]):
        if last >= 0 and any(map(str.strip, lines[last + 1 : row])):
            text.append(re.sub(r"\S.*", "", lines[row]) + GAP)
        text.append(shown[row])
    return "\n".join(text)


def _is_case(part: CodePart, item: ListedRow) -> bool:
    return item.is_row or bool(_ASSERTION.search(part.source.lines(item.rows)[0]))


def new_cases(part: CodePart) -> list[ListedRow]:
    """The assertions and rows of tables that a part's older form lacks."""
    earlier = part.earlier
    known = {earlier.source.essence(item.rows) for item in earlier.items} if earlier else set()
    cases = (item for item in part.items if _is_case(part, item))
    return [item for item in cases if part.source.essence(item.rows) not in known]


def _old_rows(part: CodePart) -> Iterator[int]:
    """The cases that the unfixed tree has too, where new ones of their kind stand beside them."""
    if (
        part.earlier is None
        or sum(map(bool, map(str.strip, part.source.lines(part.rows)))) <= WHOLE_LINES
    ):
        return
    cases = [item for item in part.items if _is_case(part, item)]
    new = set(new_cases(part))
    kinds = {item.is_row for item in new}
    inside_new = {row for item in new if item.is_row for row in item.rows}
    for item in cases:
        is_old = item not in new and item.rows.start not in inside_new
        if is_old and (item.is_row in kinds or (item.is_row and len(part.rows) > 4 * WHOLE_LINES)):
            yield from item.rows


def _held_back(part: CodePart, hidden: set[int], telling: Collection[str]) -> Iterator[int]:
    """Some of many cases that differ only in their values, so that copying the rest fails."""
    alike: dict[str, list[ListedRow]] = defaultdict(list)
    end = 0
    for item in sorted(part.items, key=lambda each: each.rows.start):
        code = part.source.code(item.rows)
        is_free = item.rows.start >= end and item.rows.start not in hidden
        if is_free and _is_case(part, item) and _LITERAL.search(code):
            alike[_shape(code)].append(item)
            end = item.rows.stop
    for items in alike.values():
        shown: set[str] = set()
        step = -(-len(items) // MOST_ALIKE)
        for index, item in enumerate(items[:-1] if len(items) >= FEWEST_ALIKE else ()):
            words = set(re.findall(r"\w+", " ".join(part.source.lines(item.rows))))
            is_spare = index % step != 0 if step > 1 else index % 4 == 2
            if is_spare and not any(word in telling for word in words - shown):
                yield from item.rows
            else:
                shown |= words


def _shape(code: str) -> str:
    def blank(literal: re.Match[str]) -> str:
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", literal[0]))

    return _LITERAL.sub(blank, code)
