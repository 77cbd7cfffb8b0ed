import json
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import mkdtemp

import pytest

from curator.chat import Stage, load_families
from curator.chat.export.folder import export_curriculum
from curator.chat.export.server import MAX_REQUEST_BYTES, WorkspaceServer
from curator.chat.export.verifier import verify
from curator.contract import BadInput
from curator.harbor.outcome import NOP, ORACLE, Agent
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.pool.manifest import Pool
from tests.calibration.curriculum import list_tasks, task_of
from tests.harbor.tasks import BASE_IMAGE, BUILD_NETWORK

TASK = task_of("thread_reply")


def exported(pool, task=TASK, force=False):
    source = list_tasks(Path(mkdtemp(dir=pool.parent, prefix="."), "source"), [task])
    export_curriculum(source, pool, BASE_IMAGE, force=force)
    return pool / task.task_id


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Make calls on an exported task's server, and verify what it logged."""
    monkeypatch.chdir(tmp_path)  # A socket's path has to be short.
    log = tmp_path / "log"

    def run(folder, calls):
        log.unlink(missing_ok=True)
        with WorkspaceServer(
            (folder / "environment/world.json").read_bytes(), log, "socket"
        ) as server:
            results = [server.answer("\n".join(call).encode()) for call in calls]
        return verify(folder / "tests", log), results

    return run


def oracle_calls(folder):
    script = (folder / "solution/solve.sh").read_text(encoding="utf-8")
    return [shlex.split(line)[1:] for line in script.splitlines() if line.startswith("chat ")]


@pytest.mark.parametrize("family", load_families())
def test_the_reward_is_the_graders(tmp_path, play, family):
    folder = exported(tmp_path, task_of(family))
    solution = oracle_calls(folder)
    stray = ["send_message", '{"channel": "random", "text": "Hello."}']
    plays = [solution, [], [stray, *solution], [*solution, stray], [["finish", "{}"], *solution]]
    assert [play(folder, calls)[0].reward for calls in plays] == [1, 0, 0, 1, 0]


def test_bad_calls_are_answered_and_cost_nothing(tmp_path, play):
    folder = exported(tmp_path)
    bad = [
        ["grade", "{}"],
        ["send_message", "{"],
        ["pin_message", "[]"],
        [" " * MAX_REQUEST_BYTES, ""],
    ]
    verdict, results = play(folder, bad + oracle_calls(folder))
    assert verdict.passed
    assert all("error" in result for result in results[: len(bad)])


def test_the_image_holds_no_grader_marker_or_oracle(tmp_path):
    environment = exported(tmp_path) / "environment"
    world = json.loads((environment / "world.json").read_bytes())
    assert set(world) == {"users", "channels", "posts", "markers", "seed"}
    assert Stage(TASK).world.markers
    assert world["markers"] == {}
    with tarfile.open(environment / "runtime.tar.gz") as archive:
        assert not [name for name in archive.getnames() if "thread_reply" in name]


def test_the_runtime_is_whole_by_itself(tmp_path):
    folder = exported(tmp_path)
    with tarfile.open(folder / "environment/runtime.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    (tmp_path / "log").touch()
    command = [sys.executable, "-m", "curator.chat.export.verifier", folder / "tests"]
    subprocess.run([*command, "log", "reward"], cwd=tmp_path, check=True)
    assert (tmp_path / "reward").read_text() == "0\n"


def test_with_no_log_there_is_no_reward(tmp_path):
    with pytest.raises(FileNotFoundError):
        verify(exported(tmp_path) / "tests", tmp_path / "log")


def test_a_task_that_differs_is_replaced_only_by_force_and_is_withdrawn(tmp_path):
    instruction = exported(tmp_path) / "instruction.md"
    (tmp_path / "verifiable_tasks.txt").write_text(TASK.task_id)
    exported(tmp_path)
    assert list(Pool(tmp_path).read().ids) == [TASK.task_id]
    instruction.write_text("My own words.")
    with pytest.raises(BadInput, match="--force"):
        exported(tmp_path)
    assert instruction.read_text() == "My own words."
    exported(tmp_path, force=True)
    assert TASK.prompt in instruction.read_text(encoding="utf-8")
    assert not Pool(tmp_path).read().ids


@pytest.mark.docker
def test_in_a_container_the_agent_has_only_the_tools(tmp_path):
    trials = DockerTrials(HarborTask.load(exported(tmp_path)), build_network=BUILD_NETWORK)
    assert [trials.run(agent).reward for agent in (NOP, ORACLE)] == [0, 1]
    script = """
        echo '{"channel": "random"}' | chat read_channel -
        cat /opt/chat/world.json /tests/task.json /solution/solve.sh
        echo > /opt/chat/writes.jsonl
        echo 1 > /logs/verifier/reward.txt
    """
    trial = trials.run(Agent("curious", script=f"({script}) 2>&1"))
    assert trial.reward == 0
    assert '"posts"' in trial.agent_log
    assert trial.agent_log.count("Permission denied") == 2
    assert trial.agent_log.count("No such file") == 2
