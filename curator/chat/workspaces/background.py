"""The people, channels and small talk that every world has.

Stored tasks name only a seed for their small talk, so changing these lists changes their worlds.
No line holds a figure, a day, a mention or a decision: small talk is never evidence.
"""

from collections.abc import Sequence
from typing import TypeVar

from curator.chat.tasks.setup import Split

T = TypeVar("T")

PEOPLE = (
    *("diana", "arjun", "sofia", "mateo", "yuki", "amara"),
    *("liam", "priya", "carlos", "ingrid", "tomas", "zara"),
)
CHANNELS = (
    *("q3-planning", "finance", "support", "eng-oncall"),
    *("marketing", "product", "random", "hr"),
)
DEFAULT_CHANNELS = ("town-square", "off-topic")

_THINGS = (
    *("the wiki page", "the slide deck", "the meeting notes", "the shared calendar"),
    *("the team handbook", "the style guide", "the reading list", "the org chart"),
    *("the welcome doc", "the retro board", "the glossary", "the photo album"),
)
_ABOUT_A_THING = (
    "I tidied up {} a little, shout if something moved.",
    "Still working through {}, more soon.",
    "Thanks to whoever fixed the typos in {}.",
    "The link to {} works again.",
    "I left a few comments on {}.",
    "Finally had time to read {}. Nicely done.",
    "Heads up, {} loads slowly for me.",
    "Bookmarked {} so that I stop losing it.",
)
_REMARKS = (
    *("Morning, all.", "Stepping out for a bit, back soon.", "Grabbing lunch, ping me if needed."),
    *("The coffee machine is working again.", "Great discussion earlier, thanks everyone."),
    *("My wifi is patchy, I may be slow to reply.", "Heads down on a draft for a while."),
    *("Someone left an umbrella by the lifts.", "There is cake in the kitchen."),
    *("Back at my desk and catching up.", "That call ran long, sorry.", "Signing off, see you."),
)
_SMALL_TALK = {
    split: (
        *(line.format(thing) for line in _ABOUT_A_THING[part] for thing in _THINGS[part]),
        *_REMARKS[part],
    )
    for split, part in (
        (None, slice(None)),
        ("train", slice(0, None, 2)),
        ("test", slice(1, None, 2)),
    )
}


def half(options: Sequence[T], split: Split | None) -> Sequence[T]:
    """Alternate entries belong to train and to test."""
    return options if split is None else options[split == "test" :: 2]


def small_talk(split: Split | None) -> Sequence[str]:
    return _SMALL_TALK[split]


def display_name(channel: str) -> str:
    return "Off-Topic" if channel == "off-topic" else channel.replace("-", " ").title()
