"""What the Harbor benchmarks share: copies of a pool, and runs of it by us and by Harbor."""

import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4
from xml.etree import ElementTree

import tomlkit

from benchmarks.timing import PYTEST, run
from curator.config import load_config
from curator.harbor.delegate import QUIET, find_harbor


def tasks_in(pool):
    return sorted(path.parent for path in Path(pool).glob("[!.]*/task.toml"))


def copy_pool(tasks, root):
    """Benchmarks write manifests, so they work on copies."""
    for task in tasks:
        shutil.copytree(task, root / "py-cc" / task.name, symlinks=True)
    return root / "py-cc"


def copy_for_harbor(tasks, root, *, tuned=True):
    """Harbor's no-network mode needs a registry, so Compose cuts the network instead."""
    main = {"network_mode": "none"} | ({"stop_grace_period": "0s"} if tuned else {})
    if network := load_config().docker.build_network:
        main["build"] = {"network": network}
    pool = copy_pool(tasks, root)
    for task in tasks_in(pool):
        settings = tomlkit.parse((task / "task.toml").read_text())
        for table in ("environment", "agent", "verifier"):
            settings.get(table, {}).pop("network_mode", None)
        (task / "task.toml").write_text(tomlkit.dumps(settings))
        compose = json.dumps({"services": {"main": main}})
        (task / "environment/docker-compose.yaml").write_text(compose)
    return pool


def harbor(*arguments):
    return run([find_harbor("This benchmark"), *arguments], env=QUIET | dict(os.environ))


def harbor_job(pool):
    """One job of both agents, two trials at a time. Its rewards, by task and agent."""
    name, job = uuid4().hex, pool.with_name("job.yaml")
    agents = [{"name": "nop"}, {"name": "oracle"}]
    job.write_text(json.dumps({"agents": agents, "datasets": [{"path": str(pool)}]}))
    harbor("run", "-c", job, "-o", pool.with_name("jobs"), "--job-name", name, "-q", "-n", 2)
    rewards = {}
    for path in pool.with_name("jobs").glob(f"{name}/*/result.json"):
        result = json.loads(path.read_text())
        task = Path(result["config"]["task"]["path"]).name
        failure = result["exception_info"]
        reward = failure["exception_type"] if failure else result["verifier_result"]["rewards"]
        rewards[task, result["agent_info"]["name"]] = reward if failure else reward["reward"]
    return rewards


def proving(pool, *options):
    return [*PYTEST, "--harbor-lang=python", f"--harbor-root={pool.parent}", *options]


class Item(NamedTuple):
    check: str
    task: str
    seconds: float
    reward: float | None


def items_in(report):
    for case in ElementTree.parse(report).iter("testcase"):
        notes = {each.get("name"): each.get("value") for each in case.iter("property")}
        reward = float(notes["observed_reward"]) if "observed_reward" in notes else None
        check = case.get("name").partition("[")[0].removeprefix("test_")
        yield Item(check, notes["task_id"], float(case.get("time")), reward)
