"""Which two commits hold a pull request's whole change, however it was merged."""

import os
from collections import Counter
from pathlib import Path

from curator.swe.sources.git import git, git_text
from curator.swe.sources.github.client import Json
from curator.swe.sources.github.clones import Clone, has_commit
from curator.swe.sources.github.queries import nodes
from curator.swe.sources.pull_request import Dropped


def base_and_head(clone: Clone, pull: Json, paths: list[str]) -> tuple[str, str]:
    """The change as it landed or, if that is not the diff that GitHub shows, as it was written."""
    merge = (pull["mergeCommit"] or {}).get("oid")
    if merge and clone.has(merge):
        base = _before(clone.path, merge, pull)
        if base and _matches(clone.path, base, merge, paths, pull):
            return base, merge
    head, target = pull["headRefOid"], pull["baseRefOid"]
    if clone.has(target):
        clone.fetch_pull(pull["number"], head)
        if has_commit(clone.path, head):
            base = git_text(clone.path, "merge-base", target, head)
            if _matches(clone.path, base, head, paths, None):
                return base, head
    raise Dropped("no commits match the files that GitHub lists")


def _before(clone: Path, merge: str, pull: Json) -> str | None:
    """A rebase leaves one commit for each of the branch's, under the same subject."""
    written = Counter(_subject(node["commit"]["message"]) for node in nodes(pull["commits"]))
    count = f"-{max(written.total(), 1)}"
    log = git_text(clone, "log", "--first-parent", count, "-z", "--format=%P%n%B", merge, "--")
    base = None
    for entry in log.split("\0")[:-1]:
        parent_line, _, message = entry.partition("\n")
        parents = parent_line.split()
        rebased = len(parents) == 1 and written[_subject(message)] > 0
        if parents and (rebased or base is None):
            base = parents[0]
        if not rebased:
            break
        written[_subject(message)] -= 1
    return base


def _subject(message: str) -> str:
    return message.strip().partition("\n")[0].strip()


def _matches(clone: Path, base: str, head: str, paths: list[str], counts: Json | None) -> bool:
    """GitHub lists a renamed file under its new name alone."""
    fields = iter(git(clone, "diff-tree", "-r", "-M", "-z", "--numstat", base, head).split(b"\0"))
    new, old = set(), set()
    added = deleted = 0
    for field in filter(None, fields):
        plus, minus, path = field.split(b"\t", 2)
        if not path:
            old.add(os.fsdecode(next(fields)))
            path = next(fields)
        new.add(os.fsdecode(path))
        added += int(plus) if plus.isdigit() else 0
        deleted += int(minus) if minus.isdigit() else 0
    same_lines = counts is None or (added, deleted) == (counts["additions"], counts["deletions"])
    return same_lines and new <= set(paths) <= new | old
