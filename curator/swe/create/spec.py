"""A task's tests/ folder: the held tests, the grader, and the spec that it follows."""

from datetime import UTC
from importlib.resources import files
from pathlib import Path

from curator.swe.create.change import Split
from curator.swe.create.reach import allowed_reach
from curator.swe.languages import Language, TestPlan
from curator.swe.verifier.clock import ARCHITECTURES
from curator.swe.verifier.spec import Spec
from curator.swe.verifier.work import DELETED

CORE = "curator.swe.verifier"
GRADER = files(CORE)


def verifier_files(language: Language) -> dict[str, bytes]:
    """The grader and the language's `verifier` folder, each at the path of its import name."""
    found = {"test.sh": (GRADER / "test.sh").read_bytes()}
    for package in (CORE, f"{language.package}.verifier"):
        folder = Path(str(files(package)))
        for file in sorted(folder.rglob("[!.]*")):
            if file.is_file() and file.suffix != ".pyc" and file != GRADER / "test.sh":
                found[f"{package.replace('.', '/')}/{file.relative_to(folder)}"] = file.read_bytes()
    for name in (f"shift.{architecture}" for architecture in ARCHITECTURES.values()):
        found[f"clock/{name}"] = (files("curator.harbor.clock") / name).read_bytes()
    return found


def grading_files(split: Split) -> dict[str, bytes]:
    """All of tests/ but spec.json. A link is stored as its target's name."""
    held = split.change.head.read_all(split.held)
    return {
        **verifier_files(split.language),
        **{f"held/{path}": content for path, content in held.items()},
        **{f"inline/{path}": tests for path, (_, tests) in split.inline.items()},
    }


def unmeasured_spec(split: Split, plan: TestPlan) -> Spec:
    """What is known before any test has run."""
    paths, head = split.language.paths, split.change.head
    merged = split.change.pull.merged_at.astimezone(UTC)
    return Spec(
        verifier=f"{split.language.package}.verifier",
        roles=paths.rules,
        open_build_files=split.opened,
        held={path: head.entries[path].mode if path in head else DELETED for path in split.held},
        inline=list(split.inline),
        near=plan.near,
        command=plan.command,
        build=plan.build,
        compile_seconds=plan.compile_seconds,
        variables=plan.variables,
        settings=plan.settings,
        rebuilt=plan.rebuilt,
        tolerated=plan.tolerated,
        reach=allowed_reach(split),
        # No grading lasts until the next hour, let alone the next day.
        clock=f"{merged.date()}T12:10:00+00:00",
    )
