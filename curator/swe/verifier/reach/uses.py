"""Finds the ways of reaching that a piece of plain code uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .dialect import Capability, Dialect, Way

IN_ANY_LANGUAGE = (
    Way(
        Capability.TEST_FILES,
        "a test's path",
        r'"(?:[^"\n]{0,80}/)?(?:(?:tests?|__tests__)/(?:\*[^"\n]{0,40})?|conftest\.py'
        r"|(?:test_[\w*]*|[\w*]*_test)\.(?:py|go|rs|c|cc|cpp)|[\w*]*Test\.java"
        r'|[\w*-]*\.(?:test|spec)\.[cm]?[jt]sx?)"|"(?:/app/tests?|src/test)\b',
    ),
    Way(
        Capability.TEST_FILES,
        "the tests' folder",
        r"(?:/ ?|\b(?:[jJ]oin|Path|walk|listdir|readdirSync)\((?:[^\n]{0,80}, ?)?)"
        r'"(?:tests|__tests__)"',
    ),
    Way(
        Capability.RUNNER,
        "the verifier's own files",
        r'"(?:/opt/(?:helpers|curator)|/tmp/reports|/logs/verifier|/tests/|WITNESS_)'
        r'|"(?:REPORTS|HELPERS)"',
    ),
    Way(
        Capability.PROCESS,
        "/proc",
        r'"/proc/[^"\n]{0,20}?(cmdline|comm|environ|exe|fd|maps|mem)\b|"/proc/?"',
    ),
)


@dataclass(frozen=True)
class Use:
    """Equal to another that takes the same way to the same thing."""

    way: Way
    subject: str
    spelling: str = field(compare=False)


def ways_of(dialect: Dialect) -> list[Way]:
    return [*dialect.ways, *IN_ANY_LANGUAGE]


def uses(code: str, path: str, ways: list[Way]) -> Iterator[Use]:
    for way in ways:
        if path.endswith(way.only_in):
            for found in re.finditer(way.pattern, code, re.MULTILINE):
                yield Use(way, "".join(found.groups("")), found[0])
