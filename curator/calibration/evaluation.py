"""Many rollouts at once, each saved as it ends."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from curator.calibration.results import Rollout, read_results
from curator.calibration.rollout import Player, task_digest
from curator.chat import Stage, Task
from curator.chat.tasks.stage import Stager
from curator.contract import CouldNotRun

FAILURES_IN_A_ROW = 8


class Attempt(NamedTuple):
    task: Task
    rollout: int


class _Slot(NamedTuple):
    digest: str
    grader: frozenset[tuple[str, str]]
    rollout: int

    @classmethod
    def of(cls, digest: str, grader: Mapping[str, str], rollout: int) -> "_Slot":
        return cls(digest, frozenset(grader.items()), rollout)


def file_name(backend: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]+", "_", backend) + ".jsonl"


def first_of_each(tasks: Iterable[Task], count: int | None) -> list[Task]:
    """At most `count` tasks of each family and level."""
    groups = defaultdict(list)
    for task in tasks:
        groups[task.template_id, task.difficulty].append(task)
    return [task for group in groups.values() for task in group[:count]]


class KnownRewards:
    """What a model has earned so far under its conditions, by exact task and exact grader."""

    def __init__(self, path: Path, player: Player) -> None:
        self._stage = Stager()
        self._rewards: dict[_Slot, bool | None] = {}
        for summary, _, _ in read_results(path):
            slot = _Slot.of(summary.digest, summary.grader, summary.rollout)
            is_own = summary.backend == player.name and summary.conditions == player.conditions
            if is_own and self._rewards.get(slot) is None:
                self._rewards[slot] = summary.passed

    def of(self, task: Task) -> bool | None:
        """The reward of a task's first rollout, if it has one."""
        return self._rewards.get(self._first_slot(task))

    def jobs_left(self, tasks: Sequence[Task], rollouts: int) -> list[Attempt]:
        """The rollouts that have no reward yet.

        Those that could not be run go last, so that they cannot keep the rest from being played.
        """
        firsts = [self._first_slot(task) for task in tasks]
        new: list[Attempt] = []
        tried: list[Attempt] = []
        for number in range(rollouts):
            for task, first in zip(tasks, firsts, strict=True):
                slot = first._replace(rollout=number)
                if self._rewards.get(slot) is None:
                    (tried if slot in self._rewards else new).append(Attempt(task, number))
        return new + tried

    def _first_slot(self, task: Task) -> _Slot:
        return _Slot.of(task_digest(task), self._stage(task).fingerprint, 0)


@dataclass
class Totals:
    passed: int = 0
    failed: int = 0
    not_run: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, rollout: Rollout) -> None:
        self.passed += rollout.passed is True
        self.failed += rollout.passed is False
        self.not_run += rollout.passed is None
        self.input_tokens += rollout.input_tokens
        self.output_tokens += rollout.output_tokens

    def __str__(self) -> str:
        return (
            f"{self.passed} passed, {self.failed} failed, {self.not_run} could not be run; "
            f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out"
        )


class Evaluation:
    """Plays rollouts side by side. It gives up when the provider keeps failing."""

    def __init__(self, player: Player, save: Callable[[Rollout], None], concurrency: int) -> None:
        self.totals = Totals()
        self.concurrency = concurrency
        self._player, self._save = player, save
        self._stage = Stager()
        self._failures_in_a_row = 0

    def play(self, jobs: Iterable[Attempt]) -> Iterator[Rollout]:
        ended: SimpleQueue[Rollout | BaseException] = SimpleQueue()
        # Daemon threads, so that Ctrl-C does not wait for a server that hangs.
        threads = (
            Thread(target=self._run, args=(self._stage(task), number, ended), daemon=True)
            for task, number in jobs
        )
        try:
            running = _start(threads, self.concurrency)
            while running:
                if isinstance(rollout := ended.get(), BaseException):
                    raise rollout
                yield self._record(rollout)
                if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                    raise CouldNotRun(
                        f"stopped, as {self._failures_in_a_row} rollouts in a row could not "
                        f"be run: {rollout.reason}"
                    )
                running += _start(threads, 1) - 1
        except BaseException:
            self._player.stopping.set()
            raise

    def _run(self, stage: Stage, number: int, ended: SimpleQueue[Rollout | BaseException]) -> None:
        try:
            ended.put(self._player.play(stage, number))
        except BaseException as error:
            ended.put(error)

    def _record(self, rollout: Rollout) -> Rollout:
        self._save(rollout)
        self.totals.add(rollout)
        self._failures_in_a_row = self._failures_in_a_row + 1 if rollout.ending == "error" else 0
        return rollout


def _start(threads: Iterator[Thread], most: int) -> int:
    """Start the next few, and return how many there were."""
    batch = list(islice(threads, most))
    for thread in batch:
        thread.start()
    return len(batch)
