"""Reading a clone through git's plumbing, which runs none of its code and changes nothing."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from curator.contract import CouldNotRun

EXECUTABLE, LINK, SUBMODULE = "100755", "120000", "160000"

# Set by a git hook that calls us, these would point every command at another repository.
_LOCATORS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
# Reading from a partial clone would otherwise download into it.
_READ_ONLY = {"GIT_NO_LAZY_FETCH": "1", "GIT_NO_REPLACE_OBJECTS": "1"}


class GitFailed(CouldNotRun):
    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(f"{folder}: git: {cause}")
        self.cause = cause


def git(
    folder: Path, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATORS}
    done = subprocess.run(
        ["git", "-C", str(folder), *arguments],
        input=stdin,
        capture_output=True,
        env={**inherited, **_READ_ONLY, **(env or {})},
    )
    if done.returncode:
        raise GitFailed(folder, done.stderr.decode(errors="replace").strip())
    return done.stdout


def git_text(folder: Path, *arguments: str) -> str:
    return git(folder, *arguments).decode(errors="replace").strip()


def read_blobs(clone: Path, blobs: Iterable[str]) -> list[bytes]:
    wanted = "".join(f"{blob}\n" for blob in blobs)
    stream = BytesIO(git(clone, "cat-file", "--batch", stdin=wanted.encode()))
    contents = []
    while header := stream.readline().split():
        if header[-1] == b"missing":
            raise GitFailed(clone, f"object {header[0].decode()} is missing")
        contents.append(stream.read(int(header[-1])))
        stream.read(1)
    return contents


class TreeEntry(NamedTuple):
    mode: str
    blob: str


class Tree:
    """The files of one commit, by their paths from the repository's root."""

    def __init__(self, clone: Path, commit: str) -> None:
        self.clone = clone
        self.commit = commit

    @cached_property
    def entries(self) -> dict[str, TreeEntry]:
        entries = {}
        listing = git(self.clone, "ls-tree", "-rz", "--full-tree", self.commit)
        for line in listing.split(b"\0")[:-1]:
            facts, path = line.split(b"\t", 1)
            mode, _, blob = facts.decode().split()
            entries[os.fsdecode(path)] = TreeEntry(mode, blob)
        return entries

    @cached_property
    def paths(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.mode != SUBMODULE]

    def __contains__(self, path: str) -> bool:
        return path in self.entries and self.entries[path].mode != SUBMODULE

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The content of those of `paths` that exist, with one call of git."""
        present = [path for path in paths if path in self]
        blobs = [self.entries[path].blob for path in present]
        return dict(zip(present, read_blobs(self.clone, blobs) if blobs else [], strict=True))

    def read(self, path: str) -> bytes:
        """Empty if there is no such file."""
        return self.read_all([path]).get(path, b"")

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", errors="replace")
