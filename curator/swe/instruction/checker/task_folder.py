"""Reads the evidence from a Harbor task's folder, whoever made it."""

import re
import tarfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from curator.contract import BadInput
from curator.files import MEBIBYTE, read_bytes
from curator.swe.change.patch import MAX_PATCH, FilePatch, apply_patch, parse, read_patch
from curator.swe.change.paths import is_prose
from curator.swe.instruction.checker.evidence import (
    FILE_LIMIT,
    Evidence,
    as_text,
    changelog_of,
    is_text,
)
from curator.swe.instruction.revision import Revision

TREE_LIMIT = 1024 * MEBIBYTE
FIX = "solution/fix.patch"
BUG = "environment/bug.patch"
"""Takes the merged tree back to the unfixed one."""

_HEREDOC = re.compile(r"^([^\n]*<<-?\s*['\"]?(\w+)['\"]?[^\n]*)\n(.*?\n)\2$", re.M | re.S)


def read_evidence(folder: Path, step: Path | None = None) -> Evidence:
    """`step` is the folder that holds solution/, in a task of several steps."""
    step = step or folder
    fix, bug = (read_patch(path) if path.is_file() else [] for path in (step / FIX, folder / BUG))
    patched = {path for each in (*fix, *bug) for path in (each.path, each.old_path)}
    unfixed = _read_archives(folder / "environment", patched)
    if unfixed and fix and bug:
        # An archive can also be any other thing that an image needs.
        with suppress(BadInput):
            fixed = _applied(unfixed, step / FIX)
            return Evidence.of_trees(unfixed, fixed, _applied(unfixed, folder / BUG, reverse=True))
    tree = {path: as_text(content) for path, content in unfixed.items() if is_text(content)}
    tree = tree or {p: text for p, text in _text_files(folder / "environment") if not _is_patch(p)}
    changes = [_hunks(each) for each in fix] or list(_solution(step / "solution", tree))
    rest = [_hunks(each).undone for each in bug if each.path not in {each.path for each in fix}]
    tests = [file for file in rest if not is_prose(file.path) and file.path[0] != "."]
    if not tests:
        held = [folder / "tests", *sorted(folder.glob("steps/*/tests"))]
        tests = [
            Revision(f"{each.relative_to(folder).as_posix()}/{path}", "", text)
            for each in held
            for path, text in _text_files(each)
        ]
    return Evidence(
        tree=tree,
        tree_is_whole=False,
        fix=[file for file in changes if not (is_prose(file.path) or _holds_tests(file))],
        tests=[file for file in tests if not is_prose(file.path)],
        changelog=changelog_of([*changes, *rest]),
    )


def _applied(files: Mapping[str, bytes], patch: Path, *, reverse: bool = False) -> dict[str, bytes]:
    changed = apply_patch(files, read_bytes(patch, MAX_PATCH), reverse=reverse)
    return {path: content or b"" for path, content in changed.items()}


def _holds_tests(file: Revision) -> bool:
    """A solution may write tests of its own, whose examples an instruction is free to give."""
    return "test" in file.path.lower() and bool(re.search(file.conventions.test, file.after, re.M))


def _hunks(patch: FilePatch) -> Revision:
    return Revision(patch.path, patch.side("-"), patch.side("+"))


def _solution(folder: Path, tree: Mapping[str, str]) -> Iterator[Revision]:
    """The patches in a solution, and the files that it holds or writes."""
    by_name = {PurePosixPath(path).name: text for path, text in tree.items()}
    for path, text in _text_files(folder):
        yield from map(_hunks, parse(text.encode()))
        written = [] if _is_patch(path) else [(path, text)]
        if path.endswith(".sh"):
            written = [*_here_documents(text), (path, _script_text(text))]
        for name, content in written:
            yield Revision(name, by_name.get(PurePosixPath(name).name, ""), content)


def _here_documents(script: str) -> Iterator[tuple[str, str]]:
    """The path and text of each file that a script writes out."""
    for command, _, body in _HEREDOC.findall(script):
        target = re.search(r"(?:>|\btee)\s*['\"]?([\w./-]+)", command)
        if target and not re.search(r"^@@ ", body, re.M):
            yield target[1], body


def _script_text(script: str) -> str:
    """What a script's `sed` commands write; its other commands say nothing of the fix."""
    return "\n".join(new for _, new in re.findall(r"['\"]s([/|#]).+?\1(.+?)\1g?['\"]", script))


def _is_patch(path: str) -> bool:
    return path.endswith((".patch", ".diff"))


def _text_files(folder: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(folder.rglob("*")):
        is_small = path.is_file() and not path.is_symlink() and path.stat().st_size <= FILE_LIMIT
        if is_small and is_text(content := read_bytes(path)):
            yield path.relative_to(folder).as_posix(), as_text(content)


def _read_archives(folder: Path, patched: Collection[str]) -> dict[str, bytes]:
    """Their small files, and those that are `patched`. A link is its target's name, as in git."""
    tree: dict[str, bytes] = {}
    size = 0
    for path in sorted((*folder.glob("*.tar*"), *folder.glob("*.tgz"))):
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    size += member.size + tarfile.BLOCKSIZE
                    if size > TREE_LIMIT:
                        raise BadInput(f"{path}: unpacks to over {TREE_LIMIT // MEBIBYTE} MiB")
                    name = member.name.removeprefix("./")
                    is_wanted = member.isfile() and (member.size <= FILE_LIMIT or name in patched)
                    if is_wanted and (file := archive.extractfile(member)):
                        tree[name] = file.read()
                    elif member.issym():
                        tree[name] = member.linkname.encode(errors="replace")
        except (tarfile.TarError, EOFError, OSError) as error:
            raise BadInput(f"{path}: not a readable archive: {error}") from None
    return tree
