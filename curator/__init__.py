"""Tasks for reinforcement learning whose rewards are proven."""

from importlib import import_module
from typing import TYPE_CHECKING

from curator.contract import BadInput, CouldNotRun, Verdict

if TYPE_CHECKING:
    from curator.chat import Episode, load_task, match_answer

__all__ = ["BadInput", "CouldNotRun", "Episode", "Verdict", "load_task", "match_answer"]


def __getattr__(name: str) -> object:
    # On first use only, so that the command line and the idle plugin start quickly.
    if name in __all__:
        return getattr(import_module("curator.chat"), name)
    raise AttributeError(f"module 'curator' has no attribute {name!r}")
