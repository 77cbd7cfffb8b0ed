"""Repository search, most stars first, past the 1,000 results that one query can give."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from curator.swe.sources.github.client import GitHub, Json, PageSize
from curator.swe.sources.github.queries import SEARCH, nodes

RESULT_CAP = 1000
_BEFORE_GITHUB = datetime(2007, 1, 1, tzinfo=UTC)
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class _Range:
    low: int
    high: int | None = None
    created: tuple[datetime, datetime] | None = None

    def __str__(self) -> str:
        stars = f"stars:>={self.low}" if self.high is None else f"stars:{self.low}..{self.high}"
        if self.created is None:
            return stars
        return f"{stars} created:" + "..".join(f"{at:%Y-%m-%dT%H:%M:%SZ}" for at in self.created)

    def halves(self) -> list["_Range"]:
        """By stars, or by date of creation once all have the same stars."""
        if self.high != self.low:
            middle = self.low * 4 + 10 if self.high is None else (self.low + self.high) // 2
            return [replace(self, low=middle + 1), replace(self, high=middle)]
        first, last = self.created or (_BEFORE_GITHUB, datetime.now(UTC).replace(microsecond=0))
        if first == last:
            return []
        at = (first + (last - first) / 2).replace(microsecond=0)
        return [replace(self, created=(at + _SECOND, last)), replace(self, created=(first, at))]


def search_repositories(
    github: GitHub, language: str, min_stars: int, pushed_since: datetime
) -> Iterator[Json]:
    """Lazy, so a small run costs one request. No repository comes twice."""
    terms = f"language:{language} pushed:>={pushed_since:%Y-%m-%d} archived:false fork:false"
    page = PageSize(100)
    seen = set()
    pending: list[tuple[_Range, str | None]] = [(_Range(min_stars), None)]
    while pending:
        span, cursor = pending.pop()
        found = _search(github, page, f"{terms} {span} sort:stars-desc", cursor)
        for repository in nodes(found):
            if repository["id"] not in seen:
                seen.add(repository["id"])
                yield repository
        if found["repositoryCount"] > RESULT_CAP and (halves := span.halves()):
            pending += [(half, None) for half in reversed(halves)]
        elif found["pageInfo"]["hasNextPage"]:
            pending.append((span, found["pageInfo"]["endCursor"]))


def _search(github: GitHub, page: PageSize, query: str, cursor: str | None) -> Json:
    place = {"query": query, "after": cursor}
    found: Json = page.fit(lambda size: github.query(SEARCH, {**place, "first": size}))["search"]
    return found
