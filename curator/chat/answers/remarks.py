"""What a clause that holds no value says about the values around it."""

from curator.chat.answers import stance
from curator.chat.answers.clauses import VERBS, Clause

_LABELLING = frozenset(
    {
        "draft",
        "former",
        "wrong",
        "hedge",
        "doubt",
        "if",
        "total",
        "part",
        "excluding",
        "now",
        "truth",
        "loose",
    }
)
_INTERJECTIONS = frozenset({"adverb", "correction", "apology", "slip"})
_OTHER_MATTERS = frozenset({"why", "who", "when", "where", "if you", "how long"})
_REASSURING = frozenset({"harmless", "steady", "offer", "source"})
_ABOUT_THE_VALUE = frozenset(
    {"figure", "truth", "change", "difference", "bound", "know", "find", "misread", "total"}
)
_ON_THAT = [[cue, "anaphor"] for cue in ("preposition", "of", "bound", "settles", "said", "verb")]
_FRAGMENT = 5


def label_of(clause: Clause, cues: set[str]) -> frozenset[str]:
    """The cues that carry on to the next value: "Draft: A", "Last year, A", "If so, A"."""
    if "offer" in cues or ("you" in cues and "wrong" not in cues):
        return frozenset()
    if (
        clause.cues[-1] == "not"
        and len(clause.cues) > 1
        and clause.cues[-2] in VERBS
        and clause.opener != "comma"
    ):
        return frozenset({"not"})  # "It is not, as you put it, A".
    if "if" in cues and "had" in clause.words:
        return frozenset({"former"})  # "If we had not cut scope" is about what did not happen.
    if clause.closer == "and":
        return frozenset({"if", "hedge"} & cues)
    if "to" in cues and ("change" in cues or "onward" in cues):
        cues = cues - {"draft"}  # "Back to the first plan: A".
    if clause.closer == "colon":
        # "I was wrong: A" is about what came before.
        return _LABELLING & cues - ({"wrong"} if "person" in cues or "was" in cues else set())
    if clause.closer not in ("comma", "dash", "open", "close") or clause.opener == "open":
        return frozenset()
    if _is_fragment(clause, cues):
        return (_LABELLING & cues) - {"wrong"}
    if clause.closer == "open" or clause.cues[-1] == "figure":
        return _LABELLING & cues
    return frozenset({"if"} & cues | {"hedge"} & {clause.cues[0], *clause.cues[-2:]})


def doubts(clause: Clause, cues: set[str]) -> bool:
    """Doubt about the answer, as opposed to "not sure why it was never pinned"."""
    checks = not cues.isdisjoint({"know", "or", "wrong", "not", "hedge", "truth"})
    if clause.asked and checks and "offer" not in cues:
        return clause.sentence > 0  # An opening question only repeats what was asked.
    if "doubt" not in cues or "former" in cues or "offer" in cues or "if something" in clause.words:
        return False
    if not _OTHER_MATTERS.isdisjoint(clause.words):
        return not clause.sentence and clause.closer == "stop" and "why" not in clause.words
    if clause.words[1:2] in (["was"], ["did"]) and clause.closer in ("comma", "so", "but"):
        return False
    if not cues.isdisjoint({"anaphor", "figure", "truth", "cap", "total"}):
        return True
    # "I cannot share the sheet, but" has an object of its own.
    has_object = (
        "about" in clause.words
        or clause.cues[-3:] == ["adverb", "determiner", ""]
        or "her" in clause.words
        or "his" in clause.words
    )
    return not has_object


def found_nothing(clause: Clause, cues: set[str]) -> bool:
    if "unfound" not in cues or "former" in cues:
        return False
    if not cues.isdisjoint({"change", "draft", "harmless"}):
        return False
    return (
        "find" in cues
        or not cues.isdisjoint({"anaphor", "figure", "truth"})
        or (clause.cues[-1] == "adverb")
    )


def is_bare_no(clause: Clause, cues: set[str]) -> bool:
    """ "No.", "Actually, it is not." """
    rest = cues - _INTERJECTIONS - VERBS - {"anaphor", "or"}
    return rest == {"not"} and clause.opener not in ("and", "so") and "nothing" not in clause.words


def reconsiders(clause: Clause, corrected: bool) -> bool:
    """An "actually" or a lone "sorry" after a value casts doubt on it, whatever follows."""
    if clause.cues[0] == "correction":
        return True
    return clause.cues == ["apology"] and not corrected and clause.closer in ("comma", "dash")


def is_pleasantry(clause: Clause, cues: set[str]) -> bool:
    return clause.opener == "and" or not cues.isdisjoint({"you", "offer", "harmless", "source"})


def endorses(clause: Clause, cues: set[str]) -> bool:
    """ "So go with that", said of a draft."""
    if clause.asked or not cues.isdisjoint({"not", "wrong", "draft", "if", "doubt", "unfound"}):
        return False
    adopts = not cues.isdisjoint({"truth", "now", "steady"}) or "use" in clause.words
    return adopts and "anaphor" in cues and cues.isdisjoint({"know", "you", "only"})


