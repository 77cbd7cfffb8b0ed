"""Every file of every layer of an image, and of the archives in them, without unpacking any."""

import gzip
import io
import json
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from curator.contract import CouldNotRun
from curator.files import MEBIBYTE
from curator.harbor.sandbox.engine import engine, engine_errors
from curator.harbor.sandbox.images import inspect_image

MAX_FILE = 32 * MEBIBYTE
MAX_UNPACKED = 8192 * MEBIBYTE
MAX_NESTING = 2
INSIDE = "!/"
"""Separates an archive's path from a path in it."""

ZIP = (".zip", ".jar", ".war", ".whl", ".egg")
# npm's and pip's caches name their archives by digest.
TAR = re.compile(r"\.(tar(\.(gz|xz|bz2))?|tgz|crate)$|/_cacache/content-")
NOT_AN_ARCHIVE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, RuntimeError, ValueError),
)


class ImageFile(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes] | None]

    def read(self) -> bytes:
        """Empty for a file too large to be source."""
        stream = self.open() if self.size <= MAX_FILE else None
        return stream.read(MAX_FILE) if stream else b""


def image_files(image: str) -> Iterator[ImageFile]:
    """A file can be opened only until the next one is asked for."""
    folders = layer_folders(image)
    files = (file for each in folders for file in _stored(each)) if folders else _saved(image)
    unpacked = 0
    for file in _with_contents(files, MAX_NESTING):
        unpacked += min(file.size, MAX_FILE) if INSIDE in file.path else 0
        if unpacked > MAX_UNPACKED:
            raise CouldNotRun(
                f"{file.path}: archives unpack to over {MAX_UNPACKED // MEBIBYTE} MiB"
            )
        yield file


def layer_folders(image: str) -> list[str]:
    """Where a local engine keeps the layers, lowest first, if we may read them all in place.

    That is several times quicker than having the engine pack them.
    """
    driver = (inspect_image(image) or {}).get("GraphDriver") or {}
    if driver.get("Name") != "overlay2" or os.geteuid() != 0:
        return []
    lower = driver["Data"].get("LowerDir")
    folders = [*reversed(lower.split(":") if lower else []), driver["Data"]["UpperDir"]]
    return folders if all(Path(each).is_dir() for each in folders) else []


def _stored(layer: str) -> Iterator[ImageFile]:
    pending = [""]
    while pending:
        folder = pending.pop()
        for entry in list(os.scandir(layer + folder)):
            if entry.is_dir(follow_symlinks=False):
                pending.append(f"{folder}/{entry.name}")
            elif entry.is_file(follow_symlinks=False):
                with ExitStack() as opened:
                    yield ImageFile(
                        f"{folder}/{entry.name}", entry.stat().st_size, _opening(entry, opened)
                    )


def _opening(entry: os.DirEntry[str], opened: ExitStack) -> Callable[[], IO[bytes]]:
    return lambda: opened.enter_context(Path(entry).open("rb"))


def _saved(image: str) -> Iterator[ImageFile]:
    with tempfile.TemporaryFile() as saved:
        with engine_errors(f"read the layers of {image}"):
            for chunk in engine().get_image(image):
                saved.write(chunk)
        saved.seek(0)
        try:
            with tarfile.open(fileobj=saved, mode="r:") as parts:
                for part in _bottom_up(parts):
                    if layer := parts.extractfile(part):
                        yield from _tar_files(layer, "/")
        except tarfile.TarError as error:
            raise CouldNotRun(f"{image}: cannot read a layer: {error}") from None


def _bottom_up(parts: tarfile.TarFile) -> list[str]:
    if (manifest := parts.extractfile("manifest.json")) is None:
        raise tarfile.ReadError("no manifest")
    return list(json.load(manifest)[0]["Layers"])


def _tar_files(stream: IO[bytes], prefix: str) -> Iterator[ImageFile]:
    with tarfile.open(fileobj=stream, mode="r:*") as archive:
        for entry in archive:
            if entry.isreg():
                path = prefix + entry.name.removeprefix("./")
                yield ImageFile(path, entry.size, partial(archive.extractfile, entry))


def _zip_files(stream: IO[bytes], prefix: str) -> Iterator[ImageFile]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                yield ImageFile(
                    prefix + entry.filename, entry.file_size, _unzipping(archive, entry)
                )


def _unzipping(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Callable[[], IO[bytes] | None]:
    def opened() -> IO[bytes] | None:
        with suppress(*NOT_AN_ARCHIVE), archive.open(entry) as stream:
            return io.BytesIO(stream.read(MAX_FILE))
        return None

    return opened


def _with_contents(files: Iterator[ImageFile], nesting: int) -> Iterator[ImageFile]:
    for file in files:
        path = file.path
        zipped = path.endswith(ZIP) or (path.endswith(".body") and "/http" in path)
        if not (nesting and (zipped or path.endswith(".gz") or TAR.search(path))):
            yield file
            continue
        # Toolchains ship broken archives as test data.
        with suppress(*NOT_AN_ARCHIVE):
            if (stream := file.open()) is None:
                continue
            if zipped:
                yield from _with_contents(_zip_files(stream, path + INSIDE), nesting - 1)
            elif TAR.search(path):
                yield from _with_contents(_buffered(_tar_files(stream, path + INSIDE)), nesting - 1)
            else:
                name = path.rpartition("/")[2].removesuffix(".gz")
                yield _in_memory(path + INSIDE + name, gzip.GzipFile(fileobj=stream).read(MAX_FILE))


def _buffered(files: Iterator[ImageFile]) -> Iterator[ImageFile]:
    """Read here, so that a broken archive fails here and not in whoever asked for its files."""
    for file in files:
        yield file if file.size > MAX_FILE else _in_memory(file.path, file.read())


def _in_memory(path: str, content: bytes) -> ImageFile:
    return ImageFile(path, len(content), lambda: io.BytesIO(content))
