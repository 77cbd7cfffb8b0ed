"""The shell commands that run suites and leave a report of each."""

import shlex
from collections.abc import Iterator, Sequence

from curator.swe.languages.folders import relative
from curator.swe.languages.node.building import build_commands
from curator.swe.languages.node.suites import Suite
from curator.swe.languages.protocol import Change, TestPlan

COMMANDS = {
    "jest": "jest {options} --ci --coverage=false --runInBand --forceExit"
    ' --json --outputFile="$REPORTS/{number}.json" --runTestsByPath {files}',
    "vitest": "vitest run {options} --coverage.enabled=false --bail=0"
    ' --reporter=dot --reporter=json --outputFile.json="$REPORTS/{number}.json" {files}',
    "mocha": 'mocha {options} --exit --reporter "$HELPERS/mocha_reporter.cjs" {files}',
    "node": 'node {options} --test --test-reporter="$HELPERS/node_reporter.cjs" {files}',
}


def test_plan(change: Change, suites: Sequence[Suite]) -> TestPlan:
    builds = [step for suite in suites for step in build_commands(change, suite)]
    runs = [(suite, files) for suite in suites for files in batches(suite)]
    tests = [
        (suite.package.folder, test_command(suite, files, number))
        for number, (suite, files) in enumerate(runs)
    ]
    steps = [*dict.fromkeys(builds), *tests]
    runners = {path: suite.invocation.runner for suite, files in runs for path in files}
    return TestPlan(
        command="\n".join(in_package(folder, command) for folder, command in steps),
        # CI stops runners from watching, and from writing a snapshot that is missing.
        variables={"CI": "true"},
        settings={"runners": runners, "runner": suites[0].invocation.runner},
    )


def batches(suite: Suite) -> Iterator[list[str]]:
    if suite.invocation.runner == "node":
        yield from ([path] for path in suite.changed + suite.neighbours)
    elif suite.invocation.runner == "mocha":
        # One file that does not load stops Mocha before any test.
        yield from filter(None, (suite.changed, suite.neighbours))
    else:
        yield suite.changed + suite.neighbours


def test_command(suite: Suite, files: Sequence[str], number: int) -> str:
    invocation = suite.invocation
    command = COMMANDS[invocation.runner].format(
        options=shlex.join(invocation.options),
        files=shlex.join(f"./{relative(path, suite.package.folder)}" for path in files),
        number=number,
    )
    return f"env {shlex.join(invocation.variables)} {command}" if invocation.variables else command


def in_package(folder: str, command: str) -> str:
    """As a package script runs: with the programs of this package and those around it on PATH."""
    parts = folder.split("/") if folder else []
    folders = ["/".join(["/app", *parts[:depth]]) for depth in range(len(parts), -1, -1)]
    programs = shlex.quote(":".join(f"{each}/node_modules/.bin" for each in folders))
    return f'(cd {shlex.quote(folders[0])} && PATH={programs}:"$PATH" {command})'
