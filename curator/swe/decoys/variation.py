"""Varying the targets' inputs, so that work which knows only the inputs that it was shown fails.

Only a word that means nothing to a solution is varied: a placeholder, or a word that the test hands
in and expects back. It is varied in all strings of its test alike, into a word of the same shape.
"""

import random
import re
from collections.abc import Iterator, Mapping

from curator.swe.decoys.files import TargetTest
from curator.swe.decoys.rivals import tokens_of
from curator.swe.decoys.screening import Play
from curator.swe.decoys.terms import Kind, Term
from curator.swe.verifier.reports import PASSED
from curator.swe.verifier.versions import Replacement, Variation

PLACEHOLDER = re.compile(
    r"(?i)(foo|bar|baz|qux|quux)+|spam|eggs|abc\w*|xyz|hello|world|example|lorem|ipsum|dummy"
    r"|alice|bob|john|jane|doe|some(thing|one|where)|whatever"
)
ORDINARY = re.compile("test|user|name|key|value|text|item|data|first|second|other|one|two|three")
"""Placeholders, unless the instruction speaks of them."""
WORD = re.compile(r"[A-Za-z][a-z]+|[A-Z]+(?![a-z])")
CODE_BLOCK = re.compile(r"^ *(`{3,}).*?^ *\1", re.MULTILINE | re.DOTALL)
VARIABLE = re.compile("[a-z]{3,}")
VOWELS, CONSONANTS, HEX = "aeiou", "ghklmnprstvz", "abcdef"


class Renaming:
    """Gives each word one made-up word, with the same length and capitals."""

    def __init__(self, taken: str, chance: random.Random) -> None:
        self._taken, self._chance = taken.lower(), chance
        self._made: dict[str, str] = {}

    def of(self, word: str) -> str:
        key = word.lower()
        for _ in range(100 * (key not in self._made)):
            made = "".join(self._letter(each, key) for each in key)
            if made not in self._taken and made not in self._made.values():
                self._made[key] = made
                break
        made = self._made.get(key, key)
        return "".join(b.upper() if a.isupper() else b for a, b in zip(word, made, strict=True))

    def _letter(self, letter: str, word: str) -> str:
        alike = VOWELS if letter in VOWELS else CONSONANTS
        return self._chance.choice(HEX if set(word) <= set(HEX) else alike)

    def undo(self, text: str) -> str:
        """In lower case."""
        text = text.lower()
        for word, made in self._made.items():
            text = text.replace(made, word)
        return text


def vary_inputs(
    tests: list[TargetTest], instruction: str, fix: str, play: Play, chance: random.Random
) -> Variation | None:
    """Keeps the varied tests that the reference passes and the unfixed tree does not.

    `fix` is the text of the source files that the reference changes.
    """
    contents = {test.file.path: test.file.content.decode(errors="replace") for test in tests}
    renaming = Renaming(" ".join([instruction, fix, *contents.values()]), chance)
    meant, in_code = _words(CODE_BLOCK.sub("", instruction)), _words(fix)
    words = {test: _idle_words(test, meant, in_code) for test in tests}

    def passing(inputs: list[Replacement], fixed: bool) -> set[str]:
        [results] = play([inputs], fixed) if inputs else [{}]
        return {test for test, result in results.items() if result.status == PASSED}

    inputs = _changes(words, renaming)
    passed = passing(inputs, True)
    # One of a test's words may mean something after all. Its placeholders get another try.
    originals = set(map(renaming.undo, passed))
    for test in tests:
        if originals.isdisjoint(map(str.lower, test.targets)):
            words[test] = set(filter(PLACEHOLDER.fullmatch, words[test]))
    if (fewer := _changes(words, renaming)) != inputs:
        inputs, passed = fewer, passing(fewer, True)

    varied = {target.lower() for test in tests if words[test] for target in test.targets}
    kept = {test for test in passed if renaming.undo(test) in varied}
    kept -= passing(inputs, False) if kept else set()
    return Variation(inputs, sorted(kept)) if kept else None


def _changes(words: Mapping[TargetTest, set[str]], renaming: Renaming) -> list[Replacement]:
    changes = {
        string: Replacement(test.file.path, string.start, string.end, text)
        for test in words
        for string in _strings_of(test)
        if (text := _varied(string, words[test], renaming)) != string.text
    }
    return list(changes.values())


def _words(text: str) -> set[str]:
    return {word.lower() for word in WORD.findall(text)}


def _strings_of(test: TargetTest) -> Iterator[Term]:
    """Those in the test and in the rows that it takes from a table, but for its title."""
    rows = {each.trail.row for each in test.expectations if each.trail.row}
    title = test.extent.arguments[0] if test.extent.kind is Kind.CALL else None
    for place in (test.extent, *sorted(rows, key=lambda row: row.start)):
        for string in place.walk(Kind.STRING):
            is_nested = any(outer.kind is Kind.STRING for outer in string.ancestors())
            if string is not title and not is_nested:
                yield string


def _idle_words(test: TargetTest, meant: set[str], in_code: set[str]) -> set[str]:
    """`meant` are the words of the instruction's prose, and `in_code` those of the fixed source."""
    strings = set(_strings_of(test))
    values = {each.part or each.term for each in test.expectations} & strings
    given, expected = (
        {token[0].lower() for each in group for token in tokens_of(each)}
        for group in (strings - values, values)
    )
    idle = ((given & expected) - in_code | set(filter(ORDINARY.fullmatch, given))) - meant
    idle |= set(filter(PLACEHOLDER.fullmatch, given))
    names = _words(" ".join(each.name for each in test.extent.walk(Kind.NAME)))
    return set(filter(VARIABLE.fullmatch, idle - names))


def _varied(string: Term, words: set[str], renaming: Renaming) -> str:
    text = string.text
    for token in tokens_of(string):
        if token[0].lower() in words:
            text = text[: token.start()] + renaming.of(token[0]) + text[token.end() :]
    return text
