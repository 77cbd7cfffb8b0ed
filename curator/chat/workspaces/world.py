"""A workspace's first state, built from a task's setup. The same setup gives the same world."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random

from curator.chat.tasks.setup import ChannelOverlay, Overlay, PostMessage, SetHeader, Setup
from curator.chat.workspaces.background import (
    CHANNELS,
    DEFAULT_CHANNELS,
    PEOPLE,
    display_name,
    small_talk,
)
from curator.chat.workspaces.workspace import AGENT, Channel, Fact, Post, posted
from curator.contract import BadInput
from curator.files import unknown

ID_LENGTH = 26

_EVERYONE = frozenset((*PEOPLE, AGENT))
_USUAL_CHANNELS = {name: Channel(name, display_name(name), "", _EVERYONE) for name in CHANNELS}


@dataclass(frozen=True)
class World:
    """Shared by all of a task's episodes, and never changed."""

    users: frozenset[str]
    channels: Mapping[str, Channel]
    posts: Sequence[Post]
    """Oldest first."""
    markers: Mapping[str, Post] = field(default_factory=dict)
    seed: int = 0

    def new_post_id(self, number: int) -> str:
        """The id of the agent's post of that number, counted from 0."""
        return hashlib.shake_128(b"new %d %d" % (self.seed, number)).hexdigest(ID_LENGTH // 2)

    def marked(self, marker: str) -> Post:
        if marker not in self.markers:
            raise BadInput(f"setup.overlays: no post has the marker {marker!r}")
        return self.markers[marker]

    @cached_property
    def by_id(self) -> Mapping[str, Post]:
        return {post.id: post for post in self.posts}

    @cached_property
    def by_channel(self) -> Mapping[str, Sequence[Post]]:
        posts: dict[str, list[Post]] = {name: [] for name in self.channels}
        for post in self.posts:
            posts[post.channel].append(post)
        return posts

    @cached_property
    def replies(self) -> Mapping[str, Sequence[Post]]:
        """By root id, for the posts that have any."""
        replies: dict[str, list[Post]] = {}
        for post in self.posts:
            if post.root_id:
                replies.setdefault(post.root_id, []).append(post)
        return replies

    @cached_property
    def facts(self) -> frozenset[Fact]:
        pins = (Fact("pin", post.id) for post in self.posts if post.pinned)
        channels = map(_channel_facts, self.channels.values())
        return frozenset(map(posted, self.posts)).union(pins, *channels)


@lru_cache(maxsize=256)
def _channel_facts(channel: Channel) -> frozenset[Fact]:
    facts = [Fact("member", channel.name, user) for user in channel.members]
    facts.append(Fact("channel", channel.name))
    if channel.header:
        facts.append(Fact("header", channel.name, channel.header))
    return frozenset(facts)


def build_world(setup: Setup) -> World:
    return _Builder(setup).build()


def _post_ids(seed: int, count: int) -> Iterator[str]:
    # Hashed, so that an id tells nothing of a post's age or role.
    digits = hashlib.shake_128(b"post %d" % seed).hexdigest(count * ID_LENGTH // 2)
    return (digits[start : start + ID_LENGTH] for start in range(0, len(digits), ID_LENGTH))


class _Builder:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.rng = Random(setup.world_seed)
        self.ids = _post_ids(
            setup.world_seed, setup.n_history + setup.n_chatter + len(setup.overlays)
        )
        self.users = _EVERYONE.union(setup.extra_users)
        self.channels = dict(_USUAL_CHANNELS)
        for name in DEFAULT_CHANNELS:
            self.channels[name] = Channel(name, display_name(name), "", self.users)
        self.posts: list[Post] = []
        self.markers: dict[str, Post] = {}

    def build(self) -> World:
        setup, choices = self.setup, self.rng.choices
        count = setup.n_history + setup.n_chatter
        talk = zip(choices(PEOPLE, k=count), choices(small_talk(setup.split), k=count), strict=True)
        for channel in choices(CHANNELS, k=setup.n_history):
            self.posts.append(Post(next(self.ids), channel, *next(talk)))
        # Chatter follows the task's own posts in their channels, and so buries them.
        spoken = [i for i, each in enumerate(setup.overlays) if isinstance(each, PostMessage)]
        chatter = Counter(choices(spoken, k=setup.n_chatter) if spoken else ())
        for index, overlay in enumerate(setup.overlays):
            try:
                self.apply(overlay)
            except BadInput as error:
                raise BadInput(f"setup.overlays.{index}: {error}") from None
            for _ in range(chatter.get(index, 0)):
                user, text = next(talk)
                if user not in self.channels[overlay.channel].members:
                    user = self.posts[-1].user
                self.posts.append(Post(next(self.ids), overlay.channel, user, text))
        return World(self.users, self.channels, self.posts, self.markers, setup.world_seed)

    def apply(self, overlay: Overlay) -> None:
        if isinstance(overlay, ChannelOverlay):
            return self.create_channel(overlay)
        channel = self.channels.get(overlay.channel)
        if channel is None:
            raise BadInput(unknown("channel", overlay.channel, self.channels))
        if isinstance(overlay, SetHeader):
            self.channels[channel.name] = channel._replace(header=overlay.header)
            return None
        return self.post(overlay, channel)

    def create_channel(self, overlay: ChannelOverlay) -> None:
        name = overlay.channel
        if name in self.channels:
            raise BadInput(f"channel {name!r} exists already")
        members = _EVERYONE if overlay.members is None else frozenset((*overlay.members, AGENT))
        if strangers := members - self.users:
            raise BadInput(unknown("user", min(strangers), self.users))
        shown = overlay.display_name or display_name(name)
        self.channels[name] = Channel(name, shown, overlay.header, members)

    def post(self, overlay: PostMessage, channel: Channel) -> None:
        if overlay.user not in channel.members:
            raise BadInput(unknown(f"member of {channel.name}", overlay.user, channel.members))
        root_id = ""
        if overlay.root_marker:
            root = self.markers.get(overlay.root_marker)
            if root is None or root.channel != channel.name:
                raise BadInput(
                    f"no earlier post in {channel.name} has the marker {overlay.root_marker!r}"
                )
            root_id = root.root_id or root.id
        pinned = overlay.op == "pin_message"
        post = Post(next(self.ids), channel.name, overlay.user, overlay.text, root_id, pinned)
        self.posts.append(post)
        if overlay.marker:
            if overlay.marker in self.markers:
                raise BadInput(f"the marker {overlay.marker!r} is used twice")
            self.markers[overlay.marker] = post
