"""A pool's manifest, and the record beside it of what was proven and by which gate."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from curator.contract import BadInput, CouldNotRun
from curator.files import parse_json, read_bytes, read_text, validate, write_atomically
from curator.pool.decisions import Decision, Listings, Version
from curator.pool.digest import digest_or_none, format1_digest

MANIFEST = "verifiable_tasks.txt"
LEDGER = "listings.json"
SOURCES = ".sources.json"
LOCK = ".verifiable_tasks.lock"
LOCK_WAIT_SECONDS = 120

_ALWAYS_WRITTEN = ("listed", "digest", "gate", "strength", "revision")


class _Ledger(BaseModel):
    format: Literal[1, 2]
    tasks: dict[str, Decision]


@dataclass(frozen=True)
class ExportSource:
    """The task of another pool that a task was exported from."""

    pool: str
    """Relative to the pool of the export."""
    digest: str
    grader: dict[str, str]
    """The parts of the source's grader whose change makes the export stale."""

    def is_withdrawn(self, task_id: str, listings: Listings) -> bool:
        decision = listings.decisions.get(task_id)
        return decision is not None and not (
            task_id in listings.ids
            and decision.digest == self.digest
            and self.grader.items() <= decision.grader.items()
        )


class _Sources(BaseModel):
    format: Literal[1] = 1
    tasks: dict[str, ExportSource]


@dataclass(frozen=True)
class Pool:
    folder: Path

    @property
    def manifest(self) -> Path:
        return self.folder / MANIFEST

    def read(self) -> Listings:
        """The listings, less exports whose source was withdrawn. Reading needs no lock."""
        listings = self._read_own()
        for task_id in self.withdrawn_at_source():
            listings.withdraw(task_id)
        return listings

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the lock that every writer shares."""
        try:
            with FileLock(self.folder / LOCK, timeout=LOCK_WAIT_SECONDS):
                attributes = self.folder / ".gitattributes"
                if not attributes.exists():
                    # Or git may change line endings, and with them every digest.
                    write_atomically(attributes, "* -text\n", durable=False)
                yield
        except Timeout:
            raise CouldNotRun(f"{self.folder / LOCK}: another writer keeps the lock") from None
        except OSError as error:
            advice = "; it has to be writable, so change that or work on a copy"
            cause = f"{error}{advice * (not os.access(self.folder, os.W_OK))}"
            raise CouldNotRun(f"{self.folder}: cannot write to the pool: {cause}") from None

    @contextmanager
    def editing(self) -> Iterator[Listings]:
        """Read, change and write back, under the lock."""
        with self.locked():
            listings = self._read_own()
            yield listings
            for task_id in self.withdrawn_at_source():
                listings.withdraw(task_id)
            self._write(listings)

    def sources(self) -> dict[str, ExportSource]:
        """Where each exported task came from."""
        path = self.folder / SOURCES
        if not path.exists():
            return {}
        return validate(_Sources, parse_json(read_bytes(path), path), path).tasks

    def record_sources(self, sources: dict[str, ExportSource]) -> None:
        with self.locked():
            record = _Sources(tasks=dict(sorted((self.sources() | sources).items())))
            write_atomically(self.folder / SOURCES, record.model_dump_json(indent=1) + "\n")

    def withdrawn_at_source(self) -> set[str]:
        """The exports whose source pool has recorded a withdrawal, or proven another version."""
        sources = self.sources()
        pools = {source.pool for source in sources.values()}
        listings = {pool: Pool(self.folder / pool)._read_own() for pool in pools}
        return {
            task_id
            for task_id, source in sources.items()
            if source.is_withdrawn(task_id, listings[source.pool])
        }

    def version(self, task_id: str) -> Version | None:
        """That of a task that carries its own grader. None if it is gone."""
        digest = digest_or_none(self.folder / task_id)
        return Version(digest) if digest else None

    def _read_own(self) -> Listings:
        ids = list(_read_ids(self.manifest)) if self.manifest.exists() else []
        decisions, path = {}, self.folder / LEDGER
        if path.exists():
            ledger = validate(_Ledger, parse_json(read_bytes(path), path), path)
            decisions = ledger.tasks if ledger.format > 1 else self._migrated(ledger.tasks)
        # A writer killed between the two files leaves a refused id in the manifest.
        kept = (each for each in ids if each not in decisions or decisions[each].listed)
        return Listings(dict.fromkeys(kept), decisions)

    def _migrated(self, decisions: dict[str, Decision]) -> dict[str, Decision]:
        """Format 1's decisions with today's digests, which pass over litter and two run bits."""
        for task_id, decision in decisions.items():
            folder = self.folder / task_id
            if is_task_id(task_id) and folder.is_dir():
                digest = digest_or_none(folder) or decision.digest
                if digest != decision.digest and format1_digest(folder) == decision.digest:
                    decisions[task_id] = replace(decision, digest=digest)
        return decisions

    def _write(self, listings: Listings) -> None:
        rows = ",\n".join(
            f"{json.dumps(task_id)}: {_row(decision)}"
            for task_id, decision in sorted(listings.decisions.items())
        )
        # The ledger goes first, so that no id is in the manifest before its proof is on disk.
        write_atomically(self.folder / LEDGER, f'{{"format": 2, "tasks": {{\n{rows}\n}}}}\n')
        manifest = "".join(f"{task_id}\n" for task_id in sorted(listings.ids))
        write_atomically(self.manifest, manifest)


def _row(decision: Decision) -> str:
    facts = vars(decision).items()
    return json.dumps({key: value for key, value in facts if value or key in _ALWAYS_WRITTEN})


def is_task_id(text: str) -> bool:
    """Whether the text names one visible entry of a pool, and so cannot lead outside it."""
    plain = text.isprintable() and text == text.strip() and not set(text) & set("/\\")
    return plain and text[:1] not in ("", ".", "#")


def _read_ids(manifest: Path) -> Iterator[str]:
    for number, line in enumerate(read_text(manifest).splitlines(), start=1):
        task_id = line.strip()
        if is_task_id(task_id):
            yield task_id
        elif task_id and not task_id.startswith("#"):
            raise BadInput(f"{manifest}: line {number}: {task_id!r} is not a task id")
