"""What runs leave on an engine: our images, and containers whose process is gone."""

import os
import socket
from collections.abc import Iterator
from contextlib import suppress

from curator.harbor.sandbox import container, images
from curator.harbor.sandbox.engine import engine, engine_errors


def remove_stray_containers() -> int:
    """One can be left if its process was killed just before it started, or the engine died."""
    from docker.errors import APIError

    removed = 0
    with engine_errors("remove containers"):
        for each in engine().containers(all=True, filters={"label": container.OWNER_LABEL}):
            host, _, process = each["Labels"][container.OWNER_LABEL].rpartition(" ")
            # Of another machine's process we know only whether its container still runs.
            mine = host == socket.gethostname()
            if not _is_alive(int(process)) if mine else each["State"] != "running":
                with suppress(APIError):
                    engine().remove_container(each["Id"], force=True, v=True)
                    removed += 1
    return removed


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


def our_images() -> Iterator[str]:
    with engine_errors("list images"):
        found = engine().images(name=images.REPOSITORY)
    for image in found:
        yield from (tag for tag in image["RepoTags"] if tag.startswith(f"{images.REPOSITORY}:"))
