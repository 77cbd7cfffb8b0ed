"""Reads pools and node ids among pytest's arguments, where it expects only files of tests."""

import os
from argparse import Namespace
from pathlib import Path

import pytest

from curator.pool.manifest import MANIFEST

IN_MEMORY = "curriculum"
"""Where a pool's path would stand in the node ids of chat tasks that no folder holds."""


def take_pools_from_arguments(config: pytest.Config, *, is_asked_for: bool) -> None:
    """Turn `pytest --curriculum tasks`, and `pytest tasks::ITEM`, into the options that say so."""
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        return
    option, start = config.option, config.invocation_params.dir
    for argument in list(config.args):
        name, is_id, _ = argument.partition("::")
        folder = Path(os.path.normpath(start / name))
        if is_id and folder.is_dir():
            _take(option, folder, is_id=True)
        elif is_id:
            option.curriculum |= folder.name == IN_MEMORY
        elif is_asked_for and folder.is_dir() and _take(option, folder, is_id=False):
            config.args.remove(argument)


def _take(option: Namespace, folder: Path, *, is_id: bool) -> bool:
    """Add a folder to the options if it holds tasks, and return whether it does."""
    if folder.name.endswith("-cc"):
        option.harbor_root = [*(option.harbor_root or ()), str(folder.parent)]
        option.harbor_lang = [*(option.harbor_lang or ()), folder.name]
    elif any(folder.glob("*-cc")) and option.harbor_lang:
        option.harbor_root = [*(option.harbor_root or ()), str(folder)]
    elif any(folder.glob("*/task.toml")):
        raise pytest.UsageError(f"{folder}: put Harbor tasks in a folder named NAME-cc")
    elif _holds_chat_tasks(folder) and (
        is_id or (folder / MANIFEST).exists() or not _holds_tests(folder)
    ):
        option.curriculum_dir = [*(option.curriculum_dir or ()), str(folder)]
    elif not is_id and not _holds_tests(folder):
        raise pytest.UsageError(f"{folder}: holds neither tests nor tasks")
    else:
        return False
    return True


def _holds_chat_tasks(folder: Path) -> bool:
    from curator.chat.tasks.curriculum import is_task_file

    return any(map(is_task_file, folder.glob("*.[jJ][sS][oO][nN]")))


def _holds_tests(folder: Path) -> bool:
    return any(folder.rglob("*test*.py")) or (
        any(folder.rglob("*.py")) and not _holds_chat_tasks(folder)
    )


def take_node_ids(config: pytest.Config, checks: list[Path], pools: list[str]) -> list[str]:
    """Remove the arguments that name items of a gate, and return them as node ids."""
    ids = []
    for argument in list(config.args):
        name, separator, item = argument.partition("::")
        path = Path(os.path.normpath(config.invocation_params.dir / name))
        # Pytest prints an id from the working folder in one place, and from its root in another.
        pool = next((each for each in (node_path(config, path), name) if each in pools), None)
        if separator and (pool or path in checks):
            ids.append(f"{pool or path}::{item}")
            config.args.remove(argument)
    return ids


def node_path(config: pytest.Config, folder: Path) -> str:
    """How a pool's folder is written in a node id."""
    return Path(os.path.relpath(folder, config.rootpath)).as_posix()
