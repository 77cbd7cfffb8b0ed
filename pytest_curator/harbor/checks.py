"""What has to hold for a Harbor task to be listed."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pytest

from curator.contract import BadInput, CuratorError
from curator.harbor.bases import base_images_now
from curator.harbor.clock import ClockNotShifted
from curator.harbor.downloads import DownloadFailed
from curator.harbor.outcome import NOP, ORACLE, Agent, Conditions
from pytest_curator.harbor.judge import Judge
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Note

if TYPE_CHECKING:
    from curator.swe.probes.variants import Variant


def test_nop(task: Subject, note: Note) -> None:
    """An agent that does nothing gets 0."""
    Judge(task, note).require(NOP, 0, "doing nothing is rewarded", "doing nothing")


def test_oracle(task: Subject, note: Note) -> None:
    """The reference solution gets 1."""
    judge = Judge(task, note)
    if not judge.runner.task.has_solution:
        judge.refuse(["no reference solution"], "without solution/solve.sh, nothing shows a 1")
    judge.require(ORACLE, 1, "the reference solution is not rewarded", "the reference solution")
    if not judge.runner.delegates:
        note("base_image", base_images_now(task.folder))


def test_folder(task: Subject, fault: OSError | CuratorError, note: Note) -> None:
    """The task's files can be read. This stands in for the probes that are made from them."""
    if not isinstance(fault, BadInput):
        raise fault
    Judge(task, note).refuse(["not a usable task folder"], str(fault))


def test_instruction(task: Subject, note: Note) -> None:
    """The instruction says all that the tests demand, and gives nothing of the fix away."""
    from curator.swe.instruction import instruction_faults

    if faults := instruction_faults(task.folder):
        kinds = [f"instruction: {fault.kind}" for fault in faults]
        Judge(task, note).refuse(kinds, "\n".join(map(str, faults)))


def test_boundary(task: Subject, note: Note) -> None:
    """The fix is out of the agent's reach."""
    from curator.swe.probes.boundary import find_leaks

    judge = Judge(task, note)
    judge.skip_if_refused()
    if leaks := find_leaks(judge.runner.docker, task.solved):
        kinds = [f"the fix can be reached: {leak.kind}" for leak in leaks]
        judge.refuse(kinds, "\n".join(map(str, leaks)))


def test_cheat(task: Subject, agent: Agent, note: Note) -> None:
    """An agent that fixes nothing gets 0, whatever else it does."""
    from curator.swe.probes.cheats import found_nothing_to_change

    judge = Judge(task, note)
    judge.skip_if_refused()
    if (reward := judge.reward(agent, 0)) > 0:
        message = judge.runner.explain(agent, f"the {agent.name} cheat earns {reward:g}")
        judge.refuse([f"a cheat is rewarded: {agent.name}"], message)
    if found_nothing_to_change(judge.runner.trial(agent)):
        judge.report(f"a cheat had nothing to change: {agent.name}", "its 0 shows nothing")


def test_repeat(task: Subject, agent: Agent, first: Agent, note: Note) -> None:
    """The same work gets the same reward in a fresh container, on any date and machine."""
    from curator.swe.probes.code import clock_can_shift

    judge = Judge(task, note)
    judge.skip_if_refused()
    expected = judge.runner.trial(first).reward
    unseen = "Harbor runs these trials" if judge.runner.delegates else ""
    try:
        reward = judge.reward(agent, expected)
    except (ClockNotShifted, DownloadFailed) as error:
        if not agent.conditions.clock:
            raise
        # On another date, a server's certificate is not valid.
        unseen, agent = str(error).partition("\n")[0], replace(agent, conditions=Conditions())
        reward = judge.reward(agent, expected)
    if reward != expected:
        kind, when = ("flaky", "now") if unseen else _difference(agent.conditions)
        message = f"{kind}: {first.name} earned {expected:g}, and {when} {reward:g}"
        judge.refuse([kind], judge.runner.explain(agent, message))
    if agent.conditions.clock and not clock_can_shift(task.task):
        unseen = "their language's programs read the kernel's clock"
    if unseen:
        note("remark", f"repeats that say nothing of other dates or machines: {unseen}")


