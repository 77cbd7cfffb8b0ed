"""Adds each suite's probes to pytest's collection."""

import zlib
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pytest

from curator.contract import CuratorError
from pytest_curator.items import ProbeItem
from pytest_curator.suite import Entry, Suite
from pytest_curator.tickets import ENROLMENT, Roll


@dataclass
class Plan:
    """The tasks that the controller chose of one suite."""

    suite: Suite
    node_paths: dict[str, str]
    """How each pool is written in node ids, by its key."""
    entries: list[Entry] = field(default_factory=list)
    rolls: dict[Entry, Roll] = field(default_factory=dict)

    def dump(self) -> dict[str, Any]:
        """The plan as data that xdist can send to a worker."""
        return {"node_paths": self.node_paths, "entries": list(map(tuple, self.entries))}

    def restore(self, sent: dict[str, Any]) -> None:
        self.node_paths = sent["node_paths"]
        self.entries = [Entry(*each) for each in sent["entries"]]

    def by_pool(self) -> dict[str, list[Entry]]:
        pools: dict[str, list[Entry]] = {}
        for entry in self.entries:
            pools.setdefault(entry.pool, []).append(entry)
        return pools

    def node_path(self, pool: str) -> str:
        return self.node_paths.get(pool, pool or self.suite.name)

    def roll(self, entry: Entry) -> Roll:
        if entry not in self.rolls:
            self.rolls[entry] = Roll(self.suite.name, entry)
        return self.rolls[entry]


class PoolNode(pytest.Collector):
    """Holds the probes of one pool's tasks."""

    def __init__(self, *, plan: Plan, entries: Sequence[Entry], **node: Any) -> None:
        super().__init__(**node)
        self.plan = plan
        self.entries = entries

    def collect(self) -> Iterator[ProbeItem]:
        plan, suite = self.plan, self.plan.suite
        for candidate in suite.candidates(self.entries):
            entry, version = candidate.entry, candidate.version
            if version is None and entry.pool in plan.node_paths and not candidate.shared:
                version = suite.version(entry)
            roll = plan.roll(entry)
            roll.describe(candidate, version)
            for need in candidate.needs:
                plan.roll(Entry(need, entry.pool)).dependents.append(roll)
            for probe in candidate.probes:
                suffix = f"-{probe.name}" if probe.name else ""
                name = f"{probe.check.__name__}[{entry.task_id}{suffix}]"
                # Given whole, the id is parsed as --lf and xdist will parse it.
                nodeid = f"{self.nodeid}::{name}"
                item = ProbeItem.from_parent(
                    self, name=name, nodeid=nodeid, candidate=candidate, probe=probe
                )
                roll.enrol(item)
                yield item

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, CuratorError):
            return str(excinfo.value)
        return super().repr_failure(excinfo)


class ProbeCollection:
    """The hooks that collect the probes, in every process that runs items."""

    def __init__(self, plans: Sequence[Plan], selection: Sequence[str]) -> None:
        self.plans = plans
        self.selection = selection

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            for plan in self.plans:
                for pool, entries in plan.by_pool().items():
                    name = plan.node_path(pool)
                    place = {"name": name, "nodeid": name, "path": collector.config.rootpath / name}
                    node = PoolNode.from_parent(collector, plan=plan, entries=entries, **place)
                    report.result.append(node)
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        if self.selection:
            items[:] = self._selected(items)
        if config.getoption("loadgroup", False):
            for item in items:
                if isinstance(item, ProbeItem):
                    item.add_marker(pytest.mark.xdist_group(_group_of(item)))

    def _selected(self, items: list[pytest.Item]) -> Iterator[pytest.Item]:
        """The items that node ids name, and those that are no part of any gate."""
        wanted = {_without_group(each): each for each in self.selection}
        unfound = dict(wanted)
        for item in items:
            path = item.nodeid.partition("::")[0] if isinstance(item, ProbeItem) else item.path
            whole = f"{path}::{item.nodeid.partition('::')[2]}"
            parts = whole.partition("[")[0].split("::")
            names = {
                whole,
                *("::".join(parts[:n]) for n in range(2, len(parts) + 1)),
            } & wanted.keys()
            if names or ENROLMENT not in item.stash:
                yield item
            for name in names:
                unfound.pop(name, None)
        if unfound:
            raise pytest.UsageError(
                f"not found: {', '.join(unfound.values())}; "
                "give it with the options of the run that printed it"
            )


def _group_of(item: ProbeItem) -> str:
    """A name for the item's task that is safe in a node id, to which xdist may append it."""
    return f"task{zlib.crc32(repr(item.stash[ENROLMENT].roll.entry).encode()):x}"


def _without_group(nodeid: str) -> str:
    head, bracket, _ = nodeid.rpartition("]@")
    return f"{head}]" if bracket else nodeid
