"""What an agent can name in its episode, and what it may do there.

Both workspaces refuse by these rules, so a mistake reads the same on each and on every version of
Mattermost. Whatever a server refuses beyond them is not the agent's doing.
"""

from curator.chat.workspaces.workspace import AGENT, Channel, Post, Refused
from curator.chat.workspaces.world import World

MAX_EMOJI_ON_A_POST = 50


class Directory:
    def __init__(self, world: World) -> None:
        self._world = world
        self._channels = dict(world.channels)
        self._new_posts: dict[str, Post] = {}
        self._emoji: dict[str, set[str]] = {}

    def _channel(self, name: str) -> Channel:
        if name not in self._channels:
            raise Refused(f"channel not found: {name!r}; use a name that list_channels gives")
        return self._channels[name]

    def _joined(self, name: str) -> Channel:
        channel = self._channel(name)
        if AGENT not in channel.members:
            raise Refused(f"you are not a member of {name!r}")
        return channel

    def _post(self, post_id: str) -> Post:
        post = self._world.by_id.get(post_id) or self._new_posts.get(post_id)
        if post is None:
            raise Refused(f"post not found: {post_id!r}; use a post_id that a tool returned")
        return post

    def _joined_post(self, post_id: str) -> Post:
        post = self._post(post_id)
        self._joined(post.channel)
        return post

    def _admit_post(self, channel: str, text: str, root_id: str) -> Post:
        self._joined(channel)
        post = Post(self._world.new_post_id(len(self._new_posts)), channel, AGENT, text, root_id)
        self._new_posts[post.id] = post
        return post

    def _admit_channel(self, name: str, display_name: str) -> None:
        if name in self._channels:
            raise Refused(f"a channel named {name!r} exists already")
        self._channels[name] = Channel(name, display_name, "", frozenset((AGENT,)))

    def _admit_member(self, name: str, username: str) -> bool:
        """False for one who is in already. The agent may always join a channel itself."""
        channel = self._channel(name) if username == AGENT else self._joined(name)
        if username not in self._world.users:
            raise Refused(f"user not found: {username!r}; give the username without @")
        if username in channel.members:
            return False
        self._channels[name] = channel._replace(members=channel.members | {username})
        return True

    def _admit_reaction(self, post_id: str, emoji: str) -> None:
        self._joined_post(post_id)
        used = self._emoji.setdefault(post_id, set())
        if len(used) == MAX_EMOJI_ON_A_POST and emoji not in used:
            raise Refused(f"a post holds at most {MAX_EMOJI_ON_A_POST} different emoji")
        used.add(emoji)
