"""What the tests of the compiled languages share."""

import json
import random
import shlex
import textwrap
from pathlib import Path

from curator.harbor.outcome import NOP, ORACLE, Agent
from curator.swe.create.change import split_change
from curator.swe.verifier.job import ChosenTests, Job
from tests.swe.create.repos import Repo, trials

TITLE = "Make clamp respect its upper bound"


def merged(folder, before, after):
    """A repository whose pull request 1 turns the files `before` into `after`."""
    repo = Repo(folder / "calc", before)
    repo.squash(1, TITLE, after, "A value above the range should come back as the upper bound.")
    return repo


def split_of(folder, before, after):
    return split_change(merged(folder, before, after).pull(1))


def plan_of(folder, before, after):
    split = split_of(folder, before, after)
    return split.language.test_plan(split.change)


def command_of(driver, plan, tests=(), **choice):
    """What `driver` runs for the near units of `plan`."""
    job = Job(Path(), Path(), settings=plan.settings)
    return driver.command(job, ChosenTests(plan.near, tests, **choice))


def job_in(folder, files=(), reports=(), **fields):
    for name, contents in {"tree": dict(files), "reports": dict(reports)}.items():
        (folder / name).mkdir()
        for path, text in contents.items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_text(text)
    return Job(folder / "tree", folder / "reports", chance=random.Random(0), **fields)


def spec_of(task):
    return json.loads((task / "tests/spec.json").read_text())


def writes(files):
    """The script of an agent that writes whole files."""
    return "\n".join(
        f"printf %s {shlex.quote(textwrap.dedent(text))} | install -D -m 644 /dev/stdin {path}"
        for path, text in files.items()
    )


def assert_rewards(task, solves, fails):
    """The oracle and each of `solves` earn 1; doing nothing and each of `fails` earn 0."""
    run = trials(task).run
    agents = [(ORACLE, 1), (NOP, 0)]
    for work, reward in ((solves, 1), (fails, 0)):
        agents += [(Agent(name, writes(files)), reward) for name, files in work.items()]
    for agent, reward in agents:
        trial = run(agent)
        assert trial.agent_exit_code == 0, trial.agent_log
        assert trial.reward == reward, f"{agent.name}\n{trial.log}"
