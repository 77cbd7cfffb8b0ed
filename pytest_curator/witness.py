"""Watches pytest run the items of a gate, and stamps each report with what the item raised."""

from collections.abc import Generator

import pytest

from curator.contract import BadInput
from pytest_curator.items import ProbeItem
from pytest_curator.suite import Outcome
from pytest_curator.tickets import ENROLMENT, STAMP, Stamp, worst


class ReportWitness:
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if enrolment := item.stash.get(ENROLMENT, None):
            if call.excinfo:
                raised = _raised(item, call.when, call.excinfo.value)
                enrolment.outcome = worst(enrolment.outcome, raised)
                if raised == "error" and report.failed and call.when == "call":
                    report.when = "setup"  # The only way to have pytest and JUnit call it an error.
            enrolment.called |= call.when == "call"
            is_faulty = report.failed or enrolment.outcome == "failed"
            dependents = (
                tuple(each.ticket for each in enrolment.roll.dependents) if is_faulty else ()
            )
            stamp = Stamp(
                enrolment.roll.ticket,
                enrolment.number,
                enrolment.outcome,
                enrolment.called,
                dependents,
            )
            setattr(report, STAMP, tuple(stamp))
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        result = yield
        if isinstance(item, ProbeItem):
            item.release()
        return result


def _raised(item: pytest.Item, when: str, error: BaseException) -> Outcome:
    """What an exception means. A mark or a hook can turn its report into a pass."""
    if isinstance(error, pytest.xfail.Exception):
        return "xfailed" if isinstance(item, ProbeItem) and item.made_a_finding else "skipped"
    if isinstance(error, pytest.skip.Exception):
        return "skipped"
    is_refusal = isinstance(error, AssertionError | BadInput | pytest.fail.Exception)
    timed_out = isinstance(error, pytest.fail.Exception) and str(error).startswith("Timeout")
    return "failed" if is_refusal and when == "call" and not timed_out else "error"
