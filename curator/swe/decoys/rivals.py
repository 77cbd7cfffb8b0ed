"""Choosing the value that a decoy expects.

Whoever reads this can test a value for signs of having been chosen here, so it is made to show few.
A value that is expected nearby too is replaced by another such value. One that is unique
gets one number or word changed, into one of the same shape that is used nearby.
"""

import random
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from curator.swe.decoys.terms import Kind, Term

ESCAPE = r"\\(?:x[\da-fA-F]{2}|u\{\w+\}|u\w{4}|U\w{8}|N\{[^}]*\}|0\d\d|.)|%[-\d.]*[a-z]"
TOKEN = re.compile(rf"{ESCAPE}|(?P<token>[^\W\d_]+|[0-9]{{1,18}})", re.DOTALL)
SPARE_WORDS = ("a", "b", "id", "to", "foo", "bar", "name", "test", "value", "other", "string")
NEIGHBOURS = 12
SHORT = 3
ALIKE = 0.6


def tokens_of(literal: Term) -> list[re.Match[str]]:
    """The words and numbers of a string, outside its prefix, escapes and interpolations."""
    masked = literal.text
    for part in literal.parts:
        masked = masked.replace(part.text, " " * len(part.text))
    opening = re.match(r"[^\"'`]*.", masked)
    return [
        each for each in TOKEN.finditer(masked, opening.end() if opening else 0) if each["token"]
    ]


def nearest(terms: Sequence[Term], place: Term) -> Sequence[Term]:
    """`terms` are in the order of their file."""
    middle = bisect_left(terms, place.start, key=lambda each: each.start)
    return terms[max(0, middle - NEIGHBOURS) : middle + NEIGHBOURS]


@dataclass(frozen=True)
class Rivals:
    """Makes rivals from what surrounds a value."""

    expected: Sequence[Term]
    """The values that are expected nearby, this one included."""
    words: Sequence[str]
    test: str
    failure: str
    """How the unfixed tree fails. It should not give the rival, or it would pass the decoy."""
    chance: random.Random

    def of(self, literal: Term) -> str:
        text = literal.text
        is_repeated = sum(each.text == text for each in self.expected) > 1
        if is_repeated and (other := self._expected_elsewhere(literal)):
            return other
        if literal.kind is Kind.NUMBER:
            digits = re.search(r"(?<=^0[xX])\d|^(?!0\w)\d+|(?<=^[-+.])\d+", text)
            return self._with_changed(text, [digits]) if digits else ""
        if tokens := tokens_of(literal):
            return self._with_changed(text, tokens)
        return self._expected_elsewhere(literal) or self._lengthened(text)

    def of_line(self, line: str) -> str:
        tokens = [each for each in TOKEN.finditer(line) if each["token"]]
        return self._with_changed(line, tokens) if tokens else ""

    def one_of(self, choices: Sequence[str]) -> str:
        """Among those that the failure does not name, if there are any."""
        named = set(re.findall(r"\w+", self.failure))
        return self.chance.choice([each for each in choices if each not in named] or choices)

    def _expected_elsewhere(self, literal: Term) -> str:
        own = _content(literal)
        others = [
            each.text
            for each in self.expected
            if _form(each) == _form(literal) and _content(each) != own
            if each.kind is Kind.NUMBER or _is_rival(_content(each), own, self.failure)
        ]
        is_plain = not literal.parts and len(literal.lines) == 1
        return self.one_of(others) if others and is_plain else ""

    def _with_changed(self, text: str, tokens: list[re.Match[str]]) -> str:
        """Prefers a token that neither the input nor the unfixed result gives away."""
        in_test = Counter(each["token"] for each in TOKEN.finditer(self.test))
        in_failure = Counter(each["token"] for each in TOKEN.finditer(self.failure))
        token = min(
            self.chance.sample(tokens, len(tokens)),
            key=lambda each: (in_test[each[0]], in_failure[each[0]]),
        )
        choices = _numbers_near(token[0]) if token[0].isdecimal() else self._words_like(token[0])
        return text[: token.start()] + self.one_of(choices) + text[token.end() :]

    def _words_like(self, word: str) -> list[str]:
        def distance(other: str) -> tuple[bool, bool, int]:
            script = other.isascii() != word.isascii()
            case = (other.islower(), other.isupper()) != (word.islower(), word.isupper())
            return script, case, abs(len(other) - len(word))

        others = [w for w in self.words if w.lower() != word.lower() and not w.isdecimal()]
        others = others or [each for each in SPARE_WORDS if each != word.lower()]
        least = min(map(distance, others))
        return [each for each in others if distance(each) == least]

    def _lengthened(self, text: str) -> str:
        """For a string without a word, such as an empty one."""
        quote = next((each for each in ('"""', "'''", '"', "'", "`") if text.endswith(each)), "")
        if not quote or text.startswith('R"'):
            return ""
        return text.removesuffix(quote) + self.chance.choice(self._words_like("one")) + quote


def _is_rival(other: str, own: str, failure: str) -> bool:
    """Whether a string is like another, and not what the unfixed tree gives."""
    are_short = max(len(own), len(other)) < SHORT
    is_alike = are_short or SequenceMatcher(None, own, other).quick_ratio() > ALIKE
    return is_alike and other not in failure


def _content(literal: Term) -> str:
    return literal.text.lstrip("bru").strip("\"'`") if literal.kind is Kind.STRING else literal.text


def _form(literal: Term) -> tuple[Kind, str, bool]:
    """Literals of one form have one type, and take one line."""
    is_plain = not literal.parts and len(literal.lines) == 1
    if literal.kind is Kind.NUMBER:
        return literal.kind, re.sub(r"\d", "0", literal.text), is_plain
    return literal.kind, re.split(r"(?<=[\"'`])", literal.text, maxsplit=1)[0], is_plain


def _numbers_near(digits: str) -> list[str]:
    """As wide and as round, and never 0 for a number that may be a month or a day."""
    stem = digits.rstrip("0") or digits
    near = [int(stem) + step for step in (-2, -1, 1, 2)]
    written = [str(n).zfill(len(stem) if stem[0] == "0" else 0) for n in near if n > 0]
    alike = [each for each in written if len(each) == len(stem) and each[-1] != "0"] or written
    return [each + digits[len(stem) :] for each in alike]
