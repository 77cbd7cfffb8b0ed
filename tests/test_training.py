"""The environment, used as TRL's trainer uses it."""

import inspect
import json

import pytest

from curator.chat.tools import tool_specs
from curator.chat.workspaces.embedded import EmbeddedWorkspace
from curator.contract import CouldNotRun
from curator.training import ChatEnvironment, dataset_rows
from tests.calibration.curriculum import list_tasks, solving, task_of

TASK = task_of("thread_reply")


@pytest.fixture
def row(tmp_path):
    folder = list_tasks(tmp_path / "tasks", [TASK])
    (folder / "unlisted.json").write_text(task_of("thread_reply", 2).to_json(), encoding="utf-8")
    [row] = dataset_rows(folder)
    return row


def reward(environment, row, calls):
    assert environment.reset(**row) is None
    for name, arguments in calls:
        assert isinstance(json.loads(getattr(environment, name)(**arguments)), dict)
    return environment.get_reward()


def test_the_model_is_offered_the_tools_and_nothing_else():
    members = dict(inspect.getmembers(ChatEnvironment, inspect.isfunction))
    offered = {name for name in members if name[0] != "_"} - {"reset", "get_reward"}
    assert offered == {spec["name"] for spec in tool_specs()}
    for spec in tool_specs():
        method, schema = getattr(ChatEnvironment(), spec["name"]), spec["parameters"]
        parameters = inspect.signature(method).parameters
        assert list(parameters) == list(schema["properties"])
        required = [name for name, each in parameters.items() if each.default is each.empty]
        assert required == schema.get("required", [])
        assert all(f"\n    {name}: " in method.__doc__ for name in parameters)


def test_a_reused_environment_starts_clean(row):
    environment, solution = ChatEnvironment(), solving(TASK)
    assert row["prompt"][-1] == {"role": "user", "content": TASK.prompt}
    plays = [solution, [], solution[:-1], [("finish", {}), *solution]]
    assert [reward(environment, row, calls) for calls in plays] == [1, 0, 1, 0]
    assert environment.get_reward() == 0


def test_a_failed_workspace_gives_no_reward(row, monkeypatch):
    def fail(self):
        raise CouldNotRun("the server is gone")

    monkeypatch.setattr(EmbeddedWorkspace, "channels", fail)
    environment = ChatEnvironment()
    environment.reset(**row)
    with pytest.raises(CouldNotRun):
        environment.list_channels()
    assert environment.get_reward() is None
