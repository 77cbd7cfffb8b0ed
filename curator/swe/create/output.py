"""The output folder, which other creators and readers may be using, and what resuming needs."""

import json
import shutil
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from filelock import FileLock

from curator.files import read_text, write_atomically
from curator.pool.publishing import publish
from curator.swe.create.funnel import CandidateOutcome
from curator.swe.languages import languages

STATE = ".create"
BROKEN_BUILD = "the environment does not build"


class OutputFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._state = root / STATE

    def has_task(self, task_id: str) -> bool:
        folders = (self.root / language.folder / task_id for language in languages().values())
        return any((folder / "task.toml").is_file() for folder in folders)

    @cached_property
    def fixes(self) -> dict[str, str]:
        """The task that holds each patch id."""
        found = {}
        for path in sorted(self.root.glob("*-cc/*/task.toml")):
            with suppress(OSError, ValueError, KeyError):
                found[tomllib.loads(path.read_text("utf-8"))["metadata"]["patch_id"]] = (
                    path.parent.name
                )
        return found

    @contextmanager
    def draft(self, task_id: str) -> Iterator[Path]:
        """An empty folder outside every pool, which one creator has at a time."""
        scratch = self._state / "drafts" / task_id
        with FileLock(self._state / "locks" / task_id):
            shutil.rmtree(scratch, ignore_errors=True)
            (scratch / "task").mkdir(parents=True)
            try:
                yield scratch / "task"
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def publish(self, draft: Path, pool: str, task_id: str) -> None:
        publish(self.root / pool, {task_id: draft})
        self.record(task_id).unlink(missing_ok=True)

    def record(self, task_id: str) -> Path:
        return self._state / "dropped" / f"{task_id}.json"

    def remember(self, outcome: CandidateOutcome, inputs: str) -> None:
        path = self.record(outcome.task_id)
        path.parent.mkdir(parents=True, exist_ok=True)
        record = {"format": 1, "inputs": inputs, **outcome._asdict()}
        write_atomically(path, json.dumps(record, indent=1) + "\n", durable=False)

    def earlier_drop(self, task_id: str, inputs: str) -> CandidateOutcome | None:
        """Why the same inputs made no task before. A failed run or build may have been bad luck."""
        if self.record(task_id).exists():
            with suppress(ValueError, KeyError):
                record = json.loads(read_text(self.record(task_id)))
                settled = record["fate"] == "dropped" and record["reason"] != BROKEN_BUILD
                if settled and record["inputs"] == inputs:
                    return CandidateOutcome(task_id, "dropped", record["reason"], record["detail"])
        return None
