"""Writes one suite's decisions into its pools' manifests, as they are reached."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from curator.config.projects import remember_project
from curator.contract import CuratorError
from curator.pool.decisions import FLAKY, Decision, Gate, Listings, Version, covers
from curator.pool.manifest import Pool
from pytest_curator.suite import Entry, Suite
from pytest_curator.tickets import Ticket
from pytest_curator.user_checks import digest_of_checks

WRITING_SHARE = 0.02
"""Of the run's time. A manifest is rewritten whole, so quick tasks have to share a write."""

State = Literal["incomplete", "passed", "failed", "error"]


@dataclass
class Progress:
    """How far a task's proof has come."""

    ticket: Ticket
    proven: set[int] = field(default_factory=set)
    state: State = "incomplete"
    strength: float | None = None
    base_image: str = ""
    gave_a_wrong_reward: bool = False


class Lister:
    def __init__(self, suite: Suite, *, forget_refusals: bool) -> None:
        self.pools: dict[str, Pool] = {}
        self.withdrawn: set[Entry] = set()
        self.held_back: dict[str, list[str]] = {}
        """Tasks that passed and stay unlisted, by the reason."""
        self.problems: dict[str, None] = {}
        self._suite, self._forget_refusals = suite, forget_refusals
        self._checks: dict[str, str] = {}
        self._unwritten: dict[str, dict[str, Progress]] = {}
        self._next_write = 0.0

    def open_pools(self, start: Path) -> None:
        """Withdraw each listed task that is gone, or whose content or grader has changed."""
        for key, folder in self._suite.pools().items():
            self.pools[key] = pool = Pool(folder)
            self._checks[key] = digest_of_checks(self._suite, key)
            folder.mkdir(parents=True, exist_ok=True)
            with pool.locked():
                remember_project(folder, start)
            seen = pool.read()
            changed = seen.changed(self._versions(key, seen.ids))
            if changed or pool.withdrawn_at_source():
                with pool.editing() as listings:
                    # Again under the lock: another run may just have proven the new content.
                    stale = pool.withdrawn_at_source() & listings.ids.keys()
                    now = self._versions(key, {*changed, *stale})
                    for task_id in {*listings.changed(now), *stale}:
                        listings.withdraw(task_id, is_gone=now[task_id] is None)
                        self.withdrawn.add(Entry(task_id, key))

    def add(self, task: Progress) -> None:
        task_id, pool = task.ticket.entry
        if pool in self.pools and not task.ticket.shared:
            self._unwritten.setdefault(pool, {})[task_id] = task

    def write_if_due(self) -> None:
        if self._unwritten and time.monotonic() >= self._next_write:
            self.write()

    def write(self) -> None:
        started = time.monotonic()
        for key in list(self._unwritten):
            try:
                stale_exports = self.pools[key].withdrawn_at_source()
                with self.pools[key].editing() as listings:
                    for task_id, task in self._unwritten[key].items():
                        self._record(listings, task, is_stale_export=task_id in stale_exports)
            except CuratorError as error:
                self.problems[str(error)] = None
            del self._unwritten[key]
        self._next_write = started + (time.monotonic() - started) / WRITING_SHARE

    def _versions(self, key: str, task_ids: Iterable[str]) -> dict[str, Version | None]:
        return {each: self._suite.version(Entry(each, key)) for each in task_ids}

    def _record(self, listings: Listings, task: Progress, *, is_stale_export: bool) -> None:
        entry, passed = task.ticket.entry, task.state == "passed"
        task_id, now = entry.task_id, self._suite.version(entry)
        was_listed = task_id in listings.ids
        if now is None or now != task.ticket.version:
            if listings.fault(task_id, now):
                listings.withdraw(task_id, is_gone=now is None)
            if passed:
                self.problems[f"{task_id} changed during its proof; run again"] = None
        else:
            decision = Decision(
                passed,
                now.digest,
                self._gate_of(task),
                task.strength,
                grader=dict(now.grader),
                checks=self._checks[entry.pool],
                base_image=task.base_image,
            )
            listings.decide(task_id, decision, despite_refusal=self._forget_refusals)
            if passed and is_stale_export:
                listings.withdraw(task_id)
                self._hold_back(task_id, "its source was withdrawn or changed; export it again")
            elif passed and task_id not in listings.ids:
                self._hold_back(task_id, _refusal(listings.decisions[task_id].gate, decision.gate))
        if task_id in listings.ids:
            self.withdrawn.discard(entry)
        elif was_listed:
            self.withdrawn.add(entry)

    def _gate_of(self, task: Progress) -> Gate:
        # No gate covers a wrong reward, so no lucky run relists the same version.
        kinds = [*task.ticket.checks, *[FLAKY] * task.gave_a_wrong_reward]
        return {**self._suite.gate, **dict.fromkeys(kinds, 1)}

    def _hold_back(self, task_id: str, reason: str) -> None:
        self.held_back.setdefault(reason, []).append(task_id)


def _refusal(refused_by: Gate, this: Gate) -> str:
    """Why an earlier refusal stands, and the way out."""
    lacking = [kind for kind, level in refused_by.items() if not covers(this, {kind: level})]
    why = f"it was refused by a stronger gate ({', '.join(lacking)})"
    if FLAKY in lacking:
        why = "it is flaky: unchanged, it gave a wrong reward before"
    return f"{why}; change it, or give --forget-refusals"
