"""Plants a Go test that has to fail, and reads `go test -json`. Ids are `package::Test/sub`."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, UNFINISHED, Result

STATUS = {"pass": PASSED, "skip": SKIPPED, "fail": FAILED}

# vet is off because each release of Go refuses code that the one before accepted.
GO_TEST = ("go", "test", "-json", "-count=1", "-vet=off", "-timeout=0")
MOST_NAMES = 1000

PLANTED = """package {package}

import "testing"

func {name}(t *testing.T) {{
	t.Errorf("got %d, want %d", 1, 2)
}}
"""


def prepare(job: Job) -> None:
    """Go keeps no test inside a source file."""


def command(job: Job, choice: ChosenTests) -> str:
    if job.command:
        return job.command
    wanted, skipped = functions_by_folder(job, choice.tests), functions_by_folder(job, choice.skip)
    modules = [posixpath.normpath(folder) for folder in job.settings["modules"].values()]
    lines = []
    for number, folder in enumerate(wanted or choice.units):
        around = (each for each in modules if f"{folder}/".startswith(f"{each}/"))
        module = max(around, key=len, default=".")
        words = [*GO_TEST, *["-failfast"] * bool(choice.needed)]
        own = wanted.get(folder, set())
        for option, functions in (("-run", own), ("-skip", skipped.get(folder, own) - own)):
            if 0 < len(functions) <= MOST_NAMES:
                words += [option, f"^({'|'.join(sorted(functions))})$"]
        words.append(f"./{posixpath.relpath(folder, module)}")
        enter = shlex.quote(f"./{module}")
        lines.append(f'(cd {enter} && {shlex.join(words)}) >"$REPORTS/{number}.json"')
        # With -json, compile errors are in the report, and not in the log.
        lines.append(f'grep -F \'"build-output"\' "$REPORTS/{number}.json"')
    return "\n".join(lines)


def functions_by_folder(job: Job, tests: Sequence[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for package, function in map(package_and_function, tests):
        found.setdefault(folder_of(job, package), set()).add(function)
    return found


def folder_of(job: Job, package: str) -> str:
    modules: dict[str, str] = job.settings["modules"]
    module = max((each for each in modules if f"{package}/".startswith(f"{each}/")), key=len)
    return posixpath.normpath(posixpath.join(modules[module], f".{package[len(module) :]}"))


def plant(job: Job) -> list[str]:
    targets = dict(map(package_and_function, job.fail_to_pass))
    return [plant_in(job, package, function) for package, function in targets.items()]


def package_and_function(test: str) -> tuple[str, str]:
    package, name = test.split("::", 1)
    return package, name.split("/")[0]


def plant_in(job: Job, package: str, function: str) -> str:
    folder = folder_of(job, package)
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
        running: dict[str, list[str]] = {}
        lines = (line for line in report.splitlines() if line[:1] + line[-1:] == b"{}")
        for event in filter(lambda event: "Test" in event, map(json.loads, lines)):
            test, action = f"{event.get('Package')}::{event['Test']}", event.get("Action")
            if action == "run":
                running[test] = []
            elif action == "output" and not event["Output"].lstrip().startswith(("=== ", "--- ")):
                running.get(test, []).append(event["Output"])
            elif action in STATUS:
                output = "".join(running.pop(test, ()))
                detail = output if action == "fail" else ""
                message = re.sub(r"^\s*\S+\.go:\d+: ", "", detail)
                yield Result(test, STATUS[action], event.get("Elapsed", 0.0), message, detail)
        for test, printed in running.items():
            yield Result(test, FAILED, message=UNFINISHED, detail="".join(printed))
