"""GitHub's GraphQL API: tokens, both rate limits, time-outs and errors inside a 200."""

import math
import os
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from curator.config import Config
from curator.contract import BadInput, CouldNotRun
from curator.files import read_text

Json = dict[str, Any]
Result = TypeVar("Result")

TOKEN_FILE = "gh_token.txt"
TIMEOUT_SECONDS = (10, 40)
MOST_WAITS = 6
RETRIES_AT_SMALLEST = 2
# These concern one node, which comes back null. Any other error spoils the whole reply.
_LOCAL_ERRORS = {"NOT_FOUND", "FORBIDDEN", "UNPROCESSABLE", "SERVICE_UNAVAILABLE"}


class TooHeavy(CouldNotRun):
    """The server gave up on a query, and might manage a smaller one."""


def find_tokens(config: Config, project: Path) -> list[str]:
    file = project / TOKEN_FILE
    sources = {
        "GITHUB_TOKENS": os.environ.get("GITHUB_TOKENS", ""),
        "GITHUB_TOKEN": os.environ.get("GITHUB_TOKEN", ""),
        str(file): read_text(file) if file.is_file() else "",
        "github_token": config.runtime_info.input.github_token.get_secret_value(),
    }
    tokens = []
    for source, text in sources.items():
        found = re.findall(r"[^\s,'\"]+", re.sub(r"#.*", "", text))
        if not all(re.fullmatch(r"[\w.-]+", token, re.ASCII) for token in found):
            raise BadInput(f"{source}: expected tokens alone, between commas or on their own lines")
        tokens += found
    if not tokens:
        raise BadInput(f"GitHub's API needs a token: set GITHUB_TOKEN, or put it in {file}")
    return list(dict.fromkeys(tokens))[: config.collection.token_limit or None]


def _endpoint() -> str:
    base = os.environ.get("GITHUB_API_URL", "").strip().rstrip("/") or "https://api.github.com"
    parts = urlsplit(base)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username:
        raise BadInput("GITHUB_API_URL: expected an address such as https://HOST/api/v3")
    return base.removesuffix("/graphql").removesuffix("/v3") + "/graphql"


class GitHub:
    def __init__(self, tokens: list[str], notify: Callable[[str], None]) -> None:
        self.endpoint = _endpoint()
        self.requests = 0
        self._notify = notify
        self._secrets = re.compile("|".join(map(re.escape, tokens)))
        self._usable_from = dict.fromkeys(tokens, 0.0)
        self._session = requests.Session()
        retry = Retry(
            connect=3, read=False, backoff_factor=0.3, respect_retry_after_header=False, other=0
        )
        self._session.mount(self.endpoint, HTTPAdapter(max_retries=retry))

    @property
    def token(self) -> str:
        """The token whose hourly allowance is open, or opens first."""
        return min(self._usable_from, key=self._usable_from.__getitem__)

    def serves(self, url: str) -> bool:
        """Whether `url` is on the server that the tokens are for."""
        api, other = urlsplit(self.endpoint), urlsplit(url)
        hosts = (api.netloc, api.netloc.removeprefix("api."))
        return other.scheme == api.scheme and other.netloc in hosts

    def query(self, document: str, variables: Json) -> Json:
        """The reply's data. A node that is gone or forbidden is null in it."""
        waits = 0
        while waits <= MOST_WAITS + len(self._usable_from):
            token = self.token
            self._wait(self._usable_from[token] - time.time(), "hourly")
            response = self._post(token, {"query": document, "variables": variables})
            body = _body(response)
            errors = body.get("errors") or []
            said = "; ".join(str(each.get("message", "")) for each in errors[:3] or [body])
            said = self._secrets.sub("***", f"HTTP {response.status_code}: {said[:500]}")
            spent = response.headers.get("x-ratelimit-remaining") == "0"
            self._usable_from[token] = _reset_time(response) if spent else 0.0
            if response.status_code == 401 and len(self._usable_from) > 1:
                del self._usable_from[token]
                self._notify("GitHub refused one of the tokens; going on with the others")
            elif not _is_limited(response, errors, said):
                return self._data(response, body, said)
            else:
                asked = response.headers.get("retry-after", "")
                if asked.isdecimal() or not spent:
                    self._wait(int(asked) if asked.isdecimal() else 60 * 2**waits, "secondary")
                waits += 1
        raise CouldNotRun(f"{self.endpoint}: still over the rate limit after {waits} waits")

    def _post(self, token: str, payload: Json) -> requests.Response:
        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            # As `auth`, because a .netrc entry would replace a plain header.
            request.headers["Authorization"] = f"Bearer {token}"
            return request

        self.requests += 1
        try:
            return self._session.post(
                self.endpoint,
                json=payload,
                auth=sign,
                headers={"User-Agent": "pytest-curator"},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            never_connected = "Max retries exceeded" in str(error)
            kind = CouldNotRun if never_connected else TooHeavy
            raise kind(f"{self.endpoint}: no answer: {error}") from None

    def _data(self, response: requests.Response, body: Json, said: str) -> Json:
        errors = body.get("errors") or []
        data: Json | None = body.get("data")
        is_local = all(each.get("type") in _LOCAL_ERRORS and each.get("path") for each in errors)
        if response.status_code == 200 and data and is_local:
            return data
        if response.status_code == 401:
            raise CouldNotRun(f"{self.endpoint}: the token was refused ({said})")
        if not body and response.status_code < 500:
            said += "the reply is not GraphQL; check GITHUB_API_URL"
        gave_up = re.search(r"time(d | ?)out|went wrong|resource limit", said, re.IGNORECASE)
        heavy = response.status_code >= 500 or (errors and ("data" in body or gave_up))
        raise (TooHeavy if heavy else CouldNotRun)(f"{self.endpoint}: {said}")

    def _wait(self, seconds: float, limit: str) -> None:
        if seconds > 0:
            self._notify(f"waiting {math.ceil(seconds)} s for GitHub's {limit} rate limit")
            time.sleep(seconds)


def _body(response: requests.Response) -> Json:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _reset_time(response: requests.Response) -> float:
    """By our clock, which need not agree with the server's."""
    reset, date = response.headers.get("x-ratelimit-reset", ""), response.headers.get("date")
    now = parsedate_to_datetime(date).timestamp() if date else time.time()
    return time.time() + (max(int(reset) - now, 0) + 1 if reset.isdecimal() else 60)


def _is_limited(response: requests.Response, errors: list[Json], said: str) -> bool:
    if response.status_code == 429 or re.search(r"rate limit|abuse", said, re.IGNORECASE):
        return True
    if response.status_code == 403:
        headers = response.headers
        return "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return any(str(each.get("type")).startswith("RATE_LIMIT") for each in errors)


class PageSize:
    """Halves when the server gives up, and creeps back as it copes."""

    def __init__(self, largest: int) -> None:
        self.largest = self.size = largest

    def fit(self, ask: Callable[[int], Result]) -> Result:
        retries = 0
        while True:
            try:
                result = ask(self.size)
            except TooHeavy:
                if self.size == 1:
                    if retries == RETRIES_AT_SMALLEST:
                        raise
                    retries += 1
                    time.sleep(2**retries)
                self.size = max(self.size // 2, 1)
            else:
                self.size = min(self.size + 1 + self.size // 20, self.largest)
                return result
