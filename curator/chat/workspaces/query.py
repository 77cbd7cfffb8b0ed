"""Mattermost's search syntax: words, phrases, wildcards, exclusions, hashtags and filters."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from curator.chat.workspaces.tsquery import QuerySyntaxError, TextTest, compile_tsquery

if TYPE_CHECKING:
    from curator.chat.workspaces.workspace import Post

DATE_FILTERS = frozenset({"on", "before", "after"})

_PIECE = re.compile(r'-?"[^"]*"|(?:-?")?(?:(?!-?")\S)+|-?"')
_FILTER = re.compile(r"(-?)(from|channel|in|before|after|on|ext):(.*)", re.IGNORECASE | re.DOTALL)
_TERM = re.compile(r'(?:[^\W_]|[#"])(?:.*(?:[^\W_]|[*"]))?', re.DOTALL)
_TAG_IN_TEXT = re.compile(r"(?:[^\W_]|#)(?:.*[^\W_])?")
_HASHTAG = re.compile(r"#[^\W\d_][-\w.]*[^\W_]")
_EXTRA_HASHES = re.compile("^##+")
_MEANINGFUL = re.compile(r'[^\W_]|^".*"$', re.DOTALL)
_WILDCARD = re.compile(r"\*(?: |\Z)")
_SEPARATORS = str.maketrans("<>+-()~@:", " " * 9)


class Filter(NamedTuple):
    name: str
    value: str
    excluded: bool


class Query(NamedTuple):
    """`words` are as they were typed, with their quotes and minus signs."""

    words: tuple[str, ...]
    filters: tuple[Filter, ...]


@lru_cache(maxsize=1 << 12)
def parse_query(query: str) -> Query:
    words, filters = [], []
    pieces = iter(_PIECE.findall(query))
    for piece in pieces:
        match = _FILTER.fullmatch(piece)
        if match and (value := match[3] or next(pieces, "")):
            name = match[2].lower()
            filters.append(Filter("in" if name == "channel" else name, value, bool(match[1])))
        else:
            words.append(piece)
    return Query(tuple(words), tuple(filters))


@lru_cache(maxsize=1 << 12)
def compile_query(query: str) -> Callable[["Post"], bool]:
    """A test of whether Mattermost would find a post. Posts have no dates to filter by."""
    words, filters = parse_query(query)
    found = _text_test(words, filtered=any(name in ("in", "from") for name, _, _ in filters))
    if not filters:
        return lambda post: found(post.text)
    channels, other_channels, users, other_users = (
        {each.value for each in filters if (each.name, each.excluded) == (name, excluded)}
        for name in ("in", "from")
        for excluded in (False, True)
    )
    users, other_users = ({user.lower() for user in names} for names in (users, other_users))
    return lambda post: (
        (not channels or post.channel in channels)
        and (not users or post.user in users)
        and post.channel not in other_channels
        and post.user not in other_users
        and found(post.text)
    )


def _text_test(words: tuple[str, ...], filtered: bool) -> TextTest:
    """Hashtags and other words are two searches, whose hits are put together."""
    terms: dict[tuple[bool, bool], list[str]] = {}
    for word in words:
        match = _TERM.search(word)
        if match and (term := _EXTRA_HASHES.sub("#", match[0])) != "#":
            terms.setdefault((bool(_HASHTAG.fullmatch(term)), word[0] == "-"), []).append(term)
    tags, other_tags = terms.get((True, False), []), terms.get((True, True), [])
    plain, other_plain = terms.get((False, False), []), terms.get((False, True), [])
    wanted = " ".join(filter(_MEANINGFUL.search, " ".join(plain).split(" ")))
    if wanted or other_plain:
        by_words = _terms_test(wanted, " ".join(other_plain))
    else:
        everything = filtered and bool(plain or not terms)
        by_words = lambda _: everything  # noqa: E731
    if not tags:
        return by_words
    by_tags = _terms_test(" ".join(tags), " ".join(other_tags))
    exact = {tag.upper() for tag in tags}

    def found(text: str) -> bool:
        own = _hashtags(text)
        return (not exact.isdisjoint(own.upper().split()) and by_tags(own)) or by_words(text)

    return found


def _terms_test(wanted: str, unwanted: str) -> TextTest:
    wanted, unwanted = (_WILDCARD.sub(":* ", t.translate(_SEPARATORS)) for t in (wanted, unwanted))
    joint = " <-> " if wanted.startswith('"') and wanted.endswith('"') else " & "
    try:
        has = compile_tsquery(joint.join(wanted.split()))
        lacks = compile_tsquery(" | ".join(unwanted.split())) if unwanted else None
    except QuerySyntaxError:
        has = lacks = None
    if lacks is None:
        return has or (lambda _: False)
    return lambda text: (has is None or has(text)) and not lacks(text)


@lru_cache(maxsize=1 << 12)
def _hashtags(text: str) -> str:
    trimmed = (_TAG_IN_TEXT.search(word) for word in text.split() if "#" in word)
    tags = (_EXTRA_HASHES.sub("#", match[0]) for match in trimmed if match)
    return " ".join(filter(_HASHTAG.fullmatch, tags))
