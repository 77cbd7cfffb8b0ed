"""Puts back the lines of a build file that declare held tests, which no solver could guess."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from .job import Job


def as_text(content: bytes) -> str:
    """Text that `as_bytes` turns back into the same bytes, whatever their encoding."""
    return content.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def declare_tests(job: Job, path: str) -> None:
    """Merge the held change into the solver's own version, keeping both where they meet."""
    before, after = map(as_bytes, json.loads(job.inline[path]))
    with TemporaryDirectory() as folder:
        for name, content in {"solver": job.read(path), "before": before, "held": after}.items():
            Path(folder, name).write_bytes(content)
        merge = ["git", "merge-file", "--union", "--stdout", "solver", "before", "held"]
        job.write(path, subprocess.run(merge, cwd=folder, capture_output=True).stdout)
