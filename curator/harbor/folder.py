"""A Harbor task as a value, and the one writer of its folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curator.contract import BadInput

SCHEMA_VERSION = "1.4"
SCRIPTS = ("solution/solve.sh", "tests/test.sh")

Contents = Mapping[str, bytes | str]
"""Files by their paths within a folder."""


class PathOutside(BadInput):
    """A file's path would lead out of the folder that is being written."""


@dataclass(frozen=True)
class TaskContent:
    instruction: str
    settings: Mapping[str, Any]
    """The tables of task.toml, less its schema version."""
    environment: Contents
    solution: Contents
    tests: Contents

    def files(self) -> dict[str, bytes | str]:
        import tomlkit

        parts = {"environment": self.environment, "solution": self.solution, "tests": self.tests}
        return {
            "instruction.md": self.instruction,
            "task.toml": tomlkit.dumps({"schema_version": SCHEMA_VERSION, **self.settings}),
            **{f"{part}/{path}": parts[part][path] for part in parts for path in parts[part]},
        }

    def write(self, folder: Path) -> None:
        """Into a folder that is empty or missing."""
        write_files(folder, self.files())


def write_files(folder: Path, files: Contents) -> None:
    """Plain files that every user in a container can read, whatever our umask."""
    folders: set[Path] = set()
    for path, content in files.items():
        parts = path.split("/")
        if {"", ".", ".."} & set(parts):
            raise PathOutside(f"{path!r} leads outside {folder}")
        for place in (folder.joinpath(*parts[:depth]) for depth in range(len(parts))):
            if place not in folders:
                place.mkdir(parents=True, exist_ok=True)
                place.chmod(0o755)
                folders.add(place)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
        (folder / path).chmod(0o755 if path in SCRIPTS else 0o644)
