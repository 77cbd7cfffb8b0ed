"""What a Harbor task's folder shows of its unfixed tree, its fix and its held tests."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from pathlib import Path, PurePosixPath

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from curator.contract import BadInput
from curator.files import MEBIBYTE, read_bytes
from curator.swe.change.syntax import Outline, is_code, outline

FILE_LIMIT = 2 * MEBIBYTE
TREE_LIMIT = 1024 * MEBIBYTE

_PROSE_SUFFIXES = {".md", ".mdx", ".rst", ".adoc", ".markdown", ".rdoc", ".textile"}
_CHANGELOG = re.compile(
    r"(^|/)(change_?log|changes|history|news|release[-_ ]?notes|whats_?new|\.changeset|"
    r"newsfragments|unreleased)([-_.][\w.-]*)?(/|$)",
    re.IGNORECASE,
)
_HEREDOC = re.compile(r"^([^\n]*<<-?\s*['\"]?(\w+)['\"]?[^\n]*)\n(.*?\n)\2$", re.M | re.S)


def is_changelog(path: str) -> bool:
    return not is_code(path) and bool(_CHANGELOG.search(path))


def is_prose(path: str) -> bool:
    return is_changelog(path) or PurePosixPath(path).suffix.lower() in _PROSE_SUFFIXES


@dataclass(frozen=True)
class Edit:
    """One file before and after. With no tree to start from, these hold the hunks alone."""

    path: str
    before: str
    after: str

    @cached_property
    def old(self) -> Outline:
        return outline(self.path, self.before)

    @cached_property
    def new(self) -> Outline:
        return outline(self.path, self.after)

    @cached_property
    def new_rows(self) -> frozenset[int]:
        known = {line.strip() for line in self.before.split("\n")}
        rows = enumerate(self.after.split("\n"))
        return frozenset(row for row, line in rows if line.strip() not in known)


@dataclass(frozen=True)
class Evidence:
    tree: dict[str, str]
    tree_is_whole: bool
    patch: list[PatchedFile]
    fix: list[Edit]
    tests: list[Edit]
    changelog: list[str]

    @cached_property
    def code(self) -> str:
        """All that the solver can read, prose aside."""
        known = self.tree | {edit.path: edit.before for edit in self.fix}
        return "\n".join(text for path, text in known.items() if not is_prose(path))

    def has_name(self, name: str) -> bool:
        # The name comes first in the pattern, so that the search can skip ahead to it.
        word = re.escape(name)
        return re.search(rf"{word}(?!\w)(?<!\w{word})", self.code) is not None

    def declares(self, name: str) -> bool:
        """Whether a Python or JavaScript class has this method, which a new one may override."""
        word = re.escape(name)
        return re.search(rf"def {word}\(|\n[ \t]+{word} ?\(.*\) \{{", self.code) is not None


def read_evidence(folder: Path) -> Evidence:
    environment = folder / "environment"
    tree = _read_archives(environment)
    tree_is_whole = bool(tree)
    if not tree_is_whole:
        tree = dict(_text_files(environment))
        tree = {path: text for path, text in tree.items() if not _is_patch(path)}
    patch, scripts = _read_solution(folder / "solution", tree)
    fix = {file.path: _apply(file, tree) for file in patch}
    whole_change = [
        _apply(file, tree, reverse=True) for file in _read_patch(environment / "bug.patch")
    ]
    tests = []
    for edit in whole_change:
        fixed = fix.get(edit.path)
        rest = Edit(edit.path, fixed.after, edit.after) if fixed else edit
        if rest.new_rows and not edit.path.startswith(".") and (tree_is_whole or not fixed):
            tests.append(rest)
    if not (tree_is_whole and whole_change) and all(is_prose(edit.path) for edit in tests):
        tests = [Edit(path, "", text) for path, text in _text_files(folder / "tests")]
    notes = {edit.path: edit for edit in (*fix.values(), *whole_change) if is_changelog(edit.path)}
    return Evidence(
        tree=tree,
        tree_is_whole=tree_is_whole,
        patch=patch,
        fix=[edit for edit in (*fix.values(), *scripts) if not is_prose(edit.path)],
        tests=[edit for edit in tests if not is_prose(edit.path)],
        changelog=[_added_text(edit) for edit in notes.values()],
    )


def _added_text(edit: Edit) -> str:
    lines = edit.after.split("\n")
    rows = sorted(edit.new_rows)
    return "".join(("" if row - 1 in edit.new_rows else "\n") + lines[row] + "\n" for row in rows)


def _read_solution(folder: Path, tree: dict[str, str]) -> tuple[list[PatchedFile], list[Edit]]:
    """The fix as patches or, where it is a script, the files that it holds or writes."""
    patch = _read_patch(folder / "fix.patch")
    if patch:
        return patch, []
    by_name = {PurePosixPath(path).name: text for path, text in tree.items()}
    written = []
    for path, text in _text_files(folder):
        if _is_patch(path):
            patch += _parse_patch(text, folder / path)
            continue
        for command, _, body in _HEREDOC.findall(text) if path.endswith(".sh") else ():
            target = re.search(r"(?:>|\btee)\s*['\"]?([\w./-]+)", command)
            if re.search(r"^@@ ", body, re.M):
                patch += _parse_patch(body, folder / path)
            elif target:
                written.append((target[1], body))
        written.append((path, _script_text(text) if path.endswith(".sh") else text))
    return patch, [Edit(p, by_name.get(PurePosixPath(p).name, ""), text) for p, text in written]


def _script_text(script: str) -> str:
    """What a script's `sed` commands write; its other commands say nothing of the fix."""
    return "\n".join(new for _, new in re.findall(r"['\"]s([/|#]).+?\1(.+?)\1g?['\"]", script))


