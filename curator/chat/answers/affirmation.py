"""The allow-lists: a verb or predicate has to be known to assert its value."""

from curator.chat.answers.clauses import VERBS
from curator.chat.answers.place import FILLER, STATING, Place

_SPEAKER = VERBS | {"person", "adverb", "also", "now"}
_BEFORE_A_VERB = frozenset({"i", "we", "you", "they", "he", "she", "can", "did", "should", "must"})
_AFFIRMING = frozenset(
    {"determiner", "truth", "now", "total", "wh", "anaphor", "steady", "preposition", "cap"}
    | {"harmless", "role", "settles", "value", "person", "figure", "result"}
)


def _is_unknown_verb(place: Place, spot: int) -> bool:
    subject = place.clause.words[place.start + spot - 1]
    return not place.before[spot] and subject in _BEFORE_A_VERB


def has_known_verb(place: Place) -> bool:
    """ "We reached A" states A. "I searched for A" does not, nor does any verb we do not know."""
    before = place.before
    spot = len(before) - 1
    while spot >= 0 and (before[spot] in FILLER or before[spot] in ("anaphor", "of")):
        spot -= 1
    if any(_is_unknown_verb(place, at) for at in range(max(len(before) - 6, 1), len(before))):
        return False
    if before[spot : spot + 1] == ["misread"] and "for" in place.words_before[spot:]:
        return False
    if place.words_before in (["say"], ["try"]):
        return False
    if "know" in before[-3:] and place.words_before[-1] != "share":
        return _SPEAKER.issuperset(before[: before.index("know")]) or "offer" in before
    if spot > 0 and before[spot] == "to" and not place.arrives:
        return before[spot - 1] != "" or "settles" in before
    if spot < 0 or before[spot]:
        return True
    word = place.clause.words[place.start + spot]
    if word.endswith("ed") and before[max(spot - 1, 0) : spot + 2] == ["is", "", "preposition"]:
        return True
    if word.endswith("ed") or place.clause.words[max(place.start + spot - 1, 0)] == "i":
        return False
    return not (word.endswith("ing") and spot and before[spot - 1] in VERBS)


def is_affirmed(place: Place, named: bool) -> bool:
    """What is said of a subject has to be known to affirm it: there are too many ways to say no."""
    if not place.after or not place.first or not STATING.isdisjoint(place.before):
        return True
    said = zip(place.after[:12], place.words_after, strict=False)
    pairs = [(cue, word) for cue, word in said if cue != "adverb" or word == "just"]
    cues, words = [cue for cue, _ in pairs], [word for _, word in pairs]
    if not pairs:
        return True
    counted = place.group.mentions[-1].noun and words[1:2] != ["it"]
    subject = FILLER.issuperset(place.before)
    if not cues[0] and not counted and words[0].endswith(("ed", "s") if subject else "ed"):
        return False
    if subject:
        moved = any(cue == "change" and word.endswith("ed") for cue, word in pairs[:3])
        if named and moved and "to" not in cues:
            return False
    verb = next((spot for spot, word in enumerate(words[:3]) if word in ("is", "was")), None)
    if verb is None or verb == len(cues) - 1 or "anaphor" in cues[:verb]:
        return True
    if words[verb + 1] in ("just", "only", "merely"):
        return "truth" in cues
    return not _AFFIRMING.isdisjoint(cues[verb + 1 :]) or (
        not named and cues[verb + 1] == "" != cues[-1]
    )
