"""Reading a task of format 1, and rebuilding its pull request from the task's folder alone."""

import os
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from curator.contract import BadInput
from curator.files import parse_json, read_bytes, unknown, validate
from curator.harbor.task import HarborTask
from curator.swe.create.archive import LARGEST_TREE
from curator.swe.create.change import Split, split_change
from curator.swe.languages import languages
from curator.swe.sources.git import EXECUTABLE, LINK, GitFailed, Tree, TreeEntry
from curator.swe.sources.pull_request import PullRequest
from curator.swe.sources.scratch import ScratchRepository, scratch_repository
from curator.swe.verifier.work import DELETED

# One of these is in every test command that was worked out, and not taken from config.yaml.
OUR_COMMANDS = (
    "pytest --assert=plain ./",
    "go test -json -count=1 -vet=off -timeout=5m -skip",
    "cargo test --offline --manifest-path",
    '/app/node_modules/.bin:"$PATH"',
    '/app/node_modules/.bin\':"$PATH"',
    "-Dmaven.test.failure.ignore -DfailIfNoTests=false",
    "--init-script /opt/env/gradle/init.gradle",
    'python3 -I "$HELPERS/native_runner.py"',
)


class _Spec(BaseModel):
    command: str
    held: dict[str, str]
    inline: list[str]


class _Provenance(BaseModel):
    language: str
    repository: str
    pull_request: int
    merged_at: datetime


@dataclass(frozen=True)
class OutdatedTask:
    task: HarborTask
    split: Split
    own_command: str | None
    """The test command, if the user wrote it."""


def is_outdated(folder: Path) -> bool:
    """Whether a task carries the verifier of format 1."""
    return all((folder / "tests" / each).is_file() for each in ("verifier/grade.py", "spec.json"))


@contextmanager
def read_stored(folder: Path) -> Iterator[OutdatedTask]:
    """Its trees are in a temporary repository, which lasts as long as the context."""
    task = HarborTask.load(folder)
    path = folder / "tests/spec.json"
    spec = validate(_Spec, parse_json(read_bytes(path), path), path)
    facts = validate(_Provenance, task.settings.metadata, f"{folder / 'task.toml'}: metadata")
    if facts.language not in languages():
        raise BadInput(
            f"{folder / 'task.toml'}: {unknown('language', facts.language, languages())}"
        )
    owner, _, name = facts.repository.partition("/")
    with scratch_repository() as scratch:
        base = _unpacked(scratch, folder / "environment/tree.tar.gz")
        head = _merged(scratch, base, folder, spec)
        pull = PullRequest(
            scratch.folder, owner, name, facts.pull_request, base, head, facts.merged_at, title=""
        )
        is_ours = any(mark in spec.command for mark in OUR_COMMANDS)
        yield OutdatedTask(
            task, split_change(pull, facts.language), None if is_ours else spec.command
        )


def _unpacked(scratch: ScratchRepository, path: Path) -> str:
    """The id of the tree in an archive. Nothing is extracted to a path that the archive names."""
    modes, contents = {}, []
    room = LARGEST_TREE
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                if (room := room - member.size) < 0:
                    raise BadInput(f"{path}: holds more than a task's tree may")
                name = member.name.removeprefix("./")
                if member.issym():
                    modes[name] = LINK
                    contents.append(os.fsencode(member.linkname))
                elif file := archive.extractfile(member):
                    modes[name] = EXECUTABLE if member.mode & 0o100 else "100644"
                    contents.append(file.read())
    except (tarfile.TarError, EOFError, OSError) as error:
        raise BadInput(f"{path}: not a readable archive: {error}") from None
    blobs = zip(modes, scratch.store_all(contents), strict=True)
    return scratch.tree({name: TreeEntry(modes[name], blob) for name, blob in blobs})


def _merged(scratch: ScratchRepository, base: str, folder: Path, spec: _Spec) -> str:
    """The id of the merged tree. It is made of the fix and the held tests, as a user left them."""

    def patched(name: str, reverse: bool = False) -> dict[str, TreeEntry]:
        try:
            tree = scratch.patched(base, read_bytes(folder / name), reverse)
        except GitFailed as error:
            raise BadInput(f"{folder / name}: does not fit the tree: {error.cause}") from None
        return Tree(scratch.folder, tree).entries

    entries = patched("solution/fix.patch")
    if spec.inline:
        whole = patched("environment/bug.patch", reverse=True)
        entries |= {path: whole[path] for path in spec.inline if path in whole}
    for path, mode in spec.held.items():
        if ".." in path.split("/"):
            raise BadInput(f"{folder / 'tests/spec.json'}: held: {path!r} leads outside the task")
        entries.pop(path, None)
        if mode != DELETED:
            entries[path] = TreeEntry(
                mode, scratch.store(read_bytes(folder / f"tests/held/{path}"))
            )
    return scratch.tree(entries)