def _apply(file: PatchedFile, tree: dict[str, str], *, reverse: bool = False) -> Edit:
    old_path, new_path = (
        name.strip('"').partition("/")[2] for name in (file.source_file, file.target_file)
    )
    if reverse:
        old_path, new_path = new_path, old_path
    before = tree.get(old_path)
    lines = [] if before is None else StringIO(before, newline="\n").readlines()
    for hunk in reversed(file):
        old = [line.value for line in hunk.source_lines()]
        new = [line.value for line in hunk.target_lines()]
        if reverse:
            old, new = new, old
        first = hunk.target_start if reverse else hunk.source_start
        start = 0 if before is None else first - bool(old)
        lines[start : start + (0 if before is None else len(old))] = new
    if before is None:
        sides = (hunk.target_lines() if reverse else hunk.source_lines() for hunk in file)
        before = "".join(line.value for side in sides for line in side)
    return Edit(
        file.path if new_path == "dev/null" else new_path or file.path, before, "".join(lines)
    )


def _is_patch(path: str) -> bool:
    return path.endswith((".patch", ".diff"))


def _read_patch(path: Path) -> list[PatchedFile]:
    return _parse_patch(read_bytes(path).decode(errors="replace"), path) if path.is_file() else []


def _parse_patch(text: str, source: Path) -> list[PatchedFile]:
    try:
        return list(PatchSet(StringIO(text, newline="\n")))
    except UnidiffParseError as error:
        raise BadInput(f"{source}: not a valid patch: {error}") from None


def _text_files(folder: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= FILE_LIMIT:
            content = read_bytes(path)
            if b"\0" not in content:
                yield path.relative_to(folder).as_posix(), content.decode(errors="replace")


def _read_archives(folder: Path) -> dict[str, str]:
    tree: dict[str, str] = {}
    size = 0
    for path in sorted((*folder.glob("*.tar*"), *folder.glob("*.tgz"))):
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    size += member.size + tarfile.BLOCKSIZE
                    if size > TREE_LIMIT:
                        raise BadInput(f"{path}: unpacks to over {TREE_LIMIT // MEBIBYTE} MiB")
                    wanted = member.isfile() and member.size <= FILE_LIMIT
                    file = archive.extractfile(member) if wanted else None
                    if file and b"\0" not in (content := file.read()):
                        tree[member.name.removeprefix("./")] = content.decode(errors="replace")
        except (tarfile.TarError, EOFError, OSError) as error:
            raise BadInput(f"{path}: not a readable archive: {error}") from None
    return tree
