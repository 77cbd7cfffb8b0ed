"""What gates decided about a pool's tasks, and the rules by which a decision changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from uuid import uuid4

Gate = dict[str, float]
"""How hard each kind of check was. A gate covers another that it equals or beats in every kind."""

FLAKY = "flaky"
"""A kind that no gate has, so a refusal that records it stands until the task changes."""


def covers(gate: Gate, other: Gate) -> bool:
    return all(gate.get(kind, 0) >= level for kind, level in other.items())


class Version(NamedTuple):
    """The exact content of a task, and the exact code that grades it."""

    digest: str
    grader: Mapping[str, str] = {}
    """A fingerprint for each part of that code. Empty where the task carries its own grader."""

    def changes_since(self, proven: "Version") -> str:
        """What differs from the version that was proven, in words. Empty if nothing does."""
        if self.digest != proven.digest:
            return "its content changed since it was proven"
        if self.grader and not proven.grader:
            return "it was listed with no record of its grader"
        parts = sorted({part for part, _ in self.grader.items() ^ proven.grader.items()})
        return f"its grader changed since it was proven ({', '.join(parts)})" if parts else ""


@dataclass(frozen=True)
class Decision:
    """What a gate decided about one version of a task."""

    listed: bool
    digest: str
    gate: Gate
    strength: float | None = None
    revision: int = 0
    """Counts the changes of this task's decision."""
    grader: Mapping[str, str] = field(default_factory=dict)
    checks: str = ""
    """A digest of the user's own checks, where any ran."""
    base_image: str = ""
    """The digest of each image that the task's images were built on."""
    refusal: str = ""
    """Names a refusal, so that copies of a pool can tell it from an earlier one."""
    overruled: tuple[str, ...] = ()
    """The refusals of this version that a later pass has overruled."""

    @property
    def version(self) -> Version:
        return Version(self.digest, self.grader)

    def overrules(self, other: "Decision") -> bool:
        """Whether this listing was made with knowledge of that refusal."""
        if not other.refusal:  # Format 1 named none.
            return self.revision > other.revision
        return other.refusal in self.overruled


@dataclass
class Listings:
    """A pool's state. An id with no decision is a candidate, named by another tool or by hand."""

    ids: dict[str, None]
    decisions: dict[str, Decision]

    def fault(self, task_id: str, now: Version | None) -> str:
        """Why a task in the manifest does not count as proven as it is now. Empty if it does."""
        decision = self.decisions.get(task_id)
        if now is None:
            return "it is gone, or cannot be read"
        if decision is None or not decision.gate:
            return "no proof of it is recorded"
        return now.changes_since(decision.version)

    def is_proven(self, task_id: str, now: Version | None, gate: Gate) -> bool:
        """Whether this version is listed by `gate` or a stronger one."""
        is_current = task_id in self.ids and not self.fault(task_id, now)
        return is_current and covers(self.decisions[task_id].gate, gate)

    def decide(self, task_id: str, new: Decision, *, despite_refusal: bool = False) -> bool:
        """Apply a decision, and return whether the task is now listed."""
        old = self.decisions.get(task_id)
        if old is not None and old.version == new.version:
            if new.listed == old.listed:
                new = _together(old, new)
            elif not new.listed:
                new = replace(new, overruled=old.overruled)
            elif despite_refusal or covers(new.gate, old.gate):
                new = replace(new, overruled=(*old.overruled, *filter(None, [old.refusal])))
            else:
                return False
        if not new.listed and not new.refusal:
            new = replace(new, refusal=uuid4().hex[:12])
        if old is not None:
            new = replace(new, revision=old.revision)
            new = old if new == old else replace(new, revision=old.revision + 1)
        self._set(task_id, new)
        return new.listed

    def absorb(self, other: "Listings", now: Mapping[str, Version | None]) -> None:
        """Take in another copy of this pool. A refusal stands unless a listing overruled it."""
        for task_id, theirs in other.decisions.items():
            if theirs.listed == (task_id in other.ids):
                ours = self.decisions.get(task_id, theirs)
                self._set(task_id, _prevailing(ours, theirs, now.get(task_id)))

    def withdraw(self, task_id: str) -> None:
        self.ids.pop(task_id, None)

    def changed(self, now: Mapping[str, Version | None]) -> list[str]:
        """The ids in the manifest that are gone (None), or are no longer the version proven."""
        return [
            task_id
            for task_id, version in now.items()
            if task_id in self.ids
            and (version is None or (task_id in self.decisions and self.fault(task_id, version)))
        ]

    def _set(self, task_id: str, new: Decision) -> None:
        self.decisions[task_id] = new
        if new.listed:
            self.ids[task_id] = None
        else:
            self.withdraw(task_id)


def _together(old: Decision, new: Decision) -> Decision:
    """Two like decisions on one version, as one."""
    kinds = sorted(old.gate | new.gate)
    return replace(
        old,
        gate={kind: max(old.gate.get(kind, 0), new.gate.get(kind, 0)) for kind in kinds},
        strength=old.strength if new.strength is None else new.strength,
        checks=new.checks or old.checks,
        base_image=new.base_image or old.base_image,
        overruled=tuple(dict.fromkeys((*old.overruled, *new.overruled))),
    )


def _prevailing(ours: Decision, theirs: Decision, now: Version | None) -> Decision:
    if ours.version != theirs.version:
        return max(ours, theirs, key=lambda each: (each.version == now, each.revision))
    earlier, later = sorted((ours, theirs), key=lambda each: each.revision)
    if ours.listed == theirs.listed:
        if not ours.listed and earlier.refusal in later.overruled:
            return later
        return _together(later, replace(earlier, strength=None, checks="", base_image=""))
    listing, refusal = (ours, theirs) if ours.listed else (theirs, ours)
    return listing if listing.overrules(refusal) else refusal
