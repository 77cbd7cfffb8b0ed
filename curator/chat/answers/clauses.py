"""A reply as clauses, each a row of cues (word classes) with its values in their places."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from curator.chat.answers.mention import Mention
from curator.chat.answers.normalise import ITEM, VALUE
from curator.chat.answers.words import CUES, LONGEST_PHRASE, PHRASE_OPENINGS, PHRASES

VERBS = frozenset({"is", "was", "verb"})
# "14 may" is one token, so that the month is no hedge.
_MAY = r"\d\w{0,3} (?:of )?may\b|may \d+"
_TOKEN = re.compile(rf"{_MAY}|\w+|'s\b|->|=>|[.!?;,:|—()\[\]{{}}&/+=~<>±\n{VALUE}{ITEM}-]")
_HYPHEN = re.compile(rf"(?<=\w)[-/.:](?=\w)|(?<={VALUE})-(?=[a-z])")
_ENDS = frozenset({"stop", "question"})
_BREAKS = _ENDS | {
    *("comma", "colon", "dash", "open", "close", "item", "slash"),
    *("but", "and", "so", "because", "instead", "successor"),
}
_LINKS = frozenset({"and", "or", "comma", "plus", "dash", "to", "slash"})
_SKIPPED = VERBS | {"adverb", "also", "article", "determiner", "to", "anaphor", "person", "you"}
# What "not" and the next telling word mean together.
_NEGATED = {
    "change": "steady",
    "harmless": "harmless",
    "know": "doubt",
    "find": "unfound",
    "truth": "wrong",
    "draft": "harmless",
    "wrong": "harmless",
    "doubt": "harmless",
    "difference": "harmless",
}


@dataclass(slots=True)
class Group:
    """Values that stand in one place in their clause: "A, B or C"."""

    mentions: list[Mention]
    links: set[str] = field(default_factory=set)

    @property
    def minor(self) -> bool:
        return all(mention.minor for mention in self.mentions)


@dataclass(slots=True)
class Clause:
    opener: str
    """The cue that parted it from the clause before; "stop" at the start of a sentence."""
    sentence: int
    cues: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    """One for each "value" cue, in order."""
    lead: str = ""
    """The word behind `opener`."""
    closer: str = "stop"
    asked: bool = False


def split_clauses(text: str, mentions: list[Mention]) -> list[Clause]:
    words, cues = _classify(_tokens(text, mentions))
    waiting = iter(mentions)
    clause = Clause("stop", 0)
    clauses: list[Clause] = []
    first_of_sentence = place = 0
    while place < len(cues):
        cue = cues[place]
        if cue == "with":
            cue = "because" if clause.groups else "preposition"
        elif words[place] in ("up from", "down from") and _leads_to_value(cues[place : place + 9]):
            cue = cues[place] = "from"
        if cue == "value":
            group = Group([next(waiting)])
            while (onward := _linked_value(cues, place, clause, group)) is not None:
                group.links.update(cues[place + 1 : onward] or ["comma"])
                group.mentions.append(next(waiting))
                place = onward
            clause.groups.append(group)
        elif cue == "comma" and cues[place + 1 : place + 2] == ["plus"]:
            place += 1
            continue
        elif clause.groups and _lacks_comma(cues, place):
            clauses.append(clause)
            clause = Clause("comma", clause.sentence)
        if cue not in _BREAKS:
            clause.cues.append(cue)
            clause.words.append(words[place])
        else:
            if clause.cues:
                clause.closer = cue
                clauses.append(clause)
            elif cue not in _ENDS and clause.opener in ("stop", "item", "instead", "successor"):
                cue = cue if cue in ("item", "instead", "successor") else clause.opener
            if cue == "question":
                _mark_asked(clauses[first_of_sentence:])
            if cue in _ENDS:
                first_of_sentence = len(clauses)
            clause = Clause("stop" if cue in _ENDS else cue, first_of_sentence, lead=words[place])
        place += 1
    if clause.cues:
        clauses.append(clause)
    for clause in clauses:
        if "not" in clause.cues:
            _resolve_negations(clause.cues)
    return clauses


def _tokens(text: str, mentions: list[Mention]) -> list[str]:
    pieces, place = [], 0
    for mention in mentions:
        pieces.append(text[place : mention.start])
        place = mention.end
    pieces.append(text[place:])
    return _TOKEN.findall(_HYPHEN.sub(" ", VALUE.join(pieces)))


def _classify(tokens: list[str]) -> tuple[list[str], list[str]]:
    words, cues = [], []
    place = 0
    while place < len(tokens):
        word = tokens[place]
        cue, length = CUES.get(word, ""), 1
        if tuple(tokens[place : place + 2]) in PHRASE_OPENINGS:
            for size in range(LONGEST_PHRASE, 1, -1):
                if (phrase := tuple(tokens[place : place + size])) in PHRASES:
                    word, cue, length = " ".join(phrase), PHRASES[phrase], size
                    break
        words.append(word)
        cues.append(cue)
        place += length
    return words, cues


def _leads_to_value(cues: list[str]) -> bool:
    """ "Up from A to B" tells of a change, where "B, up from A" names the loser."""
    clause = takewhile(lambda cue: cue not in _BREAKS, cues[1:])
    return [cue for cue in clause if cue in ("value", "to")][:3] == ["value", "to", "value"]


def _lacks_comma(cues: list[str], place: int) -> bool:
    """A clause starts here, after a value: "A not B", "A sorry B", "A just kidding"."""
    cue = cues[place]
    if cue in ("not", "apology", "correction"):
        return cues[place - 1] == "value" and "value" in cues[place : place + 6]
    return cue in ("retract", "slip")


def _linked_value(cues: list[str], place: int, clause: Clause, group: Group) -> int | None:
    """The place of the next value, if only a conjunction parts it from the one at `place`."""
    onward = place + 1
    while onward < min(len(cues), place + 3) and cues[onward] in _LINKS:
        onward += 1
    if cues[onward : onward + 1] != ["value"]:
        return None
    links = cues[place + 1 : onward]
    before = clause.cues[-8:]
    if "dash" in links and group.mentions[-1].part:
        return None
    if "to" in links and ("from" in before or "change" in before or "onward" in before):
        return None
    follows = cues[onward + 1 : onward + 4]
    if links == ["comma"] and follows and follows[0] not in _BREAKS | _LINKS and not group.links:
        return None
    stated = not before or not VERBS.isdisjoint(before)
    # In "it is A, B was the draft" the second value starts a clause of its own.
    starts_clause = "or" not in links and "plus" not in links and not group.links
    if (
        starts_clause
        and stated
        and follows
        and follows[0] in VERBS
        and (before or links != ["and"])
    ):
        return None
    return onward


def _mark_asked(sentence: list[Clause]) -> None:
    """A closing offer ("want the link?") is the only question in its sentence."""
    for clause in reversed(sentence):
        clause.asked = True
        if "offer" in clause.cues and not clause.groups:
            return


def _resolve_negations(cues: list[str]) -> None:
    """Fold "not sure" into a doubt, "not right" into "wrong", "no worries" into nothing."""
    for place, cue in enumerate(cues):
        if cue != "not":
            continue
        for onward in range(place + 1, min(place + 6, len(cues))):
            target = cues[onward]
            if target in _NEGATED:
                names_value = "value" in cues[onward : onward + 4]
                if not (names_value and target in ("draft", "wrong", "difference")):
                    cues[place], cues[onward] = _NEGATED[target], "adverb"
                break
            if target not in _SKIPPED:
                break
