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


def digest_bytes(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def digest_path(path: Path) -> str:
    """A file's bytes, or a folder's names, bytes, links and executable bits.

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


def _memo_of(folder: Path) -> Path:
    """In the user's own cache, since a pool may come from someone else."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    name = hashlib.sha256(os.fsencode(folder.absolute())).hexdigest()
    return Path(cache, "pytest-curator/digests-1", name)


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


def _digest_folder(folder: Path) -> str:
    lines = []
    for entry in sorted(folder.iterdir()):
        mode = entry.lstat().st_mode
        if stat.S_ISLNK(mode):
            content = f"link {entry.readlink()}"
        elif stat.S_ISDIR(mode):
            content = f"- {_digest_folder(entry)}"
        elif stat.S_ISREG(mode):
            content = f"{'x' if mode & 0o100 else '-'} {_digest_file(entry)}"
        else:
            content = "special"  # Reading a pipe or a device might never end.
        lines.append(os.fsencode(f"{entry.name}\0{content}\0"))
    return digest_bytes(b"".join(lines))
