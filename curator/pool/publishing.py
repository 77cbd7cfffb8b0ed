"""The one way by which a task's file or folder enters a pool."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from curator.pool.manifest import Pool

REPLACED = ".replaced"


@contextmanager
def drafting(pool: Path) -> Iterator[Path]:
    """An empty, hidden folder of the pool, from which `publish` can rename drafts."""
    pool.mkdir(parents=True, exist_ok=True)
    restore_replaced(pool)
    with TemporaryDirectory(dir=pool, prefix=".draft-") as folder:
        yield Path(folder)


def publish(pool: Path, drafts: Mapping[str, Path]) -> None:
    """Rename each task id's draft into the pool, under the draft's id or `<id>.json`.

    A task that is replaced leaves the manifest first. A kill leaves each task whole, old or new.
    """
    pool.mkdir(parents=True, exist_ok=True)
    places = {
        task_id: pool / (task_id if draft.is_dir() else task_id + draft.suffix)
        for task_id, draft in drafts.items()
    }
    replaced = [task_id for task_id, place in places.items() if os.path.lexists(place)]
    if replaced and Pool(pool).manifest.exists():
        with Pool(pool).editing() as listings:
            for task_id in replaced:
                listings.withdraw(task_id)
    has_folders = any(draft.is_dir() for draft in drafts.values())
    with Pool(pool).locked() if has_folders else nullcontext():
        for task_id, place in places.items():
            # No rename replaces a folder, so the old one steps aside until the new one is there.
            if place.is_dir():
                _restore(pool)
                (pool / REPLACED).mkdir()
                place.rename(pool / REPLACED / place.name)
            drafts[task_id].replace(place)
        if has_folders:
            _restore(pool)


def restore_replaced(pool: Path) -> None:
    """Put back any folder that a killed `publish` had moved aside and not yet replaced."""
    if (pool / REPLACED).exists():
        with Pool(pool).locked():
            _restore(pool)


def _restore(pool: Path) -> None:
    """Put back what was moved aside and not replaced, and delete what was."""
    for old in pool.glob(f"{REPLACED}/*"):
        if not os.path.lexists(pool / old.name):
            old.rename(pool / old.name)
    shutil.rmtree(pool / REPLACED, ignore_errors=True)
