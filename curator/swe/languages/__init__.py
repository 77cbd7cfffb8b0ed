"""The languages, a folder each, and the names with which another package writes one."""

from curator.swe.languages.protocol import (
    Change,
    Conventions,
    Environment,
    GitHubSearch,
    Grammar,
    Language,
    Layer,
    Paths,
    TestPlan,
    Workshop,
)
from curator.swe.languages.registry import languages

__all__ = [
    "Change",
    "Conventions",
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
