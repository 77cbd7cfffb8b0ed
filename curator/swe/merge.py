"""The merged pool: a flat copy of every task that a language's manifest lists, and no other.

A task leaves the merged manifest before its folder is touched, and enters it only after a whole,
verified copy has been renamed into place. So a kill at any moment leaves every listed task whole.
"""

import hashlib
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
from curator.digest import digest_path
from curator.files import parse_json, read_bytes, validate, write_atomically
from curator.pool import MANIFEST, Decision, Pool, is_task_id

WORK = ".merge"


class _Copies(BaseModel):
    format: Literal[1] = 1
    stamps: dict[str, str] = {}
    """The folders that merging made, and so may remove, with the stamps of source and copy."""


@dataclass
class Merged:
    listed: int = 0
    added: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each of these is listed in its own pool and not in the merged one."""


@dataclass(frozen=True)
class _Source:
    folder: Path
    decision: Decision | None


class _LeftOut(Exception):
    pass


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
        self._stamps: dict[str, str] = {}
        if self._record.exists():
            content = parse_json(read_bytes(self._record), self._record)
            stamps = validate(_Copies, content, self._record).stamps
            self._stamps = {key: stamp for key, stamp in stamps.items() if is_task_id(key)}
        self._result = Merged()

    def run(self) -> Merged:
        sources = dict(self._sources())
        before = self._pool.read()
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(exist_ok=True)
        recorded = dict(self._stamps)
        kept: dict[str, Decision] = {}
        for task_id in before.ids.keys() & sources.keys():
            old = before.decisions.get(task_id)
            if old and self._is_unchanged(task_id, sources[task_id], old.digest):
                kept[task_id] = sources[task_id].decision or old
        if kept.keys() != before.ids.keys():
            self._list(kept)
        self._remove(self._stamps.keys() - kept.keys())
        due = self._claim([task_id for task_id in sources if task_id not in kept])
        for task_id in due:
            try:
                kept[task_id] = self._copy(task_id, sources[task_id])
                self._result.added.append(task_id)
            except _LeftOut as reason:
                self._result.left_out[task_id] = str(reason)
                del self._stamps[task_id]
        if due or self._stamps != recorded:
            self._save()
        is_news = self._result.added or kept != before.decisions
        if is_news or not (self._output / MANIFEST).exists():
            self._list(kept)
        self._result.listed = len(kept)
        self._result.withdrawn = sorted(before.ids.keys() - kept.keys())
        return self._result

    def _sources(self) -> Iterator[tuple[str, _Source]]:
        pools: dict[str, Path] = {}
        for manifest in sorted(self._root.glob(f"[!.]*/{MANIFEST}")):
            pool = manifest.parent
            listings = Pool(pool).read()
            for task_id in listings.ids:
                if pools.setdefault(task_id, pool) == pool:
                    yield task_id, _Source(pool / task_id, listings.decisions.get(task_id))
                else:
                    reason = f"{pools[task_id].name} lists the same id"
                    self._result.left_out[f"{pool.name}/{task_id}"] = reason

    def _is_unchanged(self, task_id: str, source: _Source, digest: str) -> bool:
        """Reads no content unless a file's size, mode or times have moved."""
        if source.decision and source.decision.digest != digest:
            return False
        copy = self._output / task_id
        try:
            stamp = _stamp(source.folder) + _stamp(copy)
            if stamp != self._stamps.get(task_id):
                if not digest_path(source.folder) == digest_path(copy) == digest:
                    return False
                self._stamps[task_id] = stamp
        except (OSError, _LeftOut):
            return False
        return True

    def _remove(self, task_ids: set[str]) -> None:
        for task_id in task_ids:
            if os.path.lexists(self._output / task_id):
                (self._output / task_id).rename(self._scratch / task_id)
                _delete(self._scratch / task_id)
            del self._stamps[task_id]

    def _claim(self, task_ids: list[str]) -> list[str]:
        """Record the folders to come as ours, so that a later run clears what a kill leaves."""
        claimed = []
        for task_id in task_ids:
            if os.path.lexists(self._output / task_id):
                self._result.left_out[task_id] = f"{self._output / task_id} is in the way"
            else:
                self._stamps[task_id] = ""
                claimed.append(task_id)
        if claimed:
            self._save()
        return claimed

    def _copy(self, task_id: str, source: _Source) -> Decision:
        draft = self._scratch / task_id
        try:
            stamp = _stamp(source.folder)
        except OSError as error:
            raise _LeftOut(f"{error.filename}: {error.strerror}") from None
        try:
            shutil.copytree(source.folder, draft, symlinks=True)
            digest = digest_path(draft)
            decision = source.decision or Decision(True, digest, {})
            if decision.digest != digest:
                raise _LeftOut("changed since it was proven")
            if not source.decision and _stamp(source.folder) != stamp:
                raise _LeftOut("changed while it was copied")
            draft.rename(self._output / task_id)
        except OSError as error:
            raise _LeftOut(f"could not be copied: {error}") from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        self._stamps[task_id] = stamp + _stamp(self._output / task_id)
        return decision

    def _list(self, decisions: dict[str, Decision]) -> None:
        with self._pool.editing() as listings:
            listings.ids, listings.decisions = dict.fromkeys(decisions), dict(decisions)

    def _save(self) -> None:
        write_atomically(self._record, json.dumps(dict(_Copies(stamps=self._stamps))))


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink()


def _stamp(folder: Path) -> str:
    """Changes whenever anything in the folder does. The change time cannot be set back."""
    facts = []
    pending = [os.fspath(folder)]
    while pending:
        for entry in os.scandir(pending.pop()):
            if entry.is_dir(follow_symlinks=False):
                pending.append(entry.path)
            elif not (entry.is_symlink() or entry.is_file()):
                raise _LeftOut(f"{entry.path} is not a file, folder or link")
            status = entry.stat(follow_symlinks=False)
            facts.append((entry.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(ascii(sorted(facts)).encode()).hexdigest()[:16]
