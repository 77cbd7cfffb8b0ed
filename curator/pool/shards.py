"""Combines the listings of shards that each proved part of a pool, in a copy of their own."""

from collections.abc import Sequence
from pathlib import Path

from curator.contract import BadInput
from curator.pool.digest import digest_path
from curator.pool.manifest import LEDGER, Pool


def combine_listings(folder: Path, shards: Sequence[Path]) -> dict[Path, int]:
    """`folder` is a pool or a root of pools, and shards mirror it. Returns each pool's count."""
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
        with Pool(target).editing() as listings:
            for pool in pools:
                listings.absorb(pool.read())
            listings.withdraw_changed({each: _digest(target, each) for each in listings.ids})
            counts[target] = len(listings.ids)
    return counts


def _digest(pool: Path, task_id: str) -> str | None:
    paths = (pool / task_id, pool / f"{task_id}.json")
    return next((digest_path(path) for path in paths if path.exists()), None)
