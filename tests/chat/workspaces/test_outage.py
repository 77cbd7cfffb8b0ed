"""A server that is gone gives errors, and leaves the manifest as it was."""

import socket

from curator.chat.authoring.generation import plan_recipes
from curator.chat.tasks.curriculum import write_tasks
from curator.chat.workspaces.mattermost.admin import TOKEN_VARIABLE, URL_VARIABLE
from curator.pool.manifest import MANIFEST


def test_an_outage_lists_no_task_and_withdraws_none(pytester, monkeypatch):
    recipe, folder = plan_recipes(["channel_setup"])[0], pytester.path / "tasks"
    options = ["--curriculum-dir", folder, "--curriculum-random", "0"]
    write_tasks(folder, [(recipe, 1)])
    proven = pytester.runpytest(*options).parseoutcomes()["passed"]
    write_tasks(folder, [(recipe, 2)])

    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv(URL_VARIABLE, f"http://127.0.0.1:{unanswered.getsockname()[1]}")
        monkeypatch.setenv(TOKEN_VARIABLE, "unused")
        result = pytester.runpytest(*options, "--workspace", "mattermost")

    outcomes = result.parseoutcomes()
    assert outcomes["errors"] > proven
    assert not outcomes.keys() & {"passed", "failed"}
    result.stdout.fnmatch_lines(["*no answer from Mattermost*"])
    assert (folder / MANIFEST).read_text().split() == [recipe.task_id(1)]
