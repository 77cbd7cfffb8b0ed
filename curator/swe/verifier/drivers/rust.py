"""Rust: grafts the held tests into the solver's files, and reads libtest's result files.

A test's id is the root file of its crate, then its path there: `src/lib.rs::uri::tests::empty`.
"""

import posixpath
import re
from collections.abc import Iterator

from ..job import Job
from ..reports import FAILED, PASSED, SKIPPED, Result
from .build_files import as_bytes, as_text, declare_tests
from .rust_items import Module, graft

# One for each macro, since the solver's code can shadow any of them.
FAILURES = ("assert!(1 > 2)", "assert_eq!(1, 2)", "assert_ne!(1, 1)")
STATUSES = {"ok": PASSED, "ignored": SKIPPED, "failed": FAILED}
LINE = re.compile(r"^(ok|ignored|failed)\b.* (\S+)$", re.MULTILINE)


def prepare(job: Job) -> list[str]:
    held = dict(job.settings["unchanged_tests"])
    for path, content in job.inline.items():
        if path.endswith(".rs"):
            held[path] = as_text(content)
        else:
            declare_tests(job, path)
    for path, tests in held.items():
        source = as_text(job.read(path))
        if source and (grafted := graft(source, tests)) != source:
            job.write(path, as_bytes(grafted))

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
    """The file and offset where a module ends, and its id. One made by a macro gives its parent."""
    path, *steps = wanted.split("::")
    reached, folder, offset = path, posixpath.dirname(path), 0
    module = Module(as_text(job.read(path)))
    for step in steps:
        item = next((each for each in module.items if each.name == f"mod {step}"), None)
        folder = posixpath.join(folder, step.removeprefix("r#"))
        if item and item.body:
            module, offset = module.inside(item.body), offset + item.body[0]
        elif item and (file := next(filter(job.read, (f"{folder}.rs", f"{folder}/mod.rs")), "")):
            path, module, offset = file, Module(as_text(job.read(file))), 0
        else:
            break
        reached += f"::{step}"
    return path, offset + len(module.text), reached


def read(job: Job) -> Iterator[Result]:
    for report in job.report_files("*.log"):
        root, _, lines = as_text(report).partition("\n")
        for status, name in LINE.findall(lines):
            yield Result(f"{root}::{name}", STATUSES[status])
