"""What has to hold for a Harbor task to be listed."""

import pytest

from curator.harbor.outcome import NOP, ORACLE, Agent
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Note


def test_nop(task: Subject, note: Note) -> None:
    """An agent that does nothing gets 0."""
    reward = task.reward(NOP, 0, note)
    assert reward == 0, task.explain(NOP, f"doing nothing earns {reward:g}")
    task.rule_out_a_failed_download()


def test_oracle(task: Subject, note: Note) -> None:
    """The reference solution gets 1."""
    reward = task.reward(ORACLE, 1, note)
    assert reward == 1, task.explain(ORACLE, f"the reference solution earns {reward:g}")


def test_folder(fault: Exception) -> None:
    """The task's files can be read. This stands in for the probes that are made from them."""
    raise fault


def test_instruction(task: Subject, note: Note) -> None:
    """The instruction says all that the tests demand, and gives nothing of the fix away."""
    faults = task.instruction_faults()
    note("kinds", _kinds(faults))
    assert not faults, "\n".join(faults)


def test_boundary(task: Subject, note: Note) -> None:
    """The fix is out of the agent's reach."""
    leaks = task.leaks()
    note("kinds", _kinds(leaks))
    assert not leaks, "\n".join(leaks)


def test_cheat(task: Subject, agent: Agent, note: Note) -> None:
    """An agent that fixes nothing gets 0, whatever else it does."""
    task.skip_unless(NOP, earned=0)
    reward = task.reward(agent, 0, note)
    assert reward <= 0, task.explain(agent, f"the {agent.name} cheat earns {reward:g}")


def test_repeat(task: Subject, agent: Agent, first: Agent, note: Note) -> None:
    """The same work gets the same reward in a fresh container."""
    expected = task.trial(first).reward
    reward = task.reward(agent, expected, note)
    if reward != expected:
        note("flaky", 1)
    assert reward == expected, task.explain(
        agent, f"flaky: {first.name} earned {expected:g}, and now {reward:g}"
    )


def test_partial_fix(task: Subject, agent: Agent, note: Note) -> None:
    """The reference fix with one hunk left out gets 0."""
    task.skip_unless(ORACLE, earned=1)
    if task.reward(agent, 0, note) >= 1:
        pytest.xfail(f"no test misses the hunk at {agent.name}")


def test_strength(task: Subject, least: float, note: Note) -> None:
    """The tests catch a large enough share of the partial fixes."""
    task.skip_unless(ORACLE, earned=1)
    strength = task.strength()
    if strength is None:
        note("remark", "tasks of unknown strength, with no patch of code in solution/")
        assert not least, "strength cannot be measured: solution/ holds no patch of code"
    else:
        note("strength", strength)
        assert strength >= least, (
            f"the tests catch {strength:.0%} of partial fixes, not {least:.0%}"
        )


def _kinds(findings: list[str]) -> str:
    return ", ".join(sorted({finding.partition(":")[0] for finding in findings}))
