"""The accounts and teams that we keep on a server.

An episode takes a numbered seat: team `curator-episode-3` with account `curator-agent-3`. A team's
name is unique, so creating it is a lock that holds across workers and hosts, and an agent is never
in two teams. A world's people share the accounts `curator-person-N`, whatever their names.
"""

import atexit
import os
import re
import socket
from contextlib import suppress
from itertools import count
from threading import Lock
from typing import Any, NamedTuple

from curator.chat.workspaces.mattermost.admin import Address, addresses, administrator, new_account
from curator.chat.workspaces.mattermost.api import Api, ServerRefusal
from curator.contract import CouldNotRun

TEAM_NAME = re.compile(r"curator-episode-\d+")
ACCOUNT_NAME = re.compile(r"curator-(agent|person)-\d+")
SIGNATURE = re.compile(r"Made by pytest-curator, process (?P<process>\d{1,9}) on (?P<host>.*)")


class Account(NamedTuple):
    id: str
    username: str
    api: Api


class Seat(NamedTuple):
    number: int
    team_id: str


def _signature() -> str:
    return f"Made by pytest-curator, process {os.getpid()} on {socket.gethostname()}"


def is_our_account(user: dict[str, Any]) -> bool:
    name = user["username"]
    return bool(ACCOUNT_NAME.fullmatch(name)) and user["email"] == new_account(name)["email"]


class Server:
    def __init__(self, address: Address) -> None:
        self.admin = administrator(address)
        self._lock = Lock()
        self._accounts: dict[str, Account] = {}
        self._token_ids: list[str] = []
        self._seats: set[Seat] = set()
        self._freed_seats: list[int] = []

    def agent(self, seat: Seat) -> Account:
        return self._account(f"curator-agent-{seat.number}", "system_user")

    def person(self, number: int) -> Account:
        # This role posts without joining, and joining is most of what seeding would cost.
        return self._account(f"curator-person-{number}", "system_user system_post_all")

    def take_seat(self) -> Seat:
        with self._lock:
            number = self._freed_seats.pop() if self._freed_seats else 0
        while True:
            name = f"curator-episode-{number}"
            team = {"name": name, "display_name": name, "type": "I", "description": _signature()}
            try:
                seat = Seat(number, self.admin.create("/teams", team)["id"])
            except ServerRefusal as refusal:
                if "existing" not in refusal.error_id:
                    raise
                number += 1
            else:
                self._seats.add(seat)
                return seat

    def leave_seat(self, seat: Seat) -> None:
        if seat in self._seats:
            delete_team(self.admin, seat.team_id)
            self._seats.discard(seat)
            self._freed_seats.append(seat.number)

    def tidy_up(self) -> None:
        # A server that is gone keeps these until the next sweep.
        with suppress(CouldNotRun):
            for seat in list(self._seats):
                self.leave_seat(seat)
            while self._token_ids:
                revoke_token(self.admin, self._token_ids.pop())

    def _account(self, username: str, roles: str) -> Account:
        with self._lock:
            if username not in self._accounts:
                user = self._user(username)
                if set(user["roles"].split()) != set(roles.split()):
                    self.admin.call("PUT", f"/users/{user['id']}/roles", {"roles": roles})
                token = self.admin.create(
                    f"/users/{user['id']}/tokens", {"description": _signature()}
                )
                self._token_ids.append(token["id"])
                api = self.admin.with_token(token["token"])
                self._accounts[username] = Account(user["id"], username, api)
            return self._accounts[username]

    def _user(self, username: str) -> dict[str, Any]:
        found = self.admin.call("POST", "/users/usernames", [username])
        if not found:
            try:
                found = [self.admin.create("/users", new_account(username))]
            except ServerRefusal:  # Another worker may have just made it.
                found = self.admin.call("POST", "/users/usernames", [username])
                if not found:
                    raise
        user: dict[str, Any] = found[0]
        if not is_our_account(user):
            raise CouldNotRun(f"the account {username} on {self.admin.url} is somebody else's")
        return user


def delete_team(admin: Api, team_id: str) -> None:
    _remove(admin, "DELETE", f"/teams/{team_id}?permanent=true")


def revoke_token(admin: Api, token_id: str) -> None:
    _remove(admin, "POST", "/users/tokens/revoke", {"token_id": token_id})


def _remove(admin: Api, method: str, path: str, body: object = None) -> None:
    try:
        admin.call(method, path, body)
    except ServerRefusal as refusal:
        if refusal.status != 404:
            raise


_servers: dict[tuple[int, Address], Server] = {}
_servers_lock = Lock()
_turns = count()


def next_server() -> Server:
    """The pool's servers in turn. A forked process shares no connection with its parent."""
    pool, process = addresses(), os.getpid()
    key = process, pool[(process + next(_turns)) % len(pool)]
    with _servers_lock:
        if key not in _servers:
            _servers[key] = Server(key[1])
        return _servers[key]


@atexit.register
def disconnect() -> None:
    """Remove this process's open teams and its tokens. A later episode connects again."""
    with _servers_lock:
        for key in [key for key in _servers if key[0] == os.getpid()]:
            _servers.pop(key).tidy_up()
