"""Builds and runs the tests of a C or C++ project, as the user that the tests run as.

    native_runner.py ctest COUNT CHANGED_PATH...    the tests of the change, or COUNT if more
    native_runner.py build COUNT CHANGED_PATH...    the same, built and not run
    native_runner.py only 0 PATH...                 the test programs that have these sources
    native_runner.py command NAME WORD...           any command, such as `make check`, as one test

Each test runs twice under witness.c: as it is, and with its programs made to fail.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4
from xml.etree import ElementTree

BUILD = Path("/opt/env/build")
SCRIPTS = "CMakeLists.txt"
"""As a path, it stands for the tests that are no program of their own."""
TEST_WORD = re.compile(r"(?i)(?<!la)test|(?<![a-z])(spec|check)s?(?![a-z])")

# By a part of the framework's mangled names, the options that make it write JUnit XML.
FRAMEWORKS = {
    b"N7testing4Test": ["--gtest_output=xml:{}"],
    b"N5Catch": ["--reporter", "junit", "--out", "{}"],
    b"N7doctest": ["--reporters=junit", "--out={}"],
}

Attempt = Callable[[dict[str, str]], bool]
"""Runs a test with some more variables, and says whether it passed."""


class Target(NamedTuple):
    name: str
    file: Path
    is_program: bool
    sources: list[str]


class Test(NamedTuple):
    number: int
    name: str
    command: list[str]
    properties: dict[str, Any]


class Witness:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.reports = Path(os.environ["REPORTS"])
        self.library = scratch / "witness.so"
        source = Path(__file__).with_name("witness.c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.library, source, "-ldl"], check=True)

    def record(self, test: str, attempt: Attempt, **facts: bool) -> None:
        runs = {"real": self._watch(attempt), "failing": self._watch(attempt, WITNESS_FAIL="1")}
        report = json.dumps({"test": test, **runs, **facts})
        (self.reports / f"{uuid4().hex}.json").write_text(report)

    def _watch(self, attempt: Attempt, **variables: str) -> dict[str, Any]:
        log = self.scratch / "log"
        log.write_text("")
        variables |= {"LD_PRELOAD": str(self.library), "WITNESS_LOG": str(log)}
        passed = attempt(variables | {"ASAN_OPTIONS": "verify_asan_link_order=0"})
        lines = (line.split("\t", 2) for line in log.read_text(errors="replace").splitlines())
        last = {(process, program): event for process, event, program in lines}
        endings = {(_short(program), event) for (_, program), event in last.items()}
        return {"passed": passed, "endings": sorted(endings)}


def _short(program: str) -> str:
    return program.removeprefix(f"{BUILD}/").removeprefix("/app/")


def succeeds(command: Sequence[Any], variables: dict[str, str], folder: Any = None) -> bool:
    output = subprocess.DEVNULL if "WITNESS_FAIL" in variables else None
    environment = {**os.environ, **variables}
    done = subprocess.run(command, env=environment, cwd=folder, stdout=output, stderr=output)
    return not done.returncode


def targets() -> list[Target]:
    """What CMake's file API says of the programs and libraries."""
    reply = BUILD / ".cmake/api/v1/reply"
    index = json.loads(max(reply.glob("index-*.json")).read_bytes())
    model = json.loads((reply / index["reply"]["codemodel-v2"]["jsonFile"]).read_bytes())
    listed = model["configurations"][0]["targets"]
    return [
        Target(
            each["name"],
            BUILD / each["artifacts"][0]["path"],
            each["type"] == "EXECUTABLE",
            [source["path"] for source in each.get("sources", ())],
        )
        for each in (json.loads((reply / entry["jsonFile"]).read_bytes()) for entry in listed)
        if each["type"] in ("EXECUTABLE", "SHARED_LIBRARY", "MODULE_LIBRARY")
    ]


def nearest(files: dict[str, list[str]], changed: Sequence[str], count: int) -> list[str]:
    """The names with a changed file, then those most like a changed file's, up to `count`."""
    stems = {Path(path).stem for path in changed}

    def likeness(name: str) -> float:
        own = {name, *(Path(path).stem for path in files[name] if TEST_WORD.search(path))}
        if not stems.isdisjoint(own) or not set(changed).isdisjoint(files[name]):
            return 1.0
        return max((SequenceMatcher(None, name, stem).ratio() for stem in stems), default=0.0)

    scores = {name: likeness(name) for name in sorted(files)}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    touched = sum(score == 1 for score in scores.values())
    return ranked[: max(count, touched)] if touched else ranked


