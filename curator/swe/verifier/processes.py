"""The processes of the user that the tests run as."""

import ctypes
import os
import pwd
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curator.swe.verifier.places import USER

UNUSED_ID = 4243
PR_SET_CHILD_SUBREAPER = 36
TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


def as_user(*command: str) -> list[str]:
    user = pwd.getpwnam(USER)
    ids = [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups", "--no-new-privs"]
    return ["/usr/bin/setpriv", *ids, *command]


def adopt_orphans() -> None:
    """Make every process that the tests start stay our descendant, so that its time is counted."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def signal_all(number: signal.Signals) -> None:
    """Signal all of the user's processes at once, without starting a process of our own.

    With only our effective id that user's, they cannot signal us meanwhile.
    """
    os.setresuid(UNUSED_ID, pwd.getpwnam(USER).pw_uid, 0)
    try:
        with suppress(ProcessLookupError):
            os.kill(-1, number)
    finally:
        os.setresuid(0, 0, 0)


def kill_all() -> None:
    """Kill the user's processes, and wait until they are gone."""
    signal_all(signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                time.sleep(0.002)


def reaped_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def process_ids() -> set[str]:
    return {each.name for each in os.scandir("/proc") if each.name.isdigit()}


@dataclass(frozen=True)
class Activity:
    cpu_seconds: float
    """What the processes, and the children that they have waited for, have used."""
    states: set[bytes]
    threads: int


def activity(processes: set[str]) -> Activity:
    ticks, states = 0, list[bytes]()
    for process in processes:
        with suppress(OSError, IndexError):  # It has just ended.
            ticks += sum(map(int, _fields(f"/proc/{process}/stat")[11:15]))
            states += _states(process)
    return Activity(ticks / TICKS_A_SECOND, set(states), len(states))


def _states(process: str) -> Iterator[bytes]:
    for thread in os.scandir(f"/proc/{process}/task"):
        with suppress(OSError, IndexError):
            yield _fields(f"{thread.path}/stat")[0]


def _fields(stat: str) -> list[bytes]:
    return Path(stat).read_bytes().rpartition(b")")[2].split()
