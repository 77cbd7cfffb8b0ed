"""Requests to one Mattermost server as one account. Every failure is "could not be run"."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from itertools import count
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from curator.contract import CouldNotRun

PAGE_SIZE = 200  # The most that the server returns at once.
_TIMEOUT = (5, 60)


class ServerRefusal(CouldNotRun):
    """The server answered with an error."""

    def __init__(self, request: str, response: requests.Response) -> None:
        try:
            error = response.json()
            self.error_id, cause = error["id"], f"{error['message']} ({error['id']})"
        except (ValueError, KeyError, TypeError):
            self.error_id, cause = "", response.reason
        self.status = response.status_code
        super().__init__(f"Mattermost refused {request} with {self.status}: {cause}")


class _Retry(Retry):
    # Only a rate limit promises that the request was not carried out.
    RETRY_AFTER_STATUS_CODES = frozenset({429})


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _session(url: str, *, repeatable: bool) -> requests.Session:
    retry = _Retry(
        total=12,
        connect=1,
        read=2 if repeatable else 0,
        other=0,
        status_forcelist=(429, 502, 503, 504) if repeatable else (429,),
        allowed_methods=None,
        backoff_factor=0.02,
        backoff_max=1,
        raise_on_status=False,
    )
    session = requests.Session()
    session.mount(url, HTTPAdapter(max_retries=retry, pool_maxsize=32))
    # Read once: requests would scan the environment for each call, and let .netrc replace a token.
    settings = session.merge_environment_settings(url, {}, None, None, None)
    session.verify = settings["verify"]
    session.proxies = {} if is_loopback(url) else dict(settings["proxies"])
    session.trust_env = False
    return session


@dataclass(frozen=True)
class Api:
    url: str
    _repeating: requests.Session = field(repr=False)
    _once: requests.Session = field(repr=False)
    _token: str = field(default="", repr=False)

    @classmethod
    def anonymous(cls, url: str) -> Self:
        return cls(url, _session(url, repeatable=True), _session(url, repeatable=False))

    def with_token(self, token: str) -> Self:
        return replace(self, _token=token)

    def logged_in(self, username: str, password: str) -> Self:
        login = {"login_id": username, "password": password}
        return self.with_token(
            self._send(self._repeating, "POST", "/users/login", login).headers["Token"]
        )

    def get(self, path: str) -> Any:
        return self.call("GET", path)

    def call(self, method: str, path: str, body: object = None) -> Any:
        """A request that does no harm if it arrives twice."""
        return self._json(self._send(self._repeating, method, path, body))

    def create(self, path: str, body: object) -> Any:
        """A request that is sent again only if it certainly had no effect."""
        return self._json(self._send(self._once, "POST", path, body))

    def listing(self, path: str) -> Iterator[Any]:
        """Every entry of a paged listing. Of a page of posts, only `order` is the page."""
        for number in count():
            page = self.get(f"{path}?page={number}&per_page={PAGE_SIZE}")
            entries = posts_in_order(page) if isinstance(page, dict) else page or []
            yield from entries
            if len(entries) < PAGE_SIZE:
                return

    def _send(
        self, session: requests.Session, method: str, path: str, body: object
    ) -> requests.Response:
        address = f"{self.url}/api/v4{path}"
        try:
            response = session.request(
                method,
                address,
                json=body,
                headers={"Authorization": f"Bearer {self._token}"} if self._token else None,
                timeout=_TIMEOUT,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise CouldNotRun(
                f"no answer from Mattermost at {self.url} (`make up` starts one; "
                f"CURATOR_MATTERMOST_URL names another): {error}"
            ) from None
        if response.status_code >= 300:
            raise ServerRefusal(f"{method} {address}", response)
        return response

    def _json(self, response: requests.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            raise CouldNotRun(f"{response.url} did not answer as Mattermost's API does") from None


def posts_in_order(post_list: dict[str, Any]) -> list[dict[str, Any]]:
    return [post_list["posts"][post_id] for post_id in post_list["order"]]
