"""The limits on time and output, which Docker itself does not keep for a command."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from curator.files import MEBIBYTE

MAX_OUTPUT = 64 * MEBIBYTE
WATCH_SECONDS = 0.5


def follow(stream: Any, timeout: float, logged: Callable[[], int]) -> tuple[str, str]:
    """A command's output, and the limit that it broke, if any. `logged` is its log file's size."""
    output = bytearray()
    broken: list[str] = []
    finished = threading.Event()
    deadline = time.monotonic() + timeout
    flooded = f"wrote more than {MAX_OUTPUT // MEBIBYTE} MiB of output"

    def hang_up() -> None:
        with suppress(OSError, AttributeError):  # It is closed already.
            stream.close()

    def watch() -> None:
        while not broken:
            if finished.wait(min(WATCH_SECONDS, max(deadline - time.monotonic(), 0))):
                return
            if time.monotonic() >= deadline:
                broken.append(f"took more than {timeout:g} s")
            elif logged() > MAX_OUTPUT:
                broken.append(flooded)
        hang_up()

    threading.Thread(target=watch, daemon=True).start()
    try:
        for chunk in stream:
            output += chunk
            if len(output) > MAX_OUTPUT:
                broken.append(flooded)
                break
    finally:
        finished.set()
        hang_up()
    return output.decode(errors="replace"), broken[0] if broken else ""
