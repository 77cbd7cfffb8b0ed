"""Varying the targets' inputs, so that work which knows only the inputs that it was shown fails.

Only a word that means nothing to a solution is varied: a placeholder, or a word that the test hands
in and expects back. It is varied in all strings of its test alike, into a word of the same shape.
A test with no such word has a number moved a little, if the reference's answer stays the same.
"""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from curator.swe.decoys.expectations import ClaimKind
from curator.swe.decoys.files import HeldFile, LocatedTarget
from curator.swe.decoys.rivals import tokens_of
from curator.swe.decoys.screening import Play, Results
from curator.swe.decoys.style import is_call_of
from curator.swe.decoys.terms import Kind, Term
from curator.swe.verifier.reports import PASSED
from curator.swe.verifier.versions import Replacement, Variation

PLACEHOLDER = re.compile(
    r"(?i)(foo|bar|baz|qux|quux)+|spam|eggs|abc\w*|xyz|hello|world|example|lorem|ipsum|dummy"
    r"|alice|bob|john|jane|doe|some(thing|one|where)|whatever"
)
ORDINARY = re.compile("test|user|name|key|value|text|item|data|first|second|other|one|two|three")
"""Placeholders, unless the instruction speaks of them."""
WORD = re.compile(r"[A-Za-z][a-z]+|[A-Z]+(?![a-z])|\d+")
CODE_BLOCK = re.compile(r"^ *(`{3,}).*?^ *\1", re.MULTILINE | re.DOTALL)
VARIABLE = re.compile("[a-z]{3,}")
TITLES = ("id", "name", "title", "desc", "description")
NUMBER_TRIES = ((0, 1), (0, -1), (1, 1))
"""Which of a case's numbers is moved, and in which direction."""
HAS_BOUND = re.compile(r"(?i)approx|almost|close|near|delta|less|greater|[_.][lg][te]\b| [<>]=? ")
"""In such a test a number may be a limit or a tolerance, which must not be tightened."""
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
    tests: list[LocatedTarget],
    real: Results,
    instruction: str,
    fix: str,
    play: Play,
    chance: random.Random,
) -> Variation | None:
    """Keeps the varied tests that the reference passes and the unfixed tree does not.

    `fix` is the text of the source files that the reference changes.
    """
    contents = {test.file.path: test.file.content.decode(errors="replace") for test in tests}
    renaming = Renaming(" ".join([instruction, fix, *contents.values()]), chance)
    meant, in_code = _words(CODE_BLOCK.sub("", instruction)), _words(fix)
    options = {test: _options(test, meant, in_code, renaming, chance) for test in tests}
    columns = [_merged(each) for each in zip_longest(*options.values(), fillvalue=[])]
    if not columns:
        return None

    def stems(results: Results) -> set[str]:
        return {_stem(renaming.undo(test)) for test in _passed(results)}

    # Each test keeps the first of its options with which the reference still passes it.
    runs = play(columns, True)
    working = [stems(run) for run in runs]
    chosen: dict[LocatedTarget, list[Replacement]] = {}
    for test, own in options.items():
        wanted = {_stem(target.lower()) for target in test.targets}
        if passing := [each for each, seen in zip(own, working, strict=False) if wanted & seen]:
            chosen[test] = passing[0]
    if not (inputs := _merged(chosen.values())):
        return None
    [fixed] = [runs[columns.index(inputs)]] if inputs in columns else play([inputs], True)
    [unfixed] = play([inputs], False)

    targets = {target for test in chosen for target in test.targets}
    wanted = {_stem(target.lower()) for target in targets}
    kept = [
        test
        for test in sorted(_passed(fixed) - _passed(unfixed))
        if test in targets or (test not in real and _stem(renaming.undo(test)) in wanted)
    ]
    return Variation(inputs, kept) if kept else None


def _passed(results: Results) -> set[str]:
    return {test for test, result in results.items() if result.status == PASSED}


def _stem(test: str) -> str:
    return re.sub(r"\d+", "0", test)


def _merged(groups: Iterable[list[Replacement]]) -> list[Replacement]:
    """Tests may share a table, and a place is changed once."""
    return list({(each.path, each.start): each for group in groups for each in group}.values())


def _options(
    test: LocatedTarget,
    meant: set[str],
    in_code: set[str],
    renaming: Renaming,
    chance: random.Random,
) -> list[list[Replacement]]:
    """Ways to vary a test, the surest first."""
    idle = _idle_words(test, meant, in_code)
    found = [
        [
            Replacement(test.file.path, string.start, string.end, text)
            for string in _strings_of(test)
            if (text := _varied(string, words, renaming)) != string.text
        ]
        for words in (idle, set(filter(PLACEHOLDER.fullmatch, idle)))
    ]
    if not found[1] and not HAS_BOUND.search(test.extent.text):
        telling = meant | {each for each in in_code if len(each) > 2}
        for place, direction in NUMBER_TRIES:
            found.append(list(_shifted(test, place, direction * chance.choice((1, 2)), telling)))
    return [each for number, each in enumerate(found) if each and each not in found[:number]]


def _shifted(
    test: LocatedTarget, place: int, step: int, telling: set[str]
) -> Iterator[Replacement]:
    """Moves one number in each new row or assertion, wherever it stands there."""
    expected = {each.term for each in test.expectations if each.claim is ClaimKind.VALUE}
    rows = [each.trail.row for each in test.expectations if each.trail.row]
    for case in dict.fromkeys(rows or [each.trail.anchor for each in test.expectations]):
        numbers = [each for each in case.walk(Kind.NUMBER) if _is_given(each)]
        given = [each.text for each in numbers if each not in expected and each.text not in telling]
        if test.file.is_new(case) and given[place:] and (new := int(given[place]) + step) > 1:
            for each in numbers:
                if each.text == given[place]:
                    yield Replacement(test.file.path, each.start, each.end, str(new))


def _is_given(number: Term) -> bool:
    """Whether a number is handed over as a value. 0 and 1 are apt to be cases of their own."""
    outer = next((each for each in number.ancestors() if each.name != "-"), None)
    is_value = outer is not None and outer.kind in (Kind.CALL, Kind.GROUP, Kind.PAIR)
    return is_value and re.fullmatch(r"[2-9]|[1-9]\d{1,17}", number.text) is not None


def _words(text: str) -> set[str]:
    return {word.lower() for word in WORD.findall(text)}


def _strings_of(test: LocatedTarget) -> Iterator[Term]:
    """Those in the test, and in the rows that it takes from a table, that a solution may meet."""
    rows = {each.trail.row for each in test.expectations if each.trail.row}
    for place in (test.extent, *sorted(rows, key=lambda row: row.start)):
        for string in place.walk(Kind.STRING):
            is_nested = any(outer.kind is Kind.STRING for outer in string.ancestors())
            if not is_nested and not _is_for_readers(string, rows, test.file):
                yield string


def _is_for_readers(string: Term, rows: set[Term], file: HeldFile) -> bool:
    """A title, a docstring or the message of a failure."""
    outer = string.parent
    if not outer or not file.flow:
        return False
    if outer.kind is Kind.CALL:
        is_title = outer.arguments[:1] == [string] and any(map(file.flow.is_declared, outer.parts))
        return is_title or is_call_of(file.style.failures, outer)
    if outer.kind is Kind.PAIR:
        return outer.parent in rows and outer.name in TITLES
    return outer.kind is Kind.ASSERT or outer.text == string.text


def _idle_words(test: LocatedTarget, meant: set[str], in_code: set[str]) -> set[str]:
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
