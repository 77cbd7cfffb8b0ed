"""What a test says of itself in its name and its opening comment, and how it fails."""

import re

from curator.swe.instruction.wording import split_names
from curator.swe.instruction.writer.demands import PLACEHOLDER
from curator.swe.instruction.writer.parts import CodePart

LONGEST_FAILURE = 200

_COMMENT_MARKS = re.compile(r"""^\s*(?:/\*+|//+|#+|\*(?!/)|r?\"\"\"|''') ?|\*/|\"\"\"|'''""", re.M)
_NOT_PROSE = re.compile(
    r"copyright|licen[cs]e|noqa|pragma|type:|lint|@\w+ |ts-|fmt:|[;{}=]\s*$", re.IGNORECASE
)
_LEAD_IN = re.compile(
    r"^(?:Test\w+ |This test )?(?:tests?|verif(?:y|ies)|checks?|ensures?|asserts?) (?:that )?",
    re.IGNORECASE,
)
# What differs from one run to the next: addresses, temporary folders, times.
_PASSING = re.compile(
    r"0x[0-9a-f]{6,}|(?<=id=')\d+|/tmp/[^\s'\"]+"
    r"|\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*|(?<=\w@)[0-9a-f]{6,}"
)


def title_of(test: CodePart) -> str:
    """A test's name and those of its groups, as words."""
    if test.is_function:
        names = [_as_words(name) for name in (*test.scope[-1:], test.titles[0])]
    else:
        names = [
            " ".join(PLACEHOLDER.sub(" ", name).split()) for name in (*test.scope, *test.titles)
        ]
    return ": ".join(dict.fromkeys(name for name in names if re.search(r"\w", name)))


def _as_words(name: str) -> str:
    words = split_names(name).split()
    is_number = re.compile(r"(?:issue|gh|bug|pr)?\d{3,}|issue|tests?").fullmatch
    return " ".join(word for word in map(str.lower, words) if not is_number(word))


def remark_of(test: CodePart) -> str:
    """The comment or docstring just above a test or at the start of its body."""
    lines = test.source.outline.code_lines
    starts = [item.rows.start for item in test.items if not item.is_row]
    first, last = test.rows.start, min(starts, default=test.rows.stop)
    head_end = max((row for row in range(first, last) if lines[row].strip()), default=first)
    comments = [(text, row) for text, row in test.source.outline.comments if not lines[row].strip()]
    for text, row in reversed(comments):
        if row + text.rstrip().count("\n") + 1 == first:
            first = row
    opening: list[str] = []
    next_row = None
    for text, row in comments:
        is_opening = first <= row < test.rows.start or head_end < row < last
        is_new = test.earlier is None or row in test.source.file.written_rows
        if is_opening and is_new and next_row in (None, row):
            opening.append(_COMMENT_MARKS.sub("", text))
            next_row = row + 1 if "\n" not in text.rstrip() and '"""' not in text else -1
    remark = " ".join(" ".join(opening).split())
    first_word, space, rest = _LEAD_IN.sub("", remark).partition(" ")
    is_plain = first_word.isalpha() and first_word.islower() and _LEAD_IN.match(remark)
    remark = (first_word.capitalize() if is_plain else first_word) + space + rest
    return "" if _NOT_PROSE.search(remark) else remark


def steady_failure(message: str) -> str:
    """The start of a failure's message, the same on every run."""
    line = " ".join(_PASSING.sub("…", message[: 10 * LONGEST_FAILURE]).split())
    return line if len(line) <= LONGEST_FAILURE else f"{line[:LONGEST_FAILURE]}…"
