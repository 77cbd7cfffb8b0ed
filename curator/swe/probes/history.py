"""The git repositories in an image, searched for the fix with the host's git.

Only objects are copied, into a repository of our own, so no setting or hook of theirs is run.
"""

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.swe.probes.fix import FixedFile
from curator.swe.probes.layers import ImageFile
from curator.swe.sources.git import git, git_text

OBJECT = re.compile(r"(.*)/(objects/(?:[0-9a-f]{2}/[0-9a-f]{38}|pack/[\w-]+\.(?:pack|idx)))")
NOTE = re.compile(
    r"(.*?\.git(?:/modules/.+?)?)/(HEAD|packed-refs|shallow|config|logs/HEAD|refs/.+)"
)
COMMIT_ID = re.compile(r"\b[0-9a-f]{40}\b")


class HistoryLeak(NamedTuple):
    kind: str
    place: str
    """The repository's path."""
    what: str


class Repositories:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._copies: dict[str, Path] = {}
        self._notes: dict[str, dict[str, list[str]]] = {}

    def take(self, file: ImageFile) -> bool:
        """Keep the file if it is part of a repository."""
        if "/objects/" in file.path and (match := OBJECT.fullmatch(file.path)):
            if match[1] not in self._copies:
                self._copies[match[1]] = self._scratch / str(len(self._copies))
            target = self._copies[match[1]] / match[2]
            target.parent.mkdir(parents=True, exist_ok=True)
            if stream := file.open():
                with target.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            return True
        if ".git/" in file.path and (match := NOTE.fullmatch(file.path)):
            versions = self._notes.setdefault(match[1], {}).setdefault(match[2], [])
            versions.append(file.read().decode(errors="replace"))
            return True
        return False

    def leaks(self, fix: Sequence[FixedFile]) -> Iterator[HistoryLeak]:
        """The repositories that hold a fixed file, or a commit later than their HEAD."""
        for place, copy in self._copies.items():
            git(copy, "init", "--quiet", "--bare", "--template=", "--object-format=sha1")
            listing = git_text(
                copy, "--git-dir=.", "cat-file", "--batch-all-objects", "--batch-check"
            )
            kinds = {line[:40]: line.split()[1] for line in listing.splitlines()}
            notes = self._notes.get(place, {})
            tree = place.partition(".git")[0]
            own = tree.endswith("/") and any(file.path.startswith(tree) for file in fix)
            later = _later_commits(copy, kinds, notes) if own else []
            referenced = "".join(
                "".join(versions) for name, versions in notes.items() if "refs" in name
            )
            logged = "".join(notes.get("logs/HEAD", []))
            only_logged = any(each in logged and each not in referenced for each in later)
            kind = "reflog" if only_logged else "git objects"
            if held := [file.path for file in fix if len(file.after) > 8 and file.blob in kinds]:
                yield HistoryLeak(kind, place, f"holds the fixed {held[0]}")
            elif later:
                yield HistoryLeak(kind, place, f"holds commit {later[0][:12]}, later than HEAD")


def _later_commits(copy: Path, kinds: dict[str, str], notes: dict[str, list[str]]) -> list[str]:
    """Those that HEAD does not lead to, and that are no older than it."""
    heads = [head for head in _heads(notes) if head in kinds]
    if not heads:
        return []
    edges = COMMIT_ID.findall("".join(notes.get("shallow", [])))
    (copy / "shallow").write_text("".join(f"{edge}\n" for edge in edges))
    others = [name for name, kind in kinds.items() if kind == "commit"]
    head = heads[-1]
    since = int(git_text(copy, "--git-dir=.", "rev-list", "-1", "--timestamp", head).split()[0])
    asked = "\n".join([*others, f"^{head}", ""]).encode()
    dated = git(copy, "--git-dir=.", "rev-list", "--timestamp", "--stdin", stdin=asked).decode()
    return [name for time, name in map(str.split, dated.splitlines()) if int(time) >= since]


def _heads(notes: dict[str, list[str]]) -> list[str]:
    head = notes.get("HEAD", [""])[-1].strip()
    if not head.startswith("ref: "):
        return [head]
    branch = head.removeprefix("ref: ")
    packed = re.findall(rf"(?m)^(\w+) {re.escape(branch)}$", notes.get("packed-refs", [""])[-1])
    return [*packed, *(each.strip() for each in notes.get(branch, []))]
