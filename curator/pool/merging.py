"""The merged pool: a flat copy of every task that a language's manifest lists, and no other.

A task leaves the merged manifest before its folder is touched, and enters it only after a whole,
verified copy has been renamed into place. So a kill at any moment leaves every listed task whole.
"""

import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from curator.contract import BadInput
from curator.files import parse_json, read_bytes, validate, write_atomically
from curator.pool.digest import digest_path
from curator.pool.manifest import MANIFEST, Decision, Pool, is_task_id

WORK = ".merge"


class _Copies(BaseModel):
    format: Literal[1] = 1
    ids: list[str] = []
    """The folders that merging made, and so may remove."""


@dataclass
class Merged:
    listed: int = 0
    added: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each of these is listed in its own pool and not in the merged one."""
    failed: bool = False
    """Whether one of them could not be copied, as on a full disk."""


@dataclass(frozen=True)
class _Source:
    folder: Path
    decision: Decision


def merge_pools(root: Path, output: Path) -> Merged:
    _check_folders(root, output)
    (output / WORK).mkdir(parents=True, exist_ok=True)
    with FileLock(output / WORK / "lock"):
        return _Merger(root, output).run()


def _check_folders(root: Path, output: Path) -> None:
    if not root.is_dir():
        raise BadInput(f"{root}: no such folder; it should hold py-cc/, go-cc/ and so on")
    source, target = root.resolve(), output.resolve()
    if source.is_relative_to(target) or target.is_relative_to(source):
        raise BadInput(f"{output}: the merged pool must lie apart from {root}")
    if (root / MANIFEST).exists():
        raise BadInput(f"{root}: this is one pool; name the folder that holds it")
    if not (output / WORK).exists() and Pool(output).read().ids:
        raise BadInput(f"{output}: holds a pool that `curator merge` did not make; name another")


class _Merger:
    def __init__(self, root: Path, output: Path) -> None:
        self._root, self._output, self._pool = root, output, Pool(output)
        self._record, self._scratch = output / WORK / "copies.json", output / WORK / "scratch"
        self._ours: set[str] = set()
        if self._record.exists():
            content = parse_json(read_bytes(self._record), self._record)
            self._ours = set(filter(is_task_id, validate(_Copies, content, self._record).ids))
        self._result = Merged()

    def run(self) -> Merged:
        before = self._pool.read()
        wanted = {task_id: source for task_id, source in self._sources() if source}
        kept = {
            task_id: source.decision
            for task_id, source in wanted.items()
            if task_id in before.ids and _digest(self._output / task_id) == source.decision.digest
        }
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(exist_ok=True)
        if kept.keys() != before.ids.keys():
            self._list(kept)
        for task_id in self._ours - kept.keys():
            self._remove(task_id)
        due = [task_id for task_id in wanted if task_id not in kept and self._is_free(task_id)]
        # Recorded before they exist, so that a later run clears whatever a kill leaves.
        self._own({*kept, *due})
        for task_id in due:
            if self._copy(task_id, wanted[task_id]):
                kept[task_id] = wanted[task_id].decision
                self._result.added.append(task_id)
        is_news = self._result.added or kept != before.decisions
        if is_news or not (self._output / MANIFEST).exists():
            self._list(kept)
        self._result.listed = len(kept)
        self._result.withdrawn = sorted(before.ids.keys() - kept.keys())
        return self._result

    def _sources(self) -> Iterator[tuple[str, _Source | None]]:
        pools: dict[str, Path] = {}
        for manifest in sorted(self._root.glob(f"[!.]*/{MANIFEST}")):
            pool = manifest.parent
            listings = Pool(pool).read()
            for task_id in listings.ids:
                if pools.setdefault(task_id, pool) == pool:
                    yield task_id, self._source(pool / task_id, listings.decisions.get(task_id))
                else:
                    reason = f"{pools[task_id].name} lists the same id"
                    self._result.left_out[f"{pool.name}/{task_id}"] = reason

    def _source(self, folder: Path, decision: Decision | None) -> _Source | None:
        """A task that another tool listed has no recorded digest, and is taken as it is."""
        digest = _digest(folder)
        if digest and (decision is None or decision.digest == digest):
            return _Source(folder, decision or Decision(True, digest, {}))
        reason = "changed since it was proven" if digest else "its folder cannot be read"
        self._result.left_out[folder.name] = reason
        return None

    def _remove(self, task_id: str) -> None:
        if os.path.lexists(self._output / task_id):
            (self._output / task_id).rename(self._scratch / task_id)
            shutil.rmtree(self._scratch / task_id, ignore_errors=True)

    def _is_free(self, task_id: str) -> bool:
        is_taken = os.path.lexists(self._output / task_id)
        if is_taken:
            self._result.left_out[task_id] = f"{self._output / task_id} is in the way"
        return not is_taken

    def _own(self, task_ids: set[str]) -> None:
        if task_ids != self._ours:
            write_atomically(self._record, json.dumps(dict(_Copies(ids=sorted(task_ids)))))

    def _copy(self, task_id: str, source: _Source) -> bool:
        draft = self._scratch / task_id
        try:
            shutil.copytree(source.folder, draft, symlinks=True)
            if _digest(draft) == source.decision.digest:
                draft.rename(self._output / task_id)
                return True
            self._result.left_out[task_id] = "changed while it was copied"
        except OSError as error:
            self._result.left_out[task_id] = f"could not be copied: {error}"
            self._result.failed = True
        shutil.rmtree(draft, ignore_errors=True)
        return False

    def _list(self, decisions: dict[str, Decision]) -> None:
        with self._pool.editing() as listings:
            listings.ids, listings.decisions = dict.fromkeys(decisions), dict(decisions)


def _digest(folder: Path) -> str | None:
    try:
        return digest_path(folder) if folder.is_dir() else None
    except (OSError, BadInput):
        return None
