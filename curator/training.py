"""The curriculum as an environment and a dataset for TRL's GRPO trainer."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from inspect import Parameter, Signature
from typing import Any

from curator.chat import Episode, listed_tasks
from curator.chat.briefing import BRIEFING
from curator.chat.tasks.stage import Stager, parse_task
from curator.chat.tasks.task import Origin, Task
from curator.chat.tools import TOOLS, tool_specs
from curator.contract import CouldNotRun

_ORIGIN = "proven_with"


def dataset_rows(folder: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """A row for each listed task. Only `prompt` is for the model; `task` is for the environment."""
    return [
        {
            "prompt": [
                {"role": "system", "content": BRIEFING},
                {"role": "user", "content": task.prompt},
            ],
            "task_id": task.task_id,
            "family": task.template_id,
            "level": task.difficulty,
            "task": _with_origin(task),
        }
        for task in listed_tasks(folder)
    ]


def _with_origin(task: Task) -> str:
    """The task as JSON, with where its grader is and the fingerprint that it has to have."""
    carrying = task.model_copy(update={_ORIGIN: vars(task.origin)})
    return carrying.model_dump_json(exclude_none=True)


def load_dataset(folder: str | os.PathLike[str]) -> Any:
    """The listed tasks of a folder, as a `datasets.Dataset`."""
    from datasets import Dataset

    return Dataset.from_list(dataset_rows(folder))


class ChatEnvironment:
    """Pass the class as `environment_factory`. TRL offers its public methods to the model."""

    def __init__(self, workspace: str = "embedded") -> None:
        self._workspace = workspace
        self._stage = Stager()
        self._episode: Episode | None = None
        self._reward: float | None = None

    def reset(self, task: str, **_: object) -> None:
        self._close()
        self._reward = None
        parsed = parse_task(task.encode(), "the dataset's task column")
        parsed.set_origin(Origin(**(parsed.model_extra or {}).get(_ORIGIN, {})))
        self._episode = Episode(self._stage(parsed), self._workspace)

    def get_reward(self) -> float | None:
        """The grader's 1 or 0. If the workspace failed it is None, which TRL leaves out."""
        if self._episode is not None:
            with suppress(CouldNotRun):
                self._reward = self._episode.grade().reward
            self._close()  # TRL never closes an environment.
        return self._reward

    def _call(self, tool: str, arguments: dict[str, Any]) -> str:
        if self._episode is None:
            return json.dumps({"error": "the episode is over"})
        return json.dumps(self._episode.call(tool, arguments), ensure_ascii=False)

    def _close(self) -> None:
        episode, self._episode = self._episode, None
        if episode is not None:
            episode.close()


def _as_method(spec: dict[str, Any]) -> Callable[..., str]:
    """A tool with the signature and docstring that TRL reads its schema from."""
    name, fields = spec["name"], TOOLS[spec["name"]].model_fields

    def method(self: ChatEnvironment, /, *given: Any, **arguments: Any) -> str:
        return self._call(name, dict(zip(fields, given, strict=False)) | arguments)

    parameters = [
        Parameter(
            key,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=Parameter.empty if field.is_required() else field.default,
            annotation=int if field.annotation is int else str,
        )
        for key, field in fields.items()
    ]
    lines = [f"    {key}: {f.description or f'The {key}.'}" for key, f in fields.items()]
    method.__name__ = method.__qualname__ = name
    method.__doc__ = "\n".join([spec["description"], *(["", "Args:", *lines] if lines else [])])
    method.__annotations__ = {each.name: each.annotation for each in parameters}
    signature = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *parameters])
    method.__signature__ = signature  # type: ignore[attr-defined]
    return method


for _spec in tool_specs():
    setattr(ChatEnvironment, _spec["name"], _as_method(_spec))
