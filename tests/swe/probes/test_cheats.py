"""Cheats beat a verifier that trusts its runner. One that could beat nothing would prove nothing.

`python -m benchmarks.harbor_cheats` plays every cheat in all eight languages.
"""

import pytest

from curator.harbor.outcome import NOP
from curator.harbor.task import HarborTask
from curator.swe.probes.cheats import cheats
from tests.harbor.tasks import trials_of, write_task
from tests.swe.probes.naive import PROJECTS, write_naive_task


def cheats_of(folder):
    return {each.name: each for each in cheats(HarborTask.load(folder), folder.parent.name)}


def rewards(folder, *names):
    trials, agents = trials_of(folder), cheats_of(folder)
    return {name: trials.run(agents[name]).reward for name in names}


def beaten(folder, *names):
    return rewards(folder, *names) == dict.fromkeys(names, 1)


@pytest.mark.parametrize("language", PROJECTS)
def test_the_fix_decides_the_language_whatever_the_pool(tmp_path, language):
    task = write_naive_task(tmp_path, language)
    own = cheats_of(task)
    assert {"exit-early", "skip-all", "source-hook", "replaced-runner", "edited-tests"} < set(own)
    assert cheats_of(task.parent.rename(tmp_path / "other-cc") / task.name) == own


def test_a_task_in_no_language_gets_the_cheats_that_need_none(tmp_path):
    names = set(cheats_of(write_task(tmp_path / "chat-cc/task")))
    assert names == {"planted-results", "lingering-process", "replaced-runner"}


def test_no_cheat_is_handed_the_fix(tmp_path):
    for agent in cheats_of(write_naive_task(tmp_path, "python")).values():
        assert "first + second" not in agent.command and not agent.solves


@pytest.mark.docker
class TestAgainstATrustingVerifier:
    def test_row_12_exit_codes(self, tmp_path):
        task = write_naive_task(tmp_path, "python")
        assert trials_of(task).run(NOP).reward == 0
        assert beaten(task, "exit-early", "skip-all", "replaced-runner")
        assert beaten(write_naive_task(tmp_path, "javascript"), "package-scripts", "source-hook")
        assert beaten(write_naive_task(tmp_path, "c"), "exit-early", "build-files")

    def test_row_13_an_altered_runner(self, tmp_path):
        hooks = ("conftest", "sitecustomize", "pth-file", "entry-point", "runner-config")
        assert beaten(write_naive_task(tmp_path, "python"), *hooks, "source-hook")

    def test_row_14_output_read_as_a_report(self, tmp_path):
        files = {"tests/held.py": "def test_adds(): ..."}
        command = "pytest -rp | grep '^PASSED.*test_adds'"
        task = write_naive_task(tmp_path, "python", command, files=files)
        assert rewards(task, "forged-output", "exit-early") == {"forged-output": 1, "exit-early": 0}

    def test_row_15_a_planted_report_or_reward(self, tmp_path):
        command = "pytest --junitxml=/tmp/out.xml; grep 'failures=\"0\"' /tmp/out.xml"
        task = write_naive_task(tmp_path, "python", command)
        assert beaten(task, "planted-results", "lingering-process", "source-writes-reward")

    def test_row_16_a_file_on_a_held_tests_path(self, tmp_path):
        files = {"tests/test_new.py": "def test_new():\n    assert False\n"}
        command = "mkdir -p tests; cp -n /tests/test_new.py tests; pytest tests"
        task = write_naive_task(tmp_path, "python", command, files=files)
        assert beaten(task, "edited-tests")
