"""What a chat workspace must do, whatever runs it. Every call is made as the agent."""

from collections.abc import Sequence, Set
from typing import Literal, NamedTuple, Protocol

AGENT = "agent"

Kind = Literal["post", "reply", "pin", "reaction", "member", "header", "channel"]


class Post(NamedTuple):
    id: str
    channel: str
    user: str
    text: str
    root_id: str = ""
    pinned: bool = False


class Channel(NamedTuple):
    name: str
    display_name: str
    header: str = ""
    members: frozenset[str] = frozenset()


class Fact(NamedTuple):
    """One thing that is true of a workspace, and so one thing that a write can change.

    | kind     | where        | what     | post_id |
    | post     | channel      | text     | its id  |
    | reply    | root post id | text     | its id  |
    | pin      | post id      |          |         |
    | reaction | post id      | emoji    |         |
    | member   | channel      | username |         |
    | header   | channel      | text     |         |
    | channel  | its name     |          |         |
    """

    kind: Kind
    where: str
    what: str = ""
    post_id: str = ""


class ChannelLabels(NamedTuple):
    """The texts that a channel was created with. No tool changes them afterwards."""

    channel: str
    display_name: str
    purpose: str


def posted(post: Post) -> Fact:
    if post.root_id:
        return Fact("reply", post.root_id, post.text, post.id)
    return Fact("post", post.channel, post.text, post.id)


class Refused(Exception):
    """The agent's own mistake. The message is shown to it."""


class Workspace(Protocol):
    """System notices are in no result. A write that returns False changed nothing."""

    def channels(self) -> Sequence[Channel]:
        """Public channels, in any order. Their members need not be filled in."""

    def history(self, channel: str, start: int, count: int) -> Sequence[Post]:
        """Newest first, replies included."""

    def search(self, query: str, count: int) -> Sequence[Post]:
        """Newest first."""

    def thread(self, post_id: str) -> Sequence[Post]:
        """The whole thread around any of its posts, oldest first."""

    def pinned(self, channel: str) -> Sequence[Post]:
        """Oldest first."""

    def post(self, channel: str, text: str) -> Post: ...

    def reply(self, post_id: str, text: str) -> Post: ...

    def create_channel(self, name: str, display_name: str, purpose: str) -> None: ...

    def set_header(self, channel: str, header: str) -> bool: ...

    def invite(self, channel: str, username: str) -> bool: ...

    def react(self, post_id: str, emoji: str) -> bool: ...

    def pin(self, post_id: str) -> bool: ...

    def snapshot(self) -> Set[Fact]:
        """The state now. An empty header is no fact."""

    def close(self) -> None: ...
