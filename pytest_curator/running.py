"""Runs a probe as pytest runs any test, and reports which of the three outcomes it had.

A chat probe takes less time than sending its reports to the xdist controller would. So a worker
holds back a task's plain passes and sends them inside one report, which the controller unpacks.
"""

import time
from bdb import BdbQuit
from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import pytest

from curator.contract import BadInput
from pytest_curator.items import ProbeItem

Phase = Literal["setup", "call", "teardown"]
Call = pytest.CallInfo[None]

HOLD_SECONDS = 0.2
NEED_ONLY_THE_CALL = (
    *("_pytest.cacheprovider", "_pytest.logging", "_pytest.main", "_pytest.terminal"),
    "pytest_curator.",
)


def _outcome(call: Call) -> str:
    """Read from the exception and not the report, which a mark can turn into a pass."""
    if call.excinfo is None:
        return "passed"
    error = call.excinfo.value
    if isinstance(error, pytest.skip.Exception):
        return "skipped"
    if isinstance(error, pytest.xfail.Exception):
        return "xfailed" if call.when == "call" else "skipped"
    refusal = isinstance(error, AssertionError | BadInput | pytest.fail.Exception)
    timed_out = str(error).startswith("Timeout")  # How pytest-timeout stops a test.
    return "failed" if refusal and call.when == "call" and not timed_out else "error"


def _passed(
    nodeid: str, location: Any, when: Phase, properties: Any, **extra: Any
) -> pytest.TestReport:
    return pytest.TestReport(
        nodeid, location, {}, "passed", None, when, user_properties=properties, **extra
    )


class Runner:
    def __init__(self, *, is_worker: bool) -> None:
        self.is_worker = is_worker
        self.held: list[tuple[Any, ...]] = []
        self.held_since = 0.0
        self.hook: Any = None

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.hook = session.config.hook
        option = session.config.option
        self.setup_only = getattr(option, "setuponly", False)
        stops = () if getattr(option, "usepdb", False) else (KeyboardInterrupt,)
        self.reraise = (pytest.exit.Exception, *stops)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        if not isinstance(item, ProbeItem) or self.setup_only:
            return None
        hook, place = item.ihook, {"nodeid": item.nodeid, "location": item.location}
        if not self.is_worker:
            hook.pytest_runtest_logstart(**place)
        call = self._phase("setup", lambda: hook.pytest_runtest_setup(item=item))
        if call.excinfo is None:
            call = self._phase("call", lambda: hook.pytest_runtest_call(item=item))
        report = self._report(item, call)
        plain = self.is_worker and report.passed and not report.sections
        if not plain:
            if self.is_worker:
                hook.pytest_runtest_logstart(**place)
            self._log(item, call, report)
        end = self._phase(
            "teardown", lambda: hook.pytest_runtest_teardown(item=item, nextitem=nextitem)
        )
        if plain:
            if not self.held:
                self.held_since = call.start
            self.held.append((item.nodeid, item.name, call.duration, item.user_properties))
            more = isinstance(nextitem, ProbeItem) and nextitem.ticket is item.ticket
            if more and not end.excinfo and time.time() - self.held_since < HOLD_SECONDS:
                return True
        if end.excinfo:
            last = hook.pytest_runtest_makereport(item=item, call=end)
        else:
            last = _passed(item.nodeid, item.location, "teardown", item.user_properties)
            last.sections = report.sections
        if self.held:
            vars(last)["held"], self.held = (item.ticket, self.held), []
        hook.pytest_runtest_logreport(report=last)
        hook.pytest_runtest_logfinish(**place)
        return True

    def _phase(self, when: Phase, action: Callable[[], None]) -> Call:
        return pytest.CallInfo.from_call(action, when, self.reraise)

    def _report(self, item: ProbeItem, call: Call) -> pytest.TestReport:
        report: pytest.TestReport = item.ihook.pytest_runtest_makereport(item=item, call=call)
        outcome = _outcome(call)
        if outcome == "error":
            report.when = "setup"  # The only way to have pytest and JUnit call it an error.
        refused = item.dependents() if outcome == "failed" else ()
        vars(report)["proof"] = (item.ticket, outcome, refused)
        return report

    def _log(self, item: ProbeItem, call: Call, report: pytest.TestReport) -> None:
        item.ihook.pytest_runtest_logreport(report=report)
        if report.failed and call.excinfo and not call.excinfo.errisinstance(BdbQuit):
            item.ihook.pytest_exception_interact(node=item, call=call, report=report)

    @cached_property
    def _is_watched(self) -> bool:
        """Whether a plugin, such as JUnit's, may want a held pass's start and teardown too."""
        hook = self.hook
        calls = (
            hook.pytest_runtest_logstart,
            hook.pytest_runtest_logreport,
            hook.pytest_runtest_logfinish,
        )
        return any(
            not each.function.__module__.startswith(NEED_ONLY_THE_CALL)
            for call in calls
            for each in call.get_hookimpls()
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.is_worker or "held" not in vars(report):
            return
        ticket, passes = vars(report).pop("held")
        log, node, proof = self.hook.pytest_runtest_logreport, report.node, (ticket, "passed", ())
        for nodeid, name, duration, properties in passes:
            place = (report.location[0], 0, name)
            if self._is_watched:
                self.hook.pytest_runtest_logstart(nodeid=nodeid, location=place)
            log(
                report=_passed(
                    nodeid, place, "call", properties, duration=duration, node=node, proof=proof
                )
            )
            if self._is_watched and nodeid != report.nodeid:
                log(report=_passed(nodeid, place, "teardown", properties, node=node))
                self.hook.pytest_runtest_logfinish(nodeid=nodeid, location=place)
