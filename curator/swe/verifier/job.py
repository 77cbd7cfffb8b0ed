"""What a driver is given."""

import os
import random
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LARGEST_REPORTS = 128 << 20


@dataclass(frozen=True)
class ChosenTests:
    """What a driver's command has to run: `tests` at least, or else all of `units`."""

    units: Sequence[str]
    tests: Sequence[str] = ()
    skip: Sequence[str] = ()
    needed: Sequence[str] = ()
    """Once one of these has failed, the rest need not run."""


@dataclass
class Job:
    tree: Path
    reports: Path
    fail_to_pass: list[str] = field(default_factory=list)
    pass_to_pass: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    inline: dict[str, bytes] = field(default_factory=dict)
    """Held tests that belong inside a source file, by its path."""
    chance: random.Random = field(default_factory=random.Random)
    command: str = ""
    """The user's own command, which a driver runs in place of its own."""
    written: set[str] = field(default_factory=set)
    """The paths that have been written since the last round."""

    def read(self, path: str) -> bytes:
        """A file of the tree. Empty if it is missing, or a link leads out of the tree."""
        file = (self.tree / path).resolve()
        inside = file.is_relative_to(self.tree.resolve())
        return file.read_bytes() if inside and file.is_file() else b""

    def write(self, path: str, content: bytes, mode: str = "100644") -> None:
        """Put a file of that git mode in the tree, replacing what is in the way, links too."""
        owner = self.tree.stat()
        *folders, name = path.split("/")
        if not {"", ".", "..", ".git"}.isdisjoint([*folders, name]):
            raise ValueError(f"{path!r} is not a path in the tree")
        self.written.add(path)
        place = self.tree
        for folder in folders:
            place /= folder
            if place.is_symlink() or not place.is_dir():
                remove(place)
                place.mkdir()
                os.chown(place, owner.st_uid, owner.st_gid)
        place /= name
        remove(place)
        if mode == "120000":
            place.symlink_to(os.fsdecode(content))
        else:
            place.write_bytes(content)
            place.chmod(0o755 if mode == "100755" else 0o644)
        os.lchown(place, owner.st_uid, owner.st_gid)

    def report_files(self, pattern: str, folder: Path | None = None) -> Iterator[bytes]:
        """The content of each plain file under $REPORTS, or `folder`, that matches a glob."""
        room = LARGEST_REPORTS
        for file in sorted((folder or self.reports).glob(pattern)):
            if file.is_file() and not file.is_symlink():
                if (room := room - file.stat().st_size) < 0:
                    raise ValueError(f"{file} makes the reports too large")
                yield file.read_bytes()

    def lookalike(self, names: Iterable[str], taken: str = "") -> str:
        """A new name that mixes the words of real tests' `names`, and is not in `taken`."""
        real = sorted(set(names))
        words = [word for name in real for word in re.findall(r"[A-Z]?[a-z]+", name)]
        words = [word.lower() for word in words if word.lower() != "test"] or ["empty", "again"]
        name = self.chance.choice(real)
        if name.count("_") > 1:
            name = name.rpartition("_")[0] + f"_{self.chance.choice(words)}"
        while name in real or name in taken:
            word = self.chance.choice(words)
            if " " in name:
                name += f" {word}"
            else:
                name += f"_{word}" if "_" in name or name.islower() else word.title()
        return name


def remove(place: Path) -> None:
    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place)
    else:
        place.unlink(missing_ok=True)
