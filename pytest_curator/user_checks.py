"""Makes a user's own tests part of the gate: those that take a suite's task as a fixture."""

import os
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pytest

from curator.config.projects import CHECKS, check_files
from curator.pool.digest import digest_bytes
from pytest_curator.collection import Plan, ProbeCollection
from pytest_curator.items import properties
from pytest_curator.suite import Entry, Suite
from pytest_curator.tickets import ENROLMENT

OUR_FIXTURES = frozenset(("chat_task", "harbor_task"))


def files_of_checks(suites: Iterable[Suite]) -> list[Path]:
    """The files in `checks/` of every project that a suite's pools belong to."""
    projects = {s.project(pool) for s in suites if s.fixture for pool in s.pools() or [""]}
    return [path for project in sorted(projects) for path in check_files(project)]


def digest_of_checks(suite: Suite, pool: str) -> str:
    """A digest that changes with the checks on a pool's tasks. Empty if there are none."""
    files = sorted((suite.project(pool) / CHECKS).rglob("*.py"))
    sources = [path.read_bytes().replace(b"\r\n", b"\n") for path in files]
    if not suite.fixture or not any(suite.fixture.encode() in source for source in sources):
        return ""
    return digest_bytes(b"\0".join(sources))[-16:]


class UserChecks:
    def __init__(
        self, config: pytest.Config, collector: ProbeCollection, files: Sequence[Path]
    ) -> None:
        self._config, self._files = config, frozenset(files)
        self._plans = {plan.suite.fixture: plan for plan in collector.plans if plan.suite.fixture}
        self._files_with_items: set[Path] = set()
        self._project = cache(lambda suite, pool: suite.project(pool))
        for fixture, plan in self._plans.items():
            config.pluginmanager.register(_fixture_plugin(plan.suite), f"curator-{fixture}")

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        for fixture, plan in self._plans.items():
            if fixture in metafunc.fixturenames:
                entries = list(self._judged_by(metafunc.definition.path, plan))
                ids = [entry.task_id for entry in entries]
                metafunc.parametrize(fixture, entries, ids=ids, indirect=True)

    @pytest.hookimpl(wrapper=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        """Enrol each check before anything can deselect it, and drop those that have no task."""
        made = yield
        if not isinstance(made, list):
            return made
        return [node for node in made if not isinstance(node, pytest.Function) or self._enrol(node)]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        """Leave no task whole if an error or a skip kept checks from being collected."""
        if not report.passed and (path := self._unread(report)) is not None:
            self._leave_incomplete(path)

    def pytest_collection_finish(self) -> None:
        """Do the same where `--ignore`, `--lf` or a setting passed over a file's tests."""
        for path in self._files - self._files_with_items:
            if re.search(rb"^\s*def test", path.read_bytes(), re.MULTILINE):
                self._leave_incomplete(path)

    def _leave_incomplete(self, file: Path) -> None:
        for plan in self._plans.values():
            for entry in self._judged_by(file, plan):
                plan.roll(entry).items += 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function) and ENROLMENT in item.stash:
            item.user_properties += properties(item)

    def _unread(self, report: pytest.CollectReport) -> Path | None:
        """A file of checks that a collector's report is about, or stands above."""
        name = report.nodeid.partition("::")[0]
        place = self._config.rootpath / name
        related = (each for each in sorted(self._files) if each.is_relative_to(place))
        outside = (each for each in self._files if not each.is_relative_to(self._config.rootpath))
        return next(related, None) or (None if name else next(outside, None))

    def _judged_by(self, file: Path, plan: Plan) -> Iterator[Entry]:
        """A file in a project's `checks/` judges that project's tasks, and any other file all."""
        for pool, entries in plan.by_pool().items():
            is_own = file.is_relative_to(self._project(plan.suite, pool) / CHECKS)
            if is_own or file not in self._files:
                yield from entries

    def _enrol(self, item: pytest.Function) -> bool:
        """Give a check its place in its task's gate, and return whether the item is to run."""
        self._files_with_items.add(item.path)
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        for fixture, plan in self._plans.items():
            if isinstance(entry := parameters.get(fixture), Entry):
                file = Path(os.path.relpath(item.path, self._project(plan.suite, entry.pool)))
                holder = [item.cls.__name__] if item.cls else []
                roll = plan.roll(entry)
                roll.checks["::".join([file.as_posix(), *holder, item.originalname])] = None
                roll.enrol(item)
                return True
        takes_a_task = not OUR_FIXTURES.union(self._plans).isdisjoint(item.fixturenames)
        return not takes_a_task


def _fixture_plugin(suite: Suite) -> object:
    class TaskFixture:
        @pytest.fixture(name=suite.fixture)
        def task(self, request: pytest.FixtureRequest) -> object:
            """The task that this check is on."""
            if not isinstance(entry := getattr(request, "param", None), Entry):
                pytest.fail(f"name {suite.fixture} as a parameter of a test or of a fixture")
            return suite.load(entry)

    return TaskFixture()
