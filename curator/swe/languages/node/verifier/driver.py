"""Plants JavaScript tests that have to fail, and reads reports in Jest's JSON format.

Vitest writes that format too, and our reporters for Mocha and node:test do.
Ids are `path::suite > test`.
"""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, Result

STATUS = {"passed": PASSED, "failed": FAILED}
WITHIN = " > "

COMMANDS = {
    "jest": "jest {options} --ci --coverage=false --runInBand --forceExit"
    ' --json --outputFile="$REPORTS/{number}.json" --runTestsByPath {files}',
    "vitest": "vitest run {options} --coverage.enabled=false --bail=0"
    ' --reporter=dot --reporter=json --outputFile.json="$REPORTS/{number}.json" {files}',
    "mocha": 'mocha {options} --exit --reporter "$HELPERS/mocha_reporter.cjs" {files}',
    "node": 'node {options} --test --test-reporter="$HELPERS/node_reporter.cjs" {files}',
}
# Node counts the machine's processors, and not those that it may run on.
ON_ONE_CORE = '[ -z "$ONE_CORE" ] || export NODE_OPTIONS="$NODE_OPTIONS -r $HELPERS/one_core.cjs"'

# Where `describe` and `it` come from. The test file may use those names for something else.
INTERFACE = {
    "jest": "globalThis",
    "mocha": "globalThis",
    "vitest": "vitest_",
    "node": 'process.getBuiltinModule("node:test")',
}
ASSERTS = ("assert", "context.assert", 'process.getBuiltinModule("node:assert")')
ASSERT_CALLS = (
    *("ok(false)", "equal(1, 2)", "strictEqual(1, 2)", "deepEqual(1, 2)", "deepStrictEqual(1, 2)"),
    *("notStrictEqual(1, 1)", 'match("a", /b/)', "throws(function () {})"),
)
EXPECTATIONS = (
    *("toBe(2)", "toEqual(2)", "toStrictEqual(2)", "toBeFalsy()", "toBeUndefined()", "not.toBe(1)"),
    *("toMatch(/b/)", "toContain(2)", "toMatchObject({a: 2})", "toHaveBeenCalled()", "toThrow()"),
    *("to.equal(2)", "to.eql(2)"),
)
# The planted test passes if any one of these gets through, so silencing an assertion shows.
# Those of a library that the file does not use throw anyway.
FALSEHOODS = (
    *(f"{library}.{call}" for library in ASSERTS for call in ASSERT_CALLS),
    *(f"expect(1).{call}" for call in EXPECTATIONS),
    "(1).should.equal(2)",
)
BODY = (
    "function () { var context = arguments[0];"
    + "".join(f" try {{ {each}; return; }} catch (e) {{}}" for each in FALSEHOODS)
    + ' throw new Error("expected 1 to be 2"); }'
)


def prepare(job: Job) -> None:
    """These runners keep no test inside a source file."""


def command(job: Job, choice: ChosenTests) -> str:
    """Whole files run, since a title may hold a value."""
    holding = {test.partition("::")[0] for test in choice.tests}
    units = [unit for unit in choice.units if unit in holding] or choice.units
    runs = [(suite, files) for suite in job.settings["suites"] for files in batches(suite, units)]
    steps = list(dict.fromkeys(tuple(step) for suite, _ in runs for step in suite["builds"]))
    for number, (suite, files) in enumerate(runs):
        steps.append((suite["folder"], run_command(suite, files, number)))
    return "\n".join([ON_ONE_CORE, job.command or "\n".join(in_package(*step) for step in steps)])


def batches(suite: dict[str, Any], units: Sequence[str]) -> list[list[str]]:
    files = [path for path in units if path in suite["files"]]
    if suite["runner"] == "node":
        return [[path] for path in files]
    # One file that does not load stops Mocha before any test.
    apart = [path for path in files if suite["runner"] == "mocha" and path in suite["changed"]]
    return list(filter(None, (apart, [path for path in files if path not in apart])))


def run_command(suite: dict[str, Any], files: Sequence[str], number: int) -> str:
    paths = (f"./{os.path.relpath(path, suite['folder'] or '.')}" for path in files)
    run = COMMANDS[suite["runner"]].format(
        options=shlex.join(suite["options"]), files=shlex.join(paths), number=number
    )
    return f"env {shlex.join(suite['variables'])} {run}" if suite["variables"] else run


def in_package(folder: str, run: str) -> str:
    """As a package script runs: with the programs of this package and those around it on PATH."""
    parts = folder.split("/") if folder else []
    folders = ["/".join(["/app", *parts[:depth]]) for depth in range(len(parts), -1, -1)]
    programs = shlex.quote(":".join(f"{each}/node_modules/.bin" for each in folders))
    return f'(cd {shlex.quote(folders[0])} && PATH={programs}:"$PATH" {run})'


def plant(job: Job) -> list[str]:
    targets = dict(test.split("::", 1) for test in job.fail_to_pass)
    return [plant_in(job, path, titles.split(WITHIN)) for path, titles in targets.items()]


def plant_in(job: Job, path: str, titles: list[str]) -> str:
    """Add a test at the end of a file, in suites named like those of a real test there."""
    original = job.read(path)
    named = job.fail_to_pass + job.pass_to_pass
    siblings = [test.split("::", 1)[1] for test in named if test.startswith(f"{path}::")]
    name = job.lookalike(
        (each.split(WITHIN)[-1] for each in siblings), original.decode(errors="replace")
    )
    suites = job.settings["suites"]
    runner = next((each for each in suites if path in each["files"]), suites[0])["runner"]
    interface = INTERFACE[runner]
    code = f"({interface}.it || {interface}.test)({json.dumps(name)}, {BODY});"
    for suite in reversed(titles[:-1]):
        describe = f"({interface}.describe || {interface}.suite)"
        code = f"{describe}({json.dumps(suite)}, function () {{ {code} }});"
    if runner == "vitest":
        code = f'import * as vitest_ from "vitest"; {code}'
    job.write(path, original + f"\n;\n// @ts-ignore\n{code}\n".encode())
    return f"{path}::{WITHIN.join([*titles[:-1], name])}"


def read(job: Job) -> Iterator[Result]:
    for report in job.report_files("*.json"):
        try:
            for file in json.loads(report)["testResults"]:
                path = os.path.relpath(file["name"], job.tree)
                for test in file["assertionResults"]:
                    titles = filter(None, [*test["ancestorTitles"], test["title"]])
                    status = STATUS.get(test["status"], SKIPPED)
                    seconds = (test.get("duration") or 0) / 1000
                    detail = "\n".join(map(str, test.get("failureMessages") or ()))
                    yield Result(f"{path}::{WITHIN.join(titles)}", status, seconds, detail, detail)
        except (KeyError, TypeError) as error:
            raise ValueError(f"not a report in Jest's format: {error!r}") from None
