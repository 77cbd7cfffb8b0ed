"""A pytest plugin that reports whole node ids, which JUnit XML does not keep.

It is loaded by the task's own pytest, whatever its version.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pluggy

hook = pluggy.HookimplMarker("pytest")

# A pytest that a test starts is no part of this run.
del os.environ["PYTEST_ADDOPTS"], os.environ["PYTHONPATH"]
REPORT = Path(os.environ["REPORTS"], f"pytest-{os.getpid()}.json")
SKIP = set(json.loads(Path(os.environ["SKIP"]).read_bytes()))

results: list[tuple[str, str, float]] = []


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


def pytest_collection_modifyitems(items: list[Any]) -> None:
    items[:] = [item for item in items if item.nodeid not in SKIP]


def pytest_runtest_logreport(report: Any) -> None:
    if report.when == "call" or not report.passed:
        expected_to_fail = hasattr(report, "wasxfail")
        ran = report.outcome in ("passed", "failed") and not expected_to_fail
        results.append((report.nodeid, report.outcome if ran else "skipped", report.duration))


def pytest_sessionfinish() -> None:
    REPORT.write_text(json.dumps(results))
