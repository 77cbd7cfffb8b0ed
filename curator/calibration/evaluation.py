"""Many rollouts at once, each saved as it ends."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from curator.calibration.results import Rollout, read_outcomes
from curator.calibration.rollout import Player, task_digest
from curator.chat import Stage, Task
from curator.chat.authoring.registry import Families
from curator.contract import CouldNotRun

FAILURES_IN_A_ROW = 8

Job = tuple[Task, int]
"""A task, and the number of its rollout."""

Rewards = dict[tuple[str, int], bool | None]
"""By a task's digest and the number of its rollout. None could not be run."""


def file_name(backend: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]+", "_", backend) + ".jsonl"


def first_of_each(tasks: Iterable[Task], count: int | None) -> list[Task]:
    """At most `count` tasks of each family and level."""
    groups = defaultdict(list)
    for task in tasks:
        groups[task.template_id, task.difficulty].append(task)
    return [task for group in groups.values() for task in group[:count]]


def read_rewards(path: Path, player: Player) -> Rewards:
    """What this model has earned so far under these conditions."""
    rewards: Rewards = {}
    for outcome, _, _ in read_outcomes(path):
        slot = outcome.digest, outcome.rollout
        is_own = outcome.backend == player.name and outcome.conditions == player.conditions
        if is_own and rewards.get(slot) is None:
            rewards[slot] = outcome.passed
    return rewards


def jobs_left(path: Path, player: Player, tasks: Sequence[Task], rollouts: int) -> list[Job]:
    """The rollouts of these exact tasks that have no reward in the file yet."""
    rewards = read_rewards(path, player)
    digests = [task_digest(task) for task in tasks]
    left = [
        ((digest, number) in rewards, (task, number))
        for number in range(rollouts)
        for task, digest in zip(tasks, digests, strict=True)
        if rewards.get((digest, number)) is None
    ]
    # Those that could not be run go last, so that they cannot keep the rest from being played.
    return [job for _, job in sorted(left, key=lambda pair: pair[0])]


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
    """Gives up when the provider keeps failing, since the rest would fail too."""

    def __init__(self, player: Player, save: Callable[[Rollout], None], concurrency: int) -> None:
        self.totals = Totals()
        self.concurrency = concurrency
        self._player, self._save = player, save
        self._families = Families()
        self._failures_in_a_row = 0

    def play(self, jobs: Iterable[Job]) -> Iterator[Rollout]:
        with ThreadPoolExecutor(self.concurrency) as pool:
            starting = (
                pool.submit(self._player.play, Stage(task, self._families), number)
                for task, number in jobs
            )
            running = set(islice(starting, self.concurrency))
            try:
                while running:
                    ended, running = wait(running, return_when=FIRST_COMPLETED)
                    rollouts = [self._record(future.result()) for future in ended]
                    yield from rollouts
                    if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                        raise CouldNotRun(
                            f"stopped, as {self._failures_in_a_row} rollouts in a row could not "
                            f"be run: {rollouts[-1].reason}"
                        )
                    running.update(islice(starting, len(ended)))
            except BaseException:
                self._player.stopping.set()
                raise

    def _record(self, rollout: Rollout) -> Rollout:
        self._save(rollout)
        self.totals.add(rollout)
        self._failures_in_a_row = self._failures_in_a_row + 1 if rollout.ending == "error" else 0
        return rollout
