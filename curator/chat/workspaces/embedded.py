"""A workspace in memory. It keeps only its own writes, on top of the shared world."""

from collections.abc import Iterable, Sequence, Set
from itertools import chain, islice

from curator.chat.workspaces.directory import Directory
from curator.chat.workspaces.query import compile_query
from curator.chat.workspaces.workspace import AGENT, Channel, Fact, Post, posted
from curator.chat.workspaces.world import World


class EmbeddedWorkspace(Directory):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._added: set[Fact] = set()
        self._replaced: set[Fact] = set()
        self._new_pins: set[str] = set()

    def channels(self) -> Sequence[Channel]:
        return list(self._channels.values())

    def history(self, channel: str, start: int, count: int) -> Sequence[Post]:
        return self._current(self._posts_in(channel)[::-1][start : start + count])

    def search(self, query: str, count: int) -> Sequence[Post]:
        matches = compile_query(query)
        posts = chain(reversed(self._new_posts.values()), reversed(self._world.posts))
        hits = (p for p in posts if matches(p) and AGENT in self._channels[p.channel].members)
        return self._current(islice(hits, count))

    def thread(self, post_id: str) -> Sequence[Post]:
        post = self._post(post_id)
        root = self._post(post.root_id) if post.root_id else post
        added = (each for each in self._new_posts.values() if each.root_id == root.id)
        return self._current((root, *self._world.replies.get(root.id, ()), *added))

    def pinned(self, channel: str) -> Sequence[Post]:
        return [post for post in self._current(self._posts_in(channel)) if post.pinned]

    def post(self, channel: str, text: str) -> Post:
        return self._write(channel, text, "")

    def reply(self, post_id: str, text: str) -> Post:
        post = self._post(post_id)
        return self._write(post.channel, text, post.root_id or post.id)

    def create_channel(self, name: str, display_name: str, purpose: str) -> None:
        self._admit_channel(name, display_name)
        self._added.update((Fact("channel", name), Fact("member", name, AGENT)))

    def set_header(self, channel: str, header: str) -> bool:
        old = self._joined(channel)
        if old.header == header:
            return False
        self._channels[channel] = old._replace(header=header)
        self._added.discard(Fact("header", channel, old.header))
        self._replaced.add(Fact("header", channel, old.header))
        if header:
            self._added.add(Fact("header", channel, header))
        return True

    def invite(self, channel: str, username: str) -> bool:
        return self._admit_member(channel, username) and self._add(
            Fact("member", channel, username)
        )

    def react(self, post_id: str, emoji: str) -> bool:
        self._admit_reaction(post_id, emoji)
        return self._add(Fact("reaction", post_id, emoji))

    def pin(self, post_id: str) -> bool:
        self._joined_post(post_id)
        self._new_pins.add(post_id)
        return self._add(Fact("pin", post_id))

    def snapshot(self) -> Set[Fact]:
        facts = self._world.facts
        if self._replaced:
            facts = facts - self._replaced
        return facts | self._added if self._added else facts

    def close(self) -> None:
        """Nothing outlives the object."""

    def _posts_in(self, channel: str) -> list[Post]:
        added = (post for post in self._new_posts.values() if post.channel == channel)
        return [*self._world.by_channel.get(self._joined(channel).name, ()), *added]

    def _current(self, posts: Iterable[Post]) -> list[Post]:
        if not self._new_pins:
            return list(posts)
        return [p._replace(pinned=True) if p.id in self._new_pins else p for p in posts]

    def _write(self, channel: str, text: str, root_id: str) -> Post:
        post = self._admit_post(channel, text, root_id)
        self._added.add(posted(post))
        return post

    def _add(self, fact: Fact) -> bool:
        if fact in self._added or fact in self._world.facts:
            return False
        self._added.add(fact)
        return True