def build(names: Sequence[str], everything: Sequence[Target]) -> None:
    command = ["ninja", "-C", str(BUILD), "-k", "0", "-j", "2", *names]
    if names and not succeeds(command, {}):
        # What failed to build is still there from the image. Only what is up to date may stay.
        plan = subprocess.run([*command, "-n", "-v"], capture_output=True).stdout
        for target in everything:
            output = os.fsencode(os.path.relpath(target.file, BUILD))
            if re.search(rb'-o "?' + re.escape(output) + rb'[" \n]', plan):
                target.file.unlink(missing_ok=True)


def listed_tests() -> list[Test]:
    listing = subprocess.run(["ctest", "--show-only=json-v1"], cwd=BUILD, stdout=subprocess.PIPE)
    return [
        Test(
            number,
            test["name"],
            test["command"],
            {each["name"]: each["value"] for each in test.get("properties", ())},
        )
        for number, test in enumerate(json.loads(listing.stdout)["tests"], 1)
        if "command" in test  # Absent while its program is not built.
    ]


def through_ctest(test: Test, report: Path, variables: dict[str, str]) -> bool:
    report.unlink(missing_ok=True)
    only = ["--tests-information", f"{test.number},{test.number}"]
    succeeds(["ctest", *only, "--output-on-failure", "--output-junit", report], variables, BUILD)
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    return any((case.get("name"), case.get("status")) == (test.name, "run") for case in cases)


def by_framework(witness: Witness, target: Target, tests: list[Test]) -> bool:
    """Run a program of GoogleTest, Catch2 or doctest once, for a report of its own cases."""
    content = target.file.read_bytes()
    options = next((each for mark, each in FRAMEWORKS.items() if mark in content), None)
    if not options:
        return False
    # Where CTest has an entry for each case, the arguments are only a filter.
    command = tests[0].command if len(tests) == 1 else [str(target.file)]
    settings = tests[0].properties
    own = dict(each.split("=", 1) for each in settings.get("ENVIRONMENT", ()) if "=" in each)
    report = witness.reports / f"{uuid4().hex}.xml"

    def attempt(variables: dict[str, str]) -> bool:
        made_to_fail = "WITNESS_FAIL" in variables
        words = [*command, *([] if made_to_fail else (each.format(report) for each in options))]
        passed = succeeds(words, own | variables, settings.get("WORKING_DIRECTORY"))
        return passed if made_to_fail else report.exists() and report.stat().st_size > 0

    witness.record(f"program::{target.name}", attempt, has_cases=True)
    return report.exists()


def run_undeclared(witness: Witness, target: Target) -> None:
    """Run a test program of a project that does not use CTest, where CTest would."""
    command, folder = [str(target.file)], target.file.parent
    if not by_framework(witness, target, [Test(0, "", command, {"WORKING_DIRECTORY": folder})]):
        witness.record(f"program::{target.name}", partial(succeeds, command, folder=folder))


def run_ctest(witness: Witness, mode: str, count: int, changed: Sequence[str]) -> None:
    everything = targets()
    programs = {str(each.file): each for each in everything if each.is_program}
    sources = {each.name: each.sources for each in programs.values()}
    of_tests = {name: own for name, own in sources.items() if TEST_WORD.search(" ".join(own))}
    if mode == "only":
        chosen = [name for name, own in of_tests.items() if not set(own).isdisjoint(changed)]
    else:
        chosen = nearest(of_tests, changed, count)
    build(chosen, everything)

    def is_script(test: Test) -> bool:
        """It may use any program, whereas a test program's needs are known."""
        runs = {programs[word].name for word in test.command if word in programs}
        return runs.isdisjoint(of_tests) and not any("--build" in word for word in test.command)

    tests = listed_tests()
    with_scripts = mode != "only" or SCRIPTS in changed
    if with_scripts and (any(map(is_script, tests)) or not of_tests):
        build(["all"], everything)
        tests = listed_tests()
    if mode == "build":
        return
    scripts = {test.name: test.command for test in tests if with_scripts and is_script(test)}
    wanted = set(scripts if mode == "only" else nearest(scripts, changed, count))

    for file, target in programs.items():
        if target.name not in chosen or not target.file.exists():
            continue
        direct = [test for test in tests if test.command[0] == file]
        if not tests:
            run_undeclared(witness, target)
        elif not (direct and by_framework(witness, target, direct)):
            wanted |= {test.name for test in tests if file in test.command}
    for test in tests:
        if test.name in wanted:
            attempt = partial(through_ctest, test, witness.scratch / "ctest.xml")
            witness.record(f"ctest::{test.name}", attempt)


def main(mode: str, first: str, *rest: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        witness = Witness(Path(scratch))
        if mode != "command":
            run_ctest(witness, mode, int(first), rest)
        else:
            witness.record(f"command::{first}", partial(succeeds, rest), has_programs=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
