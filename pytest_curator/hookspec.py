"""The hook by which a plugin adds a kind of task."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_curator.suite import Suite


@pytest.hookspec
def pytest_curator_suites(config: pytest.Config) -> "Iterable[Suite] | None":
    """Return the suites that this run's options ask for, or nothing.

    It is called in the controller and in every xdist worker, which must get the same answer.
    `curator.BadInput`, raised here or from a suite's `plan`, is shown as a usage error.
    """
