"""Read-only checkouts of the repositories that config.yaml pins."""

import os
import stat
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

from curator.config.pipeline import PinnedRepository
from curator.contract import BadInput
from curator.swe.sources.git import GitFailed, Tree, git, git_text

CHECKOUTS = Path("repos")
SAVED_EDITS = Path("artifacts/setup")
_PINNED = "refs/curator/pinned"
_NO_PROMPT = {"GIT_TERMINAL_PROMPT": "0"}


class Checkout(NamedTuple):
    folder: Path
    saved_edits: Path | None


def check_out(project: Path, key: str, pin: PinnedRepository) -> Checkout:
    folder = project / CHECKOUTS / key
    if not (folder / ".git").exists():
        if folder.exists() and any(folder.iterdir()):
            raise BadInput(f"{folder}: holds files and is not a git checkout; move it away")
        _url(project, key, pin)
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "--quiet")
    if not _commit(folder, pin.commit_id):
        _fetch(folder, _url(project, key, pin), pin.commit_id)
    edits, added = _local_edits(folder, pin.commit_id)
    saved = _save(edits, project / SAVED_EDITS, key) if edits else None
    # Not `git clean`, which would also take what only the old .gitignore covered.
    for path in added:
        if not (folder / path).is_dir() or (folder / path).is_symlink():
            (folder / path).unlink(missing_ok=True)
    git(folder, "checkout", "--quiet", "--force", "--detach", pin.commit_id)
    git(folder, "update-ref", _PINNED, pin.commit_id)
    for path in Tree(folder, pin.commit_id).paths:
        mode = (folder / path).lstat().st_mode
        if stat.S_ISREG(mode):
            (folder / path).chmod(mode & ~0o222)
    return Checkout(folder, saved)


def _url(project: Path, key: str, pin: PinnedRepository) -> str:
    """From config.yaml, a submodule entry for the same folder, or the checkout's own origin."""
    folder = project / CHECKOUTS / key
    if pin.url:
        return str(project / pin.url) if (project / pin.url).exists() else pin.url
    for parent in (project, *project.parents):
        with suppress(GitFailed):
            listing = git_text(parent, "config", "-z", "--file", ".gitmodules", "--list")
            settings = dict(entry.partition("\n")[::2] for entry in listing.split("\0"))
            for name, value in settings.items():
                url = settings.get(name.removesuffix(".path") + ".url")
                if name.endswith(".path") and parent / value == folder and url:
                    return url
    if (folder / ".git").exists():
        with suppress(GitFailed):
            return git_text(folder, "config", "remote.origin.url")
    raise BadInput(f"config.yaml: meta_info.repos.{key}: add a `url` to fetch it from")


def _commit(folder: Path, name: str) -> str | None:
    with suppress(GitFailed):
        return git_text(folder, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
    return None


def _fetch(folder: Path, url: str, commit: str) -> None:
    """Some servers give no commit by its id, so their branches and tags are the second try."""
    try:
        git(folder, "fetch", "--quiet", "--", url, commit, env=_NO_PROMPT)
    except GitFailed:
        branches = "+refs/heads/*:refs/remotes/origin/*"
        git(folder, "fetch", "--quiet", "--tags", "--", url, branches, env=_NO_PROMPT)
    if not _commit(folder, commit):
        raise BadInput(f"config.yaml: meta_info.repos.{folder.name}: found no commit {commit}")


def _local_edits(folder: Path, commit: str) -> tuple[bytes, list[str]]:
    """A patch of everything done since the last set-up, commits too, and the files it adds."""
    base = _commit(folder, _PINNED) or _commit(folder, "HEAD")
    if _commit(folder, "HEAD") == commit:
        base = commit
    base = base or git_text(folder, "mktree")
    # An ignored file is an edit only where the new commit would overwrite it.
    at_risk = [path for path in Tree(folder, commit).paths if (folder / path).is_file()]
    with TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
        git(folder, "read-tree", base, env=env)
        git(folder, "add", "--all", env=env)
        names = b"".join(os.fsencode(path) + b"\0" for path in at_risk)
        git(folder, "update-index", "--add", "--replace", "-z", "--stdin", stdin=names, env=env)
        compare = ("diff-index", "--cached", base)
        patch = git(folder, *compare, "--patch", "--binary", env=env)
        added = git(folder, *compare, "--name-only", "--diff-filter=A", "-z", env=env)
    return patch, [os.fsdecode(path) for path in added.split(b"\0")[:-1]]


def _save(edits: bytes, folder: Path, key: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{key}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{uuid4().hex[:6]}.patch"
    with path.open("xb") as file:
        file.write(edits)
        file.flush()
        os.fsync(file.fileno())
    return path
