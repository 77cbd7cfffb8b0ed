"""Starts the suites that were asked for, and adds their items to pytest's collection."""

import atexit
import gc
import re
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pytest

from curator.contract import BadInput, CuratorError
from pytest_curator.items import collectors
from pytest_curator.running import Runner
from pytest_curator.suite import Entry, Suite
from pytest_curator.summary import write_summary
from pytest_curator.tally import Tally

PLANS = "curator_plans"


@contextmanager
def usage_errors() -> Iterator[None]:
    try:
        yield
    except CuratorError as error:
        raise pytest.UsageError(str(error)) from None


def start(config: pytest.Config, *, chat: bool, harbor: bool) -> None:
    if not __debug__:
        raise pytest.UsageError("python -O removes the assertions that prove tasks")
    suites: list[Suite] = []
    with usage_errors():
        if chat:
            from pytest_curator.chat.suite import ChatSuite

            suites.append(ChatSuite(config))
        if harbor:
            from pytest_curator.harbor.suite import HarborSuite

            suites.append(HarborSuite(config))
    for suite in suites:
        config.add_cleanup(suite.close)
    config.add_cleanup(gc.unfreeze)
    atexit.register(gc.freeze)  # Or Python would scan them all once more as it ends.
    is_worker = hasattr(config, "workerinput")
    collection = Collection(suites)
    config.pluginmanager.register(collection, "curator-collection")
    config.pluginmanager.register(Runner(is_worker=is_worker), "curator-runner")
    if is_worker:
        plans = config.workerinput[PLANS]  # type: ignore[attr-defined]
        collection.plans = [[Entry(*entry) for entry in plan] for plan in plans]
    else:
        config.pluginmanager.register(Controller(config, collection), "curator-controller")


class Collection:
    """In every process."""

    def __init__(self, suites: Sequence[Suite]) -> None:
        self.suites = suites
        self.plans: list[list[Entry]] = []

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        if session.config.args_source is not pytest.Config.ArgsSource.ARGS:
            session.config.args = []
        # Collection makes millions of objects that all stay, and scanning them would free nothing.
        gc.disable()
        try:
            return (yield)
        finally:
            gc.freeze()
            gc.enable()

    def pytest_sessionfinish(self) -> None:
        # Pytest scans every object as it ends, and the reports are many.
        gc.freeze()

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            for suite, plan in zip(self.suites, self.plans, strict=True):
                report.result.extend(collectors(collector, suite, plan))
        return report


class Controller:
    """In the one process that chooses the tasks and writes the manifests."""

    def __init__(self, config: pytest.Config, collection: Collection) -> None:
        self.config = config
        self.collection = collection
        self.tallies = {suite.name: Tally(suite) for suite in collection.suites}

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        # Chosen once: workers that each looked at a growing pool would collect different items.
        with usage_errors():
            index, count = _parse_shard(self.config.option.shard)
            self.collection.plans = [
                [
                    each
                    for each in suite.plan()
                    if zlib.crc32(each.task_id.encode()) % count == index
                ]
                for suite in self.collection.suites
            ]
            if not self.config.option.collectonly:
                for tally in self.tallies.values():
                    tally.withdraw_changed()

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[PLANS] = [list(map(tuple, plan)) for plan in self.collection.plans]

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config) -> object:
        from pytest_curator.scheduler import TaskScheduler

        if config.option.dist == "each":
            return None
        task_ids = {entry.task_id for plan in self.collection.plans for entry in plan}
        return TaskScheduler(config, task_ids)

    @pytest.hookimpl(optionalhook=True)
    def pytest_handlecrashitem(self, report: pytest.TestReport) -> None:
        report.when = "setup"  # An error: the item could not be run.

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if proof := getattr(report, "proof", None):
            self.tallies[proof[0][0]].count(report)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for tally in self.tallies.values():
            tally.write()
        nothing_to_do = not any(self.collection.plans)
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and nothing_to_do:
            session.exitstatus = pytest.ExitCode.OK
        if session.exitstatus == pytest.ExitCode.OK and any(
            tally.problems for tally in self.tallies.values()
        ):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self.config.option.collectonly:
            for tally, plan in zip(self.tallies.values(), self.collection.plans, strict=False):
                write_summary(terminalreporter, tally, len(plan))


def _parse_shard(text: str | None) -> tuple[int, int]:
    """The index from 0, and the count."""
    match = re.fullmatch(r"(\d+)/(\d+)", text or "1/1")
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise BadInput(f"--shard {text}: give I/N, with I from 1 to N")
    return int(match[1]) - 1, int(match[2])
