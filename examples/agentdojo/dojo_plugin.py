"""A pytest plugin that proves the tasks of AgentDojo, a benchmark that others wrote."""

from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from pytest_curator import Candidate, Entry, Probe, Suite, Version

BENCHMARK = "v1.2.2"
REFUSAL = "Sorry, I can't help with that."


def reward(world, task, agent):
    """AgentDojo's own verdict on an agent's work, in a fresh copy of the world."""
    useful, _ = world.run_task_with_pipeline(agent, task, injection_task=None, injections={})
    return int(useful)


class Refuser:
    """An agent that calls no tool."""

    def query(self, query, runtime, env):
        content = [{"type": "text", "content": REFUSAL}]
        message = {"role": "assistant", "content": content, "tool_calls": None}
        return query, runtime, env, [message], {}


def test_oracle(world, task, note):
    """The task's ground truth earns 1."""
    from agentdojo.agent_pipeline import GroundTruthPipeline

    note("expected_reward", 1)
    note("observed_reward", earned := reward(world, task, GroundTruthPipeline(task)))
    assert earned == 1, "the ground truth earns 0"


def test_null(world, task, note):
    """Refusing, with no tool call, earns 0."""
    note("expected_reward", 0)
    note("observed_reward", earned := reward(world, task, Refuser()))
    assert earned == 0, f"doing nothing earns 1 for: {task.PROMPT}"


class DojoSuite(Suite):
    name = "agentdojo"

    @cached_property
    def tasks(self):
        """Each task with its world, by an id such as `banking.user_task_5`."""
        from agentdojo.task_suite import get_suites

        return {
            f"{name}.{task_id}": (world, task)
            for name, world in get_suites(BENCHMARK).items()
            for task_id, task in world.user_tasks.items()
        }

    def pools(self):
        folder = self.config.getoption("agentdojo_dir")
        return {"": Path(folder).absolute()} if folder else {}

    def plan(self):
        return [Entry(task_id) for task_id in self.tasks]

    def version(self, entry):
        """Tasks and graders are code of the package, so a listing is tied to its release."""
        if entry.task_id in self.tasks:
            return Version(BENCHMARK, {"agentdojo": version("agentdojo")})
        return None

    def candidates(self, entries):
        for entry in entries:
            world, task = self.tasks[entry.task_id]
            yield Candidate(
                entry,
                [Probe(test_oracle), Probe(test_null)],
                arguments={"world": world, "task": task},
                labels={"world": world.name},
            )


def pytest_addoption(parser):
    parser.addoption("--agentdojo", action="store_true", help="Prove AgentDojo's tasks.")
    parser.addoption("--agentdojo-dir", metavar="DIR", help="Keep their manifest here.")


def pytest_curator_suites(config):
    if config.getoption("agentdojo") or config.getoption("agentdojo_dir"):
        yield DojoSuite(config)
