"""The pytest item of one probe."""

import inspect
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from curator.contract import CuratorError
from pytest_curator.suite import Candidate, Probe
from pytest_curator.tickets import ENROLMENT


class ProbeItem(pytest.Item):
    """Calls its check directly, since fixtures would cost more than a chat episode does."""

    # What hooks that were written for test functions read.
    cls = instance = None
    fixturenames: tuple[str, ...] = ()

    made_a_finding = False
    """Whether the check itself called `pytest.xfail`."""

    def __init__(self, *, candidate: Candidate, probe: Probe, **node: Any) -> None:
        super().__init__(**node)
        self.function = probe.check
        self._probe_name = probe.name
        self._arguments = (candidate.arguments, probe.arguments)

    @property
    def obj(self) -> Callable[..., None]:
        return self.function

    @property
    def originalname(self) -> str:
        return self.function.__name__

    @property
    def module(self) -> ModuleType | None:
        return sys.modules.get(self.function.__module__)

    @property
    def funcargs(self) -> dict[str, Any]:
        shared, own = self._arguments
        return {**shared, **own, "note": self._note}

    @property
    def ihook(self) -> Any:
        # No folder of tests holds a probe, so every conftest.py that was loaded applies to it.
        return self.config.hook

    def setup(self) -> None:
        self.user_properties = [*self.user_properties, *properties(self, self._probe_name)]

    def runtest(self) -> None:
        given = self.funcargs
        try:
            self.function(**{name: given[name] for name in _parameters(self.function)})
        except pytest.xfail.Exception:
            self.made_a_finding = True
            raise

    def release(self) -> None:
        """Let go of the task's world and episodes, as pytest keeps every item to the end."""
        self._arguments = ({}, {})

    def _note(self, name: str, value: object) -> None:
        is_reward = isinstance(value, int)
        self.user_properties.append(_shared(name, value) if is_reward else (name, value))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """Show the reason and what was done, with our stack only where the fault is ours."""
        error = excinfo.value
        expected = isinstance(error, AssertionError | CuratorError | pytest.fail.Exception)
        if not expected or self.config.getoption("fulltrace", False):
            return super().repr_failure(excinfo, style)
        claim = (inspect.getdoc(self.function) or "").partition("\n")[0]
        return "\n".join(
            [
                str(error),
                "",
                f"task:  {self.stash[ENROLMENT].roll.entry.task_id}",
                f"probe: {self.originalname} {self._probe_name}".rstrip(),
                *([f"claim: {claim}"] if claim else []),
                *getattr(error, "__notes__", ()),
            ]
        )

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def properties(item: ProbeItem | pytest.Function, probe: str = "") -> list[tuple[str, object]]:
    """The JUnit properties that say which task and probe an item of a gate is."""
    roll = item.stash[ENROLMENT].roll
    return [
        _shared("task_id", roll.entry.task_id),
        *(_shared(*label) for label in roll.labels.items()),
        _shared("probe", probe or item.originalname.removeprefix("test_")),
    ]


@lru_cache(maxsize=1024, typed=True)
def _shared(name: str, value: object) -> tuple[str, object]:
    """One copy of a property that many reports carry."""
    return name, value


@cache
def _parameters(check: Callable[..., None]) -> tuple[str, ...]:
    parameters = inspect.signature(check).parameters.values()
    return tuple(each.name for each in parameters if each.default is each.empty)
