"""A whole reply read in order, so that later words can take back or weaken earlier ones."""

from dataclasses import dataclass

from curator.chat.answers import remarks, stance
from curator.chat.answers.clauses import Clause, split_clauses
from curator.chat.answers.mention import Mention
from curator.chat.answers.place import Place, places
from curator.chat.answers.stance import FIRM, OPEN, stance_of

_NO_LABEL: frozenset[str] = frozenset()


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
    if reader.second_thoughts:
        reader.withdraw(stance.WITHDRAWN)
    return reader.claims


class _Reader:
    def __init__(self, named: bool) -> None:
        self.named = named
        self.claims: list[Claim] = []
        self.standing: list[Claim] = []  # Not taken back so far.
        self.firm: list[Claim] = []  # Neither replaced nor doubted so far.
        self.latest: list[Claim] = []  # What "that" would refer to.
        self.central: list[Claim] = []  # The same, once a sentence of working has ended.
        self.label = self.heading = _NO_LABEL
        self.previous = Clause("stop", -1)
        self.changing = False  # The sentence tells of a change.
        self.contrasting = False  # The sentence has turned on a "but".
        self.correcting = False  # The next value replaces the earlier ones.
        self.second_thoughts = False  # And if none comes, they still fall.
        self.corrected = False  # So a closing "my mistake" is an apology.
        self.doubting = False  # Doubt was voiced before any value.
        self.searching = False  # "I could not find it", which a "but" overcomes.

    def take(self, clause: Clause) -> None:
        cues = set(clause.cues)
        if clause.sentence != self.previous.sentence:
            self.changing = self.contrasting = False
            if self.latest and self.latest[0].mention.part and self.central:
                self.latest = self.central
            if clause.opener != "item" and clause.cues != ["value"]:
                self.heading = _NO_LABEL
            self.label = self.heading
        if clause.opener == "so":
            self.label &= {"if", "hedge"}
        if clause.opener == "but":
            self.label, self.searching, self.contrasting = _NO_LABEL, False, True
        self.changing |= remarks.tells_of_moving(clause, cues)
        if "retract" in cues:
            self.withdraw(stance.WITHDRAWN)
            self.correcting = True
        if "correction" in cues or "slip" in cues or "apology" in cues:
            self.correcting = True
            self.second_thoughts |= bool(self.standing) and remarks.reconsiders(
                clause, self.corrected
            )
        elif self.previous.cues == ["apology"] and remarks.is_pleasantry(clause, cues):
            self.second_thoughts = False
        if clause.groups:
            self.take_values(clause)
        if all(group.minor for group in clause.groups):
            self.take_remark(clause, cues - {"value"})
        self.previous = clause

    def take_values(self, clause: Clause) -> None:
        for place in places(clause, self.label):
            group = place.group
            taken = stance_of(place, self.named, self.changing)
            if self.named and remarks.is_addressed(clause, self.previous):
                taken = stance.ASIDE
            unfounded = self.doubting or (self.searching and "truth" not in place.before)
            if unfounded and taken in FIRM:
                taken = stance.HEDGED
            distinct = {(mention.value, mention.unit): mention for mention in group.mentions}
            claims = [Claim(mention, taken, place) for mention in distinct.values()]
            central = not all(mention.minor or mention.part for mention in group.mentions)
            if taken in FIRM and central:
                self.make_way_for(place)
            self.claims += claims
            if taken in FIRM or taken in OPEN:
                self.standing += claims
                self.firm += claims
            if not group.minor:
                self.latest = claims
            if central:
                self.central = claims
        supposing = clause.cues[0] == "if" and clause.closer == "comma"
        self.label = frozenset({"if"}) if supposing else _NO_LABEL

    def make_way_for(self, place: Place) -> None:
        """A correction, a change or a "but the final one is" replaces the values before it."""
        if self.correcting:
            self.corrected = bool(self.claims)
            self.withdraw(stance.WITHDRAWN)
            self.correcting = self.second_thoughts = False
            return
        near = {*place.before, *place.after, *place.label}
        if place.arrives or "now" in near:
            for claim in self.firm:
                if claim.stance in (*FIRM, stance.UNCLEAR) or "was" in claim.place.before[-8:]:
                    claim.stance = stance.OLD
            self.firm = []
        elif (
            self.latest
            and self.latest[0].stance in FIRM
            and (self.contrasting or self.latest[0].place.arrives)
        ):
            earlier = {*self.latest[0].place.before[-8:], *self.latest[0].place.after[:8]}
            overrules = "truth" in near or ("said" in earlier and "said" not in near)
            if overrules and "truth" not in earlier:
                self.dismiss(stance.OLD)

    def take_remark(self, clause: Clause, cues: set[str]) -> None:
        """A clause without a value may speak of the last one, or introduce the next."""
        if remarks.doubts(clause, cues):
            self.weaken(stance.HEDGED)
            self.doubting = not self.claims
        if remarks.found_nothing(clause, cues):
            self.weaken(stance.HEDGED)
            self.searching = True
        label = remarks.label_of(clause, cues)
        self.label |= label - {"wrong", "not"} if self.correcting else label
        if clause.closer == "colon":
            self.heading = self.label
            self.correcting |= "wrong" in cues and "person" in cues
            if cues.isdisjoint({"slip", "anaphor"}):
                return
        if not self.latest:
            return
        slipped = "slip" in cues or (self.correcting and "misread" in cues)
        if remarks.is_bare_no(clause, cues) or (slipped and not self.corrected):
            self.withdraw(stance.WITHDRAWN)
            return
        subject = self.latest[0]
        same_sentence = subject.place.clause.sentence == clause.sentence
        if clause.opener == "stop" and label and clause.closer == "comma" and "if" in cues:
            return
        if subject.stance == stance.OLD and not self.standing and remarks.endorses(clause, cues):
            self.dismiss(stance.UNCLEAR)
        verdict = remarks.comment(clause, cues, same_sentence, subject.stance == stance.PAST)
        if verdict in OPEN:
            if subject.stance in FIRM or "person" in cues or not same_sentence:
                self.weaken(verdict)
        elif (
            verdict == stance.NEGATED
            and "is" in cues
            and not same_sentence
            and self.shares_sentence(subject)
        ):
            self.withdraw(verdict)
        elif verdict and not (self.corrected and "was" in cues and "person" in cues):
            self.dismiss(verdict)

    def shares_sentence(self, subject: Claim) -> bool:
        """After "A, not B", a "that is wrong" takes back the whole sentence."""
        sentence = subject.place.clause.sentence
        dismissed = subject.stance not in FIRM and subject.stance not in OPEN
        return dismissed and any(
            last.place.clause.sentence == sentence for last in self.standing[-1:]
        )

    def withdraw(self, new: str) -> None:
        for claim in self.standing:
            claim.stance = new
        self.standing, self.firm = [], []

    def dismiss(self, new: str) -> None:
        for claim in self.latest:
            claim.stance = new
        del self.latest[1:]  # So that many remarks on a long list stay linear.

    def weaken(self, new: str) -> None:
        for claim in self.firm:
            if claim.stance in FIRM:
                claim.stance = new
        self.firm = []
