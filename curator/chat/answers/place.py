"""Where a value stands in its clause."""

from dataclasses import dataclass

from curator.chat.answers.clauses import VERBS, Clause, Group

FILLER = frozenset({"determiner", "article", "adverb", "also", "only", "preposition"})
STATING = VERBS | {"said", "settles", "truth", "result", "total"}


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
    start: int
    """Where `before` starts in the clause."""
    arrives: bool = False
    """Something changed to it, so it replaces the values before it."""

    @property
    def words_before(self) -> list[str]:
        return self.clause.words[self.start : self.start + len(self.before)]

    @property
    def words_after(self) -> list[str]:
        start = self.start + len(self.before) + 1
        return self.clause.words[start : start + len(self.after)]

    @property
    def next_word(self) -> str:
        following = zip(self.after[:3], self.words_after, strict=False)
        return next((word for cue, word in following if cue not in FILLER), "")


def places(clause: Clause, label: frozenset[str]) -> list[Place]:
    """One for each group, in order.

    A minor number does not cut a value off from its words: "A for 3 teams was rejected".
    """
    spots = [spot for spot, cue in enumerate(clause.cues) if cue == "value"]
    groups = dict(zip(spots, clause.groups, strict=True))
    main = [spot for spot in spots if not groups[spot].minor]
    found = _between(spots, clause.cues, groups, clause, label)
    if main and len(main) < len(spots):
        cues = ["" if spot in groups else cue for spot, cue in enumerate(clause.cues)]
        found |= _between(main, cues, groups, clause, label)
    return list(found.values())


def _between(
    spots: list[int],
    cues: list[str],
    groups: dict[int, Group],
    clause: Clause,
    label: frozenset[str],
) -> dict[int, Place]:
    found = {}
    for previous, spot, following in zip(
        [-1, *spots], spots, [*spots[1:], len(cues)], strict=False
    ):
        before, after = cues[previous + 1 : spot], cues[spot + 1 : following]
        first, last = previous < 0, following == len(cues)
        found[spot] = Place(groups[spot], clause, before, after, label, first, last, previous + 1)
    return found
