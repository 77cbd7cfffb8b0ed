"""Putting back every file that the tests can write to, so that nothing is carried between runs.

A container may not mount, and copying all dependencies would cost more than the tests. So only
the files that are known to change are copied, and a listing finds any other that did.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from curator.swe.verifier.processes import as_user

IN_MEMORY = ("/dev/shm", "/dev/mqueue")
FIND = "/usr/bin/find"


class Listed(NamedTuple):
    kind: bytes
    mode: bytes
    owner: bytes
    group: bytes
    changed: bytes
    modified: bytes
    path: bytes

    @property
    def place(self) -> Path:
        return Path(os.fsdecode(self.path))

    @classmethod
    def of(cls, line: bytes) -> "Listed":
        return cls(*line.split(b" ", 6))


def writable_places() -> list[str]:
    """The outermost files and folders that the tests' user owns or can write to."""
    theirs = ["(", "-writable", "-o", "-user", "agent", ")", "!", "-type", "l"]
    search = as_user(FIND, "/", "-xdev", *theirs, "-prune", "-print0")
    found = subprocess.run(search, capture_output=True, cwd="/").stdout.split(b"\0")[:-1]
    return sorted({*map(os.fsdecode, found), *IN_MEMORY})


class Checkpoint:
    """The state of `places` now. Files changed `since` then, and `rewritten`, go to `store`."""

    def __init__(
        self, places: Sequence[str], since: float, rewritten: Iterable[str], store: Path
    ) -> None:
        self._places = places
        self._lines = self._list()
        self._copies: dict[bytes, Path] = {}
        wanted = set(map(os.fsencode, rewritten))
        store.mkdir()
        for each in map(Listed.of, self._lines):
            if each.kind in b"fl" and (float(each.changed) >= since or each.path in wanted):
                self._copies[each.path] = copy = store / str(len(self._copies))
                shutil.copyfile(each.place, copy, follow_symlinks=False)

    def _list(self) -> set[bytes]:
        command = [FIND, *self._places, "-printf", r"%y %m %U %G %C@ %T@ %p\0"]
        return set(subprocess.run(command, capture_output=True).stdout.split(b"\0")[:-1])

    def restore(self, rebuilt: Sequence[str]) -> list[str]:
        """Returns the changed files of which there is no copy.

        Those that match `rebuilt` are not among them: they are removed, for a tool to make again.
        """
        now = self._list()
        was = {each.path: each for each in map(Listed.of, self._lines - now)}
        differs = {each.path: each for each in map(Listed.of, now - self._lines)}
        uncopied = {p for p, each in was.items() if each.kind != b"d" and p not in self._copies}
        lost = {p for p in uncopied if not matches(os.fsdecode(p), rebuilt)}

        def stays(each: Listed) -> bool:
            alike = each.path in was and was[each.path].kind == each.kind
            return alike and (each.kind == b"d" or each.path in lost)

        _remove([path for path, each in differs.items() if not stays(each)])
        kept = [was[path] for path in sorted(was.keys() - uncopied)]
        for each in kept:
            if each.kind == b"d":
                each.place.mkdir(parents=True, exist_ok=True)
            else:
                copy = self._copies[each.path]
                shutil.copyfile(copy, each.place, follow_symlinks=False)
        for each in kept:
            _restore_attributes(each)
        return sorted(map(os.fsdecode, lost))


def matches(path: str, patterns: Sequence[str]) -> bool:
    return any(re.search(pattern, path) for pattern in patterns)


def _remove(paths: list[bytes]) -> None:
    """By `rm`, which copes with folders of any depth."""
    doomed = set(paths)
    if outermost := [path for path in paths if path.rpartition(b"/")[0] not in doomed]:
        command = ["/usr/bin/xargs", "-0", "/bin/rm", "-rf", "--"]
        subprocess.run(command, input=b"\0".join(outermost), check=True)


def _restore_attributes(each: Listed) -> None:
    os.lchown(each.path, int(each.owner), int(each.group))
    if each.kind != b"l":
        each.place.chmod(int(each.mode, 8))
        with suppress(OSError):  # Not every file system has them.
            for name in os.listxattr(each.path):
                if name.startswith(("user.", "system.posix_acl")):
                    os.removexattr(each.path, name)
    seconds, _, fraction = each.modified.partition(b".")
    modified = int(seconds + fraction[:9].ljust(9, b"0"))
    os.utime(each.path, ns=(modified, modified), follow_symlinks=False)