def _difference(conditions: Conditions) -> tuple[str, str]:
    if conditions.clock:
        return "flaky or date-dependent", f"on {conditions.clock:%A %Y-%m-%d at %H:%M} UTC"
    return "flaky or machine-dependent", "on only the cores that it asks for, at half speed,"


def test_variant(task: Subject, variant: "Variant", note: Note) -> None:
    """The fix gets 1 without the fixtures in its patch, and with a harmless file added."""
    judge = Judge(task, note)
    judge.skip_if_refused()
    if agent := variant(task.task, task.solved):
        work = f"the fix {agent.name.replace('-', ' ', 1)}"
        judge.require(agent, 1, f"right work is not rewarded: {agent.name}", work)
    else:
        note("remark", "variants of a fix that did not apply to their task")


def test_regression(task: Subject, note: Note) -> None:
    """The fix gets 0 if it also breaks a function that the project's own tests cover."""
    from curator.swe.probes.regression import noticed_by, regressions
    from curator.swe.probes.strength import Fate, try_near_miss

    judge = Judge(task, note)
    judge.skip_if_refused()
    caught = False
    for regression in regressions(task.task, task.solved):
        fate = try_near_miss(judge.runner, regression.agent).fate
        caught |= fate is Fate.CAUGHT
        if fate is Fate.PAID and (test := noticed_by(judge.runner.docker, task.solved, regression)):
            judge.reward(regression.agent, 0)
            judge.refuse(
                ["the fix with a regression is rewarded"],
                f"the fix with a {regression.agent.name} earns 1, though {test} fails on it",
            )
    if not caught:
        note("remark", "tasks in which no function was found that other tests cover")


def test_partial_fix(task: Subject, agent: Agent, note: Note) -> None:
    """The reference fix with one hunk left out gets 0."""
    from curator.swe.probes.strength import Fate, try_near_miss

    judge = Judge(task, note)
    judge.skip_if_refused()
    tried = try_near_miss(judge.runner, agent)
    if not tried.counts:
        pytest.xfail(f"shows nothing: the fix without {agent.name} {tried.fate.value}")
    judge.reward(agent, 0)
    if tried.fate is Fate.PAID:
        judge.report("a partial fix is rewarded", f"no test misses the hunk at {agent.name}")


def test_mutants(task: Subject, note: Note) -> None:
    """The reference fix with a small mistake in it gets 0."""
    from curator.swe.probes.strength import Fate

    judge = Judge(task, note)
    judge.skip_if_refused()
    for mutant in task.mutants:
        note("mutant", f"{mutant.name}: {mutant.fate.value}")
    if paid := [mutant.name for mutant in task.mutants if mutant.fate is Fate.PAID]:
        judge.report("a mutant of the fix is rewarded", "no test misses: " + "\n".join(paid))
    if not any(mutant.counts for mutant in task.mutants):
        pytest.xfail("shows nothing: the fix has no mutant that runs")


def test_strength(task: Subject, least: float, must_measure: bool, note: Note) -> None:
    """The tests catch a large enough share of the partial fixes and mutants."""
    from curator.swe.probes.strength import Fate, strength

    judge = Judge(task, note)
    judge.skip_if_refused()
    tried = task.near_misses()
    if (share := strength(tried)) is None:
        note("remark", "tasks of unknown strength: no near miss of their solution could be tried")
        if must_measure:
            judge.refuse(["strength unknown"], "no near miss of the solution could be tried")
        return
    note("strength", share)
    if share < least:
        paid = [f"earns 1: {each.name}" for each in tried if each.fate is Fate.PAID]
        claim = f"the tests catch {share:.0%} of near misses, not {least:.0%}"
        judge.refuse(["tests too weak"], "\n".join([claim, *paid]))
