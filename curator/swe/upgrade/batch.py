"""Finding the tasks under some paths, and upgrading each that needs it."""

import queue
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from curator.contract import BadInput, CuratorError
from curator.harbor.sandbox import engine, wait_for_removals
from curator.pool.publishing import restore_replaced
from curator.swe.sources.pull_request import Dropped
from curator.swe.upgrade.stored import is_outdated
from curator.swe.upgrade.task import UpgradeOptions, upgrade_task

DEPTH = 2
"""A root holds pools, which hold tasks."""


class Upgrade(NamedTuple):
    """What became of one task. Unless it was upgraded, it is exactly as it was."""

    folder: Path
    fate: Literal["upgraded", "current", "unfit", "failed"]
    """Unfit: today's `curator create` would drop it. Failed: another try might do better."""
    remarks: Sequence[str] = ()


def upgrade_tasks(paths: Sequence[Path], options: UpgradeOptions) -> Iterator[Upgrade]:
    """Each path is a task, a pool or a root. One bad task never stops the others."""
    folders = list(dict.fromkeys(task for path in paths for task in _tasks_in(path)))
    outdated = [folder for folder in folders if is_outdated(folder)]
    yield from (Upgrade(folder, "current") for folder in sorted({*folders} - {*outdated}))
    if not outdated:
        return
    engine()
    waiting = iter(outdated)
    finished: queue.SimpleQueue[Upgrade] = queue.SimpleQueue()

    def work() -> None:
        for folder in waiting:
            finished.put(_attempt(folder, options))

    for _ in range(options.workers):
        # A daemon, so that Ctrl-C does not wait for a build. Containers end with us.
        threading.Thread(target=work, daemon=True).start()
    yield from (finished.get() for _ in outdated)
    wait_for_removals()


def _tasks_in(path: Path) -> list[Path]:
    def below(folder: Path, depth: int) -> Iterator[Path]:
        if (folder / "task.toml").is_file():
            yield folder
        elif depth:
            restore_replaced(folder)
            for each in sorted(folder.glob("[!.]*")):
                yield from below(each.resolve(), depth - 1) if each.is_dir() else ()

    place = path.resolve()
    if not place.exists():
        restore_replaced(place.parent)
    if found := list(below(place, DEPTH)):
        return found
    raise BadInput(f"{path}: neither a Harbor task, nor a pool of them, nor a folder of pools")


def _attempt(folder: Path, options: UpgradeOptions) -> Upgrade:
    try:
        return Upgrade(folder, "upgraded", upgrade_task(folder, options))
    except Dropped as dropped:
        return Upgrade(folder, "unfit", [str(dropped)])
    except (CuratorError, OSError) as error:
        return Upgrade(folder, "failed", [str(error)])
    except Exception as error:
        return Upgrade(folder, "failed", [repr(error)])
