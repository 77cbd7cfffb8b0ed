from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from curator.pool.shards import VersionOf


def combine(
    folder: Annotated[Path, typer.Argument(help="The curriculum folder or Harbor root.")],
    shards: Annotated[list[Path], typer.Argument(help="Each shard's copy of its listings.")],
) -> None:
    """Bring the listings of `pytest --shard` runs together."""
    from curator.pool.shards import combine_listings

    results = combine_listings(folder, shards, _versions_in)
    for pool, listed, left_out in results:
        for task_id, fault in left_out.items():
            typer.echo(f"left out {task_id}: {fault}; prove it again as it is in {pool}")
        typer.echo(f"{pool}: {listed} listed")
    if any(each.left_out for each in results):
        raise typer.Exit(1)


def _versions_in(pool: Path) -> "VersionOf":
    from curator.chat.tasks.curriculum import Curriculum
    from curator.pool.manifest import Pool

    curriculum = Curriculum(pool)
    return lambda task_id: (curriculum if task_id in curriculum.files else Pool(pool)).version(
        task_id
    )
