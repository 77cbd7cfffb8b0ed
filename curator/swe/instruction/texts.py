"""The exact wording, and the kinds of error, that the fix brings in and the tests expect."""

import re
from collections.abc import Iterator

from curator.swe.change.syntax import is_code
from curator.swe.instruction.brief import Text
from curator.swe.instruction.evidence import Edit, Evidence
from curator.swe.instruction.usage import Usage

_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|%(?:\(\w+\))?[-#0-9.+]*l*[a-zA-Z]|\\[ntr]|\n|\.[*+]")
_ERROR = re.compile(r"\w+(Error|Exception|Warning)|Err[A-Z]\w+")
_TRANSLATIONS = re.compile(
    r"\.(po|ftl)$|(^|/)(locales?|i18n|translations)/|messages\w*\.properties$"
)
_TRANSLATED = re.compile(r'(?:msgstr\S* |"?[\w.-]+"? ?[:=])(.+)')
_SHORTEST_TEXT = 4
_LONGEST_EXAMPLE = 200


def needed_errors(evidence: Evidence, usage: Usage) -> list[str]:
    raised = {
        name
        for edit in evidence.fix
        for name, row in edit.new.names
        if row in edit.new_rows
        and re.search(r"\b(raise|throw|return|warn\w*)\b|Warning", edit.new.code_lines[row])
    }
    return sorted(filter(_ERROR.fullmatch, raised & usage.borrowed))


def needed_texts(evidence: Evidence, usage: Usage) -> Iterator[Text]:
    pieces = dict.fromkeys(piece for edit in evidence.fix for piece in _new_pieces(edit))
    all_pieces = "\n".join(pieces)
    seen: set[str] = set()
    for quoted in usage.strings:
        plain = _unescaped(quoted).removeprefix("^").removesuffix("$")
        shared = [piece for piece in pieces if _holds(plain, piece)]
        shared += [part for part in _pieces(plain) if _holds(all_pieces, part)]
        for words in sorted(shared, key=len, reverse=True):
            if any(words in each for each in seen):
                continue
            is_new = not _holds(evidence.code, words)
            if is_new or words.count(" ") >= 2:
                seen.add(words)
                is_short = len(plain) <= _LONGEST_EXAMPLE and "\n" not in plain
                yield Text(plain if is_short else words, words if is_new else "")


def _new_pieces(edit: Edit) -> Iterator[str]:
    for text, row in edit.new.strings:
        if row not in edit.new_rows:
            continue
        if is_code(edit.path):
            yield from _pieces(text) if "#include" not in edit.new.code_lines[row] else ()
        elif _TRANSLATIONS.search(edit.path) and (translated := _TRANSLATED.match(text)):
            yield from _pieces(translated[1], shortest=2)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(?=\W)", "", text)


def _pieces(text: str, shortest: int = _SHORTEST_TEXT) -> list[str]:
    """The fixed parts of a format string or pattern."""
    bare = (_unescaped(part).strip(" '\"`:.,") for part in _PLACEHOLDER.split(text))
    return [part for part in bare if len(part) >= shortest and re.search(r"\w\w", part)]


def _holds(text: str, part: str) -> bool:
    return part in text and re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text) is not None
