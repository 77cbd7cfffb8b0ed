"""The digest that ties a listing to a task's exact content."""

import hashlib
import os
from pathlib import Path


def digest_bytes(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def digest_path(path: Path) -> str:
    """A file's bytes, or a folder's names, bytes, links and executable bits."""
    if not path.is_dir():
        with path.open("rb") as file:
            return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()
    lines = []
    for entry in sorted(path.iterdir()):
        if entry.is_symlink():
            content = f"link {entry.readlink()}"
        else:
            executable = entry.is_file() and entry.stat().st_mode & 0o100
            content = f"{'x' if executable else '-'} {digest_path(entry)}"
        lines.append(os.fsencode(f"{entry.name}\0{content}\0"))
    return digest_bytes(b"".join(lines))
