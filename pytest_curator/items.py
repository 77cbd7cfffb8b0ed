"""Pytest nodes for candidates and their probes."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pytest

from curator.contract import CuratorError
from pytest_curator.suite import Candidate, Entry, Probe, Suite


class Ticket(NamedTuple):
    """What the controller must know of a candidate. It travels in reports as a plain tuple."""

    suite: str
    pool: str
    task_id: str
    digest: str
    items: int
    labels: tuple[tuple[str, str], ...]
    needs: tuple[str, ...]
    shared: bool


class ProbeItem(pytest.Item):
    def __init__(
        self, *, candidate: Candidate, probe: Probe, ticket: tuple[Any, ...], **node: Any
    ) -> None:
        super().__init__(**node)
        self.candidate = candidate
        self.probe = probe
        self.ticket = ticket

    @property
    def ihook(self) -> Any:
        # No folder holds a probe, so every conftest.py that was loaded applies to it.
        return self.config.hook

    def runtest(self) -> None:
        check, name, own = self.probe
        given = {**self.candidate.arguments, **own, "note": self._note}
        self.user_properties += [
            _shared("task_id", self.candidate.entry.task_id),
            *(_shared(*label) for label in self.candidate.labels.items()),
            _shared("probe", name or check.__name__.removeprefix("test_")),
        ]
        check(*[given[parameter] for parameter in _parameters(check)])

    def teardown(self) -> None:
        # Pytest keeps every item to the end, and these hold a task's world and episodes.
        del self.candidate, self.probe

    def _note(self, name: str, value: object) -> None:
        is_reward = isinstance(value, int)
        self.user_properties.append(_shared(name, value) if is_reward else (name, value))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """The reason and what was done, with our stack only where the fault is ours."""
        error = excinfo.value
        expected = isinstance(error, AssertionError | CuratorError | pytest.fail.Exception)
        if not expected or self.config.getoption("fulltrace", False):
            return super().repr_failure(excinfo, style)
        check, name, _ = self.probe
        claim = (inspect.getdoc(check) or "").partition("\n")[0]
        return "\n".join(
            [
                str(error),
                "",
                f"task:  {self.candidate.entry.task_id}",
                f"probe: {check.__name__} {name}".rstrip(),
                *([f"claim: {claim}"] if claim else []),
                *getattr(error, "__notes__", ()),
            ]
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def dependents(self) -> list[tuple[Any, ...]]:
        """The tickets of the tasks that this item's failure refuses as well."""
        assert isinstance(self.parent, PoolCollector)
        return self.parent.dependents.get(self.candidate.entry.task_id, [])


class PoolCollector(pytest.Collector):
    def __init__(self, *, suite: Suite, entries: Sequence[Entry], **node: Any) -> None:
        super().__init__(**node)
        self.suite = suite
        self.entries = entries
        self.dependents: dict[str, list[tuple[Any, ...]]] = {}

    def collect(self) -> Iterator[ProbeItem]:
        for candidate in self.suite.candidates(self.entries):
            task_id, pool = candidate.entry
            ticket = tuple(
                Ticket(
                    self.suite.name,
                    pool,
                    task_id,
                    candidate.digest,
                    len(candidate.probes),
                    tuple(candidate.labels.items()),
                    tuple(candidate.needs),
                    candidate.shared,
                )
            )
            for need in candidate.needs:
                self.dependents.setdefault(need, []).append(ticket)
            for probe in candidate.probes:
                suffix = f"-{probe.name}" if probe.name else ""
                name = f"{probe.check.__name__}[{task_id}{suffix}]"
                # Given whole, the id is parsed as --lf and xdist will parse it.
                nodeid = f"{self.nodeid}::{name}"
                yield ProbeItem.from_parent(
                    self, name=name, nodeid=nodeid, candidate=candidate, probe=probe, ticket=ticket
                )

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException]) -> Any:  # type: ignore[override]
        if isinstance(excinfo.value, CuratorError):
            return str(excinfo.value)
        return super().repr_failure(excinfo)


def collectors(
    session: pytest.Session, suite: Suite, plan: Sequence[Entry]
) -> Iterator[PoolCollector]:
    """One for each pool, named after it. No file is behind it."""
    pools: dict[str, list[Entry]] = {}
    for entry in plan:
        pools.setdefault(entry.pool or suite.name, []).append(entry)
    for name, entries in pools.items():
        path = session.config.rootpath / name
        yield PoolCollector.from_parent(
            session, name=name, nodeid=name, path=path, suite=suite, entries=entries
        )


@lru_cache(maxsize=1024, typed=True)
def _shared(name: str, value: object) -> tuple[str, object]:
    """One copy of a property that many reports carry."""
    return name, value


@cache
def _parameters(check: Callable[..., None]) -> tuple[str, ...]:
    return tuple(inspect.signature(check).parameters)
