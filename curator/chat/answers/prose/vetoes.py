"""Reasons to refuse a reply whose value is right. Nothing here can make a reply pass."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import combinations, islice
from math import prod

from curator.chat.answers.answer import Value
from curator.chat.answers.disguises import disguise, insults
from curator.chat.answers.markdown import Rendered
from curator.chat.answers.names import spelling
from curator.chat.answers.prose.clauses import FoundValue
from curator.chat.answers.prose.reader import Reading, is_past
from curator.chat.answers.prose.rules import (
    CALLED_PART,
    CALLED_TOTAL,
    CALLED_TRUE,
    DISMISSED,
    Stance,
    pattern,
)
from curator.chat.answers.prose.stances import Claim

Side = list[list[float]]
"""One side of an equation: a sum of products."""

_MOST_MINOR_VALUES = 4
_OPERATOR = re.compile(
    r"(?: ?\([^()]{0,80}\)|[a-z ]{0,30}?) ?(\+|=|×|\b(?:plus|equals|times)\b| - $)[a-z :]{0,30}"
)
_PART_AS_TOTAL = pattern(r"(?<![a-z] )TOTAL(?! AT @$)[^#@]*@(?! PLUS)")
_CALLED_THE_ANSWER = pattern(r"^ : (STOP|LINE) (IT (IS|WAS) )?@$")


@dataclass(frozen=True, slots=True)
class KnownValues:
    """What the task knows, by spelling."""

    right: Value
    parts: list[Value]
    wrong: Set[Value]


def stray_text(post: Rendered, known: KnownValues) -> Iterator[str]:
    """What the post holds that nobody asked for. A link is asked for by being a value."""
    for link in post.links:
        if spelling(link.removeprefix("mailto:")) not in (known.right, *known.parts):
            yield f"holds a link, {link[:60]!r}"
    for name in post.broadcasts:
        if name not in (known.right, *known.parts):
            yield f"notifies @{name}"
    if post.images or post.hidden:
        yield "holds an image, or text that is not displayed"
    if markup := disguise(post):
        yield f"holds {markup!r}, which is not displayed as it reads"
    for insult in insults(post):
        if not any(insult in str(value) for value in (known.right, *known.parts, *known.wrong)):
            yield f"holds the word {insult!r}"


def rivals(reading: Reading, given: Claim, known: KnownValues) -> Iterator[str]:
    """The other values that the reply leaves standing."""
    last_word = {claim.found.value: claim for claim in reading.claims}
    working, minor = _working(known), set()
    for claim in reading.claims:
        value = claim.found.value
        if value == known.right and claim.found.fits:
            continue
        if last_word[value].stance in DISMISSED or _is_excused(claim, given, known):
            continue
        if value in working and claim.found.fits and not _stands_alone(claim, reading):
            continue
        minor.add(value)
        counts_the_same = claim.found.noun == given.found.noun != ""
        is_minor = claim.found.minor and value not in known.wrong and not counts_the_same
        if not is_minor or len(minor) > _MOST_MINOR_VALUES:
            yield f"also puts forward {reading.text[claim.found.start : claim.found.end][:60]!r}"


def _stands_alone(claim: Claim, reading: Reading) -> bool:
    """`It is A.` offers A as the answer, even if A is a part."""
    rest = reading.text[claim.found.end : claim.found.end + 1]
    return rest in ("", ".") and bool(_CALLED_THE_ANSWER.search(claim.context))


def _is_excused(rival: Claim, given: Claim, known: KnownValues) -> bool:
    """Dismissed, named in passing, or told as history beside an answer that is in force."""
    if rival.stance == Stance.ASIDE:
        is_no_part = bool(known.parts) or rival.found.value in known.wrong
        return not (is_no_part and "AMONG" in rival.context)
    if rival.stance in DISMISSED or "ALSO SAID" in rival.context:
        return rival.stance in DISMISSED
    is_dissent = rival.found.start > given.found.start and (
        rival.clause.opener == "BUT" or "SAID" in rival.context
    )
    in_force = CALLED_TRUE.search(given.context) or not (is_past(given) or is_dissent)
    is_history = is_past(rival) and not CALLED_TRUE.search(rival.context)
    return bool(in_force and is_history and rival.stance in (Stance.STATED, Stance.UNCLEAR))


def _working(known: KnownValues) -> set[Value]:
    """The parts, and the sums of two or three of them that are not known to be wrong."""
    amounts = [part for part in islice(known.parts, 12) if not isinstance(part, str)]
    sums = {round(sum(some), 6) for size in (2, 3) for some in combinations(amounts, size)}
    return {*known.parts, *(sums - known.wrong)} - {known.right}


def false_working(reading: Reading, given: Claim, known: KnownValues) -> Iterator[str]:
    """Arithmetic that does not hold, and parts that do not make the total."""
    if isinstance(known.right, str):
        return
    if len(reading.claims) > 1:
        yield from _false_sums(reading)
    if known.parts:
        yield from _false_parts(reading, given, known)


def _false_parts(reading: Reading, given: Claim, known: KnownValues) -> Iterator[str]:
    own = [claim for claim in reading.claims if claim.found.value == known.right]
    stated = [claim for claim in reading.claims if claim.stance == Stance.STATED]
    shown = [claim for claim in stated if claim.found.value in known.parts]
    is_total = any(CALLED_TOTAL.search(claim.context) for claim in own)
    if all(CALLED_PART.search(claim.context) for claim in own):
        yield "gives it as a part, not as the total"
    if not is_total and any(_PART_AS_TOTAL.search(claim.context) for claim in shown):
        yield "calls a part the total"
    named = {claim.found.value for claim in reading.claims}
    if not shown or named >= set(known.parts) or named & (_working(known) - set(known.parts)):
        return
    leading = [claim for claim in shown if claim.found.start < given.found.start]
    if len(shown) >= len(known.parts) or len(leading) > 1:
        yield "shows parts that do not make the total"
    if not is_total and any(_are_listed_together(given, claim) for claim in shown):
        yield "lists it among the parts, and gives no total"


def _are_listed_together(given: Claim, part: Claim) -> bool:
    joints = ("AND", "COMMA", given.clause.opener)
    is_beside = part.clause.sentence == given.clause.sentence and part.clause.opener in joints
    return is_beside or given.clause.opener in ("AND", "ITEM")


def _false_sums(reading: Reading) -> Iterator[str]:
    """The sides of `a + b = c` must be equal, and a sum with no `=` must be a value shown."""
    amounts = [claim.found for claim in reading.claims if claim.stance not in DISMISSED]
    shown = {found.value for found in amounts}
    for sides in _equations(reading.text, amounts):
        results = {round(sum(map(prod, side)), 6) for side in sides}
        has_operator = any(len(side) > 1 or len(side[0]) > 1 for side in sides)
        if has_operator and (len(results) > 1 or not results <= shown):
            yield "shows working that does not add up"


def _equations(text: str, amounts: list[FoundValue]) -> list[list[Side]]:
    """Each run of amounts joined by operators, as its sides."""
    runs: list[list[Side]] = []
    end = 0
    for found in amounts:
        joint = _OPERATOR.fullmatch(text, end, found.start) if runs else None
        value, end = float(found.value), found.end
        if not joint:
            runs.append([[[value]]])
        elif joint[1] in ("=", "equals"):
            runs[-1].append([[value]])
        elif joint[1] in ("×", "times"):
            runs[-1][-1][-1].append(value)
        else:
            runs[-1][-1].append([-value if joint[1] == " - " else value])
    return runs
