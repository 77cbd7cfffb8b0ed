"""Names as every version of Mattermost takes them, so that no reward depends on the version."""

import re
from functools import cache
from pathlib import Path

# Shaped like the names that Mattermost gives to group and direct conversations.
_RESERVED_CHANNEL = re.compile(r"[0-9a-f]{40}|[0-9a-z]{26}__[0-9a-z]{26}")
_DROPPED_BY_SERVER = re.compile(
    "[\u0340\u0341\u17a3\u17d3\u2028-\u202e\u206a-\u206f\ufeff\ufff9-\ufffc"
    "\U0001d173-\U0001d17a\U000e0000-\U000e007f]"
)


@cache
def _emoji_names() -> frozenset[str]:
    _credit, names = Path(__file__).with_name("emoji.txt").read_text().split("\n", 1)
    return frozenset(names.split())


def known_emoji(typed: str) -> str:
    """Old servers take any name and keep its case; new ones take neither."""
    name = typed.strip(":").lower()
    if name not in _emoji_names():
        raise ValueError(f"no emoji is named {name!r}; use a name such as white_check_mark or +1")
    return name


def unreserved_channel(name: str) -> str:
    if _RESERVED_CHANNEL.fullmatch(name):
        raise ValueError("names of this form are reserved for direct messages")
    return name


def stored_display_name(typed: str) -> str:
    return _DROPPED_BY_SERVER.sub("", typed).strip()
