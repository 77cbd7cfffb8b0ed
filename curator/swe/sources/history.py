"""The merged pull requests that a clone's own history records."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from curator.contract import BadInput
from curator.swe.sources.git import GitFailed, git, git_text
from curator.swe.sources.pull_request import PullRequest, Rejected

MERGE = re.compile(r"Merge (?:pull request|PR) #(\d{1,9})\b")
SQUASH = re.compile(r"(.*?)\s*\(#(\d{1,9})\)\.?")
MOST_MESSAGES = 250
LOCAL = "local"


class CloneOrigin(NamedTuple):
    owner: str
    name: str


class _Commit(NamedTuple):
    id: str
    parents: list[str]
    date: datetime
    title: str
    body: str


def merged_pull_requests(
    clone: Path, numbers: Collection[int] = ()
) -> Iterator[PullRequest | Rejected]:
    """Merge and squash commits, newest first. A rebase merge leaves no number to find."""
    try:
        if git_text(clone, "rev-parse", "--show-prefix"):
            root = git_text(clone, "rev-parse", "--show-toplevel")
            raise BadInput(f"{clone}: not a clone itself, but a folder inside {root}")
        log = git(clone, *_log("%H %ct %P%n%cn%n%B"), "--date-order", "HEAD", "--")
    except GitFailed as error:
        raise BadInput(f"not a git clone with commits: {error}") from None
    origin = origin_of(clone)
    commits = _numbered(log.decode(errors="replace"))
    missing = sorted(set(numbers) - set(commits))
    wanted = {number: commits[number] for number in commits if not numbers or number in numbers}
    is_shallow = git_text(clone, "rev-parse", "--is-shallow-repository") == "true"
    if is_shallow and (missing or not any(commit.parents for commit in wanted.values())):
        raise BadInput(
            f"{clone}: a shallow clone, which lacks the history that is needed;"
            " run `git fetch --unshallow` in it"
        )
    if missing:
        raise BadInput(f"{clone}: no merge or squash commit names pull request #{missing[0]}")
    promisors = _promisors(clone)
    for number, commit in wanted.items():
        if not commit.parents:
            task_id = f"{origin.owner}__{origin.name}-{number}".lower()
            advice = " (`git fetch --unshallow` brings it)" if is_shallow else ""
            yield Rejected(task_id, f"the clone lacks the commit before it{advice}")
            continue
        if promisors and _lacks_files(clone, commit):
            raise BadInput(
                f"{clone}: a partial clone, which lacks files of pull request #{number}; run"
                f" `git fetch --refetch --no-filter {promisors[0]}` in it"
            )
        yield PullRequest(
            clone=clone,
            owner=origin.owner,
            name=origin.name,
            number=number,
            base=commit.parents[0],
            head=commit.id,
            merged_at=commit.date,
            title=commit.title,
            body=commit.body,
            commit_messages=branch_messages(clone, *commit.parents[:2]),
            name_is_unique=origin.owner != LOCAL,
        )


def _promisors(clone: Path) -> list[str]:
    """The remotes from which a partial clone would fetch what it lacks."""
    settings = git_text(clone, "config", "--list")
    found = re.findall(
        r"(?m)^remote\.(.+)\.promisor=true$|^extensions\.partialclone=(.+)", settings
    )
    return ["".join(groups) for groups in found]


def _lacks_files(clone: Path, commit: _Commit) -> bool:
    objects = ("rev-list", "--objects", "--no-walk", "--quiet", "--missing=print")
    return bool(git(clone, *objects, commit.id, commit.parents[0], "--"))


def _log(layout: str) -> list[str]:
    return ["log", "-z", "--no-show-signature", "--encoding=UTF-8", f"--format={layout}"]


def _numbered(log: str) -> dict[int, _Commit]:
    commits: dict[int, _Commit] = {}
    by_hand: set[int] = set()
    mainline = set(log.split(maxsplit=1)[:1])
    for record in filter(None, log.split("\0")):
        facts, committer, message = record.split("\n", 2)
        subject, _, body = message.partition("\n")
        commit, seconds, *parents = facts.split()
        merge = MERGE.match(subject) if len(parents) > 1 else None
        squash = SQUASH.fullmatch(subject[:1000].strip())
        if commit in mainline:
            mainline.update(parents[:1] if merge or squash else parents)
        if merge:
            number = int(merge[1])
            title, _, body = body.strip().partition("\n")
        # Inside a pull request's branch, a number that an author typed is an issue's.
        elif squash and (commit in mainline or len(parents) > 1 or committer.startswith("GitHub")):
            title, number = squash[1], int(squash[2])
        else:
            continue
        date = datetime.fromtimestamp(int(seconds), UTC)
        # A maintainer's follow-up may cite the number too, and is newer than the merge.
        if number in by_hand:
            by_hand.remove(number)
            del commits[number]
        if number not in commits:
            commits[number] = _Commit(commit, parents, date, title.strip(), body.strip())
            if len(parents) < 2 and not committer.startswith("GitHub"):
                by_hand.add(number)
    return commits


def branch_messages(clone: Path, base: str, tip: str | None = None) -> tuple[str, ...]:
    if tip is None:
        return ()
    newest = f"--max-count={MOST_MESSAGES}"
    log = git(clone, *_log("%B"), "--no-merges", "--reverse", newest, f"{base}..{tip}", "--")
    return tuple(each.strip() for each in log.decode(errors="replace").split("\0") if each.strip())


def origin_of(clone: Path) -> CloneOrigin:
    """OWNER and NAME from the origin's address, or `local` and the folder's name without one."""
    address = ""
    with suppress(GitFailed):
        address = git_text(clone, "config", "--get", "remote.origin.url")
    # What comes before the path is left alone: it may hold a token.
    if hosted := re.fullmatch(r"(?:\w+://[^/]+/|[^/]+:(?!//))(?:.*/)?([^/]+)/([^/]+?)/*", address):
        owner, name = hosted.groups()
    else:
        owner, name = LOCAL, clone.resolve().name
    owner, name = (re.sub(r"[^\w.-]+", "-", each, flags=re.ASCII)[:100] for each in (owner, name))
    return CloneOrigin(
        owner.lstrip(".-") or LOCAL, name.removesuffix(".git").lstrip("-") or "repository"
    )
