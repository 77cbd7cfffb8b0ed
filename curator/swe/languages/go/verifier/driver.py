"""Plants a Go test that has to fail, and reads `go test -json`. Ids are `package::Test/sub`."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator

from curator.swe.verifier.job import Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, Result

STATUS = {"pass": PASSED, "skip": SKIPPED, "fail": FAILED}

PLANTED = """package {package}

import "testing"

func {name}(t *testing.T) {{
	t.Errorf("got %d, want %d", 1, 2)
}}
"""


def prepare(job: Job) -> list[str]:
    targets = dict(map(package_and_function, job.fail_to_pass))
    return [plant(job, package, function) for package, function in targets.items()]


def package_and_function(test: str) -> tuple[str, str]:
    package, name = test.split("::", 1)
    return package, name.split("/")[0]


def plant(job: Job, package: str, function: str) -> str:
    modules = job.settings["modules"]
    module = max((each for each in modules if f"{package}/".startswith(f"{each}/")), key=len)
    folder = posixpath.normpath(posixpath.join(modules[module], f".{package[len(module) :]}"))
    files = sorted((job.tree / folder).glob("*_test.go"))
    texts = [job.read(f"{folder}/{file.name}").decode(errors="replace") for file in files]
    beside = next(text for text in texts if re.search(rf"^func\s+{function}\b", text, re.MULTILINE))
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", beside, flags=re.DOTALL)
    everything = "".join(texts)
    names = re.findall(r"^func (Test(?!Main\b)\w+)\(", everything, re.MULTILINE)
    name = job.lookalike(names or ["TestExample"], everything)
    # With no underscore in it, the file's name cannot be read as a platform's.
    file = posixpath.normpath(f"{folder}/{name.lower().replace('_', '')}_test.go")
    job.write(file, PLANTED.format(package=code.lstrip("\ufeff").split()[1], name=name).encode())
    return f"{package}::{name}"


def read(job: Job) -> Iterator[Result]:
    for report in job.report_files("*.json"):
        running = set()
        for event in (json.loads(line) for line in report.splitlines() if line.startswith(b"{")):
            show(event.get("Output", ""))
            if "Test" not in event:
                continue
            test = f"{event.get('Package')}::{event['Test']}"
            if event.get("Action") == "run":
                running.add(test)
            elif event.get("Action") in STATUS:
                running.discard(test)
                yield Result(test, STATUS[event["Action"]], event.get("Elapsed", 0.0))
        yield from (Result(test, FAILED) for test in running)


def show(output: str) -> None:
    """With -json, compile errors and failure messages are in the report, and not in the log."""
    if not output.lstrip().startswith(("=== ", "--- PASS")):
        sys.stdout.write(output.encode("ascii", "backslashreplace").decode())
