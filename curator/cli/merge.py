import time
from pathlib import Path
from typing import Annotated

from typer import Exit, Option, echo


def merge(
    root: Annotated[
        list[Path] | None,
        Option(
            "--root",
            "--harbor-root",
            help="Holds py-cc/ etc. May be repeated. [default: artifacts/swe_tasks]",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option(help="The merged pool. [default: artifacts/merged_swe_tasks]")
    ] = None,
    watch: Annotated[bool, Option("--watch", help="Keep merging until interrupted.")] = False,
    interval: Annotated[float, Option(min=0.01, help="Seconds between passes of --watch.")] = 5,
) -> None:
    """Copy every proven task into one flat pool, and take withdrawn ones out."""
    from curator.config import load_config, project_folder, tasks_root
    from curator.contract import CuratorError
    from curator.pool.merging import merge_pools

    roots = root or [tasks_root()]
    output = output or project_folder() / load_config().runtime_info.output.merged_tasks_dir.path
    told: list[str] = []
    while True:
        try:
            merged = merge_pools(roots, output)
        except (CuratorError, OSError) as error:
            if not watch:
                raise
            state, news = [f"error: {error}; trying again"], ""
        else:
            state = [f"left out {task_id}: {why}" for task_id, why in merged.left_out.items()]
            state += [*merged.remarks, f"{output}: {merged.listed} listed"]
            news = f" ({len(merged.added)} copied, {len(merged.withdrawn)} withdrawn)"
            news *= bool(merged.added or merged.withdrawn)
            failed = bool(merged.left_out)
        if news or state != told:
            echo("\n".join(state) + news)
        if not watch:
            raise Exit(int(failed))
        told = state
        time.sleep(interval)
