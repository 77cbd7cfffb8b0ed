"""What gates decided about a pool's tasks, and the rules by which a decision changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from uuid import uuid4

from curator.pool.digest import digest_bytes

Gate = dict[str, float]
"""How hard each kind of check was. A gate covers another that it equals or beats in every kind."""

FLAKY = "flaky"
"""A kind that no gate has, so a refusal that records it stands until the task changes."""

REMEMBERED = 20
"""How many earlier refusals of a task its decision keeps."""


def covers(gate: Gate, other: Gate) -> bool:
    return all(gate.get(kind, 0) >= level for kind, level in other.items())


class Version(NamedTuple):
    """The exact content of a task, and the exact code that grades it."""

    digest: str
    grader: Mapping[str, str] = {}
    """A fingerprint for each part of that code. Empty where the task carries its own grader."""

    @property
    def key(self) -> str:
        return digest_bytes(repr((self.digest, sorted(self.grader.items()))).encode())[-12:]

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
    """The earlier refusals of this version, which this decision was made in knowledge of."""
    refused_versions: Mapping[str, Gate] = field(default_factory=dict)
    """The gates that refused other versions, in case the task goes back to one."""
    gone: bool = False
    """It left the manifest only because its file or folder was deleted."""

    @property
    def version(self) -> Version:
        return Version(self.digest, self.grader)

    def overrules(self, other: "Decision") -> bool:
        """Whether this decision was made with knowledge of that refusal."""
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
        last = self.decisions.get(task_id)
        old = _on_version(last, new.version)
        if old is not None:
            if new.listed == old.listed:
                new = _together(old, new)
            elif new.listed and not (despite_refusal or covers(new.gate, old.gate)):
                new = old
            overruled = (*old.overruled, *filter(None, [old.refusal]))
            new = new if new is old else replace(new, overruled=overruled[-REMEMBERED:])
        if not new.listed and (new is not old or not new.refusal):
            new = replace(new, refusal=uuid4().hex[:12])
        if last is not None:
            others = _other_refusals(last, new.version)
            new = replace(new, revision=last.revision, refused_versions=others, gone=last.gone)
            new = replace(new, revision=last.revision + (new != last), gone=False)
        self._set(task_id, new)
        return new.listed

    def absorb(self, other: "Listings", now: Mapping[str, Version | None]) -> None:
        """Take in another copy of this pool. A refusal stands unless a listing overruled it."""
        for task_id, theirs in other.decisions.items():
            if theirs.listed == (task_id in other.ids):
                ours = self.decisions.get(task_id, theirs)
                self._set(task_id, _prevailing(ours, theirs, now.get(task_id)))

    def withdraw(self, task_id: str, *, is_gone: bool = False) -> None:
        if is_gone and task_id in self.ids and task_id in self.decisions:
            self.decisions[task_id] = replace(self.decisions[task_id], gone=True)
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


def _on_version(last: Decision | None, version: Version) -> Decision | None:
    """What was last decided about this very version, if that is remembered."""
    if last is None or last.version == version:
        return last
    gate = last.refused_versions.get(version.key)
    return None if gate is None else Decision(False, version.digest, gate, grader=version.grader)


def _other_refusals(last: Decision, version: Version) -> dict[str, Gate]:
    refused = {**last.refused_versions, **({} if last.listed else {last.version.key: last.gate})}
    refused.pop(version.key, None)
    return dict(list(refused.items())[-REMEMBERED:])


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
        gone=old.gone and new.gone,
    )


def _prevailing(ours: Decision, theirs: Decision, now: Version | None) -> Decision:
    if ours.version != theirs.version:
        return max(ours, theirs, key=lambda each: (each.version == now, each.revision))
    earlier, later = sorted((ours, theirs), key=lambda each: each.revision)
    if ours.listed == theirs.listed:
        if earlier.refusal in later.overruled or later.refusal in earlier.overruled:
            return later if earlier.refusal in later.overruled else earlier
        both = _together(later, replace(earlier, strength=None, checks="", base_image=""))
        if ours.refusal == theirs.refusal:
            return both
        # A listing that knew only one of two refusals has not overruled the other.
        known = (*both.overruled, *filter(None, (ours.refusal, theirs.refusal)))
        return replace(both, refusal=uuid4().hex[:12], overruled=known)
    listing, refusal = (ours, theirs) if ours.listed else (theirs, ours)
    return listing if listing.overrules(refusal) else refusal
