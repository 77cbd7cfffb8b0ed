"""Rust: grafts the held tests into the solver's files, and reads libtest's result files.

A test's id is the root file of its crate, then its path there: `src/lib.rs::uri::tests::empty`.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator

from curator.swe.languages.rust.verifier.items import Module, graft
from curator.swe.verifier.build_files import as_bytes, as_text, declare_tests
from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, Result

# One for each macro, since the solver's code can shadow any of them.
FAILURES = ("assert!(1 > 2)", "assert_eq!(1, 2)", "assert_ne!(1, 1)")
STATUSES = {"ok": PASSED, "ignored": SKIPPED, "failed": FAILED}
LINE = re.compile(r"^(ok|ignored|failed)\b.* (\S+)$", re.MULTILINE)
# Without its line, which any edit above it moves.
DOCTEST = re.compile(r"^(ok|ignored|failed)\b.*? (\S+\.rs) - (.*?) ?\(line (\d+)\)", re.MULTILINE)
PANIC = re.compile(r"^thread '(\S+)'[^\n]* panicked at [^\n]*\n([^\n]*)(?:\n[^\n]+)*", re.MULTILINE)
MOST_FILTERS = 1000


def prepare(job: Job) -> None:
    held = {path: tests for path, tests in job.settings["own_tests"].items() if path in job.written}
    for path, content in job.inline.items():
        if path.endswith(".rs"):
            held[path] = as_text(content)
        else:
            declare_tests(job, path)
    for path, tests in held.items():
        source = as_text(job.read(path))
        if source and (grafted := graft(source, tests)) != source:
            job.write(path, as_bytes(grafted))


def command(job: Job, choice: ChosenTests) -> str:
    """One call a unit, so that a target which does not compile leaves the others alone."""
    filters: dict[str, set[str]] = {}
    for test in choice.tests:
        root, _, name = test.partition("::")
        filters.setdefault(root, set()).add(_filter(name))
    is_known = filters and filters.keys() <= set(choice.units)
    lines = []
    for number, unit in enumerate(choice.units):
        words = job.settings["commands"][unit]
        if "--doc" in words:
            lines.append(f'{shlex.join(words)} -- --logfile "$REPORTS/{number}.doc"')
        elif not is_known or len(filters.get(unit, ())) > MOST_FILTERS:
            lines.append(shlex.join(words))
        elif unit in filters:
            lines.append(shlex.join([*words, "--", *sorted(filters[unit])]))
    return job.command or "\n".join(lines)


def _filter(name: str) -> str:
    """A macro may make a module of cases from one function, and name them after their values."""
    module = name.rpartition("::")[0]
    return name if not module or module.endswith(("test", "tests")) else f"{module}::"


def plant(job: Job) -> list[str]:
    names: dict[str, list[str]] = {}
    for test in job.fail_to_pass:
        module, _, name = test.rpartition("::")
        names.setdefault(module, []).append(name)
    return [test for module in names for test in _plant(job, module, names[module])]


def _plant(job: Job, module: str, names: list[str]) -> Iterator[str]:
    path, end, reached = _find(job, module)
    source = as_text(job.read(path))
    added = ""
    for failure in FAILURES:
        name = job.lookalike(names, taken=source + added)
        added += f"\n#[test]\nfn {name}() {{ {failure}; }}\n"
        yield f"{reached}::{name}"
    job.write(path, as_bytes(source[:end] + added + source[end:]))


def _find(job: Job, wanted: str) -> tuple[str, int, str]:
    """The file and offset where a module ends, and its id. One made by a macro gives its parent.

    This follows the reference's files and not the solver's `mod` lines. Where those lead to
    tests of the solver's own, the planted ones never run.
    """
    sources = {*job.settings["own_tests"], *job.inline}
    files = {*sources, *job.settings["test_files"]}
    path, *steps = wanted.split("::")
    here = reached = root = path
    module, offset = Module(as_text(job.read(path))), 0
    for depth, step in enumerate(steps, 1):
        stem = posixpath.join(posixpath.dirname(root), *steps[:depth]).replace("r#", "")
        file = next((each for each in (f"{stem}.rs", f"{stem}/mod.rs") if each in files), None)
        inside = module.items if here == reached else ()
        item = next((each for each in inside if each.name == f"mod {step}"), None)
        here += f"::{step}"
        if item and item.body and (item.is_test or path not in sources or not file):
            reached, module, offset = here, module.inside(item.body), offset + item.body[0]
        elif file:
            reached, module, offset, path = here, Module(as_text(job.read(file))), 0, file
    return path, offset + len(module.text), reached


def read(job: Job) -> Iterator[Result]:
    for report in job.report_files("*.log"):
        root, _, lines = as_text(report).partition("\n")
        lines, _, printed = lines.partition("\0")
        panics = {panic[1]: (panic[2], panic[0]) for panic in PANIC.finditer(printed)}
        for status, name in LINE.findall(lines):
            message, detail = panics.get(name, ("", "")) if status == "failed" else ("", "")
            yield Result(f"{root}::{name}", STATUSES[status], 0.0, message, detail)
    for report in job.report_files("*.doc"):
        found = DOCTEST.findall(as_text(report))
        for status, file, item, line in sorted(found, key=lambda each: int(each[3])):
            below = as_text(job.read(file)).split("\n", int(line))[-1]
            test, example = f"{file}::doctest {item}".strip(), below.partition("```")[0]
            yield Result(test, STATUSES[status], detail=example, home=file)
