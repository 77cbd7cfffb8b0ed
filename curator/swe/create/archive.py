"""A commit's files as an archive that has the same bytes wherever it is made."""

import gzip
import os
import re
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath

from curator.files import MEBIBYTE
from curator.swe.sources.git import EXECUTABLE, LINK, SUBMODULE, GitFailed, Tree, git_text
from curator.swe.sources.pull_request import Dropped

AGENT_ID = 4242
MODIFIED = 946684800
"""Long before any build, so that build tools take an edited file as newer."""
LARGEST_TREE = 1024 * MEBIBYTE
LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\nsize \d+\n")


def check_paths(tree: Tree) -> None:
    """Git's own commands make no such tree, but a repository can hold one."""
    for path in tree.entries:
        parts = path.split("/")
        through = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
        if {"", ".", "..", ".git"} & set(map(str.lower, parts)) or any(
            each in tree.entries for each in through
        ):
            raise Dropped("a path leads outside the tree", repr(path))


def archive_of(tree: Tree) -> bytes:
    """A tree as a .tar.gz. `git archive` obeys export-ignore, and so often leaves tests out."""
    folders: set[PurePosixPath] = {PurePosixPath()}
    room = LARGEST_TREE
    file = BytesIO()
    with (
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w", format=tarfile.GNU_FORMAT) as archive,
    ):
        for path, mode, content in _files(tree):
            if (room := room - len(content)) < 0:
                raise Dropped("the tree is too large", f"over {LARGEST_TREE // MEBIBYTE} MiB")
            for folder in reversed(PurePosixPath(path).parents):
                if folder not in folders:
                    folders.add(folder)
                    archive.addfile(_entry(str(folder), tarfile.DIRTYPE, 0o755))
            if mode == LINK:
                entry = _entry(path, tarfile.SYMTYPE, 0o777)
                entry.linkname = os.fsdecode(content)
            else:
                entry = _entry(path, tarfile.REGTYPE, 0o755 if mode == EXECUTABLE else 0o644)
                entry.size = len(content)
            archive.addfile(entry, BytesIO(content))
    return file.getvalue()


def _entry(path: str, kind: bytes, permissions: int) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(path)
    entry.type, entry.mode, entry.mtime = kind, permissions, MODIFIED
    entry.uid = entry.gid = AGENT_ID
    return entry


def _files(tree: Tree) -> Iterator[tuple[str, str, bytes]]:
    """With the content of submodules and large files, where the clone has it."""
    check_paths(tree)
    paths = iter(tree.paths)
    while batch := list(islice(paths, 2000)):
        for path, content in tree.read_all(batch).items():
            yield path, tree.entries[path].mode, _large_file(tree, content)
    for folder, entry in tree.entries.items():
        if entry.mode == SUBMODULE and (module := _submodule(tree.clone / folder, entry.blob)):
            for path, mode, content in _files(module):
                yield f"{folder}/{path}", mode, content


def _submodule(checkout: Path, commit: str) -> Tree | None:
    with suppress(GitFailed):
        if (checkout / ".git").exists():
            git_text(checkout, "cat-file", "-e", commit)
            return Tree(checkout, commit)
    return None


def _large_file(tree: Tree, content: bytes) -> bytes:
    if pointer := LFS_POINTER.fullmatch(content):
        name = pointer[1].decode()
        store = tree.clone / git_text(tree.clone, "rev-parse", "--git-common-dir") / "lfs/objects"
        with suppress(FileNotFoundError):
            return (store / name[:2] / name[2:4] / name).read_bytes()
    return content
