"""Combines the listings of shards that each proved part of a pool, in a copy of their own."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.contract import BadInput
from curator.pool.decisions import Listings, Version
from curator.pool.manifest import LEDGER, MANIFEST, Pool

VersionOf = Callable[[str], Version | None]
"""The version that a pool holds of a task now, by the task's id."""


class Combined(NamedTuple):
    pool: Path
    listed: int
    left_out: dict[str, str]
    """Why each of these is listed by a shard, and does not count as proven in the pool."""


def combine_listings(
    folder: Path, shards: Sequence[Path], versions_in: Callable[[Path], VersionOf]
) -> list[Combined]:
    """Take the shards' decisions into a pool or a root of pools."""
    copies: dict[Path, list[Listings]] = {}
    for shard in shards:
        ledgers = [*shard.glob(LEDGER), *shard.glob(f"*-cc/{LEDGER}")]
        if not ledgers:
            raise BadInput(f"{shard}: holds no {LEDGER}")
        for ledger in ledgers:
            target = folder / ledger.parent.relative_to(shard)
            if not target.is_dir():
                raise BadInput(f"{target}: no such pool, for the listings in {ledger}")
            copies.setdefault(target, []).append(Pool(ledger.parent).read())
            if not ledger.with_name(MANIFEST).exists():
                raise BadInput(f"{ledger.parent}: holds no {MANIFEST} beside its {LEDGER}")
    results = []
    for target, theirs in copies.items():
        version_of = versions_in(target)
        with Pool(target).editing() as listings:
            known = set(listings.ids).union(*(each.decisions for each in theirs))
            now = {task_id: version_of(task_id) for task_id in known}
            for each in theirs:
                listings.absorb(each, now)
            left_out = {}
            for task_id in listings.changed(now):
                if any(task_id in each.ids for each in theirs):
                    left_out[task_id] = listings.fault(task_id, now[task_id])
                listings.withdraw(task_id, is_gone=now[task_id] is None)
        results.append(Combined(target, len(listings.ids), left_out))
    return results
