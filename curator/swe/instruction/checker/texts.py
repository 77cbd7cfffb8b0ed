"""The exact wording, and the kinds of error, that the fix brings in and the tests expect."""

import re
from collections.abc import Iterator

from curator.swe.change.syntax import is_code
from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.checker.usage import Usage
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.writer.brief import NeededText

_PLACEHOLDER = re.compile(r"\$?\{[^{}]*\}|%(?:\(\w+\))?[-#0-9.+]*l*[a-zA-Z]|\\[ntr]|\n|\.[*+]")
_ERROR = re.compile(r"\w+(Error|Exception|ExceptionGroup|Warning)|ExceptionGroup|Err[A-Z]\w+")
_TRANSLATIONS = re.compile(
    r"\.(po|ftl)$|(^|/)(locales?|i18n|translations)/|messages\w*\.properties$"
)
_TRANSLATED = re.compile(r'(?:msgstr\S* |"?[\w.-]+"? ?[:=])(.+)')
_UNCOMMON = re.compile(r" |[^\x00-\x7f]|^[a-z]+(_|[A-Z])\w+$")
_SHORTEST_TEXT = 4
_LONGEST_JOINT = 12
_IMPORT = re.compile(r"\s*(#\s*include|import)\b|.*\b(require\(|from ['\"])")
_MODULE_PATH = re.compile(r"[\w-]+(\.[\w-]+)+(/[\w.-]+)+")


def needed_errors(evidence: Evidence, usage: Usage) -> list[str]:
    raised = {
        name
        for file in evidence.fix
        for name, row in file.new.names
        if row in file.written_rows
        and re.search(r"\b(raise|throw|return|warn\w*)\b|Warning", file.new.code_lines[row])
    }
    return sorted(filter(_ERROR.fullmatch, raised & usage.borrowed & usage.checked_names))


def needed_texts(evidence: Evidence, usage: Usage) -> Iterator[NeededText]:
    pieces = dict.fromkeys(piece for file in evidence.fix for piece in _new_pieces(file))
    all_pieces = "\n".join(pieces)
    seen: set[str] = set()
    for quoted in usage.strings:
        plain = _unescaped(quoted).removeprefix("^").removesuffix("$")
        shared = [piece for piece in pieces if _holds(plain, piece)]
        shared += [part for part in _pieces(plain) if _holds(all_pieces, part)]
        longest: list[str] = []
        for words in sorted(shared, key=len, reverse=True):
            longest += [] if any(words in each for each in longest) else [words]
        fresh = [words for words in longest if not any(words in each for each in seen)]
        required = tuple(words for words in fresh if _cannot_be_guessed(words, evidence))
        if required:
            seen.update(required)
            yield NeededText(_template(plain, longest), required)


def _cannot_be_guessed(words: str, evidence: Evidence) -> bool:
    """A phrase that the tree has elsewhere still has to be stated where the fix adds it anew."""
    if not _holds(evidence.code, words):
        # Code that we cannot see may well have any common word.
        return evidence.tree_is_whole or _UNCOMMON.search(words) is not None
    added = sum(file.after.count(words) - file.before.count(words) for file in evidence.fix)
    return evidence.tree_is_whole and added > 0 and (" " in words or not words.isascii())


def _template(text: str, fixed: list[str]) -> str:
    """The text with `…` for each stretch that is not among its `fixed` parts."""
    stretches = re.split(f"({'|'.join(map(re.escape, fixed))})", text)
    for index in range(0, len(stretches), 2):
        stretch = re.sub(r"\\[ntr]|\n|\.[*+]", "x", stretches[index])
        stretches[index] = re.sub(r"[-+]?\w(?:.*\w)?", "…", stretch)
        if len(stretches[index]) > _LONGEST_JOINT:
            stretches[index] = " … "
    return "".join(stretches).strip()


def _new_pieces(file: Revision) -> Iterator[str]:
    for text, row in file.new.strings:
        if row not in file.written_rows:
            continue
        if is_code(file.path):
            is_import = _IMPORT.match(file.new.code_lines[row]) or _MODULE_PATH.fullmatch(text)
            yield from () if is_import else _pieces(text)
        elif _TRANSLATIONS.search(file.path) and (translated := _TRANSLATED.match(text)):
            yield from _pieces(translated[1], shortest=2)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(?=\W)", "", text)


def _pieces(text: str, shortest: int = _SHORTEST_TEXT) -> list[str]:
    """The fixed parts of a format string or pattern."""
    bare = (_unescaped(part).strip(" '\"`:.,") for part in _PLACEHOLDER.split(text))
    return [part for part in bare if len(part) >= shortest and re.search(r"\w\w", part)]


def _holds(text: str, part: str) -> bool:
    return part in text and re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text) is not None
