"""Which project a pool belongs to: the folder that holds its `families/` and `checks/`."""

import os
from itertools import chain
from pathlib import Path

from curator.config import has_our_config, project_folder
from curator.files import read_text, write_atomically

FAMILIES = "families"
CHECKS = "checks"
POINTER = ".project"
"""In a pool that lies outside its project: the way there."""


def project_of(pool: Path, start: Path | None = None) -> Path:
    """The pool's own project. Only a pool that has none takes that of the working folder."""
    return own_project(pool) or project_folder(start)


def own_project(pool: Path) -> Path | None:
    """The nearest config.yaml above the pool, or else where it points, or the nearest families."""
    for place in (pool.resolve(), Path(os.path.normpath(pool.absolute()))):
        above, pointed = (place, *place.parents), []
        if (place / POINTER).is_file():
            pointed = [(place / read_text(place / POINTER).strip()).resolve()]
        if found := next(
            chain(filter(has_our_config, above), filter(is_project, (*pointed, *above))), None
        ):
            return found
    return None


def remember_project(pool: Path, start: Path | None = None) -> None:
    """Have a pool outside any project point to the one that it is being made or proven in."""
    project = project_folder(start)
    if own_project(pool) is None and _has_own_code(project):
        write_atomically(pool / POINTER, os.path.relpath(project.resolve(), pool.resolve()) + "\n")


def check_files(project: Path) -> list[Path]:
    """The user's own checks."""
    return sorted((project / CHECKS).rglob("test_*.py"))


def is_project(folder: Path) -> bool:
    return has_our_config(folder) or _has_own_code(folder)


def _has_own_code(folder: Path) -> bool:
    is_our_checkout = folder == Path(__file__).parents[2]  # Its families are the built-in ones.
    has_families = not is_our_checkout and any((folder / FAMILIES).glob("*.py"))
    return has_families or bool(check_files(folder))
