"""Clearing the teams and tokens that a killed run left on a server."""

import os
import socket
from typing import NamedTuple

from curator.chat.workspaces.mattermost.admin import Address, administrator
from curator.chat.workspaces.mattermost.server import (
    SIGNATURE,
    TEAM_NAME,
    delete_team,
    is_our_account,
    revoke_token,
)


class Swept(NamedTuple):
    teams: int
    tokens: int
    teams_kept: int


def sweep_server(address: Address, *, everything: bool = False) -> Swept:
    """Remove what our dead processes made. `everything` takes what may be in use, too."""
    admin = administrator(address)

    def is_left_over(description: str) -> bool:
        maker = SIGNATURE.fullmatch(description)
        return maker is not None and (
            everything or _has_ended(int(maker["process"]), maker["host"])
        )

    ours = [
        team
        for team in admin.listing("/teams")
        if TEAM_NAME.fullmatch(team["name"]) and SIGNATURE.fullmatch(team["description"])
    ]
    teams = [team["id"] for team in ours if is_left_over(team["description"])]
    tokens = [
        token["id"]
        for user in filter(is_our_account, admin.listing("/users"))
        for token in admin.listing(f"/users/{user['id']}/tokens")
        if is_left_over(token["description"])
    ]
    for team_id in teams:
        delete_team(admin, team_id)
    for token_id in tokens:
        revoke_token(admin, token_id)
    return Swept(len(teams), len(tokens), len(ours) - len(teams))


def _has_ended(process: int, host: str) -> bool:
    if host != socket.gethostname() or os.name != "posix":
        return False
    try:
        os.kill(process, 0)  # Signal 0 only asks whether the process exists.
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
