"""The languages. Each module here that has a `LANGUAGE` is one."""

import pkgutil
from functools import cache
from importlib import import_module

from curator.swe.languages.protocol import (
    Change,
    Environment,
    Language,
    Layer,
    Paths,
    TestPlan,
    Workshop,
)

__all__ = [
    "Change",
    "Environment",
    "Language",
    "Layer",
    "Paths",
    "TestPlan",
    "Workshop",
    "languages",
]


@cache
def languages() -> dict[str, Language]:
    modules = (import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return {each.LANGUAGE.name: each.LANGUAGE for each in modules if hasattr(each, "LANGUAGE")}
