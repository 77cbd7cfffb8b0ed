"""The merged pool: a flat copy of the proven tasks of any number of pools.

A copy may be the only one, so it is removed only when the pool that it came from records a
withdrawal. A task leaves the merged manifest before its folder is touched, and enters it only
after a whole, verified copy is in place. So a kill at any moment leaves every listed task whole.
"""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from curator.contract import BadInput
from curator.files import parse_json, read_bytes, validate, write_atomically
from curator.pool.decisions import Decision
from curator.pool.digest import digest_or_none, is_litter
from curator.pool.manifest import LEDGER, MANIFEST, Pool, is_task_id
from curator.pool.publishing import publish, restore_replaced

WORK = ".merge"


class _Copies(BaseModel):
    """The folders that merging made, and so may remove."""

    format: Literal[1] = 1
    ids: list[str] = []
    origins: dict[str, str] = {}
    """The pool that each came from, relative to the merged one, where that is known."""


@dataclass
class Merged:
    listed: int = 0
    added: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each of these should be in the merged manifest, and is not."""
    remarks: list[str] = field(default_factory=list)


class _SourcePool:
    def __init__(self, folder: Path, output: Path) -> None:
        self.pool = Pool(folder)
        self.listings = self.pool.read()
        self.name = os.path.relpath(folder.resolve(), output.resolve())
        self._stale_exports = self.pool.withdrawn_at_source()

    def has_withdrawn(self, task_id: str) -> bool:
        """Whether it decided against the task. A folder that is merely gone says nothing."""
        if task_id in self.listings.ids:
            return False
        decision = self.listings.decisions[task_id]
        is_refused = not decision.listed or task_id in self._stale_exports
        return is_refused or (not decision.gone and (self.pool.folder / task_id).exists())

    def refuses(self, task_id: str, listing: Decision) -> bool:
        """Whether it has refused the very content that another pool lists."""
        own = self.listings.decisions.get(task_id)
        if own is None or own.listed or own.digest != listing.digest:
            return False
        return own.refusal not in listing.overruled

    def fault(self, task_id: str) -> str:
        """Why a task of its manifest cannot be copied, and what to do. Empty if it can."""
        folder, version = self.pool.folder, self.pool.version(task_id)
        fault = self.listings.fault(task_id, version)
        if not (fault and version):
            return fault
        options = [f"--harbor-root={folder.parent}", f"--harbor-lang={folder.name}"]
        return f"{fault}; prove it with: pytest {shlex.join(options)} --harbor-only=new"


def merge_pools(roots: Sequence[Path], output: Path) -> Merged:
    """Bring `output` up to date with the pools in `roots`, and leave other pools' tasks alone."""
    for root in roots:
        _check_folders(root, output)
    (output / WORK).mkdir(parents=True, exist_ok=True)
    with FileLock(output / WORK / "lock"):
        restore_replaced(output)
        return _Merger(roots, output).run()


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
    def __init__(self, roots: Sequence[Path], output: Path) -> None:
        self._output, self._pool = output, Pool(output)
        self._record, self._scratch = output / WORK / "copies.json", output / WORK / "scratch"
        self._result = Merged()
        self._sources = [_SourcePool(folder, output) for folder in self._pools_in(roots)]
        self._copies = _Copies()
        if self._record.exists():
            content = parse_json(read_bytes(self._record), self._record)
            self._copies = validate(_Copies, content, self._record)
        self._ours = set(filter(is_task_id, self._copies.ids))
        self._origins = dict(self._copies.origins)
        self._before = self._pool.read()
        self._decisions: dict[str, Decision] = {}
        """Of each copy that stays, be it listed or not."""
        self._listed: set[str] = set()
        self._unwanted: set[str] = set()
        self._drafts: dict[str, Decision] = {}

    def _pools_in(self, roots: Sequence[Path]) -> Iterator[Path]:
        for root in roots:
            manifests = sorted(root.glob(f"[!.]*/{MANIFEST}"))
            if not manifests:
                self._result.remarks.append(f"{root}: holds no pool with a manifest")
            yield from (manifest.parent for manifest in manifests)

    def run(self) -> Merged:
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(exist_ok=True)
        for task_id in sorted(self._ours):
            self._review_copy(task_id)
        for source in self._sources:
            for task_id in source.listings.ids:
                self._consider(source, task_id)
        self._carry_out()
        self._result.listed = len(self._listed)
        self._result.added = list(self._drafts)
        self._result.withdrawn = sorted(self._before.ids.keys() - self._listed)
        return self._result

    def _review_copy(self, task_id: str) -> None:
        folder, decision = self._output / task_id, self._before.decisions.get(task_id)
        origin = next((each for each in self._sources if self._came_from(each, task_id)), None)
        if origin:
            self._origins[task_id] = origin.name
        if not os.path.lexists(folder):
            self._unwanted.add(task_id)
        elif decision and digest_or_none(folder) != decision.digest:
            self._decisions[task_id] = decision
            self._result.left_out[task_id] = (
                f"{folder} was edited after it was merged, and is left as it is; "
                "move or delete it to have the proven task copied again"
            )
        elif origin and origin.has_withdrawn(task_id):
            self._unwanted.add(task_id)
        elif decision and not decision.listed:
            self._decisions[task_id] = decision
            self._result.left_out[task_id] = f"a gate that was run on {self._output} refused it"
        elif decision and decision.gate:
            self._decisions[task_id] = decision
            self._listed.add(task_id)
        else:
            self._result.left_out[task_id] = "no proof of it is recorded; its folder is kept"

    def _came_from(self, source: _SourcePool, task_id: str) -> bool:
        """Whether the source's decision continues the one that the copy was made on."""
        ours, theirs = self._before.decisions.get(task_id), source.listings.decisions.get(task_id)
        if theirs is None:
            return False
        origin = self._origins.get(task_id, source.name)
        is_same = ours is not None and ours.digest == theirs.digest
        if origin == source.name:
            return ours is None or is_same or theirs.revision > ours.revision
        return is_same and not (self._output.resolve() / origin / LEDGER).exists()  # It moved.

    def _consider(self, source: _SourcePool, task_id: str) -> None:
        """Draft a copy of a task that a source lists, unless something speaks against it."""
        if task_id in self._decisions and task_id not in self._listed:
            return
        theirs, fault = source.listings.decisions.get(task_id), source.fault(task_id)
        ours = self._drafts.get(task_id) or self._decisions.get(task_id)
        is_origin = task_id not in self._drafts and self._came_from(source, task_id)
        if ours and theirs and ours.digest == theirs.digest:
            if is_origin:
                self._decisions[task_id] = theirs
            if fault and (source.pool.folder / task_id).exists():
                self._result.remarks.append(f"kept the proven copy of {task_id}, though {fault}")
        elif fault or theirs is None:
            self._result.left_out[task_id] = fault
        elif refusing := [each for each in self._sources if each.refuses(task_id, theirs)]:
            self._result.left_out[task_id] = f"{refusing[0].pool.folder} has refused this content"
        elif ours and not is_origin:
            self._result.left_out[f"{source.pool.folder.name}/{task_id}"] = (
                f"another task of this id came from {self._origins.get(task_id, 'elsewhere')}; "
                f"delete {self._output / task_id} to take this one"
            )
        elif task_id not in self._ours and os.path.lexists(self._output / task_id):
            self._result.left_out[task_id] = f"{self._output / task_id} is in the way"
        elif self._draft(source.pool.folder / task_id, theirs):
            self._drafts[task_id], self._origins[task_id] = theirs, source.name
            self._result.left_out.pop(task_id, None)

    def _draft(self, folder: Path, decision: Decision) -> bool:
        draft = self._scratch / folder.name
        try:
            shutil.copytree(folder, draft, symlinks=True, ignore=_litter_among)
            if digest_or_none(draft) == decision.digest:
                return True
            self._result.left_out[folder.name] = "it changed while it was copied"
        except OSError as error:
            self._result.left_out[folder.name] = f"it could not be copied: {error}"
        shutil.rmtree(draft, ignore_errors=True)
        return False

    def _carry_out(self) -> None:
        for task_id in self._drafts:
            self._listed.discard(task_id)
            self._decisions.pop(task_id, None)
        self._list()
        for task_id in self._unwanted:
            if os.path.lexists(self._output / task_id):
                (self._output / task_id).rename(self._scratch / f".{task_id}")
        # Recorded before they exist, so that a later run knows whatever a kill leaves as ours.
        self._own((self._ours - self._unwanted) | self._drafts.keys())
        if self._drafts:
            publish(self._output, {task_id: self._scratch / task_id for task_id in self._drafts})
            self._listed.update(self._drafts)
            self._decisions |= self._drafts
            self._list()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _own(self, task_ids: set[str]) -> None:
        ids = sorted(task_ids)
        origins = {each: self._origins[each] for each in ids if each in self._origins}
        if (copies := _Copies(ids=ids, origins=origins)) != self._copies:
            write_atomically(self._record, copies.model_dump_json())

    def _list(self) -> None:
        is_news = self._decisions != self._before.decisions or self._listed != set(self._before.ids)
        if is_news or self._drafts or not self._pool.manifest.exists():
            with self._pool.editing() as listings:
                listings.ids = dict.fromkeys(self._listed)
                listings.decisions = dict(self._decisions)


def _litter_among(folder: str, names: list[str]) -> list[str]:
    return list(filter(is_litter, names))
