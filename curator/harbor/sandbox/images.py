"""Images named by what they are built from, so that each is built once."""

import os
import re
import tempfile
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from curator.contract import CouldNotRun
from curator.files import MEBIBYTE, read_bytes
from curator.harbor.sandbox.container import wait_for_removals
from curator.harbor.sandbox.engine import connect, engine, engine_errors, tail
from curator.pool.digest import digest_bytes, digest_path

REPOSITORY = "curator-task"
FROM = re.compile(r"^\s*FROM\s+(?:--\S+\s+)*(\S+)(?:\s+AS\s+(\S+))?", re.IGNORECASE | re.MULTILINE)


class BuildFailed(CouldNotRun):
    """The engine works, but the Dockerfile failed or ran out of time."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(f"{message}\n{tail(log)}".rstrip())
        self.log = log


def build_image(context: Path, *, network: str | None = None, timeout: float = 600) -> str:
    """The tag of the image of `context`, which is built only if no process has built it yet.

    The tag depends on the folder's content and its base images, not on where the folder is.
    """
    bases = [ensure_image(name) for name in base_names(context / "Dockerfile")]
    key = digest_bytes(" ".join([digest_path(context), *bases]).encode())[-32:]
    tag = f"{REPOSITORY}:{key}"
    if inspect_image(tag) is None:
        with FileLock(Path(tempfile.gettempdir(), f"curator-build-{os.getuid()}-{key}.lock")):
            if inspect_image(tag) is None:
                _build(context, tag, network, timeout)
    return tag


def ensure_image(name: str) -> str:
    """The id of a named image, which is pulled if the engine lacks it."""
    if (image := inspect_image(name)) is None:
        with engine_errors(f"pull the image {name}"):
            events = list(engine().pull(name, stream=True, decode=True))
        if (image := inspect_image(name)) is None:
            raise CouldNotRun(f"could not pull the image {name}: {events[-1:]}")
    return str(image["Id"])


def inspect_image(name: str) -> dict[str, Any] | None:
    from docker.errors import NotFound

    with engine_errors(f"look for the image {name}"):
        try:
            return dict(engine().inspect_image(name))  # type: ignore[no-untyped-call]
        except NotFound:
            return None


def remove_image(tag: str) -> bool:
    """Whether the tag is gone. An image that a container is using stays."""
    from docker.errors import APIError

    wait_for_removals()
    with engine_errors(f"remove the image {tag}"), suppress(APIError):
        engine().remove_image(tag)
    return inspect_image(tag) is None


def base_names(dockerfile: Path) -> list[str]:
    """The images that a Dockerfile starts from."""
    text = read_bytes(dockerfile, 16 * MEBIBYTE).decode("utf-8-sig", "replace")
    # A continued line, such as `from x import y` in a script, starts no instruction.
    found = FROM.findall(re.sub(r"\\[ \t]*\r?\n", " ", text))
    stages = {"scratch", *(stage.lower() for _, stage in found)}
    return [name for name, _ in found if name.lower() not in stages and "$" not in name]


def _build(context: Path, tag: str, network: str | None, timeout: float) -> None:
    from docker.types import CancellableStream

    log: deque[str] = deque(maxlen=2000)
    failure = "the engine made no image"
    late = threading.Event()
    with engine_errors(f"build {context}"), connect() as api:
        # The SDK does not hand out the response, and closing that is what cancels a build.
        responses = []
        api.hooks["response"].append(lambda response, **_: responses.append(response))
        events = api.build(
            str(context), tag=tag, network_mode=network, rm=True, forcerm=True, decode=True
        )
        stream = CancellableStream(events, responses[-1])

        def give_up() -> None:
            late.set()
            stream.close()

        clock = threading.Timer(timeout, give_up)
        clock.daemon = True
        clock.start()
        try:
            for event in stream:
                log.append(event.get("stream", "")[-4000:])
                failure = event.get("error", failure)
        finally:
            clock.cancel()
            responses[-1].close()
    if late.is_set():
        raise BuildFailed(f"{context}: the build took more than {timeout:g} s", "".join(log))
    if inspect_image(tag) is None:
        raise BuildFailed(f"{context}: the build failed: {failure[-500:]}", "".join(log))
