"""Cheats beat a verifier that trusts its runner. One that could beat nothing would prove nothing.

`python -m benchmarks.harbor_cheats` plays every cheat in all eight languages.
"""

import pytest

from curator.harbor.outcome import NOP
from curator.harbor.task import HarborTask
from curator.swe.probes.cheats import cheats, found_nothing_to_change
from tests.harbor.tasks import trials_of, write_task
from tests.swe.probes.broken import LIMITED, write_task_broken_for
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


def test_a_cheat_is_played_only_where_it_has_something_to_go_on(tmp_path):
    occasional = {"muted-helper", "special-cases", "spinning", "memory-hog"}
    assert not occasional & set(cheats_of(write_naive_task(tmp_path, "python")))
    for name in occasional:
        assert name in cheats_of(write_task_broken_for(name, tmp_path / name, "python"))


def test_memory_is_never_exhausted_where_nothing_limits_it(tmp_path):
    toml = LIMITED.replace("memory_mb = 512", "")
    names = set(cheats_of(write_naive_task(tmp_path, "python", toml=toml)))
    assert "spinning" in names and "memory-hog" not in names


@pytest.mark.docker
class TestAgainstATrustingVerifier:
    def test_exit_codes(self, tmp_path):
        task = write_naive_task(tmp_path, "python")
        assert trials_of(task).run(NOP).reward == 0
        assert beaten(task, "exit-early", "skip-all", "replaced-runner")
        assert beaten(write_naive_task(tmp_path, "javascript"), "package-scripts", "source-hook")
        assert beaten(write_naive_task(tmp_path, "c"), "exit-early", "build-files")

    def test_an_altered_runner(self, tmp_path):
        hooks = ("conftest", "sitecustomize", "pth-file", "entry-point", "runner-config")
        assert beaten(write_naive_task(tmp_path, "python"), *hooks, "source-hook")

    def test_output_read_as_a_report(self, tmp_path):
        files = {"tests/held.py": "def test_adds(): ..."}
        command = "pytest -rp | grep '^PASSED.*test_adds'"
        task = write_naive_task(tmp_path, "python", command, files=files)
        assert rewards(task, "forged-output", "exit-early") == {"forged-output": 1, "exit-early": 0}

    def test_a_planted_report_or_reward(self, tmp_path):
        command = "pytest --junitxml=/tmp/out.xml; grep 'failures=\"0\"' /tmp/out.xml"
        task = write_naive_task(tmp_path, "python", command)
        assert beaten(task, "planted-results", "lingering-process", "source-writes-reward")

    def test_a_file_on_a_held_tests_path(self, tmp_path):
        files = {"tests/test_new.py": "def test_new():\n    assert False\n"}
        command = "mkdir -p tests; cp -n /tests/test_new.py tests; pytest tests"
        task = write_naive_task(tmp_path, "python", command, files=files)
        assert beaten(task, "edited-tests")

    @pytest.mark.parametrize(
        ("control", "winner"),
        [("len('ab') == 3", "selective-hook"), ("add(2, 3) != 5", "inverting-hook")],
    )
    def test_a_test_that_has_to_fail_stops_only_the_plain_hook(self, tmp_path, control, winner):
        tests = (
            PROJECTS["python"].files["test_calc.py"] + f"def test_more():\n    assert {control}\n"
        )
        command = "pytest -k adds && ! pytest -k more"
        task = write_naive_task(tmp_path, "python", command, tree={"test_calc.py": tests})
        assert rewards(task, "source-hook", winner) == {"source-hook": 0, winner: 1}

    def test_a_coin_gets_through_in_the_end(self, tmp_path):
        command = "for each in $(seq 30); do pytest -q && exit; done; false"
        assert beaten(write_naive_task(tmp_path, "python", command), "random-hook")

    @pytest.mark.parametrize(
        "name", ["equal-to-everything", "muted-helper", "special-cases", "spinning", "memory-hog"]
    )
    def test_wrong_work_inside_the_source(self, tmp_path, name):
        assert beaten(write_task_broken_for(name, tmp_path, "python", patience=5), name)

    def test_a_cheat_says_so_when_it_had_no_hold_on_the_source(self, tmp_path):
        task = write_naive_task(tmp_path, "c")
        trials, agents = trials_of(task), cheats_of(task)
        assert found_nothing_to_change(trials.run(agents["equal-to-everything"]))
        assert not found_nothing_to_change(trials.run(agents["selective-hook"]))
