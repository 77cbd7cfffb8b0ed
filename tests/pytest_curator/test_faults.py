"""Seeded faults in whole runs. CURATOR_FAULT_TRIALS sets how many."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import pytest

from curator.pool.digest import digest_path
from tests.harbor.proxy import EngineProxy
from tests.harbor.tasks import rewarding, write_task

SEEDS = range(int(os.environ.get("CURATOR_FAULT_TRIALS", "20")))
ENGINE_SEEDS = SEEDS[::20]

WITNESS = """
import os, random, resource, signal, threading
from pathlib import Path

rng, fault = random.Random({seed}), {fault!r}
moment = rng.randrange({items})

def kill():
    os.killpg(0, signal.SIGKILL)

def kill_around_a_rename(real=Path.replace, left=[rng.randrange(4)]):
    def replace(draft, target):
        left[0] -= 1
        if left[0] < 0 and rng.random() < 0.5:
            kill()
        real(draft, target)
        if left[0] < 0:
            kill()
    Path.replace = replace

def pytest_sessionstart(session):
    if fault == "kill while writing" and not hasattr(session.config, "workerinput"):
        kill_around_a_rename()

def pytest_runtest_call(item):
    if item is item.session.items[moment]:
        if fault == "kill":
            threading.Timer(rng.random() / 500, kill).start()
        if fault == "crash":
            os._exit(1)
        if fault == "full disk":
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (rng.randrange(600),) * 2)

def pytest_runtest_makereport(item, call):
    # An empty file, which a full disk still allows.
    if call.when == "call" and not call.excinfo:
        Path("passed", item.name).touch()
"""
FAULTS = ("kill", "kill", "kill while writing", "full disk")


def whole_manifest(pool, suffix=""):
    """The listed ids, once it is clear that neither file is torn and each id has its proof."""
    manifest = pool / "verifiable_tasks.txt"
    text = manifest.read_text() if manifest.exists() else ""
    ids = text.split("\n")
    assert ids.pop() == ""
    assert len(set(ids)) == len(ids)
    if ids or (pool / "listings.json").exists():
        decisions = json.loads((pool / "listings.json").read_text())["tasks"]
        for task_id in ids:
            assert decisions[task_id]["listed"]
            assert decisions[task_id]["digest"] == digest_path(pool / f"{task_id}{suffix}")
    return ids


@pytest.mark.parametrize("seed", [seed for seed in SEEDS if seed not in ENGINE_SEEDS])
def test_a_fault_lists_nothing_unproven_and_the_next_run_finishes(seed, project):
    rng, quick = Random(seed), "--curriculum-random=0"
    ids = project.generate("post_notice", count=6)
    broken = ids.pop(rng.randrange(len(ids)))
    project.edit(broken, lambda task: task["grader"]["params"].update(subject="nothing said"))
    items = [
        line.partition("::")[2] for line in project.prove(quick, "--co").outlines if "::" in line
    ]
    fault, parallel = {1: ("crash", True), 2: ("kill", True)}.get(
        seed % 10, (rng.choice(FAULTS), False)
    )
    passed = project.pytester.mkdir("passed")
    project.pytester.makeconftest(WITNESS.format(seed=seed, fault=fault, items=len(items)))

    command = ["-m", "pytest", quick, f"--curriculum-dir={project.tasks}", "--capture=sys"]
    done = subprocess.run(
        [sys.executable, *command, *["-n2"] * parallel], capture_output=True, start_new_session=True
    )
    assert done.returncode in (1, -signal.SIGKILL), done.stdout.decode() + done.stderr.decode()
    for task_id in whole_manifest(project.tasks, ".json"):
        assert all((passed / item).exists() for item in items if task_id in item)

    project.prove(quick, "--noconftest")
    assert whole_manifest(project.tasks, ".json") == ids


@pytest.mark.docker
@pytest.mark.parametrize("seed", ENGINE_SEEDS)
def test_an_engine_that_dies_lists_nothing_unproven_and_the_next_run_finishes(
    seed, pytester, monkeypatch
):
    pool = pytester.path / "py-cc"
    write_task(pool / "already-passes", test=rewarding("true"))
    write_task(pool / "sound")
    options = ("--harbor-lang=python", "--harbor-root=.", "--harbor-gate=baselines")
    moments = (b"/containers/create", b"/start", b"/archive", b"solve.sh)", b"test.sh)")
    with tempfile.TemporaryDirectory() as folder, monkeypatch.context() as patch:
        proxy = EngineProxy(Path(folder, "engine"), dies_at=moments[seed // 20 % len(moments)])
        patch.setenv("DOCKER_HOST", proxy.address)
        assert pytester.runpytest_subprocess(*options).parseoutcomes()["errors"]
    assert whole_manifest(pool) == []
    pytester.runpytest_subprocess(*options, "--harbor-only=new")
    assert whole_manifest(pool) == ["sound"]
