"""One attempt at a task, in a workspace of its own."""

from copy import deepcopy
from typing import Any, Self

from pydantic import ValidationError

from curator.chat.audit import Audit
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.task import Task
from curator.chat.tools import TOOLS, Log, Result, tool_specs
from curator.chat.workspaces.embedded import EmbeddedWorkspace
from curator.chat.workspaces.workspace import Refused, Workspace
from curator.chat.workspaces.world import World
from curator.contract import BadInput, CouldNotRun, Verdict
from curator.files import describe, unknown


def open_workspace(kind: str, world: World) -> Workspace:
    if kind == "embedded":
        return EmbeddedWorkspace(world)
    if kind == "mattermost":
        from curator.chat.workspaces.mattermost import MattermostWorkspace

        return MattermostWorkspace(world)
    raise BadInput(unknown("workspace", kind, ("embedded", "mattermost")))


class Episode:
    """An agent is given `prompt`, `tools` and `call`, and nothing else."""

    def __init__(self, task: Task | Stage, workspace: str = "embedded") -> None:
        self._stage = task if isinstance(task, Stage) else Stage(task)
        self.prompt = self._stage.task.prompt
        self.done = False
        """True after `finish`, grading or closing. Every later call is refused."""
        self._log: Log = []
        self._audit: Audit | None = None
        self._unusable: str | None = None
        self._workspace = open_workspace(workspace, self._stage.world)
        try:
            self._before = self._workspace.snapshot()
        except BaseException:
            self._workspace.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def tools(self) -> list[dict[str, Any]]:
        return deepcopy(tool_specs())

    def call(self, name: str, arguments: object = None) -> Result:
        """Run a tool. The agent's mistake is `{"error": ...}`; any other failure raises."""
        if self.done:
            return {"error": "the episode is over"}
        if self._unusable:
            raise CouldNotRun(self._unusable)
        if not isinstance(name, str) or name not in TOOLS:
            return {"error": f"unknown tool {name!r}; the tools are {', '.join(TOOLS)}"}
        try:
            tool = TOOLS[name].model_validate({} if arguments is None else arguments)
        except ValidationError as error:
            return {"error": f"bad arguments for {name}: {describe(error)}"}
        try:
            result = tool.run(self._workspace, self._log)
        except Refused as refusal:
            return {"error": str(refusal)}
        except CouldNotRun as error:
            # Trainers catch what tools raise. The episode must still end with no reward.
            self._unusable = str(error)
            raise
        self.done = name == "finish"
        return result

    def grade(self) -> Verdict:
        """End the episode and judge it. Asking again gives the same verdict."""
        return self.audit().verdict()

    def audit(self) -> Audit:
        """As `grade`, with all that the grader saw and asked for."""
        self.done = True
        if self._audit is None:
            if self._unusable:
                raise CouldNotRun(f"the episode cannot be graded: {self._unusable}")
            stage = self._stage
            after = self._workspace.snapshot()
            audit = Audit(stage.world, self._before, after, self._log, stage.task.asked)
            if stage.family.grade(stage.params, audit) is not None:
                raise BadInput(f"{stage.family.name}: grade() returns nothing; use audit.require")
            self._audit = audit
        return self._audit

    def close(self) -> None:
        self.done = True
        self._unusable = self._unusable or "it was closed first"
        self._workspace.close()
