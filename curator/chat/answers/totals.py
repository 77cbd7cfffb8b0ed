"""Whether the total and its parts keep their roles in a reply that shows its working."""

from curator.chat.answers.answer import Value
from curator.chat.answers.reading import Claim
from curator.chat.answers.stance import ASIDE, FIRM, UNCLEAR


def misplaced_total(
    claims: list[Claim], own: list[Claim], working: set[Value], parts: set[Value]
) -> str:
    """What is wrong, worded to follow "the reply", or nothing."""
    firm = [claim for claim in own if claim.stance in FIRM]
    if all(_called_part(claim, bool(parts)) for claim in firm):
        return "gives it as a part, not as the total"
    marked = any(map(_called_total, firm))
    shown = [
        claim
        for claim in claims
        if claim.mention.value in working and claim.stance in (*FIRM, UNCLEAR, ASIDE)
    ]
    for claim in shown:
        if _called_total(claim) and not (marked and _is_step(claim, parts)):
            return f"calls {claim.mention.value!r}, which is a part, the total"
    if not marked and _is_one_of_the_parts(firm, shown, parts):
        return "lists it among the parts, and gives no total"
    return ""


def _is_one_of_the_parts(firm: list[Claim], shown: list[Claim], parts: set[Value]) -> bool:
    """Some parts are missing, and the answer stands in their place under a name of its own."""
    if not shown or parts <= {claim.mention.value for claim in shown}:
        return False
    place, part = firm[-1].place, shown[0].place
    if "result" in place.before or place.clause.opener in ("so", "successor"):
        return False
    if part.clause.opener == "open" or "including" in {*part.before, *part.after}:
        return False
    return (
        place.clause.sentence == part.clause.sentence
        or place.clause.opener == "item"
        or (part.clause.opener == "item" and place.clause.sentence > part.clause.sentence)
    )


def _called_total(claim: Claim) -> bool:
    place = claim.place
    if "plus" in place.after or "plus" in place.before[-2:]:
        return False
    return (
        "total" in place.before or "total" in place.label or (place.last and "total" in place.after)
    )


def _is_step(claim: Claim, parts: set[Value]) -> bool:
    """A running sum, or the total of one named item: "ads total A", "ads = A"."""
    before = claim.place.before
    return claim.mention.value not in parts or before[:1] == [""] or "of" in before


def _called_part(claim: Claim, has_parts: bool) -> bool:
    place = claim.place
    near = {*place.before, *place.after, *place.label}
    if "plus" in place.after[:1]:
        return True
    return (has_parts and not near.isdisjoint({"part", "excluding", "only"})) or (
        has_parts and "plus" in place.after and not _called_total(claim)
    )
