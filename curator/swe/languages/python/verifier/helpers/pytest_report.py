"""A pytest plugin that reports whole node ids, which JUnit XML does not keep.

It is loaded by the task's own pytest, whatever its version.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pluggy

hook = pluggy.HookimplMarker("pytest")

# A pytest that a test starts is no part of this run.
del os.environ["PYTEST_ADDOPTS"], os.environ["PYTHONPATH"]
REPORTS = Path(os.environ["REPORTS"])
WISHES = json.loads((REPORTS / "wishes").read_bytes())
ONLY, SKIP, NEEDED = (set(WISHES[kind]) for kind in ("only", "skip", "needed"))
# Held from the start, since a test may replace any of them.
REPORT = (REPORTS / f"pytest-{os.getpid()}.jsonl").open("w", buffering=1)
as_json = json.JSONEncoder().encode
OWN_PROCESS, current_process = os.getpid(), os.getpid
# A right solution need not be written as the project's linters would have it.
LINTERS = ("flake8", "ruff", "black", "isort", "mypy", "pylint", "flakes", "codestyle", "docstyle")

if os.environ.pop("ONE_CORE", ""):
    os.cpu_count = lambda: 1

sessions: list[Any] = []
examples: dict[str, str] = {}
delays: list[float] = []


class HeldUp:
    """A clock that keeps a test waiting, where a pause is unlikely to fall between two readings."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock, self._sleep = clock, time.sleep

    def __call__(self) -> float:
        if delays and "test" in Path(sys._getframe(1).f_code.co_filename).name:
            self._sleep(delays.pop())
        return self._clock()


if os.environ.pop("UNDER_LOAD", ""):
    for name in ("time", "monotonic", "perf_counter"):
        for variant in (name, f"{name}_ns"):
            setattr(time, variant, HeldUp(getattr(time, variant)))


def note(*facts: object) -> None:
    """At once, so that a hang or a crash leaves what came before it."""
    if current_process() == OWN_PROCESS:
        REPORT.write(as_json(facts) + "\n")


@hook(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Iterator[None]:
    early_config.known_args_namespace.cov_source = []
    # As `python -m pytest` would, but only now that no file in the tree can stand in for pytest.
    sys.path.insert(0, str(Path.cwd()))
    yield


@hook(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: Any) -> Iterator[None]:
    """One process runs every test, whatever the repository's settings say."""
    vars(config.option).update(numprocesses=0, dist="no", maxfail=0, stepwise=False)
    yield


def pytest_collection_modifyitems(session: Any, items: list[Any]) -> None:
    sessions.append(session)
    items[:] = filter(is_wanted, items)
    for item in items:
        if getattr(item, "dtest", None):
            examples[item.nodeid] = "".join(each.source + each.want for each in item.dtest.examples)


def is_wanted(item: Any) -> bool:
    plugin = type(item).__module__.partition(".")[0]
    if item.nodeid in SKIP or (plugin.startswith("pytest_") and plugin.endswith(LINTERS)):
        return False
    return not ONLY or item.nodeid.partition("[")[0] in ONLY


def pytest_runtest_logstart(nodeid: str) -> None:
    delays[:] = [0.1] * 6
    note("start", nodeid)


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" or not report.passed:
        expected_to_fail = hasattr(report, "wasxfail")
        ran = report.outcome in ("passed", "failed") and not expected_to_fail
        status = report.outcome if ran else "skipped"
        message = getattr(getattr(report.longrepr, "reprcrash", None), "message", "")
        detail = str(report.longrepr) if status == "failed" else examples.get(report.nodeid, "")
        home = report.nodeid.partition("::")[0] if report.nodeid in examples else ""
        note("result", report.nodeid, status, report.duration, message, detail, home)
        if status != "passed" and report.nodeid in NEEDED:
            sessions[0].shouldfail = "a required test did not pass"
    if report.when == "teardown":
        note("end")
