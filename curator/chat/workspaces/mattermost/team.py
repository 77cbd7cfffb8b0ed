"""One episode's team: its world, put on the server as the agent's calls come to need it.

Seeding is nearly the whole cost of an episode, and most episodes touch one or two channels. So a
channel is made when it is first named, its whole history is posted, in order, before any post in it
is read or written, and a person joins when a call depends on it.
"""

from collections.abc import Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from curator.chat.workspaces.mattermost.server import Account, Server
from curator.chat.workspaces.workspace import AGENT, Channel, Fact, Post, posted
from curator.chat.workspaces.world import World
from curator.contract import CouldNotRun

Json = dict[str, Any]

_SEEDING_THREADS = 4


class Team:
    def __init__(self, server: Server, world: World) -> None:
        self._server, self._world, self.admin = server, world, server.admin
        self._people = sorted(world.users - {AGENT})
        self._accounts: dict[str, Account] = {}
        self._usernames: dict[str, str] = {}
        self._in_team: set[str] = set()
        self._channel_ids: dict[str, str] = {}
        self._filled: set[str] = set()
        self._server_ids: dict[str, str] = {}
        self._own_ids: dict[str, str] = {"": ""}
        self._seeded: set[Fact] = set()
        self._seat = server.take_seat()
        self.id = self._seat.team_id
        try:
            self.agent = self.enrol(AGENT)
            self._built_in = {each["name"]: each for each in self._listing()}
        except BaseException:
            self.remove()
            raise

    def remove(self) -> None:
        self._server.leave_seat(self._seat)

    def enrol(self, username: str) -> Account:
        """The account that plays this user, as a member of the team."""
        account = self._account(username)
        if username not in self._in_team:
            member = {"team_id": self.id, "user_id": account.id}
            self.admin.call("POST", f"/teams/{self.id}/members", member)
            self._in_team.add(username)
        return account

    def channel_id(self, name: str) -> str:
        if name not in self._channel_ids:
            self._seed_channel(self._world.channels[name])
        return self._channel_ids[name]

    def create_channel(self, creator: Account | None, channel: Channel, purpose: str = "") -> None:
        fields = {"team_id": self.id, "type": "O", "name": channel.name, "purpose": purpose}
        api = creator.api if creator else self.admin
        self._channel_ids[channel.name] = api.create("/channels", fields | _looks(channel))["id"]

    def seed_member(self, name: str, username: str) -> None:
        """Put a user in a channel, if the world has them there."""
        fact = Fact("member", name, username)
        if fact in self._world.facts and fact not in self._seeded:
            path, account = f"/channels/{self.channel_id(name)}/members", self.enrol(username)
            account.api.call("POST", path, {"user_id": account.id})
            self._seeded.add(fact)

    def seed_histories(self, names: Iterable[str]) -> None:
        empty = [name for name in names if name not in self._filled]
        for name in empty:
            self.channel_id(name)
        with ThreadPoolExecutor(_SEEDING_THREADS) as threads:
            list(threads.map(self._seed_history, empty))

    def server_id(self, post: Post) -> str:
        self.seed_histories([post.channel])
        return self._server_ids[post.id]

    def write(self, post: Post) -> None:
        body = {
            "channel_id": self._channel_ids[post.channel],
            "message": post.text,
            "root_id": post.root_id and self._server_ids[post.root_id],
            "is_pinned": post.pinned,
        }
        made = self._account(post.user).api.create("/posts?set_online=false", body)
        self._server_ids[post.id] = made["id"]
        self._own_ids[made["id"]] = post.id

    def posts(self, found: Iterable[Json]) -> Iterator[Post]:
        """The server's posts in the world's terms. Notices and outsiders' posts are left out."""
        names = {channel_id: name for name, channel_id in self._channel_ids.items()}
        seen = set()  # A notice that is written late pushes a post on to the next page as well.
        for each in found:
            if each["id"] in self._own_ids and each["id"] not in seen:
                seen.add(each["id"])
                yield Post(
                    self._own_ids[each["id"]],
                    names[each["channel_id"]],
                    self._usernames[each["user_id"]],
                    each["message"],
                    self._own_ids[each["root_id"]],
                    each["is_pinned"],
                )

    def facts(self) -> Set[Fact]:
        """What the server holds now, and the rest of the world, which no call has reached."""
        listed = {each["id"]: each for each in self._listing()}
        expected = {*self._channel_ids.values(), *(each["id"] for each in self._built_in.values())}
        if not expected <= listed.keys():
            raise CouldNotRun(f"a channel of this episode was removed from {self.admin.url}")
        facts = set(self._world.facts - self._seeded)
        for name, channel_id in self._channel_ids.items():
            facts.update(_channel_facts(name, listed[channel_id]["header"]))
            for member in self.admin.listing(f"/channels/{channel_id}/members"):
                if username := self._usernames.get(member["user_id"]):
                    facts.add(Fact("member", name, username))
            if name in self._filled:
                found = list(self.admin.listing(f"/channels/{channel_id}/posts"))
                facts.update(_post_facts(self.posts(found)), self._reactions(found))
        return facts

    def _listing(self) -> list[Json]:
        return list(self.agent.api.listing(f"/teams/{self.id}/channels"))

    def _reactions(self, found: Iterable[Json]) -> Iterable[Fact]:
        return (
            Fact("reaction", self._own_ids[post["id"]], reaction["emoji_name"])
            for post in found
            for reaction in (post.get("metadata") or {}).get("reactions") or ()
            if reaction["user_id"] == self.agent.id
        )

    def _account(self, username: str) -> Account:
        if username not in self._accounts:
            if username == AGENT:
                account = self._server.agent(self._seat)
            else:
                account = self._server.person(self._people.index(username))
            self._usernames[account.id] = username
            self._accounts[username] = account
        return self._accounts[username]

    def _seed_channel(self, channel: Channel) -> None:
        if built_in := self._built_in.get(channel.name):
            self._channel_ids[channel.name] = built_in["id"]
            if not _looks(channel).items() <= built_in.items():
                self.admin.call("PUT", f"/channels/{built_in['id']}/patch", _looks(channel))
        else:
            # A channel's creator is its admin, and the agent has to be a plain member.
            self.create_channel(None, channel)
        self._seeded.update(_channel_facts(channel.name, channel.header))
        self.seed_member(channel.name, AGENT)

    def _seed_history(self, name: str) -> None:
        history = self._world.by_channel.get(name, ())
        for post in history:
            self.write(post)
        self._seeded.update(_post_facts(history))
        self._filled.add(name)


def _looks(channel: Channel) -> dict[str, str]:
    return {"display_name": channel.display_name, "header": channel.header}


def _channel_facts(name: str, header: str) -> list[Fact]:
    return [Fact("channel", name), *([Fact("header", name, header)] if header else ())]


def _post_facts(posts: Iterable[Post]) -> Iterable[Fact]:
    for post in posts:
        yield posted(post)
        if post.pinned:
            yield Fact("pin", post.id)
