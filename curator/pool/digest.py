"""The digest that ties a listing to a task's exact content."""

import hashlib
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from curator.contract import BadInput

MAX_DEPTH = 100
SETTLED_NANOSECONDS = 2_000_000_000
"""File clocks are coarse: a file written this recently could change again within the same tick."""

_LITTER = frozenset((".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__"))
_MADE_RUNNABLE = frozenset((("tests", "test.sh"), ("solution", "solve.sh")))
"""Harbor sets the run bit of these itself, so whether they have it changes no reward."""


def is_litter(name: str) -> bool:
    """Whether a file manager or Python leaves entries of this name in any folder that it opens."""
    return name in _LITTER


def digest_bytes(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def digest_path(path: Path) -> str:
    """A file's bytes, or a folder's names, bytes, links and run bits, less its litter.

    A folder is read again unless every entry's inode, size and times are as remembered. Those
    include the change time, which no program can set back.
    """
    if not path.is_dir():
        return _digest_file(path)
    started = time.time_ns()
    state, changed = _state(path)
    memo = _memo_of(path)
    with suppress(OSError, ValueError):
        known_state, digest, end = memo.read_text().split(" ")
        if (known_state, end) == (state, "."):
            return digest
    digest = _digest_folder(path)
    if changed < started - SETTLED_NANOSECONDS and _state(path)[0] == state:
        with suppress(OSError):
            memo.parent.mkdir(parents=True, exist_ok=True)
            # Named by the process, so that no two writers mix their lines.
            draft = memo.with_suffix(f".{os.getpid()}")
            draft.write_text(f"{state} {digest} .")
            draft.replace(memo)
    return digest


def digest_or_none(path: Path) -> str | None:
    """The digest, or None for what is missing or cannot be read."""
    try:
        return digest_path(path)
    except (OSError, BadInput):
        return None


def format1_digest(folder: Path) -> str:
    """The digest as format 1 of the listings took it: with all litter, and every run bit."""
    return _digest_folder(folder, to_the_letter=True)


def _memo_of(folder: Path) -> Path:
    """Where a digest is remembered: in the user's own cache, as a pool may be another's."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    name = hashlib.sha256(os.fsencode(folder.absolute())).hexdigest()
    return Path(cache, "pytest-curator/digests-2", name)


def _state(folder: Path) -> tuple[str, int]:
    """A digest of what the file system says about every entry, and the latest change."""
    facts = []
    changed = 0
    pending = [(os.fspath(folder), 0)]
    while pending:
        current, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise BadInput(f"{folder}: folders nested more than {MAX_DEPTH} deep")
        with os.scandir(current) as entries:
            for entry in entries:
                info = entry.stat(follow_symlinks=False)
                times = (info.st_mtime_ns, info.st_ctime_ns)
                facts.append((entry.path, info.st_ino, info.st_mode, info.st_size, times))
                changed = max(changed, info.st_ctime_ns)
                if stat.S_ISDIR(info.st_mode):
                    pending.append((entry.path, depth + 1))
    return digest_bytes(ascii(facts).encode()), changed


def _digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def _digest_folder(folder: Path, *, to_the_letter: bool = False, depth: int = 0) -> str:
    lines = []
    for entry in sorted(folder.iterdir()):
        if is_litter(entry.name) and not to_the_letter:
            continue
        mode = entry.lstat().st_mode
        if stat.S_ISLNK(mode):
            content = f"link {entry.readlink()}"
        elif stat.S_ISDIR(mode):
            content = f"- {_digest_folder(entry, to_the_letter=to_the_letter, depth=depth + 1)}"
        elif stat.S_ISREG(mode):
            is_entry_point = depth == 1 and (folder.name, entry.name) in _MADE_RUNNABLE
            runs = mode & 0o100 or (is_entry_point and not to_the_letter)
            content = f"{'x' if runs else '-'} {_digest_file(entry)}"
        else:
            content = "special"  # Reading a pipe or a device might never end.
        lines.append(os.fsencode(f"{entry.name}\0{content}\0"))
    return digest_bytes(b"".join(lines))
