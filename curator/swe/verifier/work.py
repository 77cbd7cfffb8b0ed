"""Taking the source changes, and nothing else, out of the patch that an agent's work became."""

import os
import posixpath
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from curator.swe.verifier.job import Job, remove

DELETED, LINK, SUBMODULE = "000000", "120000", "160000"


class FileEdit(NamedTuple):
    path: str
    mode: str
    content: bytes
    before: bytes = b""


def read_edits(repository: Path, patch: Path, wanted: Callable[[str], bool]) -> Iterator[FileEdit]:
    """The patch goes to git's index alone, where git refuses any path outside the tree."""

    def git(*arguments: str, stdin: bytes = b"") -> bytes:
        command = ["git", f"--git-dir={repository}", *arguments]
        return subprocess.check_output(command, input=stdin, cwd=repository)

    if not patch.stat().st_size:
        return
    git("apply", "--cached", "--whitespace=nowarn", str(patch))
    fields = git("diff-index", "--cached", "-z", "--no-renames", "HEAD").split(b"\0")
    changed = []
    for facts, name in zip(fields[:-1:2], fields[1::2], strict=True):
        _, mode, _, blob, _ = facts.decode().split()
        path = os.fsdecode(name)
        # A link can stand for a folder, such as node_modules or tests.
        if mode == SUBMODULE or not wanted(path) or (mode == LINK and not wanted(f"{path}/")):
            print(f"not source, so left out: {path!r}")
        elif mode == DELETED:
            yield FileEdit(path, mode, b"")
        else:
            changed.append((path, mode, blob))
    blobs = git("cat-file", "--batch", stdin="".join(f"{b}\n" for _, _, b in changed).encode())
    start = 0
    for path, mode, _ in changed:
        body = blobs.index(b"\n", start) + 1
        end = body + int(blobs[start:body].split()[2])
        start = end + 1
        if mode == LINK and _leads_out(path, os.fsdecode(blobs[body:end])):
            print(f"a link out of the tree, so left out: {path!r}")
        else:
            yield FileEdit(path, mode, blobs[body:end])


def _leads_out(path: str, target: str) -> bool:
    reached = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
    return reached.partition("/")[0] in ("", "..")


def apply(job: Job, edit: FileEdit) -> None:
    """Files that are not edited keep their times, so a warm build stays warm."""
    if edit.mode != DELETED:
        job.write(edit.path, edit.content, edit.mode)
        return
    place = job.tree / edit.path
    if place.parent.is_dir() and place.parent.resolve().is_relative_to(job.tree.resolve()):
        remove(place)
        with suppress(OSError):
            for folder in list(Path(edit.path).parents)[:-1]:
                (job.tree / folder).rmdir()
