"""The agent's calls, made with its own account in its own team."""

import sys
from collections.abc import Iterable, Sequence, Set
from itertools import islice
from operator import itemgetter

from curator.chat.workspaces.directory import Directory
from curator.chat.workspaces.mattermost.api import posts_in_order
from curator.chat.workspaces.mattermost.server import next_server
from curator.chat.workspaces.mattermost.team import Json, Team
from curator.chat.workspaces.query import Filter, parse_query
from curator.chat.workspaces.workspace import AGENT, Channel, Fact, Post
from curator.chat.workspaces.world import World

_MOST_HITS = 100  # The server gives no more, and does not page a search.
_NO_SUCH_NAME = "curator.no.such.name"


class MattermostWorkspace(Directory):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._team = Team(next_server(), world)
        self._api = self._team.agent.api

    def channels(self) -> Sequence[Channel]:
        ids = {self._team.channel_id(name) for name in self._channels}
        return [
            Channel(each["name"], each["display_name"], each["header"])
            for each in self._api.listing(f"/teams/{self._team.id}/channels")
            if each["id"] in ids
        ]

    def history(self, channel: str, start: int, count: int) -> Sequence[Post]:
        # Notices take places on the server's pages, so the pages are cut here.
        posts = self._team.posts(self._api.listing(f"{self._filled(channel)}/posts"))
        start = min(start, sys.maxsize - count)
        return list(islice(posts, start, start + count))

    def search(self, query: str, count: int) -> Sequence[Post]:
        words, filters = parse_query(query)
        within = {each.value for each in filters if each.name == "in" and not each.excluded}
        scope = [
            name
            for name, channel in self._channels.items()
            if AGENT in channel.members and (not within or name in within)
        ]
        self._team.seed_histories(scope)
        hits = self._hits(words, filters)
        if len(hits) >= _MOST_HITS:
            # The server kept the latest to be seeded, which are the newest only within a channel.
            rest = [each for each in filters if each.name != "in" or each.excluded]
            narrowed = ([Filter("in", name, False), *rest] for name in scope)
            hits = [hit for each in narrowed for hit in self._hits(words, each)]
        found = {hit.id: hit for hit in hits}
        newest_first = reversed([*self._world.by_id, *self._new_posts])
        return list(islice((found[each] for each in newest_first if each in found), count))

    def thread(self, post_id: str) -> Sequence[Post]:
        post = self._post(post_id)
        root = self._team.server_id(self._post(post.root_id or post.id))
        thread = self._api.get(f"/posts/{root}/thread")
        found: Iterable[Json] = thread["posts"].values()
        if thread.get("has_next"):  # Newer servers cut a long thread short.
            listing = self._api.listing(f"/channels/{self._team.channel_id(post.channel)}/posts")
            found = (each for each in listing if root in (each["id"], each["root_id"]))
        return list(self._team.posts(sorted(found, key=itemgetter("create_at"))))

    def pinned(self, channel: str) -> Sequence[Post]:
        found = self._api.get(f"{self._filled(channel)}/pinned")
        return list(self._team.posts(posts_in_order(found)))

    def post(self, channel: str, text: str) -> Post:
        return self._write(channel, text, "")

    def reply(self, post_id: str, text: str) -> Post:
        post = self._post(post_id)
        return self._write(post.channel, text, post.root_id or post.id)

    def create_channel(self, name: str, display_name: str, purpose: str) -> None:
        self._admit_channel(name, display_name)
        self._team.create_channel(self._team.agent, self._channels[name], purpose)

    def set_header(self, channel: str, header: str) -> bool:
        path = f"/channels/{self._team.channel_id(self._joined(channel).name)}"
        old = self._api.get(path)["header"]
        return bool(self._api.call("PUT", f"{path}/patch", {"header": header})["header"] != old)

    def invite(self, channel: str, username: str) -> bool:
        self._admit_member(channel, username)
        path = f"/channels/{self._team.channel_id(channel)}/members"
        self._team.seed_member(channel, username)
        user_id = self._team.enrol(username).id
        was_in = self._team.admin.call("POST", f"{path}/ids", [user_id])
        self._api.call("POST", path, {"user_id": user_id})
        return not was_in

    def react(self, post_id: str, emoji: str) -> bool:
        self._admit_reaction(post_id, emoji)
        target = self._team.server_id(self._post(post_id))
        reaction = {"user_id": self._team.agent.id, "post_id": target, "emoji_name": emoji}
        earlier = self._api.get(f"/posts/{target}/reactions") or ()
        self._api.call("POST", "/reactions", reaction)
        return not any(reaction.items() <= each.items() for each in earlier)

    def pin(self, post_id: str) -> bool:
        path = f"/posts/{self._team.server_id(self._joined_post(post_id))}"
        was_pinned = self._api.get(path)["is_pinned"]
        self._api.call("POST", f"{path}/pin")
        return not was_pinned

    def snapshot(self) -> Set[Fact]:
        return self._team.facts()

    def close(self) -> None:
        self._team.remove()

    def _filled(self, channel: str) -> str:
        """The path of a channel that the agent is in, once its history is on the server."""
        self._team.seed_histories([self._joined(channel).name])
        return f"/channels/{self._team.channel_id(channel)}"

    def _write(self, channel: str, text: str, root_id: str) -> Post:
        self._filled(channel)
        post = self._admit_post(channel, text, root_id)
        self._team.write(post)
        return post

    def _hits(self, words: Sequence[str], filters: Iterable[Filter]) -> list[Post]:
        terms = [self._term(each) for each in filters if each.name in ("in", "from")]
        body = {"terms": " ".join([*terms, *words]) or " ", "per_page": _MOST_HITS}
        found = self._api.call("POST", f"/teams/{self._team.id}/posts/search", body)
        return list(self._team.posts(posts_in_order(found)))

    def _term(self, term: Filter) -> str:
        """Only the episode's own names are sent: `in:@somebody` would open a direct channel."""
        name = _NO_SUCH_NAME
        if term.name == "in" and term.value in self._channels:
            name = term.value
        elif term.name == "from":
            # The server finds only the posts of the team's members.
            for author in sorted(self._world.users) if term.excluded else ():
                self._team.enrol(author)
            if term.value.lower() in self._world.users:
                name = self._team.enrol(term.value.lower()).username
        return f"{'-' * term.excluded}{term.name}:{name}"