def tells_of_moving(clause: Clause, cues: set[str]) -> bool:
    """ "Taking it from A to B" is a change, and "it is from A to B" is a range."""
    if "change" in cues or "onward" in cues:
        return True
    if "from" not in cues or "to" not in cues:
        return False
    start = clause.cues.index("from")
    return start > 0 and clause.cues[start - 1] not in (*VERBS, "bound", "hedge")


def is_addressed(clause: Clause, previous: Clause) -> bool:
    """A name that is greeted or thanked: "Thanks for asking, Dana"."""
    greeted = previous.cues[:1] == ["source"] and previous.closer == "comma"
    return greeted and clause.cues == ["value"] and not previous.groups


def comment(clause: Clause, cues: set[str], same_sentence: bool, past: bool) -> str:
    """The stance that the clause forces on the last value, or nothing."""
    if clause.opener in ("instead", "because") and "anaphor" not in cues:
        return ""
    if clause.cues[0] == "or" and "offer" not in cues and "said" not in cues:
        return stance.HEDGED
    if cues - _INTERJECTIONS == {"anaphor", "was"} and not past:
        return stance.OLD
    fragment = _is_fragment(clause, cues) and (same_sentence or clause.opener != "and")
    own_words = "my" in clause.words or "above" in clause.words
    if not (
        _refers_back(clause)
        or (fragment and (same_sentence or "determiner" not in cues))
        or ("wrong" in cues and (own_words or "draft" not in cues) and len(clause.cues) <= 6)
    ):
        return ""
    if clause.closer == "successor" or ("change" in cues and _tells_of_change(clause, cues, past)):
        return stance.OLD
    if "wrong" in cues:
        about_another = "draft" in cues and not own_words and "anaphor" not in cues
        return "" if about_another else stance.NEGATED
    if ("draft" in cues or "former" in cues) and _dates_it(clause, cues):
        return stance.OLD
    if "loose" in cues or (
        clause.cues[-1] in ("bound", "difference") and "not" not in cues and "offer" not in cues
    ):
        return stance.BOUNDED
    if "offer" in cues or "you" in cues:
        return ""
    if "not" in cues and _disowns(clause, cues):
        return stance.NEGATED
    on_topic = same_sentence or "" not in cues or not cues.isdisjoint(_ABOUT_THE_VALUE)
    if "other" in cues or (on_topic and ("hedge" in cues or "if" in cues)):
        return "" if "not" in cues and "change" in cues else stance.HEDGED
    # After "but", a remark about the value has to be known to be harmless.
    personal = "i" in clause.words or "" not in cues or not cues.isdisjoint(_ABOUT_THE_VALUE)
    if (
        clause.opener == "but"
        and personal
        and cues.isdisjoint(_REASSURING)
        and clause.words[0] not in ("she", "he")
    ):
        if past and "know" in cues:
            return stance.OLD
        return stance.HEDGED if _OTHER_MATTERS.isdisjoint(clause.words) else ""
    return ""


def _is_fragment(clause: Clause, cues: set[str]) -> bool:
    return len(clause.cues) <= _FRAGMENT and VERBS.isdisjoint(cues) and "person" not in cues


def _refers_back(clause: Clause) -> bool:
    cues = [cue for cue in clause.cues[:10] if cue not in _INTERJECTIONS]
    if not cues:
        return False
    return (
        cues[0] in VERBS
        or cues[0] == "person"
        or "anaphor" in cues[:6]
        or cues[:2] == ["determiner", "figure"]
        or cues[:3] == ["determiner", "truth", "figure"]
        or cues[0] == "loose"
        or (cues[0] in ("hedge", "if") and clause.opener != "stop")
    )


def _disowns(clause: Clause, cues: set[str]) -> bool:
    """ "That is not the budget", "I have no information on that"."""
    rest = clause.cues[clause.cues.index("not") + 1 :]
    if "person" in cues:
        return "i" in clause.words and (rest[-2:] in _ON_THAT or "figure" in rest)
    return rest[:1] in (["determiner"], ["wh"], ["anaphor"])


def _tells_of_change(clause: Clause, cues: set[str], past: bool) -> bool:
    """ "It has changed since", but not "it was raised last week", which may be how it arose."""
    if not cues.isdisjoint({"from", "steady", "offer", "if", "not"}):
        return False
    afterwards = not {"has", "has since", "have since", "later"}.isdisjoint(clause.words)
    return past or afterwards or clause.opener == "but" or clause.closer == "because"


def _dates_it(clause: Clause, cues: set[str]) -> bool:
    """ "That was the draft", but not "it is lower than the draft" or "I skipped the drafts"."""
    if not cues.isdisjoint({"steady", "not", "difference", "bound", "change", "excluding"}):
        return False
    if "person" in cues and "anaphor" not in cues:
        return "misread" in cues and "truth" not in cues
    return "truth" not in cues or "former" in cues or "was" in cues
