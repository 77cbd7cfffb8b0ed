"""Hands a pull request that has been split to the instruction's writer and checker."""

from collections.abc import Sequence
from copy import copy

from curator.llm import Backend
from curator.swe.create.change import Split
from curator.swe.instruction import Evidence, TargetTest, Words, unfair_targets, write_instruction
from curator.swe.sources.pull_request import Dropped


class Statement:
    """What one task's instruction can state, and its text."""

    def __init__(self, split: Split) -> None:
        self._split = split
        self._passing: Sequence[str] = ()
        base, head = split.change.base, split.change.head
        fixed = dict.fromkeys(split.fix, b"") | head.read_all(split.fix)
        fixed |= {path: source for path, (source, _) in split.inline.items() if path in fixed}
        merged = head.read_all([*split.held, *split.inline])
        self.evidence = Evidence.of_trees(base.read_all(base.paths), fixed, merged)

    def fair(self, targets: Sequence[str]) -> list[str]:
        """The fail-to-pass tests that a solver can be asked for. The rest must not be required."""
        unfair = set(unfair_targets(self.evidence, targets))
        if unfair.issuperset(targets):
            raise Dropped("no target can be stated fairly", ", ".join(targets[:5]))
        return [target for target in targets if target not in unfair]

    def beside(self, passing: Sequence[str]) -> "Statement":
        """The same for a task that also requires these tests, which pass on the unfixed tree."""
        statement = copy(self)
        statement._passing = passing
        return statement

    def text(
        self, targets: Sequence[TargetTest], notes: Sequence[str], backend: Backend | None
    ) -> str:
        pull = self._split.change.pull
        words = Words(pull.title, pull.body, pull.issues, pull.commit_messages)
        return write_instruction(
            self.evidence, words, targets, notes, backend, self._split.opened, self._passing
        )
