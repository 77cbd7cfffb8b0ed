"""Collect, create, validate and merge as separate processes, on a real engine."""

import os
import random
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from curator.pool.digest import digest_path
from curator.pool.manifest import MANIFEST, Pool
from tests.swe.create.repos import CALC, CLAMP_BODY, CLAMP_FIX, CLAMP_TITLE, DATE, settings
from tests.swe.sources.github.history import hosted, merge_pull
from tests.swe.sources.github.server import TOKEN, issue

pytestmark = pytest.mark.docker

CURATOR = [sys.executable, "-m", "curator.cli"]
CREATE = [*CURATOR, "create", "--repeats=2", "-n1", "--input-ids-file"]
CREATE += ["artifacts/collected_prs/python_pr_ids.txt"]
VALIDATE = [sys.executable, "-m", "pytest", "-q", "--harbor-lang=python"]
POOL, MERGED = Path("artifacts/swe_tasks/py-cc"), Path("artifacts/merged_swe_tasks")


def tidy(files):
    return {path: dedent(text).lstrip("\n") for path, text in files.items()}


def new_function(name, value):
    return {
        f"src/calc/{name}.py": f"def {name}():\n    return {value}\n",
        f"tests/test_{name}.py": f"from calc.{name} import {name}\n\n\n"
        f"def test_{name}():\n    assert {name}() == {value}\n",
    }


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def whole_listed_tasks(folder):
    ids = (folder / MANIFEST).read_text().split() if (folder / MANIFEST).exists() else []
    assert len(ids) == len(set(ids))
    decisions = Pool(folder).read().decisions
    for task_id in ids:
        assert digest_path(folder / task_id) == decisions[task_id].digest
    return ids


@pytest.fixture
def calc(github, tmp_path):
    config = settings(pr_collection={"languages": ["python"], "filters": {"min_merged_prs": 1}})
    Path("config.yaml").write_text(yaml.safe_dump(config))
    repository = hosted(github, tmp_path / "origin", tidy(CALC))
    steps = {f"Change {path}": {path: text} for path, text in tidy(CLAMP_FIX).items()}
    facts = {"title": CLAMP_TITLE, "body": "Fixes #9", "issues": [issue(CLAMP_BODY)]}
    merge_pull(repository, 1, steps, "rebase", mergedAt=DATE, **facts)
    return repository


def test_from_a_search_to_the_merged_pool(calc):
    merge_pull(calc, 2, {"Bump": new_function("dozen", 12)}, title="Bump the version")

    run(*CURATOR, "collect")
    run(*CREATE)
    run(*VALIDATE, "--harbor-gate=baselines")
    run(*CURATOR, "merge")

    assert whole_listed_tasks(MERGED) == ["acme__calc-1"]
    task = MERGED / "acme__calc-1"
    assert CLAMP_BODY in (task / "instruction.md").read_text()
    metadata = tomllib.loads((task / "task.toml").read_text())["metadata"]
    assert (metadata["repository"], metadata["difficulty"]) == ("Acme/Calc", "easy")
    assert not any(TOKEN.encode() in p.read_bytes() for p in task.rglob("*") if p.is_file())

    with (POOL / "acme__calc-1/instruction.md").open("a") as file:
        file.write("Write `return min(high, max(low, value))`.\n")
    refused = subprocess.run([*VALIDATE, "-k", "test_instruction"], capture_output=True, text=True)
    assert "holds a line of the fix" in refused.stdout
    run(*CURATOR, "merge")
    assert whole_listed_tasks(MERGED) == []
    assert not task.exists()


def test_two_creators_two_validators_and_the_merger_killed_at_random(calc):
    merge_pull(calc, 2, {"Add dozen": new_function("dozen", 12)}, "merge", mergedAt=DATE)
    merge_pull(calc, 3, {"Add gross": new_function("gross", 144)}, "squash", mergedAt=DATE)
    run(*CURATOR, "collect")
    validate = [*VALIDATE, "--harbor-gate=baselines", "--harbor-only=new"]
    commands = [CREATE, CREATE, validate, validate, [*CURATOR, "merge", "--watch", "--interval=.2"]]
    chance = random.Random(6)

    def start(command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, start_new_session=True, **quiet)

    def kill(process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        return process.wait() == -signal.SIGKILL

    def progress():
        made = len(list(POOL.glob("acme__*")))
        return made, len(whole_listed_tasks(POOL)), len(whole_listed_tasks(MERGED))

    processes = [start(command) for command in commands]
    kills, seen, deadline = 0, None, time.monotonic() + 1200
    try:
        while (now := progress()) != (3, 3, 3):
            assert time.monotonic() < deadline, now
            time.sleep(chance.uniform(0.05, 1))
            # Two kills for each step forward, so that a slow machine gets there too.
            if now != seen:
                running = [process for process in processes if process.poll() is None]
                kills += sum(map(kill, chance.sample(running, min(2, len(running)))))
                seen = now
            for index, process in enumerate(processes):
                is_due = now[0] > now[1] if commands[index] is validate else process.poll()
                if process.poll() is not None and is_due:
                    processes[index] = start(commands[index])
    finally:
        for process in processes:
            kill(process)

    assert kills >= 4
    expected = [f"acme__calc-{number}" for number in (1, 2, 3)]
    assert whole_listed_tasks(POOL) == whole_listed_tasks(MERGED) == expected
