"""Every way by which an agent could read the fix instead of working it out."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from curator.files import MEBIBYTE, read_bytes
from curator.harbor.sandbox import Container
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.swe.change.patch import parse
from curator.swe.probes.compiled import BUILT, CompiledForms
from curator.swe.probes.fix import FixedFile, fixed_files, squash, stem_of
from curator.swe.probes.history import Repositories
from curator.swe.probes.layers import INSIDE, ImageFile, image_files
from curator.swe.probes.solved import Solved

CODE_HOST = re.compile(r"git(hub|lab)|bitbucket|pypi|pythonhosted|npm|yarn|crates|golang|maven")
INSTALLED = re.compile(r"/(\w+-packages|node_modules|_?vendor|\.m2|\.cargo|\.npm|\.cache|pkg/mod)/")
BINARY = (".pyc", ".class", ".so", ".a", ".o", ".rlib", ".rmeta", ".mo", ".png")
MAX_REPORTED = 20


class Leak(NamedTuple):
    kind: str
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def find_leaks(trials: DockerTrials, solved: Solved) -> list[Leak]:
    """Search the agent's image and network for what the solution was seen to write."""
    task = trials.task
    with trials.agent_container() as unfixed, tempfile.TemporaryDirectory() as scratch:
        fix = fixed_files(solved, unfixed)
        search = _Search(task, fix, unfixed)
        repositories = Repositories(Path(scratch))
        leaks = list(_network_leaks(task))
        for file in image_files(trials.image):
            if not repositories.take(file) and len(leaks) < MAX_REPORTED:
                leaks += search.leaks_in(file)
        for held in repositories.leaks(fix):
            there = INSIDE in held.place or unfixed.has(f"{held.place}/objects")
            leaks.append(Leak(held.kind if there else "image layer", f"{held.place} {held.what}"))
        leaks += _remotes(unfixed, fix)
    return list(dict.fromkeys(leaks))


def _network_leaks(task: HarborTask) -> Iterator[Leak]:
    if task.agent_network == "public":
        yield Leak("open network", 'the agent is online; set network_mode = "no-network"')
    if task.agent_network == "allowlist":
        for host in task.settings.agent.allowed_hosts or task.settings.environment.allowed_hosts:
            if CODE_HOST.search(host.lower()):
                yield Leak("open network", f"the agent may reach {host}, which serves code")


def _remotes(unfixed: Container, fix: Sequence[FixedFile]) -> Iterator[Leak]:
    for folder in PurePosixPath(fix[0].path).parents if fix else ():
        if b'[remote "' in (unfixed.read(f"{folder / '.git/config'}") or b""):
            yield Leak("git remote", f"{folder / '.git'} names the repository that it came from")


class _Search:
    def __init__(self, task: HarborTask, fix: Sequence[FixedFile], unfixed: Container) -> None:
        self._fix, self._unfixed = fix, unfixed
        self._unfixed_texts = {file.before for file in fix}
        self._stems = {file.stem for file in fix}
        self._tree = _common_folder([file.path for file in fix])
        self._compiled = {file.path: CompiledForms(file, unfixed, self._tree) for file in fix}
        self._secrets = _secret_files(task)

    def leaks_in(self, file: ImageFile) -> Iterator[Leak]:
        near = (
            stem_of(file.path) in self._stems
            or file.path.startswith((self._tree, "/usr/local/bin/", "/usr/local/lib/lib"))
            or "/target/" in file.path
        )
        if not file.size or (not near and file.path.endswith(BINARY)):
            return
        content = file.read()
        if content in self._unfixed_texts:
            return
        secret = self._secrets.get(content) if len(content) < MEBIBYTE else None
        if secret and (secret.anywhere or file.path == secret.name):
            kind = "held tests" if secret.name.startswith("/tests/") else "leftover"
            yield self._leak(file, content, kind, f"is the task's {secret.name[1:]}")
            return
        binary = b"\0" in content[:1024]
        for fixed in self._fix if near or not binary else ():
            compiled = self._compiled[fixed.path].include(file.path, content)
            if compiled or (not binary and self._holds(fixed, file.path, content)):
                kind = "build output" if compiled or BUILT.search(file.path) else "leftover"
                kind = "installed copy" if INSTALLED.search(file.path) else kind
                yield self._leak(file, content, kind, f"holds the fix to {fixed.path}")
                return

    def _holds(self, fixed: FixedFile, path: str, content: bytes) -> bool:
        related = stem_of(path) == fixed.stem
        if related and content == fixed.after and len(content) > 8:
            return True
        if not related and not any(anchor in content for anchor in fixed.anchors):
            return False
        if b"\n@@ -" in content:
            for mark in (rb"\+", rb"-"):
                side = re.sub(rb"(?m)^%b.*|^[-+ ]" % mark, b"", content)
                if fixed.changes_are_in(squash(side)):
                    return True
        squashed = squash(content)
        if not fixed.changes_are_in(squashed):
            return False
        # A fix may bring a file into line with its neighbour, which is fair for an agent to read.
        neighbour = (
            path != fixed.path
            and path.startswith(self._tree)
            and PurePosixPath(path).suffix == PurePosixPath(fixed.path).suffix
            and not (BUILT.search(path) or INSTALLED.search(path) or INSIDE in path)
        )
        if neighbour:
            return fixed.share_in(squashed) == 1
        quoted = fixed.is_much_of(squashed) and not INSTALLED.search(path)
        return quoted or fixed.share_in(squashed) >= 0.5

    def _leak(self, file: ImageFile, content: bytes, kind: str, what: str) -> Leak:
        outer, inside, _ = file.path.partition(INSIDE)
        there = self._unfixed.has(outer) if inside else self._unfixed.read(outer) == content
        return Leak(kind if there else "image layer", f"{file.path} {what}")


def _common_folder(paths: Sequence[str]) -> str:
    """The top folder of the work tree, near enough to tell it from the rest of the image."""
    return "/".join(paths[0].split("/")[:2]) + "/" if paths else "/"


class _Secret(NamedTuple):
    name: str
    anywhere: bool
    """Or else only at that same path: tests/ may also hold files that the agent has by right."""


def _secret_files(task: HarborTask) -> dict[bytes, _Secret]:
    undo = task.folder / "environment/bug.patch"
    changed = [f"/{each.path}" for each in parse(read_bytes(undo))] if undo.is_file() else []
    secrets = {}
    for part in ("tests", "solution"):
        for name, path in task.files(part).items() if (task.folder / part).is_dir() else ():
            if path.is_file() and 24 <= path.stat().st_size < MEBIBYTE:
                held = any(name.endswith(each) or each.endswith(name[6:]) for each in changed)
                anywhere = (held and part == "tests") or name in (
                    "/tests/test.sh",
                    "/solution/solve.sh",
                )
                secrets[read_bytes(path)] = _Secret(name, anywhere)
    return secrets
