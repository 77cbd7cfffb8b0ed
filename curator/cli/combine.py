from pathlib import Path
from typing import Annotated

import typer


def combine(
    folder: Annotated[Path, typer.Argument(help="The curriculum folder or Harbor root.")],
    shards: Annotated[list[Path], typer.Argument(help="Each shard's copy of its listings.")],
) -> None:
    """Bring the listings of `pytest --shard` runs together."""
    from curator.pool.shards import combine_listings

    for pool, count in combine_listings(folder, shards).items():
        typer.echo(f"{pool}: {count} listed")
