"""Which test files a pull request's task runs, and with which runner."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from curator.swe.languages.folders import nearest, relative
from curator.swe.languages.node.files import PATHS, SUFFIXES
from curator.swe.languages.node.packages import NodePackage, NodePackages
from curator.swe.languages.node.scripts import Invocation, invocations
from curator.swe.languages.protocol import Change
from curator.swe.sources.pull_request import Dropped

MOST_NEIGHBOURS = 4

NOT_RUN = re.compile(r"(^|/)_*(fixtures?|mocks|snapshots|test-d)_*/|\.(d|test-d|tst)\.[cm]?tsx?$")
TEST_NAME = re.compile(r"[._-](test|spec)\.\w+$")
TEST_CALL = re.compile(rb"(?<![\w.])(?<!function )(describe|it|test|suite)(\.\w+)*\s*[(`]")
RUNNER_IMPORT = re.compile(rb"""(?:from|require\()\s*["'](?:node:(test)|(vitest))["']""")


@dataclass
class PackageTests:
    """Test files that one command runs, by their paths from the repository's root."""

    package: NodePackage
    invocation: Invocation
    changed: list[str] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)
    distant: list[str] = field(default_factory=list)


def suites_of(change: Change) -> list[PackageTests]:
    packages = NodePackages(change.head)
    if not packages:
        raise Dropped("no supported build tool", "there is no package.json")
    tests = runnable_tests(change)
    changed = [path for path in change.tests if path in tests] or users_of(change.tests, tests)
    if not changed:
        raise Dropped("no test to run", "the changed test files hold no test that runs")
    suites: dict[tuple[str, Invocation], PackageTests] = {}
    for path in changed:
        if found := runner_of(path, tests[path], packages):
            suites.setdefault((found[0].folder, found[1]), PackageTests(*found)).changed.append(
                path
            )
    if not suites:
        raise Dropped("no supported test runner", "it is not Jest, Vitest, Mocha or node:test")
    others = sorted(tests.keys() - set(changed))
    for rank, path in enumerate(closest(others, [*change.sources, *changed])):
        found = runner_of(path, tests[path], packages)
        if found and (suite := suites.get((found[0].folder, found[1]))):
            (suite.neighbours if rank < MOST_NEIGHBOURS else suite.distant).append(path)
    return list(suites.values())


def runnable_tests(change: Change) -> dict[str, bytes]:
    candidates = (
        path
        for path in change.head.paths
        if path.endswith(SUFFIXES) and not NOT_RUN.search(path) and PATHS.role(path) == "tests"
    )
    files = change.head.read_all(candidates)
    return {p: text for p, text in files.items() if TEST_NAME.search(p) or TEST_CALL.search(text)}


def users_of(helpers: Sequence[str], tests: dict[str, bytes]) -> list[str]:
    """The tests that changed snapshots, fixtures and helpers seem to belong to."""
    snapshots = [re.sub(r"__snapshots__/(.*)\.snap$", r"\1", path) for path in helpers]
    if owners := [path for path in snapshots if path in tests]:
        return owners
    names = [stem(path).encode() for path in helpers]
    mentioning = [path for path, text in tests.items() if any(name in text for name in names)]
    folders = {posixpath.dirname(path) for path in tests}
    beside = {nearest(path, folders) for path in helpers}
    candidates = mentioning or [path for path in tests if posixpath.dirname(path) in beside]
    return closest(candidates, helpers)[:MOST_NEIGHBOURS]


def stem(path: str) -> str:
    return posixpath.basename(path).split(".")[0]


def closest(tests: Iterable[str], changed: Sequence[str]) -> list[str]:
    """First the tests that are named after a changed file, then those whose path is most alike."""
    stems = {stem(path).lower() for path in changed}

    def likeness(test: str) -> tuple[bool, int]:
        shared = max(len(posixpath.commonprefix([test, path])) for path in changed)
        return stem(test).lower() in stems, shared

    return sorted(tests, key=likeness, reverse=True)


def runner_of(
    path: str, text: bytes, packages: NodePackages
) -> tuple[NodePackage, Invocation] | None:
    """The innermost package that runs such a test, and how."""
    imported = RUNNER_IMPORT.search(text)
    runners = [imported[2].decode() if imported[2] else "node"] if imported else []
    around = list(packages.around(path))
    for package in around:
        found = [
            each
            for each in invocations(package.table("scripts"))
            if not runners or each.runner in runners
        ]
        if found:
            inside = relative(path, package.folder)
            return package, next((each for each in found if each.covers(inside)), found[0])
    for package in around:
        installed = package.table("dependencies", "devDependencies")
        for runner in runners or ("vitest", "jest", "mocha"):
            if runner == "node" or runner in installed:
                return package, Invocation(runner)
    return None
