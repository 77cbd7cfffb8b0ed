"""What a clause does with a value: asserts it, dismisses it, or leaves it open."""

from itertools import pairwise, takewhile

from curator.chat.answers.affirmation import has_known_verb, is_affirmed
from curator.chat.answers.clauses import VERBS, Clause
from curator.chat.answers.place import FILLER, STATING, Place
from curator.chat.answers.words import CUES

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
UNCLEAR = "not clearly affirmed"

FIRM = frozenset({ASSERTED, PAST})
OPEN = frozenset({HEDGED, ASKED, CONDITIONAL, BOUNDED, LISTED, UNCLEAR})

_UNSURE = frozenset({"hedge", "doubt", "unfound"})
_VOUCHING = frozenset({"truth", "now", "settles", "total", "role", "also", "steady", "plus"})
_ENDED = frozenset({"before", "bygone", "former", "until"})
# Before "on", "of" or "from", these make a day the date of a source.
_CITING = frozenset(
    {"confirmed", "announced", "posted", "said", "wrote", "sent", "approved", "updated"}
    | {"post", "message", "note", "email", "thread", "update", "announcement", "comment", "memo"}
)
_DATED = frozenset({"draft", "former"})


def stance_of(place: Place, named: bool, changing: bool) -> str:
    """`named` is true of text values, and `changing` of a sentence that tells of a change."""
    before, after, clause = place.before, place.after, place.clause
    telling = [cue for cue in before if cue not in FILLER]
    nearest = telling[-1] if telling else ""
    returns = telling[-2:] == ["to", "draft"]  # "Back to the original A".
    place.arrives = _arrives(place, "to" if returns else nearest, changing)
    if (place.arrives or nearest == "to") and (unmade := _unmade_change(place)):
        return unmade
    if place.arrives:
        before = [cue for cue in before if cue not in ("draft", "wrong", "was", "until")]
    # Words between two values mostly describe the second one.
    own_after = after if place.last else after[: _reach(after)]
    near = {*before, *own_after, *place.label}

    if _is_offered_too(place, telling):
        return HEDGED
    if _is_replaced(place, nearest, named, changing):
        return OLD
    if "not" in before or "not" in place.label or "wrong" in near or _denies(own_after, before):
        return NEGATED
    if "if" in before and "had" in place.words_before and "would be" in place.words_before:
        return NEGATED
    if not _DATED.isdisjoint(near):
        # "The A proposal was approved" is no longer a proposal.
        adopted = own_after[-2:] in (["is", "truth"], ["was", "truth"]) and "former" not in near
        return (PAST if "was" in own_after else UNCLEAR) if adopted else OLD
    if clause.asked or _inverted(clause):
        return ASKED
    if _is_bounded(place, telling, near, named):
        # "Less than the A we had" compares with A, and does not offer it.
        compared = before[-2:] == ["bound", "determiner"] and near.isdisjoint({"or", "hedge"})
        return ASIDE if compared else BOUNDED
    if not _UNSURE.isdisjoint(near) or "or" in before[-2:] or "or" in own_after[:2]:
        return HEDGED
    if "if" in near:
        return CONDITIONAL
    if _is_aside(place, nearest, named):
        return ASIDE
    if len({mention.value for mention in place.group.mentions}) > 1:
        return LISTED
    past = _is_past(place, own_after, named)
    ended = not _ENDED.isdisjoint((*near, *after)) and "truth" not in near
    ended &= (_VOUCHING - {"now"}).isdisjoint((*before, *own_after[:2]))
    if ended and (past or own_after[-2:] in (["from", "bygone"], ["until", "bygone"])):
        return OLD
    past |= "before" in own_after or ("bygone" in near and "is" not in near)
    if "other" in near or not has_known_verb(place):
        return UNCLEAR
    if not is_affirmed(place, named):
        return ASIDE if past or (named and "also" not in near) else UNCLEAR
    return PAST if past and "truth" not in near and "now" not in near else ASSERTED


def _arrives(place: Place, nearest: str, changing: bool) -> bool:
    if place.first and place.clause.opener == "successor":
        return True
    if nearest in ("up_to", "until") and "change" in place.before:
        return True
    if place.words_before[-2:] == ["dropped", "to"]:
        return True
    return changing and (nearest == "to" or (nearest == "up_to" and not place.first))


