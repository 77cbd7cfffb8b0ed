"""A task's tests/ folder: the held tests, the grader, and the spec that it follows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from curator.swe.create.change import Split
from curator.swe.languages import Language, TestPlan
from curator.swe.verifier.work import DELETED

CORE = "curator.swe.verifier"
GRADER = files(CORE)


def verifier_files(language: Language) -> dict[str, bytes]:
    """The grader and the language's `verifier` folder, each at the path of its import name."""
    found = {}
    for package in (CORE, f"{language.package}.verifier"):
        folder = Path(str(files(package)))
        for file in sorted(folder.rglob("[!.]*")):
            if file.is_file() and file.suffix != ".pyc" and file != GRADER / "test.sh":
                found[f"{package.replace('.', '/')}/{file.relative_to(folder)}"] = file.read_bytes()
    return found


@dataclass(frozen=True)
class NamedTests:
    fail_to_pass: Sequence[str] = ()
    pass_to_pass: Sequence[str] = ()
    skip: Sequence[str] = ()
    stall_seconds: int = 0
    """How long the tests may do nothing. Without limit while they are being measured."""


def grading_files(split: Split, plan: TestPlan, tests: NamedTests) -> dict[str, bytes]:
    """The files of a task's tests/ folder."""
    language, head = split.language, split.change.head
    spec = {
        "format": 2,
        "verifier": f"{language.package}.verifier",
        **vars(plan),
        "roles": language.paths.rules,
        "open_build_files": split.opened,
        "held": {path: head.entries[path].mode if path in head else DELETED for path in split.held},
        "inline": list(split.inline),
        **vars(tests),
    }
    return {
        "test.sh": (GRADER / "test.sh").read_bytes(),
        "spec.json": json.dumps(spec, indent=1).encode() + b"\n",
        **verifier_files(language),
        # A link is stored as its target's name, and becomes one only in the verifier.
        **{f"held/{path}": content for path, content in head.read_all(split.held).items()},
        **{f"inline/{path}": tests for path, (_, tests) in split.inline.items()},
    }
