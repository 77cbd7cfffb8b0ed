"""Running the tests' command, within limits that a busy machine does not bring nearer.

A deadline would cut off a right solution under load. So the limits are on processor time, and on
the time for which no thread even waits for a processor.
"""

import os
import random
import resource
import select
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curator.swe.verifier import processes
from curator.swe.verifier.places import REPORTS, TREE
from curator.swe.verifier.spec import Cost

LOOK_SECONDS = 0.1
PAUSE_SECONDS = 0.25
MOST_PROCESSES, MOST_THREADS = 512, 3000
MOST_OUTPUT = 256 << 20
LOG_ENDS = 16 << 10
LARGEST_FILE = 2 << 30
MOST_REPORTS, MOST_REPORT_BYTES = 20_000, 256 << 20
DISK_WAIT_WEIGHT = 0.1
"""Waiting for a disk is mostly the machine's doing, but code can bring it about for ever."""


class OutOfTime(Exception):
    """The verifier's own time is nearly up."""


@dataclass(frozen=True)
class Ending:
    log: str
    cost: Cost
    stopped: str
    stalled: bool


class Watch:
    """One run of a script as the tests' user. No process of theirs outlives it."""

    def __init__(self, limit: Cost, deadline: float, one_core: bool, slowdown: int) -> None:
        self._limit, self._deadline = limit, deadline
        self._one_core, self._slowdown = one_core, slowdown
        self._others = processes.process_ids()
        self._reaped = processes.reaped_cpu_seconds()
        self._looked = self._resumed = time.monotonic()
        self._cpu = self._idle = 0.0
        self._log, self._output = bytearray(), 0
        self._stalled = False

    @property
    def cost(self) -> Cost:
        return Cost(round(self._cpu, 2), round(self._idle, 2))

    def run(self, script: Path, variables: Mapping[str, str]) -> Ending:
        output, inlet = os.pipe()
        shell = subprocess.Popen(
            processes.as_user("/bin/bash", str(script)),
            cwd=TREE,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=inlet,
            stderr=inlet,
            start_new_session=True,
            preexec_fn=self._confine,
        )
        try:
            stopped = self._follow(shell.pid, output)
        finally:
            processes.kill_all()
            shell.poll()
            os.close(inlet)
        while self._read(output):
            pass
        os.close(output)
        self._cpu = max(self._cpu, processes.reaped_cpu_seconds() - self._reaped)
        log = self._log.decode(errors="replace")
        return Ending(log, self.cost, stopped or _overfilled(), self._stalled)

    def _confine(self) -> None:
        """Make the tests give way to the grader, for processor time and for memory."""
        os.nice(10)
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if self._one_core:
            os.sched_setaffinity(0, [random.choice(list(os.sched_getaffinity(0)))])

    def _follow(self, shell: int, output: int) -> str:
        while shell not in _reap():
            if select.select([output], [], [], 0.02)[0]:
                self._read(output)
            now = time.monotonic()
            if now >= self._looked + LOOK_SECONDS and (broken := self._look()):
                return broken
            if now >= self._deadline:
                raise OutOfTime
            if (now - self._resumed) * (self._slowdown - 1) >= PAUSE_SECONDS:
                self._pause()
        return ""

    def _read(self, output: int) -> bool:
        chunk = os.read(output, 1 << 16)
        self._output += len(chunk)
        self._log += chunk
        del self._log[LOG_ENDS:-LOG_ENDS]
        return bool(chunk)

    def _pause(self) -> None:
        """Hold the tests up as a busy machine would, but at no cost to the machine."""
        processes.signal_all(signal.SIGSTOP)
        time.sleep(PAUSE_SECONDS)
        processes.signal_all(signal.SIGCONT)
        self._resumed = time.monotonic()
        self._looked += PAUSE_SECONDS

    def _look(self) -> str:
        """The limit that is broken, if any."""
        theirs = processes.process_ids() - self._others
        if len(theirs) > MOST_PROCESSES:
            return f"the tests started more than {MOST_PROCESSES} processes"
        seen = processes.activity(theirs)
        now = time.monotonic()
        # If we were held up ourselves, this look says nothing of all that time.
        elapsed, self._looked = min(now - self._looked, 5 * LOOK_SECONDS), now
        if b"R" not in seen.states:
            self._idle += elapsed * (DISK_WAIT_WEIGHT if b"D" in seen.states else 1)
        # Not the most seen so far: a child that ends during a look may be counted twice.
        previous = self._cpu
        self._cpu = seen.cpu_seconds + processes.reaped_cpu_seconds() - self._reaped
        if seen.threads > MOST_THREADS:
            return f"the tests started more than {MOST_THREADS} threads"
        if min(previous, self._cpu) > self._limit.cpu_seconds:
            return f"the tests used more than {self._limit.cpu_seconds:.0f} s of processor time"
        if self._output > MOST_OUTPUT:
            return f"the tests printed more than {MOST_OUTPUT >> 20} MiB"
        if self._idle > self._limit.idle_seconds:
            self._stalled = True
            return f"the tests stalled: they waited for {self._limit.idle_seconds:.0f} s in all"
        return _overfilled()


def _reap() -> list[int]:
    """The children that have ended, adopted ones included."""
    ended: list[int] = []
    with suppress(ChildProcessError):
        while len(ended) < MOST_PROCESSES and (child := os.waitpid(-1, os.WNOHANG)[0]):
            ended.append(child)
    return ended


def _overfilled() -> str:
    size = 0
    with suppress(OSError), os.scandir(REPORTS) as reports:
        for count, report in enumerate(reports):
            size += report.stat(follow_symlinks=False).st_size
            if count >= MOST_REPORTS or size > MOST_REPORT_BYTES:
                return "the tests filled the report folder"
    return ""
