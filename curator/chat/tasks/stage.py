"""A task made ready to play: its family found, its parameters checked and its world built."""

import os
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from curator.chat.authoring.registry import Families
from curator.chat.tasks.task import Task
from curator.chat.workspaces.world import World, build_world
from curator.contract import BadInput
from curator.files import MEBIBYTE, parse_json, read_bytes, validate

MAX_TASK_BYTES = 8 * MEBIBYTE


class Stage:
    """Shared by any number of episodes, which then cost almost nothing to start."""

    def __init__(self, task: Task, families: Families | None = None, source: object = None) -> None:
        self.task = task
        self.source = source or task.task_id
        try:
            self.family = (families or Families())[task.grader.family]
        except BadInput as error:
            raise BadInput(f"{self.source}: grader.module: {error}") from None
        place = f"{self.source}: grader.params"
        self.params: BaseModel = validate(self.family.params_model, task.grader.params, place)

    @cached_property
    def world(self) -> World:
        try:
            return build_world(self.task.setup)
        except BadInput as error:
            raise BadInput(f"{self.source}: {error}") from None


def read_task_bytes(path: Path) -> bytes:
    return read_bytes(path, MAX_TASK_BYTES)


def parse_task(content: bytes, source: object) -> Task:
    return validate(Task, parse_json(content, source), source)


def load_task(path: str | os.PathLike[str]) -> Task:
    """Read a task file. Whatever is wrong with it is a `BadInput` that names the place."""
    task = parse_task(read_task_bytes(Path(path)), path)
    _ = Stage(task, source=path).world
    return task
