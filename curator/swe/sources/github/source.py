"""Stage 3's input: pull requests read from GitHub, each with its commits in a cached clone."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from curator.config import load_config, project_folder
from curator.contract import BadInput
from curator.swe.sources.git import GitFailed
from curator.swe.sources.github import queries
from curator.swe.sources.github.candidates import BadLine, PullId, read_candidates
from curator.swe.sources.github.client import GitHub, Json, PageSize, TooHeavy, find_tokens
from curator.swe.sources.github.clones import Clone
from curator.swe.sources.github.queries import nodes
from curator.swe.sources.github.ranges import base_and_head
from curator.swe.sources.pull_request import Dropped, PullRequest, Rejected

CLONES = Path("artifacts/clones")
MOST_MENTIONS = 3
_BATCH = 50
_DOWN_AFTER = 3

Found = Iterator[PullRequest | Rejected]


class GitHubSource:
    """Every method is lazy. Only a failure of the whole server ends a batch."""

    def __init__(self, *, require_issue: bool, notify: Callable[[str], None]) -> None:
        self._github = GitHub(find_tokens(load_config(), project_folder()), notify)
        self._require_issue = require_issue
        self._clones: dict[str, Clone] = {}
        self._seen: set[tuple[str, int]] = set()

    def listed_in(self, path: Path) -> Found:
        entries = list(read_candidates(path))
        if not entries:
            raise BadInput(f"{path}: lists no pull request")
        for bad in (entry for entry in entries if isinstance(entry, BadLine)):
            yield Rejected(bad.place, "not a pull request's id", bad.cause, failed=True)
        yield from self._named(entry for entry in entries if isinstance(entry, PullId))

    def of_repository(self, repository: str, numbers: Iterable[int] = ()) -> Found:
        """The given pull requests or, with none, every merged one, newest first."""
        if candidates := [PullId(repository, number) for number in dict.fromkeys(numbers)]:
            yield from self._named(candidates)
            return
        page, cursor = PageSize(_BATCH), None
        while True:
            place = {"after": cursor}
            found = queries.look_up_page(self._github, queries.NEWEST, page, repository, place)
            if found is None:
                raise BadInput(f"{repository}: no such folder, and no such repository on GitHub")
            listing = found["pullRequests"]
            yield from self._opened([(found, pull) for pull in nodes(listing)])
            if not listing["pageInfo"]["hasNextPage"]:
                return
            cursor = listing["pageInfo"]["endCursor"]

    def _named(self, candidates: Iterable[PullId]) -> Found:
        upcoming, page, failures = iter(candidates), PageSize(_BATCH), 0
        batch: list[PullId] = []

        def ask(size: int) -> list[Json | None]:
            wanted = [(each.repository, {"number": each.number}) for each in batch[:size]]
            return queries.look_up(self._github, queries.PULL, wanted)

        while batch := [*batch, *islice(upcoming, _BATCH - len(batch))]:
            try:
                replies, failures = page.fit(ask), 0
            except TooHeavy as error:
                failures += 1
                if failures == _DOWN_AFTER:
                    raise
                yield Rejected(batch.pop(0).task_id, "GitHub failed", str(error), failed=True)
                continue
            merged = []
            for candidate, repository in zip(batch, replies, strict=False):
                if repository is None or repository["pullRequest"] is None:
                    detail = f"{candidate} does not exist, or the token cannot see it"
                    yield Rejected(candidate.task_id, "not found on GitHub", detail)
                elif not repository["pullRequest"]["mergedAt"]:
                    yield Rejected(candidate.task_id, "not merged")
                else:
                    merged.append((repository, repository["pullRequest"]))
            del batch[: len(replies)]
            yield from self._opened(merged)

    def _opened(self, merged: list[tuple[Json, Json]]) -> Found:
        mentions = [(each["nameWithOwner"], _mentions(each, pull)) for each, pull in merged]
        wanted = [(name, {"number": number}) for name, numbers in mentions for number in numbers]
        replies = iter(queries.look_up_all(self._github, queries.ISSUE, wanted))
        for (repository, pull), (name, numbers) in zip(merged, mentions, strict=True):
            mentioned = [
                each and each["issueOrPullRequest"] for each in islice(replies, len(numbers))
            ]
            issues = nodes(pull["closingIssuesReferences"]) or list(filter(None, mentioned))
            task_id = PullId(name, pull["number"]).task_id
            try:
                yield self._pull_request(repository, pull, issues)
            except Dropped as dropped:
                yield Rejected(task_id, dropped.reason, dropped.detail)
            except (GitFailed, TooHeavy) as error:
                yield Rejected(task_id, "could not be fetched", str(error), failed=True)

    def _pull_request(self, repository: Json, pull: Json, issues: list[Json]) -> PullRequest:
        name, number = repository["nameWithOwner"], pull["number"]
        if (repository["id"], number) in self._seen:
            raise Dropped("listed twice", f"{name} also has an earlier name")
        self._seen.add((repository["id"], number))
        if self._require_issue and not issues:
            raise Dropped("no linked issue", "--no-require-issue keeps such pull requests")
        paths = queries.changed_paths(self._github, name, pull)
        if paths is None:
            raise Dropped("GitHub will not list its files")
        clone = self._clones.setdefault(
            name, Clone(project_folder() / CLONES, self._github, name, repository["url"])
        )
        base, head = base_and_head(clone, pull, paths)
        merged_at = datetime.fromisoformat(pull["mergedAt"])
        owner, _, short_name = name.partition("/")
        return PullRequest(
            clone=clone.path,
            owner=owner,
            name=short_name,
            number=number,
            base=base,
            head=head,
            merged_at=merged_at,
            title=pull["title"],
            body=pull["body"] or "",
            issues=tuple(_as_it_stood(issue, merged_at) for issue in issues),
            commit_messages=tuple(node["commit"]["message"] for node in nodes(pull["commits"])),
        )


def _mentions(repository: Json, pull: Json) -> list[int]:
    """Numbers that may be its issues, where it closes none. A template's examples are not."""
    if nodes(pull["closingIssuesReferences"]):
        return []
    text = re.sub(r"<!--.*?-->", "", f"{pull['title']}\n{pull['body'] or ''}", flags=re.S)
    url = re.escape(f"{repository['nameWithOwner']}/issues/")
    numbers = re.findall(rf"(?:(?<![\w&])#|{url})([1-9]\d{{0,8}})\b", text, re.IGNORECASE)
    return list(dict.fromkeys(map(int, numbers)))[:MOST_MENTIONS]


def _as_it_stood(issue: Json, merged_at: datetime) -> str:
    """A body that was edited after the merge may tell how the problem was solved."""
    edited = issue["lastEditedAt"]
    is_later = edited is not None and datetime.fromisoformat(edited) > merged_at
    return f"{issue['title']}\n\n{'' if is_later else issue['body'] or ''}"
