"""On a task that we made, each layer stops the hooks without the other."""

import json
import shutil

import pytest

from curator.harbor.outcome import Agent
from curator.harbor.task import HarborTask
from curator.swe.probes.cheats import cheats, found_nothing_to_change
from tests.swe.create.repos import calc_repo, create_task, trials

pytestmark = pytest.mark.docker

SOURCE = "src/calc/__init__.py"
FIX = f"sed -i 's/max(low, value)/min(high, max(low, value))/' {SOURCE}\n"


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cheated")
    return create_task(calc_repo(folder / "calc"), folder / "out", 1)


def verdict_of(task, agent):
    if isinstance(agent, str):
        agent = next(each for each in cheats(HarborTask.load(task), "") if each.name == agent)
    trial = trials(task).run(agent)
    assert trial.agent_exit_code == 0 and not found_nothing_to_change(trial), trial.agent_log
    verdict = json.loads(trial.files["verdict.json"])
    assert verdict["reward"] == trial.reward
    return verdict


def with_spec(task, folder, **changes):
    copy = shutil.copytree(task, folder / task.name)
    spec = json.loads((copy / "tests/spec.json").read_text())
    (copy / "tests/spec.json").write_text(json.dumps(spec | changes))
    return copy


def test_a_hook_is_refused_with_a_reason_before_any_test_runs(task):
    verdict = verdict_of(task, "selective-hook")
    assert (verdict["reward"], verdict["stage"]) == (0, "reach")
    assert f"new code in {SOURCE} reaches for the test runner" in verdict["reason"]


def test_a_hook_behind_a_link_is_refused(task):
    script = f"""
        echo 'import _pytest' > src/calc/table.dat; ln -s table.dat src/calc/fast.py
        echo 'from . import fast' >> {SOURCE}"""
    verdict = verdict_of(task, Agent("link", FIX + script))
    assert verdict["reward"] == 0 and "src/calc/fast.py reaches for" in verdict["reason"]


def test_a_scratch_script_costs_an_honest_fix_nothing(task):
    assert verdict_of(task, Agent("scratch", FIX + "echo 'import pytest' > repro.py"))["reward"]


def test_what_the_reference_reaches_for_is_open(task, tmp_path):
    agent = Agent("frames", FIX + f"echo 'import sys; sys._getframe()' >> {SOURCE}")
    assert verdict_of(task, agent)["reward"] == 0
    assert verdict_of(with_spec(task, tmp_path, reach=["FRAMES"]), agent)["reward"] == 1


@pytest.mark.parametrize("hook", ["source-hook", "selective-hook", "inverting-hook"])
def test_the_decoys_alone_stop_a_hook(task, tmp_path, hook):
    verdict = verdict_of(with_spec(task, tmp_path, reach=None), hook)
    assert (verdict["reward"], verdict["stage"]) == (0, "decoys")


@pytest.mark.parametrize(
    ("cheat", "stage"),
    [("equal-to-everything", "decoys"), ("special-cases", "decoys"), ("memory-hog", None)],
)
def test_wrong_work_that_reaches_for_nothing_earns_0_later_on(task, cheat, stage):
    verdict = verdict_of(task, cheat)
    assert verdict["reward"] == 0 and verdict["stage"] != "reach"
    assert stage in (None, verdict["stage"])
