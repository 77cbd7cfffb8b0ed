"""C and C++: plants failing tests, and judges what native_runner.py recorded.

Such a test is often only an exit status, which any linked code can set. So it counts only if it
fails when its programs are made to, and its id says how their main functions ended.
"""

import base64
import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from curator.swe.languages.native.verifier.helpers.native_runner import TEST_WORD
from curator.swe.verifier.build_files import as_bytes, as_text, declare_tests
from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.reports import FAILED, PASSED, Result, read_junit

RUNNER = 'python3 -I "$HELPERS/native_runner.py"'
FAILED_BUILD = "/tmp/failed-build"
"""Left by the build, so that no program of the image's passes for the solver's."""
GUARDED = "#error main is a macro"
WHOLE = ("ctest::", "command::", "program::")
MADE_TO_FAIL = " (made to fail)"
GOOGLETEST = ("EXPECT_EQ(1, 2)", "ASSERT_EQ(1, 2)", "EXPECT_TRUE(false)", "ASSERT_TRUE(false)")
CATCH = ("CHECK(1 == 2)", "REQUIRE(1 == 2)")
# Catch2 and doctest give the program or the source file where a class would stand.
NO_CLASS = re.compile(r"^[^:]*(\bglobal|\.[ch]\w{0,2})::")

# A header of the project can redefine `main`, or switch `assert` off.
GUARD = """
#ifdef main
#error main is a macro
#endif
#if {asserts}
extern void {name}_give(void (*)(void)) __asm__("witness_assertion") __attribute__((weak));
static void {name}_fail(void) {{ assert(0); }}
__attribute__((constructor)) static void {name}(void) {{
    if ({name}_give) {name}_give({name}_fail);
}}
#endif
"""


def prepare(job: Job) -> None:
    for path in job.inline:
        declare_tests(job, path)
    for path, content in job.settings["fixtures"].items():
        job.write(path, base64.b64decode(content))
    for path in job.settings["sources"]:
        source = as_text(job.read(path))
        if GUARDED not in source and (guard := _guard(job, source)):
            job.write(path, as_bytes(source + guard))


def command(job: Job, choice: ChosenTests) -> str:
    if job.command:
        return job.command
    if "test" in job.settings:
        run = job.settings["test"]
    elif list(choice.units) == list(job.settings["changed"]):
        run = f"{RUNNER} ctest {0 if choice.tests else job.settings['count']} "
        run += shlex.join(choice.units)
    else:
        run = f"{RUNNER} only 0 {shlex.join(choice.units)}"
    return f"test -e {FAILED_BUILD} || {run}"


def plant(job: Job) -> list[str]:
    job.settings["planted"] = True
    whole = [test for test in job.fail_to_pass if test.startswith(WHOLE)]
    planted = [test.partition(" [")[0] + MADE_TO_FAIL for test in whole]
    if command := job.settings.get("command"):
        planted.append(f"command::{command}{MADE_TO_FAIL}")
    cases = [test for test in job.fail_to_pass if not test.startswith((*WHOLE, "run::"))]
    for path in job.settings["sources"]:
        source = as_text(job.read(path))
        added = "\n"
        for test, text in _cases_beside(job, cases, source):
            planted.append(test)
            added += text
        job.write(path, as_bytes(source + added))
    return list(dict.fromkeys(planted))


def _guard(job: Job, source: str) -> str:
    asserts = "0"
    if re.search(r"(?m)^\s*assert\s*\(", source):
        asserts = "1" if re.search(r"<(assert\.h|cassert)>", source) else "defined(assert)"
    elif not re.search(r"\bmain\s*\(", source):
        return ""
    return GUARD.format(asserts=asserts, name=f"setup_{job.chance.getrandbits(32):x}")


def _cases_beside(job: Job, cases: list[str], source: str) -> Iterator[tuple[str, str]]:
    """The ids and the code of failing cases, if `source` defines one of `cases`."""
    google = re.findall(r"(?m)^\s*(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)", source)
    if own := [pair for pair in google if "::".join(pair) in cases]:
        # A suite of its own, since the cases of one suite have to share their fixture.
        suite = job.lookalike([suite for suite, _ in own], taken=source)
        for failure in GOOGLETEST:
            name = job.lookalike([name for _, name in own], taken=source)
            source += f" {name}"
            yield f"{suite}::{name}", f"TEST({suite}, {name}) {{ {failure}; }}\n"
    titles = re.findall(r'(?m)^\s*TEST_CASE\s*\(\s*"([^"\\]+)"', source)
    if named := [title for title in titles if any(case.startswith(title) for case in cases)]:
        for failure in CATCH:
            name = job.lookalike(named, taken=source)
            source += f" {name}"
            yield name, f'TEST_CASE("{name}") {{ {failure}; }}\n'


def read(job: Job) -> Iterator[Result]:
    for report in job.report_files("*.json"):
        try:
            judged = list(_judge(json.loads(report)))
        except (KeyError, TypeError) as error:
            raise ValueError(f"not a record of a test: {error!r}") from None
        # Unless they were planted, these would pass for real failures.
        is_planted = job.settings.get("planted")
        yield from (each for each in judged if is_planted or MADE_TO_FAIL not in each.id)
    for report in filter(None, job.report_files("*.xml")):
        try:
            cases = list(read_junit(report))
        except SyntaxError:  # A program that crashed part way. Its cases are absent.
            continue
        yield from (case._replace(id=NO_CLASS.sub("", case.id)) for case in cases)


def _judge(record: dict[str, Any]) -> Iterator[Result]:
    test, real, failing = record["test"], record["real"], record["failing"]
    if failing["passed"] or any(event == "muted 0" for _, event in failing["endings"]):
        yield Result(test, FAILED)
        return
    yield Result(test + MADE_TO_FAIL, FAILED)

    # How the product's own programs end is the solver's business.
    endings = [(program, event) for program, event in real["endings"] if TEST_WORD.search(program)]
    if record.get("has_programs"):
        for program, event in endings:
            yield _ended(f"run::{program}", event in ("return 0", "exit 0"), [event])
    if record.get("has_cases"):
        yield Result(test, PASSED if real["passed"] else FAILED)
    else:
        yield _ended(test, real["passed"], [event for _, event in endings])


def _ended(test: str, passed: bool, events: list[str]) -> Result:
    if not passed:
        return Result(test, FAILED)
    unusual = sorted(set(events) - {"return 0"})
    return Result(f"{test} [{', '.join(unusual)}]" if unusual else test, PASSED)
