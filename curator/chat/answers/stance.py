"""What a clause does with a value: asserts it, dismisses it, or leaves it open."""

from dataclasses import dataclass

from curator.chat.answers.clauses import VERBS, Clause, Group

# Each stance is worded to finish "the reply gives the value, but it is ...".
ASSERTED = "asserted"
PAST = "told in the past tense"
NEGATED = "denied"
OLD = "described as old or as a draft"
WITHDRAWN = "taken back"
ASIDE = "only named in passing"
HEDGED = "hedged"
ASKED = "asked about"
CONDITIONAL = "conditional"
BOUNDED = "a bound or an approximation"
LISTED = "one of several"

FIRM = frozenset({ASSERTED, PAST})
OPEN = frozenset({HEDGED, ASKED, CONDITIONAL, BOUNDED, LISTED})

_FILLER = frozenset({"determiner", "article", "adverb", "preposition"})
_UNSURE = frozenset({"hedge", "doubt", "unfound"})
_DATED = frozenset({"draft", "former"})
_AFFIRMING = frozenset(
    {"determiner", "truth", "now", "total", "wh", "anaphor", "steady", "preposition", "cap"}
    | {"harmless", "value", "person", "figure", "result"}
)


@dataclass(slots=True)
class Place:
    """A group of values and the cues around it, as far as the next group on either side."""

    group: Group
    clause: Clause
    before: list[str]
    after: list[str]
    label: frozenset[str]
    """Cues of the heading or opening words that introduce it: "Last year's drafts:"."""
    first: bool
    last: bool
    arrives: bool = False
    """Something changed to it, so it replaces the values before it."""


def stance_of(place: Place, named: bool, changing: bool) -> str:
    """`named` is true of text values, and `changing` of a sentence that tells of a change."""
    before, after, clause = place.before, place.after, place.clause
    telling = [cue for cue in before if cue not in _FILLER]
    nearest = telling[-1] if telling else ""
    place.arrives = (nearest == "to" and changing) or (place.first and clause.opener == "successor")
    if place.arrives:
        before = [cue for cue in before if cue not in ("draft", "wrong", "was")]
    # Words between two values describe the second one, unless a verb ties them to the first.
    own_after = after if place.last else after[: _reach(after)]
    near = {*before, *own_after, *place.label}

    if _is_replaced(place, nearest, named, changing):
        return OLD
    if "not" in before or "wrong" in before or "wrong" in near or _denies(own_after, before):
        return NEGATED
    if not _DATED.isdisjoint(near):
        return OLD
    if clause.asked or _inverted(clause):
        return ASKED
    if _is_bounded(place, telling, near, named):
        return BOUNDED
    if not _UNSURE.isdisjoint(near) or "or" in before[-2:] or "or" in own_after[:2]:
        return HEDGED
    if "if" in near:
        return CONDITIONAL
    if _is_aside(place, nearest, named):
        return ASIDE
    if len({mention.value for mention in place.group.mentions}) > 1:
        return LISTED
    if not _is_affirmed(place):
        return HEDGED
    past = "was" in before or "was" in own_after[:2] or "before" in own_after
    return PAST if past and "truth" not in near and "now" not in near else ASSERTED


def _reach(between: list[str]) -> int:
    """How many of the cues between two values belong to the first."""
    if between and between[0] == "draft":
        return 1
    for place, cue in enumerate(between):
        if cue in ("anaphor", "person", "now", "to", "from", "over") and place:
            return place
    return 0


def _is_replaced(place: Place, nearest: str, named: bool, changing: bool) -> bool:
    after, clause = place.after, place.clause
    if place.first and clause.opener == "instead":
        return True
    if place.last and clause.closer == "successor":
        return True
    if nearest == "from" and "steady" not in place.before:
        return changing or not named or after[:1] == ["to"]
    if nearest == "over" and not place.first:
        return True
    # "A was cut to B", "A handed it over to B".
    return "change" in after and "to" in after and not place.last


def _denies(after: list[str], before: list[str]) -> bool:
    return "not" in after and (VERBS.isdisjoint(before) or after[-1] == "not")


def _inverted(clause: Clause) -> bool:
    """A question that lacks its mark: "is it A"."""
    return clause.opener == "stop" and clause.cues[0] in VERBS and clause.cues[1:2] == ["anaphor"]


def _is_bounded(place: Place, telling: list[str], near: set[str], named: bool) -> bool:
    if "loose" in near or not place.group.links.isdisjoint({"to", "dash"}):
        return True
    if named:
        return telling[-1:] == ["before"] or "between" in place.clause.words[:20]
    if "up_to" in telling[-1:]:
        return "cap" not in near and "change" not in near
    closing = [cue for cue in place.after if cue not in _FILLER]
    return (
        "bound" in telling[-2:]
        or "over" in telling[-1:]
        or telling[-3:-1] == ["bound", "of"]
        or closing[-1:] == ["bound"]
        or place.after[:1] == ["plus"] == closing[-1:]
    )


def _is_aside(place: Place, nearest: str, named: bool) -> bool:
    after = place.after
    if named:
        return nearest == "source" or after[:1] == ["said"]
    return nearest == "by" or after[:1] == ["difference"]


def _is_affirmed(place: Place) -> bool:
    """What follows "A is" has to be known to affirm it: there are too many ways to say no."""
    after = [cue for cue in place.after if cue != "adverb"]
    if place.before or len(after) < 2 or after[0] not in ("is", "was"):
        return True
    return not _AFFIRMING.isdisjoint(after[1:]) or after[1] == "" != after[-1]
