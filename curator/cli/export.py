from pathlib import Path
from typing import Annotated

from typer import Option, echo

from curator.cli.eval import CURRICULUM


def export(
    tasks: Annotated[
        Path, Option("--tasks", "--curriculum-dir", help="Its listed tasks are exported.")
    ] = CURRICULUM,
    output: Annotated[Path, Option(help="The folder that holds chat-cc/.")] = Path(
        "artifacts/swe_tasks"
    ),
    force: Annotated[bool, Option("--force", help="Replace tasks that differ.")] = False,
) -> None:
    """Write the listed chat tasks as Harbor tasks."""
    import shlex

    from curator.chat.export.folder import POOL, export_curriculum
    from curator.chat.export.runtime import DEFAULT_BASE_IMAGE
    from curator.config import load_config
    from curator.files import some

    base_image = load_config().docker.base_images.get("python", DEFAULT_BASE_IMAGE)
    exported = export_curriculum(tasks, output / POOL, base_image, force=force)
    echo(f"{exported.written} tasks written to {output / POOL}, {exported.unchanged} unchanged.")
    if exported.withdrawn:
        echo(f"Withdrawn, as their sources were withdrawn or changed: {some(exported.withdrawn)}")
    root = shlex.quote(str(output))
    echo(f"Prove them with: pytest --harbor-lang=chat --harbor-gate=baselines --harbor-root {root}")
