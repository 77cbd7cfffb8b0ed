"""A task's tests/ folder: the held tests, the grader, and the spec that it follows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from curator.swe.create.change import Split
from curator.swe.create.image import write_file
from curator.swe.languages import TestPlan
from curator.swe.verifier.work import DELETED

GRADER = files("curator.swe.verifier")


@dataclass(frozen=True)
class NamedTests:
    fail_to_pass: Sequence[str] = ()
    pass_to_pass: Sequence[str] = ()
    skip: Sequence[str] = ()
    stall_seconds: int = 0
    """How long the tests may do nothing. Without limit while they are being measured."""


@dataclass(frozen=True)
class HeldTests:
    folder: Path
    split: Split
    plan: TestPlan

    def write(self) -> None:
        write_file(self.folder, "test.sh", (GRADER / "test.sh").read_bytes(), executable=True)
        core = [each.name for each in GRADER.iterdir() if each.name.endswith(".py")]
        drivers = ["__init__.py", f"{self.plan.driver}.py", *self.plan.ships]
        for name in core + [f"drivers/{each}" for each in drivers]:
            write_file(self.folder, f"verifier/{name}", (GRADER / name).read_bytes())
        # A link is stored as its target's name, and becomes one only in the verifier.
        for path, content in self.split.change.head.read_all(self.split.held).items():
            write_file(self.folder, f"held/{path}", content)
        for path, (_, tests) in self.split.inline.items():
            write_file(self.folder, f"inline/{path}", tests)

    def name(self, tests: NamedTests) -> None:
        paths, head = self.split.language.paths, self.split.change.head
        spec = {
            "format": 1,
            **vars(self.plan),
            "roles": paths.rules,
            "open_build_files": [path for path in self.split.fix if paths.role(path) == "build"],
            "held": {
                path: head.entries[path].mode if path in head else DELETED
                for path in self.split.held
            },
            "inline": list(self.split.inline),
            **vars(tests),
        }
        write_file(self.folder, "spec.json", json.dumps(spec, indent=1).encode() + b"\n")
