"""Where a family writes its world. It says what is said; the scene decides when."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from random import Random
from typing import TypeVar

from curator.chat.tasks.setup import ChannelOverlay, Overlay, PostMessage, Setup, Split
from curator.chat.tasks.steps import Found
from curator.chat.tasks.task import Level
from curator.chat.workspaces.background import PEOPLE, half
from curator.contract import BadInput

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Line:
    """A post of the world."""

    channel: str
    user: str
    text: str
    marker: str
    pinned: bool
    root: "Line | None"
    story: list["Line"]

    @property
    def found(self) -> Found:
        """How the oracle finds this post again through the tools."""
        return Found("post_in_channel", self.channel, self.text, self.marker, self.user)


class Scene:
    def __init__(
        self, rng: Random, level: Level, knobs: Mapping[str, int], split: Split | None
    ) -> None:
        self.rng = rng
        self.level = level
        self.knobs = knobs
        self._split = split
        self._stories: list[list[Line]] = []
        self._channels: list[Overlay] = []
        self._users: list[str] = []
        self._lines = 0
        self._sealed = False

    def pick(self, options: Sequence[T]) -> T:
        """One wording or topic. With a split, only from that split's half of the options."""
        options = half(options, self._split)
        if not options:
            raise BadInput("a split needs at least two options for each wording and topic")
        return options[int(self.rng.random() * len(options))]

    def picks(self, options: Sequence[T], count: int) -> list[T]:
        """As `pick`, for several different ones."""
        options = half(options, self._split)
        if count > len(options):
            raise BadInput(f"{count} wordings or topics are needed, and there are {len(options)}")
        return self.rng.sample(options, count)

    def word(self, templates: Sequence[str], /, **fields: object) -> str:
        """A picked template, filled in."""
        return self.pick(templates).format_map(fields)

    def person(self, *but: str) -> str:
        """One of the twelve usual people, who are in every usual channel."""
        while (person := PEOPLE[int(self.rng.random() * len(PEOPLE))]) in but:
            if set(PEOPLE) <= set(but):
                raise BadInput("every person is ruled out")
        return person

    def people(self, count: int) -> list[str]:
        return self.rng.sample(PEOPLE, count)

    def add_user(self, username: str) -> str:
        """Someone who is in the team, and in no channel that does not name them."""
        self._check_open()
        if username not in self._users:
            self._users.append(username)
        return username

    def add_channel(
        self,
        name: str,
        *,
        members: Sequence[str] | None = None,
        header: str = "",
        display_name: str | None = None,
    ) -> str:
        self._check_open()
        people = None if members is None else list(members)
        self._channels.append(ChannelOverlay("create_channel", name, display_name, header, people))
        return name

    def say(
        self, channel: str, user: str, text: str, *, pinned: bool = False, after: Line | None = None
    ) -> Line:
        """A top-level post at a random time. It follows `after` and all so far that follows it."""
        return self._add(channel, user, text, pinned, None, after)

    def reply(self, post: Line, user: str, text: str) -> Line:
        """A reply, later than those before it."""
        return self._add(post.channel, user, text, False, post.root or post, post)

    def seal(self) -> Setup:
        """Fix the world, with its stories shuffled into one another."""
        self._sealed = True
        random = self.rng.random
        timed = [
            pair
            for story in self._stories
            for pair in zip(sorted([random() for _ in story]), story, strict=True)
        ]
        timed.sort(key=itemgetter(0))
        posts = [
            PostMessage(
                "pin_message" if line.pinned else "post_message",
                line.channel,
                line.text,
                line.user,
                line.marker,
                line.root.marker if line.root else None,
            )
            for _, line in timed
        ]
        history = self.knobs.get("history", 40)
        chatter = history * 3 // 4 if posts else 0
        return Setup(
            world_seed=self.rng.getrandbits(48),
            n_history=history - chatter,
            n_chatter=chatter,
            split=self._split,
            extra_users=sorted(self._users),
            overlays=[*self._channels, *posts],
        )

    def _add(
        self,
        channel: str,
        user: str,
        text: str,
        pinned: bool,
        root: Line | None,
        after: Line | None,
    ) -> Line:
        self._check_open()
        story = after.story if after else []
        if after is None:
            self._stories.append(story)
        self._lines += 1
        line = Line(channel, user, text, f"p{self._lines}", pinned, root, story)
        story.append(line)
        return line

    def _check_open(self) -> None:
        if self._sealed:
            raise BadInput("the world is written in build(); ask() cannot add to it")
