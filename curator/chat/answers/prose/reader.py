"""The one value that a reply gives. Nothing here is told which value is right."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from curator.chat.answers.amounts import Amount, find_amounts
from curator.chat.answers.markdown import Rendered
from curator.chat.answers.names import Name, find_names
from curator.chat.answers.prose.clauses import FoundValue, plain_text, plain_words, split
from curator.chat.answers.prose.rules import CALLED_TOTAL, CALLED_TRUE, Stance
from curator.chat.answers.prose.stances import Claim, claims_in
from curator.chat.answers.prose.words import tag_at

_NOUN = re.compile(r"[ -](?:new |open |more )?([a-z]+)")
_LABEL = re.compile(r"\b([a-z]+) $")
_ARTICLE = re.compile(r"\b(?:the|an?) $")
_as_written = lru_cache(maxsize=4096)(plain_words)
_YEARS = range(1990, 2100)


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    """The folded text, to which the claims' places refer."""
    claims: list[Claim]
    given: Claim | None
    """The claim that the reply puts forward as its answer."""


def read(kind: str, post: Rendered, names: Set[str] = frozenset()) -> Reading:
    """Read amounts with no candidates at all, and text values among the spellings in `names`."""
    text = plain_text(post)
    if kind == "text":
        written = {_as_written(name): name for name in sorted(names)}
        values = [_with_article(text, name, written) for name in find_names(text, written)]
    else:
        values = [_described(kind, text, amount) for amount in find_amounts(text)]
    claims = claims_in(split(text, values)) if values else []
    last_word = {
        claim.found.value: claim.stance for claim in claims if claim.stance != Stance.ASIDE
    }
    standing = [
        claim
        for claim in claims
        if claim.found.fits and claim.stance == last_word.get(claim.found.value) == Stance.STATED
    ]
    if len(standing) > 1:
        shown = sum(each.value for each in values if not isinstance(each.value, str))
        standing.sort(key=lambda claim: _weight(claim, shown), reverse=True)
    return Reading(text, claims, standing[0] if standing else None)


def is_past(claim: Claim) -> bool:
    return claim.clause.is_past and not {"IS", "NOW"}.intersection(claim.clause.tags[:60])


def _weight(claim: Claim, shown: float) -> tuple[float, ...]:
    """Orders the stated values. A total is no smaller than its parts; else the first wins."""
    found = claim.found
    is_sum = found.value == shown / 2
    is_total = bool(CALLED_TOTAL.search(claim.context)) and (not found.minor or bool(found.noun))
    size = 0.0 if isinstance(found.value, str) or found.minor else abs(found.value)
    is_true = bool(CALLED_TRUE.search(claim.context))
    is_counted = bool(found.noun) and (is_true or "AT @" not in claim.context)
    return (
        is_sum,
        is_total,
        not found.minor,
        is_counted,
        is_true or not is_past(claim),
        size,
        is_true,
    )


def _with_article(text: str, name: Name, written: dict[str, str]) -> FoundValue:
    """`The Maple Room` is a plain name, whereas `the $5` points to an amount known already."""
    article = _ARTICLE.search(text, max(name.start - 4, 0), name.start)
    start = article.start() if article else name.start
    return FoundValue(start, name.end, written.get(name.value, name.value))


def _described(kind: str, text: str, amount: Amount) -> FoundValue:
    """An amount with what its neighbours say of it: `3 queues` and `day 10` are minor."""
    found = FoundValue(amount.start, amount.end, amount.value, amount.is_a(kind))
    if amount.unit:
        found.minor = not found.fits and (kind == "number" or amount.unit in ("%", "percent"))
        return found
    written = text[amount.start : amount.end]
    following = _NOUN.match(text, amount.end)
    label = _LABEL.search(text, max(amount.start - 16, 0), amount.start)
    if following and _is_noun(following[1]):
        found.noun = following[1]
    is_year = written.isdigit() and amount.value in _YEARS and not found.noun.endswith("s")
    is_code = bool(label and written.isdigit() and tag_at([label[1]], 0)[0] == label[1])
    if kind == "money":
        found.fits = not found.noun.endswith("s")
        found.minor = is_year or not found.fits or abs(amount.value) < 100
        found.minor |= is_code and amount.value % 500 != 0
    else:
        found.minor = is_year or is_code or bool(found.noun) or not written[0].isdigit()
    return found


def _is_noun(word: str) -> bool:
    return tag_at([word], 0)[0] in (word, "STATE") and word not in ("covers", "works")
