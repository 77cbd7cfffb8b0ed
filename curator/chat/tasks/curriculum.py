"""A folder of task files and its manifest."""

import os
from collections.abc import Iterable
from pathlib import Path

from curator.chat.authoring.generation import Recipe, recipe_of
from curator.chat.authoring.registry import AnyFamily
from curator.chat.tasks.stage import parse_task, read_task_bytes
from curator.chat.tasks.task import Task
from curator.contract import BadInput
from curator.files import write_atomically
from curator.pool.digest import digest_bytes
from curator.pool.manifest import LEDGER, MANIFEST, Pool, is_task_id


def task_files(folder: Path) -> dict[str, Path]:
    """By task id, which is the file's name."""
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


def listed_tasks(folder: str | os.PathLike[str]) -> list[Task]:
    """The tasks in a folder's manifest, less those that were changed after their proof."""
    folder = Path(folder)
    files, listings = task_files(folder), Pool(folder).read()
    tasks = []
    for task_id, path in files.items():
        if task_id in listings.ids:
            content = read_task_bytes(path)
            if listings.is_current(task_id, digest_bytes(content)):
                tasks.append(parse_task(content, path))
    if not tasks:
        raise BadInput(
            f"{folder / MANIFEST} lists no task as it is now; "
            f"prove them with: pytest --curriculum-dir {folder}"
        )
    return tasks


def write_tasks(folder: Path, orders: Iterable[tuple[Recipe, int]], *, force: bool = False) -> int:
    """Write a task for each recipe and seed. Returns how many files were given other content."""
    folder.mkdir(parents=True, exist_ok=True)
    replacements = {}
    for recipe, seed in orders:
        path, content = folder / f"{recipe.task_id(seed)}.json", recipe.generate(seed).to_json()
        if not path.exists():
            write_atomically(path, content, durable=False)
        elif (old := path.read_bytes()) != content.encode():
            if not force and not _can_be_made_again(old, recipe.family, recipe.split):
                raise BadInput(
                    f"{path}: holds an edited task, or one of another split or generator; "
                    "choose another folder or seed, or pass --force"
                )
            replacements[path] = content
    if replacements:
        with Pool(folder).editing() as listings:
            listings.withdraw_changed({path.stem: None for path in replacements})
    for path, content in replacements.items():
        write_atomically(path, content, durable=False)
    return len(replacements)


def _can_be_made_again(content: bytes, family: AnyFamily, split: object) -> bool:
    try:
        old = parse_task(content, "")
        recipe = recipe_of(old, family)
        if recipe is None or recipe.split != split:
            return False
        return recipe.generate(old.seed).to_json().encode() == content
    except BadInput:
        return False
