"""Showing the tests the same date in every grading.

A library that is loaded into each new program moves the wall clock. It reaches whatever asks glibc
for the time, and so not static programs or musl. Go has a way of its own.
"""

import os
import re
import struct
from datetime import datetime
from pathlib import Path

from curator.swe.verifier.places import TESTS

LIBRARY = Path("/usr/lib/curator-clock.so")
"""Where the gate puts its own copy, which ours has to replace and not add to."""
PRELOAD = Path("/etc/ld.so.preload")
MARK = b"curator's shift\0"
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
NEVER = 2**62
"""Files' times are left alone, or new ones would look older than the image's build output."""


def real_time() -> float:
    """The kernel's own, whatever our process is shown. Up to a second behind."""
    booted = re.findall(r"btime (\d+)", Path("/proc/stat").read_text())[0]
    return int(booted) + float(Path("/proc/uptime").read_text().split()[0])


def set_clock(moment: str) -> int:
    """Programs that start from now on see a clock that runs on from `moment`, or the real one.

    Returns by how many seconds it is ahead.
    """
    offset = int(datetime.fromisoformat(moment).timestamp() - real_time()) if moment else 0
    if not (architecture := ARCHITECTURES.get(os.uname().machine)):
        return offset
    blank = (TESTS / f"clock/shift.{architecture}").read_bytes()
    draft = LIBRARY.with_suffix(".new")
    draft.write_bytes(blank.replace(MARK + bytes(16), MARK + struct.pack("<qq", offset, NEVER)))
    draft.replace(LIBRARY)
    loaded = PRELOAD.read_text() if PRELOAD.exists() else ""
    if moment and str(LIBRARY) not in loaded:
        PRELOAD.write_text(f"{LIBRARY}\n{loaded}")
    return offset
