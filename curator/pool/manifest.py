"""A pool's manifest, and the record beside it of what was proven and by which gate."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from curator.contract import BadInput, CouldNotRun
from curator.files import parse_json, read_bytes, read_text, validate, write_atomically

MANIFEST = "verifiable_tasks.txt"
LEDGER = "listings.json"
LOCK = ".verifiable_tasks.lock"
LOCK_WAIT_SECONDS = 120

Gate = dict[str, float]
"""How hard each kind of check was. A gate covers another that it equals or beats in every kind."""


def covers(gate: Gate, other: Gate) -> bool:
    return all(gate.get(kind, 0) >= level for kind, level in other.items())


@dataclass(frozen=True)
class Decision:
    """What a gate decided about one exact content of a task."""

    listed: bool
    digest: str
    gate: Gate
    strength: float | None = None
    revision: int = 0
    """Counts changes of this task's decision, so that copies of a pool can be combined."""


def _age(decision: Decision) -> tuple[int, bool]:
    return decision.revision, not decision.listed


class _Ledger(BaseModel):
    format: Literal[1]
    tasks: dict[str, Decision]


@dataclass
class Listings:
    """A pool's state. An id with no decision was listed by another tool or by hand."""

    ids: dict[str, None]
    decisions: dict[str, Decision]

    def is_proven(self, task_id: str, digest: str, gate: Gate) -> bool:
        """Whether this content is listed by `gate` or a stronger one."""
        decision = self.decisions.get(task_id)
        return (
            decision is not None
            and task_id in self.ids
            and decision.digest == digest
            and covers(decision.gate, gate)
        )

    def is_current(self, task_id: str, digest: str) -> bool:
        """Whether the task is listed and not known to have changed since."""
        decision = self.decisions.get(task_id)
        return task_id in self.ids and (decision is None or decision.digest == digest)

    def decide(self, task_id: str, new: Decision) -> bool:
        """Apply a decision, and return whether the task is now listed."""
        old = self.decisions.get(task_id)
        if old is not None and old.digest == new.digest:
            if new.listed and not old.listed and not covers(new.gate, old.gate):
                return False
            if new.listed == old.listed:
                kinds = sorted(old.gate | new.gate)
                both = {kind: max(old.gate.get(kind, 0), new.gate.get(kind, 0)) for kind in kinds}
                strength = old.strength if new.strength is None else new.strength
                new = Decision(new.listed, new.digest, both, strength)
        if old is not None:
            new = replace(new, revision=old.revision)
            new = old if new == old else replace(new, revision=old.revision + 1)
        self._set(task_id, new)
        return new.listed

    def absorb(self, other: "Listings") -> None:
        """Take the later decisions of another copy of this pool. In a tie, a refusal stands."""
        for task_id, theirs in other.decisions.items():
            ours = self.decisions.get(task_id)
            is_later = ours is None or _age(theirs) >= _age(ours)
            if is_later and theirs.listed == (task_id in other.ids):
                self._set(task_id, theirs)

    def _set(self, task_id: str, new: Decision) -> None:
        self.decisions[task_id] = new
        if new.listed:
            self.ids[task_id] = None
        else:
            self.ids.pop(task_id, None)

    def withdraw_changed(self, digests: Mapping[str, str | None]) -> list[str]:
        """Withdraw listed tasks whose content is another now, or (None) is gone."""
        changed = [
            task_id
            for task_id, digest in digests.items()
            if task_id in self.ids and (digest is None or not self.is_current(task_id, digest))
        ]
        for task_id in changed:
            del self.ids[task_id]
        return changed


@dataclass(frozen=True)
class Pool:
    folder: Path

    @property
    def manifest(self) -> Path:
        return self.folder / MANIFEST

    def read(self) -> Listings:
        """Needs no lock: both files are only ever replaced whole."""
        manifest, ledger = self.manifest, self.folder / LEDGER
        ids = list(_read_ids(manifest)) if manifest.exists() else []
        decisions = {}
        if ledger.exists():
            decisions = validate(_Ledger, parse_json(read_bytes(ledger), ledger), ledger).tasks
        # A writer killed between the two files leaves a refused id in the manifest.
        kept = (each for each in ids if each not in decisions or decisions[each].listed)
        return Listings(dict.fromkeys(kept), decisions)

    @contextmanager
    def editing(self) -> Iterator[Listings]:
        """Read, change and write back under the lock that every writer shares."""
        try:
            with FileLock(self.folder / LOCK, timeout=LOCK_WAIT_SECONDS):
                listings = self.read()
                yield listings
                self._write(listings)
        except Timeout:
            raise CouldNotRun(f"{self.folder / LOCK}: another writer keeps the lock") from None
        except OSError as error:
            raise CouldNotRun(f"{self.folder}: cannot write the manifest: {error}") from None

    def _write(self, listings: Listings) -> None:
        rows = ",\n".join(
            f"{json.dumps(task_id)}: {json.dumps(vars(decision))}"
            for task_id, decision in sorted(listings.decisions.items())
        )
        # The ledger goes first, so that no id is in the manifest before its proof is on disk.
        write_atomically(self.folder / LEDGER, f'{{"format": 1, "tasks": {{\n{rows}\n}}}}\n')
        manifest = "".join(f"{task_id}\n" for task_id in sorted(listings.ids))
        write_atomically(self.manifest, manifest)


def is_task_id(text: str) -> bool:
    """An id names one visible entry of its pool, so it cannot lead outside."""
    plain = text.isprintable() and text == text.strip() and not set(text) & set("/\\")
    return plain and text[:1] not in ("", ".", "#")


def _read_ids(manifest: Path) -> Iterator[str]:
    for number, line in enumerate(read_text(manifest).splitlines(), start=1):
        task_id = line.strip()
        if is_task_id(task_id):
            yield task_id
        elif task_id and not task_id.startswith("#"):
            raise BadInput(f"{manifest}: line {number}: {task_id!r} is not a task id")
