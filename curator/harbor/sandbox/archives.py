"""Tar archives on their way into a container. None is ever unpacked on the host."""

import io
import tarfile
import time
from collections.abc import Mapping
from pathlib import Path

Files = Mapping[str, bytes | Path | None]
"""By absolute path in the container: a file's bytes, a host file or folder, or an open folder."""


def pack(files: Files) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        add_files(archive, files)
    return buffer.getvalue()


def add_files(archive: tarfile.TarFile, files: Files) -> None:
    """Host files keep their mode and owner. Bytes become a file that anyone may read and run."""
    for target, content in files.items():
        entry = tarfile.TarInfo(target.lstrip("/"))
        entry.mtime = int(time.time())
        if isinstance(content, Path):
            archive.add(content, entry.name)
        elif content is None:
            entry.type, entry.mode = tarfile.DIRTYPE, 0o777
            archive.addfile(entry)
        else:
            entry.size, entry.mode = len(content), 0o755
            archive.addfile(entry, io.BytesIO(content))