def _unmade_change(place: Place) -> str:
    """In "it was not cut from A to B", the words before A speak of B too."""
    end = place.start + len(place.before)
    start = max(end - 14, 0)
    lead = list(zip(place.clause.cues[start:end], place.clause.words[start:end], strict=True))
    if sources := [spot for spot, (cue, _) in enumerate(lead) if cue == "from"]:
        lead = lead[: sources[-1] + 1]
    else:
        lead = lead[max(place.start - start, 0) :]
    for (cue, word), (next_cue, next_word) in pairwise(lead):
        if cue in ("not", "steady") and CUES.get(word) == "not":
            return NEGATED
        if cue == "wrong" and (word.endswith(" to") or (next_cue == "to" and word != "dropped")):
            return NEGATED
        if cue in _UNSURE:
            return HEDGED
        if cue == "if":
            return CONDITIONAL
        leads_on = next_cue in ("change", "to", "article", "person") or next_word.endswith("ing")
        if cue == "draft" and word.endswith(("ed", "s", "ing", " for")) and leads_on:
            return OLD
    return ""


def _is_offered_too(place: Place, telling: list[str]) -> bool:
    """Calling a value old does not dismiss it in "or maybe the old A", nor "not" in "if not A"."""
    if telling[-2:] == ["if", "not"]:
        return True
    return (
        telling[-1:] == ["draft"]
        and not {"or", "hedge"}.isdisjoint(telling[-4:])
        and ("not" not in telling and "wrong" not in telling and "you" not in telling)
    )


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
        # "A vs B" names no winner, and "A vs B last week" does.
        return clause.lead not in ("vs", "versus") or bool(after or place.before)
    if place.last and clause.closer == "successor":
        return True
    owned = place.before[-3:] == ["from", "", "possessive"]
    if (nearest == "from" or owned) and "steady" not in place.before:
        return changing or not named or after[:1] == ["to"]
    if nearest == "over" and not place.first:
        return True
    if "off" in place.words_before[-1:]:
        return True
    # "A was cut to B", "A handed it over to B".
    return not place.last and "to" in after and ("change" in after or "onward" in after)


def _denies(after: list[str], before: list[str]) -> bool:
    return "not" in after and (VERBS.isdisjoint(before) or after[-1] == "not")


def _inverted(clause: Clause) -> bool:
    """A question that lacks its mark: "is it A"."""
    return (
        clause.opener == "stop"
        and clause.cues[0] in VERBS
        and (
            clause.cues[1:2] in (["anaphor"], ["person"], ["you"])
            or clause.words[1:2] == ["anyone"]
            or clause.cues[1:3] == ["value", "determiner"]
        )
    )


def _is_bounded(place: Place, telling: list[str], near: set[str], named: bool) -> bool:
    if telling == ["to"] and not place.first and not place.arrives:
        return True
    if "loose" in near or not place.group.links.isdisjoint({"to", "dash"}):
        return True
    if named:
        deadline = telling[-1:] in (["before"], ["until"]) and not place.arrives
        return deadline or "between" in place.clause.words[:20]
    if "up_to" in telling[-1:]:
        return not place.arrives and "cap" not in near and "change" not in near
    closing = [cue for cue in place.after if cue not in FILLER]
    return (
        "bound" in takewhile(lambda cue: cue not in STATING, reversed(telling[-4:]))
        or "over" in telling[-1:]
        or closing[:2] == ["bound"]
        or (closing == ["up_to"] and "cap" not in near)
        or place.after[:1] == ["plus"] == closing[-1:]
    )


def _is_aside(place: Place, nearest: str, named: bool) -> bool:
    after = place.after
    if not named:
        # "The A in the deck" refers to a figure without vouching for it.
        owned = place.before[-1:] == ["possessive"] and not VERBS.isdisjoint(after)
        if owned or place.before[-1:] == ["determiner"] or place.before == ["anaphor"]:
            identified = after[:2] == ["is", "determiner"]
            return not identified and _VOUCHING.isdisjoint((nearest, *after))
        return nearest == "by" or after[:1] == ["difference"]
    if place.first and not place.before and place.clause.opener == "because":
        return place.clause.lead != "with" and _VOUCHING.isdisjoint(after)
    *_, source, preposition = "", "", *place.words_before[-2:]
    if source in _CITING and preposition in ("on", "of", "from", "dated"):
        return "is" not in place.before
    addressed = not place.before and after[:2] == ["anaphor", "is"] and not place.last
    return (
        nearest == "source"
        or preposition in ("about", "near", "around", "when")
        or after[:1] == ["said"]
        or addressed
        or _owns_next_word(place)
    )


def _owns_next_word(place: Place) -> bool:
    """ "Dana's manager" is not Dana."""
    return place.after[:1] == ["possessive"] and place.after[1:2] in ([""], ["figure"], ["find"])


def _is_past(place: Place, after: list[str], named: bool) -> bool:
    if "was" in place.before or "was" in after[:2]:
        return True
    return named and not place.before and place.next_word.endswith("ed")
