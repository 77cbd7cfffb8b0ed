"""What the reference solution leaves behind, seen by running it."""

import re
import shlex
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath

from curator.contract import CouldNotRun
from curator.files import MEBIBYTE
from curator.harbor.outcome import ORACLE
from curator.harbor.sandbox import Container, tail
from curator.harbor.trial import AGENT_LOG, DockerTrials
from curator.swe.change.patch import solution_patches
from curator.swe.change.paths import is_prose
from curator.swe.languages import languages

BEYOND_US = {"[[steps]]", "an os other than Linux", "BuildKit syntax"}
MAX_CHANGED = 32
MAX_CODE_FILES = 4000
BY_PRODUCT = re.compile(
    r"^/(tmp|logs|solution|var|run|etc)/|/(\.git|\.cache|__pycache__|node_modules|\w+-packages)/"
)
START = "/solution/.started"
PACKED = "/solution/.code.tar"
NOT_THE_PROJECT = (".?*", "node_modules", "target", "build", "dist", "vendor", "*-packages")


@dataclass(frozen=True)
class Solved:
    changed: Mapping[str, bytes]
    """The new content of text files that the solution wrote, by absolute path."""
    deleted: Sequence[str]
    root: str | None
    """The top folder of the project, if the solution changed one."""
    code: Mapping[str, bytes]
    """The project's source and test files, by their path from `root`."""


def look_at_solution(trials: DockerTrials) -> Solved:
    """Run the solution in the agent's container, and read what it did.

    `CouldNotRun` if it is seen to do nothing, since a search for no fix can only pass.
    """
    if features := BEYOND_US.intersection(trials.task.features_for_harbor()):
        raise CouldNotRun(f"the image of a task with {', '.join(features)} cannot be searched")
    patched = [f"/{patch.path}" for patch in solution_patches(trials.task)]
    with trials.agent_container(trials.solution(ORACLE)) as container:
        container.run(f"touch {START}; sleep 0.02", user="root")
        acted = trials.act(container, ORACLE)
        changes = container.changes() | dict.fromkeys(container.written_since(START), True)
        folders = {str(PurePosixPath(path).parent) for path in changes}
        files = sorted(changes.keys() - folders - {AGENT_LOG, "/etc/hosts"})
        files = [path for path in files if not re.fullmatch(r"/solution/.*|/logs/\w+", path)]
        if not files:
            raise CouldNotRun(f"the solution changed no file\n{tail(acted.text)}".strip())
        named = [path for path in files if path.endswith(tuple(patched))]
        own = named or [path for path in files if not BY_PRODUCT.search(path)]
        chosen = sorted((path for path in own if changes[path]), key=is_prose)[:MAX_CHANGED]
        changed = {path: text for path in chosen if is_text(text := container.read(path) or b"")}
        deleted = [path for path in files if not (changes[path] or BY_PRODUCT.search(path))]
        root = _root(container, own, patched)
        return Solved(changed, deleted, root, _code(container, root) if root else {})


def is_text(content: bytes) -> bool:
    return 0 < len(content) < 4 * MEBIBYTE and b"\0" not in content


def _root(container: Container, changed: Sequence[str], patched: Sequence[str]) -> str | None:
    """Where the patch was applied, or else the git work tree that holds a changed file."""
    for name in sorted(patched, key=len, reverse=True):
        if found := [path.removesuffix(name) for path in changed if path.endswith(name)]:
            return min(found, key=len) or None
    above = PurePosixPath(changed[0]).parents[:-1] if changed else ()
    return next((str(each) for each in above if container.has(f"{each}/.git")), None)


def _code(container: Container, root: str) -> dict[str, bytes]:
    suffixes = sorted({suffix for each in languages().values() for suffix in each.grammars})
    pruned = " -o ".join(f"-name {shlex.quote(name)}" for name in NOT_THE_PROJECT)
    wanted = " -o ".join(f"-name {shlex.quote(f'*{suffix}')}" for suffix in suffixes)
    packed = container.run(
        rf"find . \( {pruned} \) -prune -o -type f -size -512k \( {wanted} \) -print"
        f" | LC_ALL=C sort | head -n {MAX_CODE_FILES} | tar -cf {PACKED} -T -",
        user="root",
        workdir=root,
    )
    if not (content := container.read(PACKED)):
        raise CouldNotRun(f"could not read the code in {root}: {tail(packed.text)}")
    with tarfile.open(fileobj=BytesIO(content), mode="r:") as archive:
        return {
            entry.name.removeprefix("./"): file.read()
            for entry in archive
            if entry.isreg() and (file := archive.extractfile(entry))
        }
