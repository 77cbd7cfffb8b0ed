"""The stance that a reply takes on each value: by its own clause, and then by later remarks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from curator.chat.answers.prose import rules
from curator.chat.answers.prose.clauses import Clause, FoundValue
from curator.chat.answers.prose.rules import DISMISSED, Stance, first_match

_VERBS = frozenset({"IS", "WAS", "DO", "STATE", "TRUE", "CHANGE", "TOTAL"})
_REACH = 40  # How many tags or claims a rule looks across, which keeps the work linear.


@dataclass(slots=True)
class Claim:
    """What a reply says of one value in one place."""

    found: FoundValue
    clause: Clause
    context: str
    """`lead : opener before @ after`, in tags, where `@` is this value and `#` any other."""
    stance: Stance
    follows: "Claim | None" = None
    """The claim before it in a list."""


def claims_in(clauses: Sequence[Clause]) -> list[Claim]:
    """One claim for each value, in order."""
    said = _SoFar()
    for clause in clauses:
        said.hear(clause)
    if said.found_fault and not (said.has_corrected and len(clauses[-1].tags) == 1):
        _restate(said.claims, Stance.TAKEN_BACK)
    return said.claims


@dataclass(slots=True)
class _SoFar:
    """The claims made up to some clause, which later clauses can still change."""

    claims: list[Claim] = field(default_factory=list)
    previous: Clause | None = None
    doubted_sentence: int = -1
    is_correcting: bool = False
    found_fault: bool = False
    has_corrected: bool = False
    has_moved_on: bool = False

    def hear(self, clause: Clause) -> None:
        tags = " ".join([clause.opener, *clause.tags[:_REACH]])
        recent = self.claims[-_REACH:]
        if "RETRACT" in clause.tags:
            _restate(recent, Stance.TAKEN_BACK)
        self.is_correcting |= bool(recent and rules.SECOND_THOUGHT.search(tags))
        self.found_fault |= self.is_correcting and bool(rules.FINDS_FAULT.search(tags))
        if clause.tags[0] == "IF" or clause.tags[-2:] == ["IS", "NOT"]:
            self.doubted_sentence = clause.sentence
        own = [self._claim(clause, place) for place in clause.values]
        if _names_a_value(own, recent):
            self.has_moved_on = False
            self._replace(own, recent)
        elif "OFFER" not in clause.tags and clause.opener != "INSTEAD":
            self._remark(tags, clause, recent)
        self.claims += own
        self.previous = clause

    def _remark(self, tags: str, clause: Clause, recent: list[Claim]) -> None:
        if self.has_moved_on and "ME" not in clause.tags:
            return
        if rules.DOUBT.search(tags):
            _restate(recent, Stance.HEDGED)
            if "FIND" not in clause.tags and "WAS NOT" not in tags:
                self.doubted_sentence = clause.sentence
        elif recent and not clause.is_label:
            _apply_remark(tags, clause, recent)
        self.has_moved_on = bool(recent and rules.NEW_SUBJECT.search(tags))

    def _claim(self, clause: Clause, place: int) -> Claim:
        before = clause.tags[max(place - _REACH, 0) : place]
        after = clause.tags[place + 1 : place + 1 + _REACH]
        context = " ".join([clause.lead, ":", clause.opener, *before, "@", *after])
        stance = first_match(rules.IN_ITS_CLAUSE, context) or Stance.STATED
        claim = Claim(clause.values[place], clause, context, stance)
        if clause.is_asked or (before == ["IS"] and after[:1] == ["THE"]):
            claim.stance = Stance.ASKED
        elif clause.sentence == self.doubted_sentence or len(clause.tags) > _REACH:
            claim.stance = Stance.HEDGED
        elif place == 0 and clause.opener in ("COMMA", "AND"):
            self._join_list(claim)
        return claim

    def _join_list(self, claim: Claim) -> None:
        """In `not A, B and C` or `A and B were drafts`, one stance holds for all."""
        last = self.claims[-1] if self.claims else None
        if last and last.clause is self.previous and last.context.endswith("@"):
            if claim.context.endswith("@"):
                claim.stance, claim.follows = last.stance, last
            elif claim.clause.opener == "AND" and _VERBS.isdisjoint(last.clause.tags):
                last.stance = claim.stance

    def _replace(self, own: list[Claim], recent: list[Claim]) -> None:
        """A correction replaces all earlier values, and a change the one that was in force."""
        stated = [claim for claim in own if claim.stance == Stance.STATED]
        if not (stated and recent):
            return
        last = recent[-1]
        if self.is_correcting or "RETRACT" in (self.previous or last.clause).tags:
            _restate(recent, Stance.TAKEN_BACK)
            self.is_correcting, self.found_fault, self.has_corrected = False, False, True
        elif stated[0].clause.opener == "NEXT" or (
            last.clause.is_past
            and rules.ARRIVED_AT.search(stated[0].context)
            and not rules.CALLED_TOTAL.search(last.context)
        ):
            _restate([last], Stance.OLD)


def _names_a_value(own: list[Claim], recent: list[Claim]) -> bool:
    """Whether a clause offers a value of its own, and is not only a remark on an earlier one."""
    if not recent:
        return bool(own)
    return any(
        not claim.found.minor or claim.found.noun == recent[-1].found.noun != "" for claim in own
    )


def _apply_remark(tags: str, clause: Clause, recent: list[Claim]) -> None:
    last = next((claim for claim in reversed(recent) if not claim.found.minor), recent[-1])
    is_attached = clause.sentence == last.clause.sentence
    stance = first_match(rules.IN_A_REMARK, tags)
    if clause.is_asked and is_attached:
        stance = stance or Stance.ASKED
    if stance == Stance.STATED:
        last.stance = stance if last.stance in (Stance.OLD, Stance.ASIDE) else last.stance
    elif stance and not is_attached and last.stance == Stance.STATED:
        _restate([each for each in recent if each.clause.sentence == last.clause.sentence], stance)
    elif stance:
        _restate([last, last.follows or last], stance)


def _restate(claims: Sequence[Claim], stance: Stance) -> None:
    for claim in claims:
        if claim.stance not in DISMISSED:
            claim.stance = stance
