"""The one process that chooses the tasks, writes the manifests, and says if the run is green."""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import pytest

from curator.contract import BadInput
from curator.files import some
from pytest_curator.collection import Plan
from pytest_curator.plugin import usage_errors
from pytest_curator.summary import write_summary
from pytest_curator.tally import Tally
from pytest_curator.tickets import STAMP, Stamp, Ticket

PLANS = "curator_plans"

_KEYWORD = re.compile(r"-[a-z]*k")
_NARROWING = re.compile(r"-[a-z]*m|--(deselect|lf|last-failed|sw|stepwise)")
_RUNNING_NOTHING = (
    "collectonly",
    "setuponly",
    "setupplan",
    "showfixtures",
    "show_fixtures_per_test",
)


class Controller:
    def __init__(self, config: pytest.Config, plans: Sequence[Plan], selection: Sequence[str]):
        self._config, self._plans, self._selection = config, plans, selection
        self._tallies = {
            plan.suite.name: Tally(plan.suite, forget_refusals=config.option.forget_refusals)
            for plan in plans
        }
        self._tickets: dict[str, Ticket] = {}
        self._crashed: set[str] = set()
        self._workers = 0
        self._runs_nothing = any(config.getoption(name, False) for name in _RUNNING_NOTHING)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        # Chosen once: workers that each looked at a growing pool would collect different items.
        with usage_errors():
            index, count = _parse_shard(self._config.option.shard)
            for plan in self._plans:
                chosen = plan.suite.plan()
                plan.entries = [
                    e for e in chosen if zlib.crc32(e.task_id.encode()) % count == index
                ]
            self._keep_to_the_selection()
            if not self._runs_nothing:
                for tally in self._tallies.values():
                    tally.lister.open_pools(self._config.invocation_params.dir)

    def _keep_to_the_selection(self) -> None:
        """Where every node id names its task, collect no other."""
        ids = [entry.task_id for plan in self._plans for entry in plan.entries]
        named = [{each for each in ids if each in nodeid} for nodeid in self._selection]
        if named and all(named):
            wanted = set().union(*named)
            for plan in self._plans:
                plan.entries = [entry for entry in plan.entries if entry.task_id in wanted]

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: Sequence[object]) -> None:
        self._workers = len(specs)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[PLANS] = {plan.suite.name: plan.dump() for plan in self._plans}

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config) -> object:
        """Balance the load task by task. Any other `--dist` is the user's choice, and stands."""
        from pytest_curator.scheduler import TaskScheduler

        if config.option.dist != "load":
            return None
        tasks = {(p.node_path(e.pool), e.task_id) for p in self._plans for e in p.entries}
        return TaskScheduler(config, self._workers, tasks)

    @pytest.hookimpl(optionalhook=True, tryfirst=True)
    def pytest_handlecrashitem(self, crashitem: str, report: pytest.TestReport) -> None:
        self._crashed.add(crashitem)
        if not crashitem.partition("::")[0].endswith(".py"):
            report.when = "setup"  # An error: the probe could not be run.

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # Taken off, as pytest keeps every report to the end.
        if sent := vars(report).pop(STAMP, None):
            stamp = Stamp._make(sent)
            if report.nodeid in self._crashed:
                stamp = stamp._replace(outcome="error") if stamp.outcome != "failed" else stamp
            ticket = self._ticket(stamp.ticket)
            dependents = [self._ticket(each) for each in stamp.dependents]
            self._tallies[ticket.suite].count(report, stamp, ticket, dependents)

    def _ticket(self, text: str) -> Ticket:
        if text not in self._tickets:
            self._tickets[text] = Ticket.parse(text)
        return self._tickets[text]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for tally in self._tallies.values():
            tally.lister.write()
        status, codes = session.exitstatus, pytest.ExitCode
        if status == codes.NO_TESTS_COLLECTED and not any(plan.entries for plan in self._plans):
            session.exitstatus = codes.OK
        if status in (codes.OK, codes.NO_TESTS_COLLECTED) and not self._runs_nothing:
            for plan in self._plans:
                tally = self._tallies[plan.suite.name]
                tally.lister.problems |= dict.fromkeys(self._reasons_not_to_pass(plan, tally))
        problems = any(tally.lister.problems for tally in self._tallies.values())
        if session.exitstatus == codes.OK and problems:
            session.exitstatus = codes.TESTS_FAILED

    def _reasons_not_to_pass(self, plan: Plan, tally: Tally) -> Iterator[str]:
        """Why a run in which pytest saw no failure has still not proven what it was asked to."""
        states = {entry: tally.state_of(entry) for entry in plan.entries}
        if faulty := [e.task_id for e, state in states.items() if state in ("failed", "error")]:
            yield f"not proven, though a mark, a hook or a rerun hid the failure: {some(faulty)}"
        unproven = [entry.task_id for entry, state in states.items() if state == "incomplete"]
        if (
            not unproven
            or self._selection
            or (self._config.option.keyword and self._typed(_KEYWORD))
        ):
            return
        if not (self._typed(_NARROWING) and tally.has_a_pass) or tally.skipped:
            cause = f"{tally.skipped} was skipped" if tally.skipped else self._cause_of_omission()
            yield f"not proven, as {cause}: {some(unproven)}"

    def _typed(self, option: re.Pattern[str]) -> bool:
        """Whether such an option is on the command line, and not only in `addopts`."""
        return any(option.match(str(each)) for each in self._config.invocation_params.args)

    def _cause_of_omission(self) -> str:
        option = self._config.option
        filters = {"-m": option.markexpr, "-k": option.keyword, "--deselect": option.deselect}
        if given := [f"{flag} {value}" for flag, value in filters.items() if value]:
            return f"items were deselected by {' and '.join(given)}; see addopts too"
        return "some of their items did not run, or a file of checks was not collected"

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._runs_nothing:
            for plan in self._plans:
                write_summary(terminalreporter, self._tallies[plan.suite.name], len(plan.entries))


def _parse_shard(text: str | None) -> tuple[int, int]:
    """The index from 0, and the count."""
    match = re.fullmatch(r"(\d+)/(\d+)", text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise BadInput(f"--shard {text}: give I/N, with I from 1 to N")
    return int(match[1]) - 1, int(match[2])
