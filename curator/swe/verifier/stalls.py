"""Telling tests that wait for nothing from tests that are slow.

A runner can wait for ever on a worker that the code under test has ended. A deadline would also
cut off a right solution on a busy machine; a machine's speed never makes every thread sleep.
"""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

IDLE_TICKS = 2
"""Hundredths of a second of processor time that timers may use in an idle second."""


def wait_unless_stalled(process: "subprocess.Popen[bytes]", patience: int) -> int:
    """The most seconds in a row that nothing ran. At `patience`, unless 0, `process` is killed."""
    idle = longest = 0
    before: dict[Path, int] = {}

    def look(*_: object) -> None:
        nonlocal idle, longest, before
        ticks, runnable = _threads()
        spent = sum(ticks.values()) - sum(before.values())
        # With no tick at all, this kernel keeps no such account.
        asleep = not runnable and ticks.keys() == before.keys() and any(ticks.values())
        idle, before = idle + 1 if asleep and spent <= IDLE_TICKS else 0, ticks
        longest = max(longest, idle)
        if idle == patience > 0:
            print(f"\nthe tests stalled: nothing has run for {idle} s")
            os.kill(process.pid, signal.SIGKILL)
        signal.alarm(1)

    signal.signal(signal.SIGALRM, look)
    signal.alarm(1)
    process.wait()
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    return longest


def _threads() -> tuple[dict[Path, int], bool]:
    """The ticks that each other thread and its ended children have used, and whether one is due."""
    ticks, runnable = {}, False
    for process in set(Path("/proc").glob("[0-9]*")) - {Path(f"/proc/{os.getpid()}")}:
        with suppress(OSError, ValueError):  # It has just ended.
            for thread in (process / "task").iterdir():
                state, *fields = (thread / "stat").read_bytes().rpartition(b")")[2].split()
                ticks[thread] = sum(map(int, fields[10:14]))
                runnable |= state in (b"R", b"D")
    return ticks, runnable
