"""Which servers to use, and how to act as the administrator of each."""

import os
import secrets
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from curator.chat.workspaces.mattermost.api import Api, ServerRefusal, is_loopback
from curator.contract import BadInput, CouldNotRun

URL_VARIABLE = "CURATOR_MATTERMOST_URL"
TOKEN_VARIABLE = "CURATOR_MATTERMOST_TOKEN"
DEFAULT_URL = "http://127.0.0.1:8065"

_ADMIN = "curator-admin"
_NEEDED_SETTINGS = ("EnableUserAccessTokens", "EnableAPITeamDeletion")


class Address(NamedTuple):
    url: str
    token: str

    def __repr__(self) -> str:
        return self.url  # A traceback shows arguments, and must not show the token.


def addresses() -> tuple[Address, ...]:
    urls = [url.rstrip("/") for url in _entries(URL_VARIABLE)] or [DEFAULT_URL]
    tokens = _entries(TOKEN_VARIABLE) or [""] * len(urls)
    if len(tokens) != len(urls):
        raise BadInput(
            f"{TOKEN_VARIABLE} needs one token for each of the {len(urls)} servers in "
            f"{URL_VARIABLE}, in the same order, but holds {len(tokens)}"
        )
    for place, (url, token) in enumerate(zip(urls, tokens, strict=True), 1):
        if not _is_site_url(url):
            raise BadInput(f"{URL_VARIABLE}: entry {place} is not a URL like {DEFAULT_URL}")
        if not (token.isascii() and token.isprintable()):
            raise BadInput(f"{TOKEN_VARIABLE}: entry {place} holds characters that no token has")
        if not token and not is_loopback(url):
            raise BadInput(f"{url} is not on loopback: set {TOKEN_VARIABLE} to an admin's token")
    return tuple(map(Address, urls, tokens))


def _entries(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def _is_site_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return usable and not (parts.username or parts.query or parts.fragment)


def new_account(username: str, password: str = "") -> dict[str, str]:
    email = f"{username}@pytest-curator.invalid"
    return {"username": username, "email": email, "password": password or _new_password()}


def _new_password() -> str:
    return f"Aa1!{secrets.token_hex(24)}"  # The prefix meets any rule about kinds of character.


def administrator(address: Address) -> Api:
    """The admin of a server that has the settings we need. Only our own server is changed."""
    api = Api.anonymous(address.url)
    if not address.token:
        return _own_administrator(api)
    admin = api.with_token(address.token)
    if "system_admin" not in admin.get("/users/me")["roles"].split():
        raise CouldNotRun(f"{TOKEN_VARIABLE} is not a system admin's token on {address.url}")
    if missing := _settings_off(admin):
        names = " and ".join(f"ServiceSettings.{name}" for name in missing)
        raise CouldNotRun(f"turn on {names} on {address.url}; its settings were left as they are")
    return admin


def _settings_off(admin: Api) -> list[str]:
    settings = admin.get("/config")["ServiceSettings"]
    return [name for name in _NEEDED_SETTINGS if not settings[name]]


def _own_administrator(api: Api) -> Api:
    """Claim a server that has no account yet, or log in to one that we claimed before."""
    folder = Path(
        os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "pytest-curator"
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # One worker at a time: the server makes an admin of the first account only.
    with FileLock(folder / "mattermost.lock"):
        password = _saved_password(folder / "mattermost-password")
        if api.get("/config/client?format=old").get("NoAccounts") == "true":
            api.create("/users", new_account(_ADMIN, password))
        try:
            admin = api.logged_in(_ADMIN, password)
        except ServerRefusal as refusal:
            if refusal.status != 401:
                raise
            raise CouldNotRun(
                f"{api.url} already has an admin: set {TOKEN_VARIABLE} to an admin's access "
                "token, or start a fresh server with `make down up`"
            ) from None
        if missing := _settings_off(admin):
            admin.call("PUT", "/config/patch", {"ServiceSettings": dict.fromkeys(missing, True)})
        return admin


def _saved_password(path: Path) -> str:
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(_new_password())
    return path.read_text()
