"""The languages. Each folder here lists its own in `LANGUAGES`."""

import pkgutil
from functools import cache
from importlib import import_module

from curator.swe.languages.protocol import (
    Change,
    Environment,
    GitHubSearch,
    Grammar,
    Language,
    Layer,
    Paths,
    TestPlan,
    Workshop,
)

__all__ = [
    "Change",
    "Environment",
    "GitHubSearch",
    "Grammar",
    "Language",
    "Layer",
    "Paths",
    "TestPlan",
    "Workshop",
    "languages",
]


@cache
def languages() -> dict[str, Language]:
    folders = (each.name for each in pkgutil.iter_modules(__path__) if each.ispkg)
    known = [each for name in folders for each in import_module(f"{__name__}.{name}").LANGUAGES]
    return {each.name: each for each in sorted(known, key=lambda each: each.name)}
