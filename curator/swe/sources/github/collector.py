"""Stages 1 and 2: from a search for repositories to one language's candidate list."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from curator.config.pipeline import Filters
from curator.contract import CouldNotRun
from curator.swe.languages import languages
from curator.swe.sources.github import selection
from curator.swe.sources.github.client import GitHub, Json, PageSize, TooHeavy
from curator.swe.sources.github.progress import CandidateList
from curator.swe.sources.github.queries import (
    IDENTITY,
    RECENTLY_UPDATED,
    changed_paths,
    look_up,
    look_up_all,
)
from curator.swe.sources.github.repositories import search_repositories

MOST_PULLS_A_REPOSITORY = 2000
MOST_UNREADABLE_IN_A_ROW = 3
FEWEST_PULLS_A_REQUEST = 25


@dataclass(frozen=True)
class Goal:
    language: str
    filters: Filters
    repositories: int
    pulls_a_repository: int
    require_issue: bool = True
    recheck: bool = False
    most_searched: int | None = None


@dataclass
class Sieve:
    """Counts what one stage kept, and why it dropped the rest."""

    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)

    def admits(self, fault: str | None) -> bool:
        if fault:
            self.dropped[fault] += 1
        else:
            self.kept += 1
        return not fault

    def describe(self, title: str) -> str:
        lines = [f"  {title}: {self.kept + self.dropped.total()} examined, {self.kept} kept"]
        lines += [f"    {count:>6}  {reason}" for reason, count in self.dropped.most_common()]
        return "\n".join(lines)


@dataclass
class _Reading:
    """A repository whose pull requests are being paged through."""

    id: str
    name: str
    left: int
    cursor: str | None = None
    kept: list[int] = field(default_factory=list)


class Collector:
    def __init__(self, github: GitHub, goal: Goal, notify: Callable[[str], None]) -> None:
        self.repositories, self.pulls = Sieve(), Sieve()
        self.unreadable: list[str] = []
        self._github, self._goal, self._notify = github, goal, notify
        self._page = PageSize(100)
        self._failures_in_a_row = 0

    def collect(self, folder: Path) -> CandidateList:
        goal = self._goal
        lock = folder / "progress" / f"{goal.language}.lock"
        lock.parent.mkdir(parents=True, exist_ok=True)
        rules = {**dict(goal.filters), "require_issue": goal.require_issue}
        try:
            with FileLock(lock, timeout=0):
                listed = CandidateList(folder, goal.language, rules)
                self._identify(listed)
                self._fill(listed)
                return listed
        except Timeout:
            raise CouldNotRun(f"{lock}: another run is collecting {goal.language}") from None

    def _identify(self, listed: CandidateList) -> None:
        """A list from elsewhere may hold a repository under an earlier name."""
        names = listed.unidentified()
        found = look_up_all(self._github, IDENTITY, [(name, {}) for name in names])
        for name, repository in zip(names, found, strict=True):
            listed.identify(name, repository["id"] if repository else name)

    def _fill(self, listed: CandidateList) -> None:
        waiting = self._stage_one(listed)
        open_: list[_Reading] = []
        wanted = self._goal.repositories - (0 if self._goal.recheck else len(listed.numbers))
        while wanted > 0:
            while self._has_room(open_, wanted) and (reading := next(waiting, None)):
                open_.append(reading)
            if not open_:
                break
            done = []
            for reading, repository in self._next_pages(open_):
                self._stage_two(reading, repository, listed.numbers.get(reading.id, set()))
                if reading.left <= 0:
                    done.append(reading)
                    open_.remove(reading)
                    if reading.kept or reading.id in listed.numbers:
                        wanted -= 1
                        self._notify(f"{reading.name}: {len(reading.kept)} new candidates")
                if not wanted:
                    break
            if done:
                listed.add((each.id, each.name, each.kept) for each in done)
        self.repositories.kept -= len(open_)
        listed.add(())

    def _has_room(self, open_: list[_Reading], wanted: int) -> bool:
        """Small repositories share a request, even if some of them may not be needed."""
        pulls = sum(each.left for each in open_)
        return pulls < (self._page.size if len(open_) < wanted else FEWEST_PULLS_A_REQUEST)

    def _stage_one(self, listed: CandidateList) -> Iterator[_Reading]:
        goal, filters = self._goal, self._goal.filters
        since = datetime.now(UTC) - timedelta(days=filters.max_days_since_push + 1)
        found = search_repositories(self._github, goal.language, filters.min_stars, since)
        for repository in islice(found, goal.most_searched):
            known = repository["id"] in listed.examined or repository["id"] in listed.numbers
            fault = selection.repository_fault(repository, goal.language, filters)
            if known and not goal.recheck:
                fault = "examined in an earlier run"
            if self.repositories.admits(fault):
                count = min(repository["pullRequests"]["totalCount"], MOST_PULLS_A_REPOSITORY)
                yield _Reading(repository["id"], repository["nameWithOwner"], max(count, 1))

    def _next_pages(self, open_: list[_Reading]) -> list[tuple[_Reading, Json | None]]:
        def ask(room: int) -> list[Json | None]:
            wanted = []
            for each in open_:
                if (first := min(each.left, room)) > 0:
                    wanted.append((each.name, {"first": first, "after": each.cursor}))
                    room -= first
            return look_up(self._github, RECENTLY_UPDATED, wanted)

        try:
            replies = self._page.fit(ask)
        except TooHeavy as error:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == MOST_UNREADABLE_IN_A_ROW:
                raise
            self.unreadable.append(open_.pop(0).name)
            self._notify(f"{self.unreadable[-1]}: left for the next run: {error}")
            self._page = PageSize(100)
            return []
        self._failures_in_a_row = 0
        return list(zip(open_, replies, strict=False))

    def _stage_two(self, reading: _Reading, repository: Json | None, earlier: set[int]) -> None:
        if repository is None:
            reading.left = 0
            return
        reading.name, page = repository["nameWithOwner"], repository["pullRequests"]
        pulls = page["nodes"] or []
        reading.cursor = page["pageInfo"]["endCursor"]
        reading.left = reading.left - len(pulls) if pulls and page["pageInfo"]["hasNextPage"] else 0
        for pull in pulls:
            if len(earlier) + len(reading.kept) >= self._goal.pulls_a_repository:
                fault: str | None = "past max_prs_per_repo"
            elif pull is None:
                fault = "GitHub will not show it"
            elif pull["number"] in earlier or pull["number"] in reading.kept:
                fault = "listed already"
            else:
                fault = self._pull_fault(reading.name, pull)
            if self.pulls.admits(fault):
                reading.kept.append(pull["number"])
        if len(earlier) + len(reading.kept) >= self._goal.pulls_a_repository:
            reading.left = 0

    def _pull_fault(self, repository: str, pull: Json) -> str | None:
        goal = self._goal
        return selection.pull_fault(
            pull, goal.filters, require_issue=goal.require_issue
        ) or selection.content_fault(
            changed_paths(self._github, repository, pull), languages()[goal.language]
        )
