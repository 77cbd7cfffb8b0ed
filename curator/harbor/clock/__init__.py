"""Shows a container's programs another date, with no network and no change to the image.

Linux has no namespace for the wall clock, so a small library is loaded into each program. That
reaches whatever asks glibc for the time. It does not reach Go, static programs or musl.
"""

import calendar
import struct
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count

from curator.contract import CouldNotRun
from curator.harbor.sandbox import Container
from curator.harbor.sandbox.archives import Files
from curator.harbor.sandbox.images import inspect_image

LIBRARY = "/usr/lib/curator-clock.so"
MARK = b"curator's shift\0"
SLACK_SECONDS = 6 * 3600


class ClockNotShifted(CouldNotRun):
    """The container's programs still see the real date."""


def telling_dates(today: datetime | None = None) -> dict[str, datetime]:
    """Three moments, by name: two awkward ones, and an ordinary one far from both.

    They lie ahead: with the clock set back, a new file would look older than its build output.
    """
    year = (today or datetime.now(UTC)).year + 1
    leap = next(filter(calendar.isleap, count(year)))
    sunday = 7 - calendar.weekday(year, 7, 1)
    return {
        "leap-day": datetime(leap, 2, 29, 12, 30, tzinfo=UTC),
        "july-sunday": datetime(year, 7, sunday, 0, 5, tzinfo=UTC),
        "year-end": datetime(year, 12, 31, 22, 45, tzinfo=UTC),
    }


@dataclass(frozen=True)
class ClockShift:
    """A clock that runs `offset` seconds ahead, from the real time `since`."""

    offset: int
    since: int

    @classmethod
    def to(cls, moment: datetime) -> "ClockShift":
        now = int(time.time())
        return cls(int(moment.timestamp()) - now, now - 1)

    def files(self, image: str) -> Files:
        """What a container of `image` has to start with."""
        architecture = (inspect_image(image) or {}).get("Architecture")
        built = files(__name__) / f"shift.{architecture}"
        if not built.is_file():
            raise ClockNotShifted(f"the clock of an {architecture} image cannot be shifted")
        filled = MARK + struct.pack("<qq", self.offset, self.since)
        library = built.read_bytes().replace(MARK + bytes(16), filled)
        return {LIBRARY: library, "/etc/ld.so.preload": f"{LIBRARY}\n".encode()}

    def confirm(self, container: Container) -> None:
        """Raise `ClockNotShifted` unless the container's shell sees the shifted time."""
        seen = container.run("printf '%(%s)T' -1").text
        if not seen.isdigit() or abs(int(seen) - self.offset - time.time()) > SLACK_SECONDS:
            raise ClockNotShifted("the image's programs do not take the time from glibc")
