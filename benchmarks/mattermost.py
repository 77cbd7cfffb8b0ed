"""A task's checks on Mattermost, against the same checks by chatops-gym on the same server.

    python -m benchmarks.mattermost CHECKOUT

CHECKOUT is a clone of mlahozy21/chatops-gym, which needs `faker`. Use a throwaway server on
loopback (`make up`): chatops-gym leaves its accounts and teams behind.
"""

import contextlib
import io
import json
import os
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

from pydantic import TypeAdapter

from benchmarks.timing import PYTEST, command_seconds, ratio, seconds
from curator.chat.probes.player import play
from curator.chat.tasks.stage import Stage, load_task
from curator.chat.tasks.steps import Step
from curator.chat.workspaces.mattermost.admin import addresses, administrator, new_account
from curator.chat.workspaces.mattermost.api import is_loopback

TASKS = ("channel_setup.L2.0001", "thread_reply.L3.0001", "rollup_reply.L4.0001")
RANDOM_AGENTS = 2


def admit_baseline(checkout):
    """Give the baseline an admin account, through the variables that it reads on import."""
    address = addresses()[0]
    if not is_loopback(address.url):
        raise SystemExit(__doc__)
    admin, account = administrator(address), new_account(f"gym-{secrets.token_hex(4)}")
    user_id = admin.create("/users", account)["id"]
    admin.call("PUT", f"/users/{user_id}/roles", {"roles": "system_user system_admin"})
    os.environ["WORKSPACE_AGENT_GYM_URL"] = address.url
    os.environ["WORKSPACE_AGENT_GYM_ADMIN"] = account["username"]
    os.environ["WORKSPACE_AGENT_GYM_ADMIN_PW"] = account["password"]
    sys.path.append(str(checkout))


def baseline_scripts(task):
    """The very calls that the baseline plays: its oracle, mutants, null and random agents."""
    from gym.agents.random_agent import RandomAgent
    from validation.mutations import mutants_for

    scripts = [task["oracle_solution"], *(mutant.solution for mutant in mutants_for(task)), []]
    for number in range(RANDOM_AGENTS):
        agent = RandomAgent(seed=task["seed"] * 100 + number)
        scripts.append(
            [{"tool": c.tool, "args": c.args} for c in iter(lambda a=agent: a.act(None), None)]
        )
    return TypeAdapter(list[list[Step]]).validate_python(scripts)


def compare(path, env):
    from validation.validate_curriculum import validate_task

    task = json.loads(path.read_bytes())
    scripts = baseline_scripts(task)

    def theirs():
        failures = []
        with contextlib.redirect_stdout(io.StringIO()):
            validate_task(env, task, RANDOM_AGENTS, failures)
        assert not failures, failures

    def ours():
        stage = Stage(load_task(path))
        rewards = [play(stage, steps, "mattermost").verdict.passed for steps in scripts]
        assert rewards == [True] + [False] * (len(scripts) - 1), rewards

    # Both sides make their accounts before the clock starts.
    env.reset(task)
    ours()
    baseline = seconds(theirs)
    ratio(f"{path.stem}: the same {len(scripts)} checks", baseline, seconds(ours), at_least=3)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(path, folder)
        command = [*PYTEST, "--curriculum-dir", folder, "--workspace", "mattermost"]
        ratio(f"{path.stem}: against our whole pytest run", baseline, command_seconds(command))


def main(checkout):
    admit_baseline(checkout)
    from gym.env import MattermostEnv

    env = MattermostEnv()
    for name in TASKS:
        compare(checkout / "tasks" / "instances" / f"{name}.json", env)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]).resolve())
