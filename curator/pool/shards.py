"""Combines the listings of shards that each proved part of a pool, in a copy of their own."""

from collections.abc import Callable, Sequence
from pathlib import Path

from curator.contract import BadInput
from curator.pool.decisions import Version
from curator.pool.manifest import LEDGER, Pool

VersionOf = Callable[[str], Version | None]
"""The version that a pool holds of a task now, by the task's id."""


def combine_listings(
    folder: Path, shards: Sequence[Path], versions_in: Callable[[Path], VersionOf]
) -> dict[Path, int]:
    """Take the shards' decisions into a pool or a root of pools, and count each pool's listings."""
    copies: dict[Path, list[Pool]] = {}
    for shard in shards:
        ledgers = [*shard.glob(LEDGER), *shard.glob(f"*-cc/{LEDGER}")]
        if not ledgers:
            raise BadInput(f"{shard}: holds no {LEDGER}")
        for ledger in ledgers:
            target = folder / ledger.parent.relative_to(shard)
            if not target.is_dir():
                raise BadInput(f"{target}: no such pool, for the listings in {ledger}")
            copies.setdefault(target, []).append(Pool(ledger.parent))
    counts = {}
    for target, pools in copies.items():
        theirs, version_of = [pool.read() for pool in pools], versions_in(target)
        with Pool(target).editing() as listings:
            known = set(listings.ids).union(*(each.decisions for each in theirs))
            now = {task_id: version_of(task_id) for task_id in known}
            for each in theirs:
                listings.absorb(each, now)
            for task_id in listings.changed(now):
                listings.withdraw(task_id)
        counts[target] = len(listings.ids)
    return counts
