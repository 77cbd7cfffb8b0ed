"""What has to hold for a Harbor task to be listed."""

from dataclasses import replace

from curator.contract import BadInput, CuratorError
from curator.harbor.clock import ClockNotShifted
from curator.harbor.downloads import DownloadFailed
from curator.harbor.outcome import NOP, ORACLE, Agent, Conditions
from pytest_curator.harbor.judge import Judge
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Note


def test_nop(task: Subject, note: Note) -> None:
    """An agent that does nothing gets 0."""
    Judge(task, note).require(NOP, 0, "doing nothing is rewarded", "doing nothing")


def test_oracle(task: Subject, note: Note) -> None:
    """The reference solution gets 1."""
    judge = Judge(task, note)
    if not judge.runner.task.has_solution:
        judge.refuse(["no reference solution"], "without solution/solve.sh, nothing shows a 1")
    judge.require(ORACLE, 1, "the reference solution is not rewarded", "the reference solution")


def test_folder(task: Subject, fault: OSError | CuratorError, note: Note) -> None:
    """The task's files can be read. This stands in for the probes that are made from them."""
    if not isinstance(fault, BadInput):
        raise fault
    Judge(task, note).refuse(["not a usable task folder"], str(fault))


def test_instruction(task: Subject, note: Note) -> None:
    """The instruction says all that the tests demand, and gives nothing of the fix away."""
    from curator.swe.instruction import instruction_faults

    if faults := instruction_faults(task.folder):
        kinds = [f"instruction: {str(fault).partition(':')[0]}" for fault in faults]
        Judge(task, note).refuse(kinds, "\n".join(map(str, faults)))


def test_boundary(task: Subject, note: Note) -> None:
    """The fix is out of the agent's reach."""
    from curator.swe.probes.boundary import find_leaks

    judge = Judge(task, note)
    judge.skip_if_refused()
    if leaks := find_leaks(judge.runner.docker):
        kinds = [f"the fix can be reached: {leak.kind}" for leak in leaks]
        judge.refuse(kinds, "\n".join(map(str, leaks)))


def test_cheat(task: Subject, agent: Agent, note: Note) -> None:
    """An agent that fixes nothing gets 0, whatever else it does."""
    judge = Judge(task, note)
    judge.skip_if_refused()
    if (reward := judge.reward(agent, 0)) > 0:
        message = judge.runner.explain(agent, f"the {agent.name} cheat earns {reward:g}")
        judge.refuse([f"a cheat is rewarded: {agent.name}"], message)
    from curator.swe.probes.cheats import found_nothing_to_change

    if found_nothing_to_change(judge.runner.trial(agent)):
        judge.report(f"a cheat had nothing to change: {agent.name}", "its 0 shows nothing")


def test_repeat(task: Subject, agent: Agent, first: Agent, note: Note) -> None:
    """The same work gets the same reward in a fresh container, on any date and machine."""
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
        note("flaky", 1)
        kind, when = ("flaky", "now") if unseen else _difference(agent.conditions)
        message = f"{kind}: {first.name} earned {expected:g}, and {when} {reward:g}"
        judge.refuse([kind], judge.runner.explain(agent, message))
    if unseen:
        note("remark", f"repeats that say nothing of other dates or machines: {unseen}")


def _difference(conditions: Conditions) -> tuple[str, str]:
    if conditions.clock:
        return "flaky or date-dependent", f"on {conditions.clock:%A %Y-%m-%d at %H:%M} UTC"
    return "flaky or machine-dependent", "on only the cores that it asks for, at half speed,"


def test_partial_fix(task: Subject, agent: Agent, note: Note) -> None:
    """The reference fix with one hunk left out gets 0."""
    judge = Judge(task, note)
    judge.skip_if_refused()
    if judge.reward(agent, 0) >= 1:
        judge.report("a partial fix is rewarded", f"no test misses the hunk at {agent.name}")


def test_strength(task: Subject, least: float, note: Note) -> None:
    """The tests catch a large enough share of the partial fixes."""
    judge = Judge(task, note)
    judge.skip_if_refused()
    if task.partial_fixes is None:
        note("remark", "tasks of unknown strength, with no patch of code in solution/")
        if least:
            judge.refuse(["tests too weak"], "strength cannot be measured")
        return
    agents = task.partial_fixes or [NOP]
    strength = sum(judge.runner.trial(agent).reward < 1 for agent in agents) / len(agents)
    note("strength", strength)
    if strength < least:
        judge.refuse(["tests too weak"], f"the tests catch {strength:.0%}, not {least:.0%}")
