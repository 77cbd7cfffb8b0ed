"""A task's tests/ folder: the held tests, the grader, and the spec that it follows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from curator.swe.create.change import Split
from curator.swe.create.image import write_file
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


@dataclass(frozen=True)
class HeldTests:
    folder: Path
    split: Split
    plan: TestPlan

    def write(self) -> None:
        write_file(self.folder, "test.sh", (GRADER / "test.sh").read_bytes(), executable=True)
        for path, content in verifier_files(self.split.language).items():
            write_file(self.folder, path, content)
        # A link is stored as its target's name, and becomes one only in the verifier.
        for path, content in self.split.change.head.read_all(self.split.held).items():
            write_file(self.folder, f"held/{path}", content)
        for path, (_, tests) in self.split.inline.items():
            write_file(self.folder, f"inline/{path}", tests)

    def name(self, tests: NamedTests) -> None:
        paths, head = self.split.language.paths, self.split.change.head
        spec = {
            "format": 2,
            "verifier": f"{self.split.language.package}.verifier",
            **vars(self.plan),
            "roles": paths.rules,
            "open_build_files": self.split.opened,
            "held": {
                path: head.entries[path].mode if path in head else DELETED
                for path in self.split.held
            },
            "inline": list(self.split.inline),
            **vars(tests),
        }
        write_file(self.folder, "spec.json", json.dumps(spec, indent=1).encode() + b"\n")
