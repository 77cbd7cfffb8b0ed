"""Finds the sentences that tell the fix in plain words.

Wording alone would refuse much honest prose, and so would a shared word. It takes both: a sentence
that is worded as a way to change code, and a word of the fix that no test or interface shows.
"""

import re
from collections.abc import Iterable, Iterator

from curator.swe.change.syntax import is_code
from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.wording import (
    content_words,
    directs,
    names_a_mechanism,
    names_a_method,
    speaks_of_the_fix,
    split_names,
)
from curator.swe.instruction.writer.brief import Needs

_CODE_LIKE = re.compile(r"`[^`]+`|[\w$]*(?:_|[a-z][A-Z]|\w\.[A-Za-z_]\w)[\w$.]*|\w+(?=\()")
_STRING = re.compile(r"[\"'].*")
_LEFT_OUT = re.compile(r"\b(?:skip|avoid|drop|remove|don't|do not|stop)\w* `?(\w+)", re.IGNORECASE)
_SWAP = re.compile(r"\W*(?:replac|migrat|switch)\w* (.{1,200}?) (?:with|to|by) (.+)", re.IGNORECASE)
_SHORTEST_WORD = 4


class Remedy:
    """The words that belong to how the fix works, and not to what it achieves."""

    def __init__(self, evidence: Evidence, needs: Needs) -> None:
        # A task that asks for a new program has to say how it works.
        changed = evidence.fix if any(file.before for file in evidence.fix) else []
        self._changes_code = bool(changed)
        self._tree_is_whole = evidence.tree_is_whole
        shown = [file.after for file in evidence.tests if evidence.tree_is_whole]
        new_tests = _names_on_written_rows(evidence.tests)
        stated = [name.signature for name in needs.names] + [each.template for each in needs.texts]
        public = {*_interface(changed), *new_tests, *needs.errors, *_words(stated)}
        if not evidence.tree_is_whole:
            public |= _words(file.after for file in evidence.tests)
        added = _names_on_written_rows(changed) - public
        removed = _names_on_written_rows(file.undone for file in changed) - public
        self._touched = added | removed
        self._stated = {*needs.errors, *_words(stated)}
        self._gone = _names_on_written_rows(file.undone for file in changed)
        # A test may call a library's function too, which does not make it the project's interface.
        declared = {each.name for file in changed for each in file.new.declarations}
        lines = [line for file in changed for line in (*_written(file), *_written(file.undone))]
        near = [line for file in changed for line in _written(file, reach=1)]
        called = {name for line in lines + near for name in re.findall(r"\.(\w{4,})\(", line)}
        self._borrowed = called - declared - self._stated
        self._phrases = {phrase for line in lines for phrase in _phrases(_STRING.sub("", line))}
        self._brought_in = {name for name in added - removed if len(name) > 2}
        if not evidence.tree_is_whole:
            self._brought_in -= _words(file.before for file in changed)
        self._brought_in -= _words(shown) & _words(file.before for file in changed)
        everyday = _stems(public)
        self._added_stems = _stems(self._brought_in) - everyday
        self._touched_stems = _stems(self._touched) - everyday

    def is_told_by(self, sentence: str) -> bool:
        """Sure enough to refuse anyone's instruction."""
        is_outright = speaks_of_the_fix(sentence)
        # Without the tree we cannot tell its public names from the fix's own.
        is_method = names_a_method if self._tree_is_whole else directs
        if not (is_outright or is_method(sentence)):
            return False
        named = _code_words(sentence)
        shared = content_words(sentence) & self._added_stems
        if named & self._brought_in or len(shared) >= (1 if is_outright else 2):
            return True
        is_plain = is_outright or directs(sentence)
        if is_plain and self._changes_code and names_a_mechanism(sentence):
            return True
        return self._tree_is_whole and (bool(shared) or self._echoes_the_edit(sentence, is_plain))

    def _echoes_the_edit(self, sentence: str, is_plain: bool) -> bool:
        """It names a changed call, or what one replaces, or writes a new name out in full."""
        if is_plain and _code_words(sentence) & self._borrowed:
            return True
        swap = _SWAP.match(sentence)
        if swap and _code_words(swap[1]) & self._gone and not self._stated & _words([swap[2]]):
            return True
        words = re.findall(r"[a-z]{8,}", sentence)
        return any(word.startswith(tuple(self._brought_in)) for word in words)

    def is_hinted_by(self, sentence: str) -> bool:
        """Likely enough to leave a sentence out, which costs little."""
        shared = content_words(sentence) & self._touched_stems
        is_method = names_a_method(sentence) or speaks_of_the_fix(sentence)
        if _code_words(sentence) & self._touched or len(shared) >= (2 if is_method else 3):
            return True
        objects = {word.lower() for word in _LEFT_OUT.findall(sentence)}
        return not objects.isdisjoint(map(str.lower, self._borrowed))

    def is_described_by(self, sentence: str) -> bool:
        """Whether it walks through the changed lines, as an account of the cause does."""
        quotes = not self._phrases.isdisjoint(_phrases(sentence))
        return quotes or bool(_code_words(sentence) & self._borrowed)


def _written(file: Revision, reach: int = 0) -> list[str]:
    rows = file.written_rows if is_code(file.path) else ()
    lines = file.new.code_lines
    return [line for row in rows for line in lines[max(row - reach, 0) : row + reach + 1]]


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))


def _names_on_written_rows(files: Iterable[Revision]) -> set[str]:
    return {name for file in files for name, row in file.new.names if row in file.written_rows}


def _interface(files: Iterable[Revision]) -> Iterator[str]:
    """What the changed files offered before the fix."""
    for file in files:
        for each in file.old.declarations:
            is_offered = each.kind in ("type", "function", "value") and not each.local
            if is_offered and not re.match(r"_(?!_)", each.name):
                yield from (each.name, *each.parameters)


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"[\w$]+", text)}


def _code_words(sentence: str) -> set[str]:
    return _words(_CODE_LIKE.findall(sentence))


def _stems(names: Iterable[str]) -> set[str]:
    words = split_names(" ".join(names)).split()
    return content_words(" ".join(word for word in words if len(word) >= _SHORTEST_WORD))
