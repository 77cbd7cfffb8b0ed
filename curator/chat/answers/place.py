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
