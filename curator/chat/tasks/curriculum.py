"""A folder of task files and its manifest."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from curator.chat.authoring.generation import Recipe, recipe_of
from curator.chat.authoring.registry import AnyFamily, Families
from curator.chat.tasks.stage import MAX_TASK_BYTES, parse_task, read_task_bytes
from curator.chat.tasks.task import Origin, Task
from curator.config.projects import POINTER, is_project, project_of, remember_project
from curator.contract import BadInput
from curator.files import some
from curator.pool.decisions import Version
from curator.pool.digest import digest_bytes, digest_or_none
from curator.pool.manifest import LEDGER, MANIFEST, Pool, is_task_id
from curator.pool.publishing import drafting, publish

NO_FAMILY = {"family": "none"}


class StoredTask(NamedTuple):
    task: Task
    version: Version


def task_files(folder: Path) -> dict[str, Path]:
    """The task files of a folder, by task id, which is the file's name."""
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder")
    files: dict[str, Path] = {}
    for name in sorted(os.listdir(folder)):  # noqa: PTH208  (names sort much faster than paths)
        task_id, suffix = name[:-5], name[-5:]
        if suffix.lower() != ".json" or name == LEDGER or name.startswith("."):
            continue
        if not is_task_id(task_id):
            raise BadInput(f"{folder / name}: the file's name cannot be a task id")
        if task_id in files:
            raise BadInput(f"duplicate task id {task_id}: {files[task_id]} and {folder / name}")
        files[task_id] = folder / name
    return files


def is_task_file(path: Path) -> bool:
    """Whether a file is meant as a chat task, be it well formed or not."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        return b"oracle_solution" in file.read(MAX_TASK_BYTES).replace(b"\0", b"")


class Curriculum:
    """A pool of chat tasks, with the families of the project that it belongs to."""

    def __init__(self, folder: Path, start: Path | None = None) -> None:
        self.folder = folder
        self.files = task_files(folder)
        self.families = Families(project_of(folder, start))

    def path(self, task_id: str) -> Path:
        return self.files.get(task_id, self.folder / f"{task_id}.json")

    def read(self, task_id: str) -> StoredTask:
        """The task as it is now. One whose family cannot be loaded has no fingerprint."""
        content = read_task_bytes(self.path(task_id))
        digest, task = digest_bytes(content), parse_task(content, self.path(task_id))
        try:
            return StoredTask(task, Version(digest, self.families.fingerprint(task.grader.family)))
        except BadInput:
            return StoredTask(task, Version(digest, NO_FAMILY))

    def version(self, task_id: str) -> Version | None:
        """The task's content and grader as they are now. None if its file is gone."""
        try:
            return self.read(task_id).version
        except BadInput:
            digest = digest_or_none(self.path(task_id))
            return Version(digest, NO_FAMILY) if digest else None

    def require_all_tasks_in_sight(self, besides: Iterable[Path]) -> None:
        """Refuse a folder with no task, or with tasks in a subfolder that is no pool itself."""
        pools = {each.resolve() for each in besides}
        for folder, subfolders, names in os.walk(self.folder):
            here = Path(folder)
            is_apart = here.resolve() in pools or LEDGER in names or "task.toml" in names
            subfolders[:] = sorted(each for each in subfolders if not each.startswith("."))
            if here != self.folder and is_apart:
                subfolders.clear()
            elif here != self.folder and any(is_task_file(here / name) for name in names):
                raise BadInput(
                    f"{here}: holds tasks, and a pool has no subfolders; move them up, or add "
                    f"--curriculum-dir {shlex.quote(str(here))}"
                )
        if not self.files:
            raise BadInput(f"{self.folder}: holds no task (.json) files")

    def require_its_families(self) -> None:
        """Refuse a pool that has left the project whose families it was proven with."""
        if (self.folder / POINTER).exists() and not is_project(self.families.project):
            raise BadInput(
                f"{self.folder / POINTER}: leads to no project; run from the folder that holds the "
                "pool's families/ and checks/, or delete that file if it has none"
            )

    def listed(self) -> list[Task]:
        listings = Pool(self.folder).read()
        tasks, faults = [], {}
        for task_id in sorted(listings.ids):
            try:
                task, version = self.read(task_id)
            except BadInput:
                faults[task_id] = listings.fault(task_id, self.version(task_id))
                continue
            if fault := listings.fault(task_id, version):
                faults[task_id] = fault
            else:
                task.set_origin(Origin(str(self.families.project), dict(version.grader)))
                tasks.append(task)
        if faults or not tasks:
            raise BadInput(self._refusal(faults))
        return tasks

    def _refusal(self, faults: dict[str, str]) -> str:
        by_fault: dict[str, list[str]] = {}
        for task_id, fault in faults.items():
            by_fault.setdefault(fault, []).append(task_id)
        lines = [f"\n  {some(ids)}: {fault}" for fault, ids in by_fault.items()]
        state = "lists tasks that are not proven as they are now" if faults else "lists no task"
        return (
            f"{self.folder / MANIFEST} {state}.{''.join(lines)}\n"
            f"With the families of {self.families.project}, prove them with: "
            f"pytest --curriculum-dir {shlex.quote(str(self.folder))}"
        )


def listed_tasks(folder: str | os.PathLike[str]) -> list[Task]:
    """The tasks in a folder's manifest, each tied to the grader that it was proven with.

    Raises `BadInput` if any of them, or its grader, has changed since.
    """
    return Curriculum(Path(folder)).listed()


def write_tasks(folder: Path, orders: Iterable[tuple[Recipe, int]], *, force: bool = False) -> int:
    """Write a task for each recipe and seed. Returns how many files were given other content."""
    drafts, replaced = {}, 0
    with drafting(folder) as scratch:
        for recipe, seed in orders:
            task_id, content = recipe.task_id(seed), recipe.generate(seed).to_json().encode()
            path = folder / f"{task_id}.json"
            if path.exists():
                if (old := path.read_bytes()) == content:
                    continue
                if not force and not _can_be_made_again(old, recipe.family, recipe.split):
                    raise BadInput(
                        f"{path}: holds an edited task, or one of another split, generator or "
                        "release; choose another folder or seed, or pass --force"
                    )
                replaced += 1
            drafts[task_id] = scratch / path.name
            drafts[task_id].write_bytes(content)
        publish(folder, drafts)
    remember_project(folder)
    return replaced


def _can_be_made_again(content: bytes, family: AnyFamily, split: object) -> bool:
    try:
        old = parse_task(content, "")
        recipe = recipe_of(old, family)
        if recipe is None or recipe.split != split:
            return False
        return recipe.generate(old.seed).to_json().encode() == content
    except BadInput:
        return False
