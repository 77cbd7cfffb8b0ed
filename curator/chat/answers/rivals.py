"""Which other values in a reply compete with the answer."""

from curator.chat.answers.answer import Value
from curator.chat.answers.reading import Claim
from curator.chat.answers.stance import ASSERTED, FIRM, OPEN, PAST, UNCLEAR

# More stray numbers than this are a list of guesses, whatever they seem to count.
MOST_INCIDENTAL = 4


def find_rival(
    claims: list[Claim], own: list[Claim], working: set[Value], wrong: set[Value]
) -> Claim | None:
    """`own` are the claims on the answer, `working` its parts and `wrong` the distractors."""
    right = own[0].mention.value
    others = [
        claim
        for claim in claims
        if claim.mention.unit
        or (claim.mention.value != right and claim.mention.value not in working)
    ]
    if not others:
        return None
    firm = [claim for claim in own if claim.stance in FIRM]
    competing = OPEN | {ASSERTED}
    if all(claim.stance == PAST for claim in firm):
        competing |= {PAST}
    official = any(map(_is_official, firm))
    gaps = _gaps(right, wrong)
    # An excuse that fits the answer too would let every value be offered in the same words.
    details_excused = not all(_is_detail(claim, gaps) for claim in firm)
    nouns = {claim.mention.noun for claim in own} - {""}
    incidental = set()
    for claim in others:
        mention = claim.mention
        if claim.stance not in competing or _is_outranked(claim, official):
            continue
        stray = mention.minor and mention.noun not in nouns
        detail = details_excused and mention.value not in wrong and _is_detail(claim, gaps)
        incidental.add(mention.value)
        if not (stray or detail) or len(incidental) > MOST_INCIDENTAL:
            return claim
    return None


def _gaps(right: Value, wrong: set[Value]) -> set[float]:
    if isinstance(right, str):
        return set()
    return {round(abs(right - float(other)), 6) for other in wrong}


def _is_official(claim: Claim) -> bool:
    place = claim.place
    return not {"truth", "now"}.isdisjoint((*place.before, *place.after, *place.label))


def _is_outranked(claim: Claim, official: bool) -> bool:
    """A value that is reported or talked about, beside an answer that is called the right one."""
    place = claim.place
    if claim.stance not in (ASSERTED, UNCLEAR) or _is_official(claim):
        return False
    near = {*place.before, *place.after}
    if not near.isdisjoint({"also", "other", "total", "role"}):
        return False

    return official and ("said" in near or (not place.before and len(place.after) > 2))


def _is_detail(claim: Claim, gaps: set[float]) -> bool:
    """An unlisted value that is a share of the answer, a change to it, or a cited date."""
    place = claim.place
    if isinstance(claim.mention.value, str):
        return not {"source", "said", "truth"}.isdisjoint(place.before) and "is" not in place.before
    if claim.mention.value in gaps and not {"change", "onward", "difference"}.isdisjoint(
        (*place.before, *place.after)
    ):
        return not place.arrives
    return "including" in place.before or "including" in place.after[:1]
