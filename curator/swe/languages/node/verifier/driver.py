"""Plants JavaScript tests that have to fail, and reads reports in Jest's JSON format.

Vitest writes that format too, and our reporters for Mocha and node:test do.
Ids are `path::suite > test`.
"""

import json
import os
from collections.abc import Iterator

from curator.swe.verifier.job import Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, Result

STATUS = {"passed": PASSED, "failed": FAILED}
WITHIN = " > "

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


def prepare(job: Job) -> list[str]:
    targets = dict(test.split("::", 1) for test in job.fail_to_pass)
    return [plant(job, path, titles.split(WITHIN)) for path, titles in targets.items()]


def plant(job: Job, path: str, titles: list[str]) -> str:
    """Add a test at the end of a file, in suites named like those of a real test there."""
    original = job.read(path)
    named = job.fail_to_pass + job.pass_to_pass
    siblings = [test.split("::", 1)[1] for test in named if test.startswith(f"{path}::")]
    name = job.lookalike(
        (each.split(WITHIN)[-1] for each in siblings), original.decode(errors="replace")
    )
    runner = job.settings["runners"].get(path, job.settings["runner"])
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
                    yield Result(f"{path}::{WITHIN.join(titles)}", status, seconds)
        except (KeyError, TypeError) as error:
            raise ValueError(f"not a report in Jest's format: {error!r}") from None
