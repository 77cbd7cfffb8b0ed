"""Carrying the agent's artifacts into a separate verifier, as Harbor filters them."""

import posixpath
import shlex
import tarfile
from collections.abc import Sequence
from pathlib import PurePosixPath

from curator.contract import CouldNotRun
from curator.harbor.sandbox import Container
from curator.harbor.settings import Artifact

CONVENTION = "/logs/artifacts"
PACKED = "/tmp/.curator-artifact.tar"


def collect(agent: Container, artifacts: Sequence[Artifact], bundle: tarfile.TarFile) -> list[str]:
    """Add the artifacts to `bundle`, and return the commands that make room for them."""
    if not any(PurePosixPath(each.source) == PurePosixPath(CONVENTION) for each in artifacts):
        artifacts = [Artifact(source=CONVENTION), *artifacts]
    claimed: list[PurePosixPath] = []
    commands = []
    for artifact in artifacts:
        path = PurePosixPath(artifact.source)
        if not any(path.is_relative_to(each) or each.is_relative_to(path) for each in claimed):
            claimed.append(path)
            commands += _collect_one(agent, path, artifact.exclude, bundle)
    return commands


def emptying(folder: str) -> str:
    quoted = shlex.quote(folder)
    return (
        f"{{ [ -d {quoted} -a ! -L {quoted} ] || rm -f {quoted}; }} && mkdir -p {quoted} && "
        f"find {quoted} -mindepth 1 -delete && chmod 777 {quoted}"
    )


def _collect_one(
    agent: Container, path: PurePosixPath, exclude: Sequence[str], bundle: tarfile.TarFile
) -> list[str]:
    quoted = shlex.quote(str(path))
    if exclude:
        flags = shlex.join(f"--exclude={pattern}" for pattern in exclude)
        packing = f"[ -d {quoted} ] || exit 99; tar cf {PACKED} {flags} -C {quoted} ."
        packed = agent.run(packing, user="root")
        if packed.exit_code in (0, 1):
            with agent.archive(PACKED) as outer:
                inner = outer.extractfile(outer.getmembers()[0]) if outer else None
                if inner is None:
                    raise CouldNotRun(f"could not pack the artifact {path}")
                with tarfile.open(fileobj=inner, mode="r:") as archive:
                    _copy_folder(archive, path, bundle, strict=True)
            return [emptying(str(path))]
        if packed.exit_code != 99:
            raise CouldNotRun(
                f"could not pack the artifact {path}: {packed.stopped or packed.text}"
            )
    with agent.archive(str(path)) as found:
        first = found and found.next()
        if found and first and first.isdir():
            _copy_folder(found, path, bundle, strict=False)
            return [emptying(str(path))]
        if found and first and first.isreg():
            content = found.extractfile(first)
            bundle.addfile(_sanitized(first, path), content)
            parent = shlex.quote(str(path.parent))
            return [f"mkdir -p {parent} && chmod 777 {parent}"]
    return []


def _copy_folder(
    archive: tarfile.TarFile, target: PurePosixPath, bundle: tarfile.TarFile, *, strict: bool
) -> None:
    for entry in archive:
        name = entry.name.partition("/")[2]
        if not name:
            continue
        leads_to = (
            posixpath.join(posixpath.dirname(name), entry.linkname) if entry.issym() else name
        )
        if _escapes(name) or _escapes(leads_to) or entry.isdev():
            if strict:
                raise CouldNotRun(
                    f"{target / name} leads outside its artifact, which has `exclude`: "
                    "Harbor stops copying there and grades a partial tree"
                )
            continue
        content = archive.extractfile(entry) if entry.isreg() else None
        copy = _sanitized(entry, target / name)
        if entry.islnk():
            copy.linkname = str(target / entry.linkname.partition("/")[2]).lstrip("/")
        bundle.addfile(copy, content)


def _escapes(path: str) -> bool:
    return posixpath.normpath(path).partition("/")[0] in ("", "..")


def _sanitized(entry: tarfile.TarInfo, path: PurePosixPath) -> tarfile.TarInfo:
    """Owned by root, with the modes that Python's `data` filter leaves."""
    copy = tarfile.TarInfo(str(path).lstrip("/"))
    copy.type, copy.size, copy.linkname = entry.type, entry.size, entry.linkname
    copy.mtime = int(entry.mtime)
    copy.mode = entry.mode & (0o755 if entry.mode & 0o100 else 0o644) | 0o600
    if entry.isdir():
        copy.mode = 0o755
    return copy
