"""What became of each candidate."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from curator.contract import CuratorError

Fate = Literal["filtered", "dropped", "failed", "kept", "created"]
"""Filtered before any build; dropped after one; failed to run; kept from an earlier run."""


class CandidateOutcome(NamedTuple):
    task_id: str
    fate: Fate
    reason: str = ""
    detail: str = ""

    def line(self) -> str:
        """Without a log's tail, and the control characters that a repository's text may hold."""
        first, _, log = self.detail.strip().partition("\n")
        detail = "" if log and self.fate == "dropped" else first[:300]
        text = ": ".join(filter(None, (f"{self.fate:8} {self.task_id}", self.reason, detail)))
        return "".join(filter(str.isprintable, text))


@dataclass
class Funnel:
    outcomes: list[CandidateOutcome] = field(default_factory=list)
    stopped: CuratorError | None = None
    """Why no more candidates were taken, if their source or the engine went away."""

    def ids(self, *fates: Fate) -> list[str]:
        return sorted(each.task_id for each in self.outcomes if each.fate in fates)

    def lines(self) -> list[str]:
        attempted = len(self.outcomes) - len(self.ids("filtered"))
        earlier = len(self.ids("kept"))
        return [
            f"{len(self.outcomes):6} pull requests examined",
            *self._losses("filtered"),
            f"{attempted:6} attempted",
            *self._losses("dropped"),
            *self._losses("failed"),
            f"{len(self.ids('created', 'kept')):6} tasks"
            + (f", {earlier} of them from an earlier run" if earlier else ""),
        ]

    def _losses(self, fate: Fate) -> list[str]:
        reasons = Counter(each.reason for each in self.outcomes if each.fate == fate)
        return [f"{-count:10} {reason}" for reason, count in reasons.most_common()]
