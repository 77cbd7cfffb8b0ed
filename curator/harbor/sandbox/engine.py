"""The connection to a Docker engine. Whatever goes wrong on it is `CouldNotRun`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException
from typing import TYPE_CHECKING

from curator.contract import CouldNotRun

if TYPE_CHECKING:
    from docker import APIClient

CALL_SECONDS = 300


def connect() -> "APIClient":
    """A connection of the caller's own. The SDK is slow to import, so that waits until here."""
    import docker

    try:
        return docker.from_env(timeout=CALL_SECONDS, max_pool_size=32).api
    except docker.errors.DockerException as error:
        address = os.environ.get("DOCKER_HOST", "the default socket")
        raise CouldNotRun(
            f"no Docker engine answers at {address}: start one, or set DOCKER_HOST ({error})"
        ) from None


def engine() -> "APIClient":
    """This process's shared connection."""
    return _shared(os.getpid(), os.environ.get("DOCKER_HOST"))


@cache
def _shared(process: int, address: str | None) -> "APIClient":
    return connect()


@contextmanager
def engine_errors(doing: str) -> Iterator[None]:
    from docker.errors import APIError, DockerException
    from urllib3.exceptions import HTTPError

    try:
        yield
    except APIError as error:
        raise CouldNotRun(f"could not {doing}: {error.explanation}") from None
    except (DockerException, HTTPError, HTTPException, OSError) as error:
        raise CouldNotRun(f"could not {doing}: the Docker engine failed: {error}") from None


def tail(log: str, lines: int = 30) -> str:
    return "\n".join(log[-200 * lines :].splitlines()[-lines:])
