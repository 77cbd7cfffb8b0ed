"""The words and names by which a text can point to a post, a person or a channel."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from curator.chat.workspaces.lexemes import STOP_WORDS
from curator.chat.workspaces.workspace import Channel

_TOKEN = re.compile(r"[~#]?[^\W_]+(?:[-._][^\W_]+)*")
_JOINT = re.compile(r"[-._]")


@lru_cache(maxsize=1 << 12)
def words_in(text: str) -> frozenset[str]:
    """Without stop words, case or a plural's s. A compound counts whole and by its parts.

    A channel keeps its sigil, so that ~marketing does not name the marketing budget.
    """
    words = set()
    for token in _TOKEN.findall(text.lower()):
        if token[0] in "~#" and not token[1:].isdigit():
            words.add(f"~{token[1:]}")
        else:
            parts = (token, *_JOINT.split(token.lstrip("~#")))
            words.update(part.removesuffix("s") for part in parts if part not in STOP_WORDS)
    return frozenset(words)


@lru_cache(maxsize=1 << 12)
def phrases_in(text: str) -> frozenset[str]:
    """Each two words that stand side by side, as those of a topic do."""
    pairs = pairwise(re.findall(r"[^\W_]+|[^\w\s]", text.lower()))
    return frozenset(
        " ".join(pair) for pair in pairs if all(w.isalnum() and w not in STOP_WORDS for w in pair)
    )


def has_name(text: str, name: str) -> bool:
    """Whether lower-case `text` holds the name whole: sofia.r does not name sofia."""
    name, start = name.lower(), -1
    while (start := text.find(name, start + 1)) >= 0:
        before, after = text[max(start - 2, 0) : start], text[start + len(name) :][:2]
        if not any(re.match(r"[-._]?[^\W_]", side) for side in (before[::-1], after)):
            return True
    return False


def channels_named(text: str, channels: Iterable[Channel]) -> set[str]:
    """By name or display name. "Growth News Archive" does not name Growth News too."""
    text, named = text.lower(), set()
    labels = [(label.lower(), c.name) for c in channels for label in (c.name, c.display_name)]
    for label, name in sorted(labels, key=lambda pair: -len(pair[0])):
        if has_name(text, label):
            named.add(name)
            text = text.replace(label, " ")
    return named
