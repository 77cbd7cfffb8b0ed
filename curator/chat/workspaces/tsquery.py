"""The part of PostgreSQL's `to_tsquery` language that a Mattermost search can reach."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from curator.chat.workspaces.lexemes import lexemes

TextTest = Callable[[str], bool]

_OPERAND = re.compile(
    r"""\s*(?P<nots>(?:!\s*)*+)
    (?P<text>'(?:[^'\\]|\\.|'')++' | (?!')(?:[^\s!&|<:\\]|\\.)++)(?P<prefix>:\*)?
    \s*(?P<operator><->|&|\||\Z)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class QuerySyntaxError(ValueError):
    """PostgreSQL would refuse the query. Mattermost then finds nothing."""


class _Term(NamedTuple):
    """Lexemes that follow one another; "" stands for any one word."""

    words: tuple[str, ...]
    prefix: bool
    negated: bool


def compile_tsquery(query: str) -> TextTest | None:
    """A test of a text, or None for a query that holds only stop words."""
    choices = []
    for phrases in _parse(query):
        tests = [_phrase_test(terms) for terms in phrases if any(any(t.words) for t in terms)]
        if tests:
            choices.append(_every(tests))
    if len(choices) > 1:
        return lambda text: any(choice(text) for choice in choices)
    return choices[0] if choices else None


def _parse(query: str) -> list[list[list[_Term]]]:
    """Alternatives, each a list of required phrases, each a list of terms."""
    choices: list[list[list[_Term]]] = [[[]]]
    position = 0
    while match := _OPERAND.match(query, position):
        words = " ".join(lexemes(_ESCAPE.sub(r"\1", match["text"]))).strip().split(" ")
        negated = match["nots"].count("!") % 2 == 1
        choices[-1][-1].append(_Term(tuple(words), bool(match["prefix"]), negated))
        if not match["operator"]:
            return choices
        if match["operator"] == "&":
            choices[-1].append([])
        elif match["operator"] == "|":
            choices.append([[]])
        position = match.end()
    raise QuerySyntaxError(query)


@lru_cache(maxsize=1 << 14)
def _indexed(text: str) -> str:
    """The lexemes in order, set apart by spaces, so that matching is a substring search."""
    return f" {' '.join(lexemes(text))} "


def _every(tests: list[TextTest]) -> TextTest:
    first, *rest = tests
    return (lambda text: first(text) and all(test(text) for test in rest)) if rest else first


def _phrase_test(terms: list[_Term]) -> TextTest:
    kept = [index for index, term in enumerate(terms) if any(term.words)]
    terms = terms[kept[0] : kept[-1] + 1]
    if all(all(term.words) and not (term.prefix or term.negated) for term in terms):
        needle = f" {' '.join(word for term in terms for word in term.words)} "
        return lambda text: needle in _indexed(text)
    if len(terms) == 1:
        found, negated = re.compile(" " + _pattern(terms[0])).search, terms[0].negated
        return lambda text: (found(_indexed(text)) is None) == negated
    # A negated word is also absent before the text starts and after it ends.
    margin = " " * sum(len(term.words) for term in terms)
    found = re.compile(" " + "".join(map(_pattern_in_phrase, terms))).search
    return lambda text: found(margin + _indexed(text) + margin) is not None


def _pattern(term: _Term) -> str:
    return "".join(
        re.escape(word) + ("[^ ]*+ " if term.prefix or not word else " ") for word in term.words
    )


def _pattern_in_phrase(term: _Term) -> str:
    if term.negated and any(term.words):
        return f"(?!{_pattern(term)})" + "[^ ]*+ " * len(term.words)
    return _pattern(term)
