"""A task made ready to play: its family found, its parameters checked and its world built."""

import os
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from curator.chat.authoring.registry import AnyFamily, Families
from curator.chat.tasks.task import Origin, Task
from curator.chat.workspaces.world import World, build_world
from curator.config.projects import project_of
from curator.contract import BadInput
from curator.files import MEBIBYTE, parse_json, read_bytes, validate
from curator.pool.decisions import Version

MAX_TASK_BYTES = 8 * MEBIBYTE

_CONFIRMED: dict[AnyFamily, dict[str, str]] = {}
"""Fingerprints that were checked already, as taking one costs more than an episode does."""


class Stage:
    """A task with its family and world, from which any number of episodes start at no cost."""

    def __init__(self, task: Task, families: Families | None = None, source: object = None) -> None:
        self.task = task
        self.source = source or task.task_id
        origin = task.origin
        self.families = families or _families_of(origin)
        try:
            self.family = self.families[task.grader.family]
        except BadInput as error:
            raise BadInput(f"{self.source}: grader.module: {error}") from None
        if origin.grader is not None:
            self._require_grader(origin.grader)
        place = f"{self.source}: grader.params"
        self.params: BaseModel = validate(self.family.params_model, task.grader.params, place)

    @property
    def fingerprint(self) -> dict[str, str]:
        """A digest of each part of the code that decides the task's rewards."""
        return self.families.fingerprint(self.family.name)

    def _require_grader(self, proven: dict[str, str]) -> None:
        if _CONFIRMED.get(self.family) != proven:
            if changes := Version("", self.fingerprint).changes_since(Version("", proven)):
                raise BadInput(
                    f"{self.source}: {changes}; prove its pool again with "
                    "pytest --curriculum-dir, and read it again"
                )
            _CONFIRMED[self.family] = proven

    @cached_property
    def world(self) -> World:
        try:
            return build_world(self.task.setup)
        except BadInput as error:
            raise BadInput(f"{self.source}: {error}") from None


class Stager:
    """Stages many tasks, and looks for each project's families once."""

    def __init__(self) -> None:
        self._families: dict[str | None, Families] = {}

    def __call__(self, task: Task) -> Stage:
        if task.origin.project not in self._families:
            self._families[task.origin.project] = _families_of(task.origin)
        return Stage(task, self._families[task.origin.project])


def _families_of(origin: Origin) -> Families:
    """The families of a task's project, or of the working folder where that is not to be found."""
    project = Path(origin.project) if origin.project else None
    return Families(project if project and project.is_dir() else None)


def read_task_bytes(path: Path) -> bytes:
    return read_bytes(path, MAX_TASK_BYTES)


def parse_task(content: bytes, source: object) -> Task:
    return validate(Task, parse_json(content, source), source)


def load_task(path: str | os.PathLike[str]) -> Task:
    """Read a task file, proven or not. A fault in it is a `BadInput` that names the place."""
    task = parse_task(read_task_bytes(Path(path)), path)
    task.set_origin(Origin(str(project_of(Path(path).parent))))
    _ = Stage(task, source=path).world
    return task
