"""The pytest plugin that proves tasks, and the names with which a package adds a kind of task."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_curator.suite import Candidate, Entry, Finding, Note, Probe, Suite, Version

__all__ = ["Candidate", "Entry", "Finding", "Note", "Probe", "Suite", "Version"]


def __getattr__(name: str) -> object:
    # On first use only, so that a pytest run with no suite pays nothing for the plugin.
    if name in __all__:
        return getattr(import_module("pytest_curator.suite"), name)
    raise AttributeError(f"module 'pytest_curator' has no attribute {name!r}")
