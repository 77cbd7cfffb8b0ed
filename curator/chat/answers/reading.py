"""A whole reply read in order, so that later words can take back or weaken earlier ones."""

from dataclasses import dataclass

from curator.chat.answers import stance
from curator.chat.answers.clauses import VERBS, Clause, split_clauses
from curator.chat.answers.mention import Mention
from curator.chat.answers.stance import FIRM, OPEN, Place, stance_of

_LABELLING = frozenset({"draft", "former", "wrong", "hedge", "doubt", "if", "total", "part"})
_NO_LABEL: frozenset[str] = frozenset()
_QUIET = frozenset({"adverb", "correction", "slip", "not", "or"})
_FRAGMENT = 5


@dataclass(slots=True)
class Claim:
    mention: Mention
    stance: str
    place: Place


def read(text: str, mentions: list[Mention], named: bool) -> list[Claim]:
    """One claim for each mention, with the stance that the reply ends up taking on it."""
    reader = _Reader(named)
    for clause in split_clauses(text, mentions):
        reader.take(clause)
    return reader.claims


class _Reader:
    def __init__(self, named: bool) -> None:
        self.named = named
        self.claims: list[Claim] = []
        self.standing: list[Claim] = []  # Neither dismissed nor taken back so far.
        self.firm: list[Claim] = []  # Those of them that no doubt has reached.
        self.latest: list[Claim] = []  # What "that" would refer to.
        self.label = self.heading = _NO_LABEL
        self.sentence = -1
        self.changing = self.correcting = self.corrected = self.doubting = False

    def take(self, clause: Clause) -> None:
        cues = set(clause.cues)
        if clause.sentence != self.sentence:
            self.sentence, self.changing = clause.sentence, False
            self.label = self.heading if clause.opener == "item" else _NO_LABEL
            if clause.opener != "item" and not self.claims_follow_heading(clause):
                self.heading = _NO_LABEL
        elif clause.opener == "but":
            self.label = _NO_LABEL
        self.changing |= "change" in cues or ("from" in cues and "to" in cues)
        if "retract" in cues:
            self.withdraw()
        if "correction" in cues or ("slip" in cues and clause.groups):
            self.correcting = True
        if clause.groups:
            self.take_values(clause)
        else:
            self.take_remark(clause, cues)

    def claims_follow_heading(self, clause: Clause) -> bool:
        """A heading also covers a bare value on the next line."""
        if clause.cues == ["value"]:
            self.label = self.heading
        return False

    def take_values(self, clause: Clause) -> None:
        spots = [spot for spot, cue in enumerate(clause.cues) if cue == "value"]
        edges = [-1, *spots, len(clause.cues)]
        for index, group in enumerate(clause.groups):
            before = clause.cues[edges[index] + 1 : spots[index]]
            after = clause.cues[spots[index] + 1 : edges[index + 2]]
            last = index == len(spots) - 1
            place = Place(group, clause, before, after, self.label, index == 0, last)
            taken = stance_of(place, self.named, self.changing)
            if self.doubting and taken in FIRM:
                taken = stance.HEDGED
            claims = [Claim(mention, taken, place) for mention in group.mentions]
            minor = all(mention.minor for mention in group.mentions)
            if taken in FIRM and (self.correcting or (place.arrives and not minor)):
                self.corrected |= self.correcting
                self.withdraw(stance.WITHDRAWN if self.correcting else stance.OLD)
                self.correcting = False
            self.claims += claims
            if taken in FIRM or taken in OPEN:
                self.standing += claims
                self.firm += claims
            if not minor:
                self.latest = claims
        self.label = _NO_LABEL

    def take_remark(self, clause: Clause, cues: set[str]) -> None:
        """A clause without a value may speak of the last one, or introduce the next."""
        fragment = len(clause.cues) <= _FRAGMENT and VERBS.isdisjoint(cues)
        if _doubts(clause, cues):
            self.weaken(stance.HEDGED)
            self.doubting = not self.claims
        if clause.closer == "colon" or (fragment and clause.closer in ("comma", "dash")):
            label = _LABELLING & cues
            if self.correcting or clause.closer != "colon":
                label -= {"wrong"}
            self.label |= label
            if clause.closer == "colon":
                self.heading = self.label
                if self.claims and not cues & {"slip", "wrong", "anaphor"}:
                    return
        elif "if" in cues and clause.closer == "comma":
            self.label |= {"if"}
        if self.latest:
            self.comment(clause, cues, fragment)

    def comment(self, clause: Clause, cues: set[str], fragment: bool) -> None:
        same_sentence = self.latest[0].place.clause.sentence == clause.sentence
        if cues <= _QUIET and "not" in cues and "nothing" not in clause.words:
            self.withdraw()
        if "slip" in cues and not self.corrected:
            self.withdraw()
        if clause.opener in ("instead", "because") and "anaphor" not in cues:
            return
        if clause.closer == "successor" and "anaphor" in cues:
            self.dismiss(stance.OLD)
        if not (_refers_back(clause) or (fragment and (same_sentence or "wrong" in cues))):
            return
        if "wrong" in cues and not (fragment and "draft" in cues and "determiner" in cues):
            self.dismiss(stance.NEGATED)
        elif ("draft" in cues or "former" in cues) and cues.isdisjoint(
            {"wrong", "steady", "from", "truth", "not"}
        ):
            self.dismiss(stance.OLD)
        elif "loose" in cues or (fragment and clause.cues[-1] in ("bound", "difference")):
            self.weaken(stance.BOUNDED)
        elif ("hedge" in cues or "if" in cues) and "you" not in cues and "offer" not in cues:
            self.weaken(stance.HEDGED)

    def withdraw(self, new: str = stance.WITHDRAWN) -> None:
        for claim in self.standing:
            claim.stance = new
        self.standing, self.firm = [], []

    def dismiss(self, new: str) -> None:
        if self.latest[0].stance != new:
            for claim in self.latest:
                claim.stance = new
            self.latest = self.latest[:1]

    def weaken(self, new: str) -> None:
        for claim in self.firm:
            if claim.stance in FIRM:
                claim.stance = new
        self.firm = []


def _refers_back(clause: Clause) -> bool:
    cues = [cue for cue in clause.cues[:8] if cue not in ("adverb", "correction", "slip")]
    if not cues:
        return False
    return (
        cues[0] in VERBS
        or "anaphor" in cues[:3]
        or cues[0] == "person"
        or cues[:2] == ["determiner", "figure"]
    )


def _doubts(clause: Clause, cues: set[str]) -> bool:
    """Doubt about the answer, as opposed to "not sure why it was never pinned"."""
    if clause.asked:
        return "offer" not in cues and not cues.isdisjoint({"truth", "know", "or", "wrong", "not"})
    if "doubt" not in cues:
        return False
    other_matter = not {"why", "who", "when", "where", "if you"}.isdisjoint(clause.words)
    return not other_matter and "former" not in cues and clause.cues[1:2] != ["was"]
