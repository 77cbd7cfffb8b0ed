from typing import Annotated

import typer


def clean(
    images: Annotated[bool, typer.Option(help="Remove task images too; they are rebuilt.")] = True,
) -> None:
    """Remove the images that were built for tasks, and any stray containers."""
    from curator.harbor.sandbox import remove_image
    from curator.harbor.sandbox.leftovers import our_images, remove_stray_containers

    typer.echo(f"containers removed: {remove_stray_containers()}")
    if images:
        gone = [remove_image(tag) for tag in our_images()]
        in_use = f" ({gone.count(False)} in use and kept)" if not all(gone) else ""
        typer.echo(f"images removed: {sum(gone)}{in_use}")
