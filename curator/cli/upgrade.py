from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from curator.contract import CouldNotRun


def upgrade(
    paths: Annotated[list[Path], Argument(help="Tasks, pools, or folders that hold pools.")],
    repeats: Annotated[
        int, Option(min=2, help="Runs of the tests with the fix, and as many without.")
    ] = 3,
    workers: Annotated[
        int | None, Option("--workers", "-n", min=1, help="[default: one for each core]")
    ] = None,
    rewrite_instructions: Annotated[
        bool, Option("--rewrite-instructions", help="Word them as for new tasks, losing edits.")
    ] = False,
) -> None:
    """Give stored pull-request tasks today's verifier, in place."""
    import os
    import shlex
    from collections import Counter

    from curator.config import load_config
    from curator.swe.upgrade import UpgradeOptions, upgrade_tasks

    fates: Counter[str] = Counter()
    roots = set()
    network = load_config().docker.build_network
    options = UpgradeOptions(repeats, workers or os.cpu_count() or 1, rewrite_instructions, network)
    for each in upgrade_tasks([path.expanduser() for path in paths], options):
        fates[each.fate] += 1
        if each.fate != "current":
            echo(f"{each.fate:8} {each.folder}")
        for line in "\n".join(each.remarks).splitlines():
            echo("    " + "".join(filter(str.isprintable, line)))
        if each.fate == "upgraded" and each.folder.parent.name.endswith("-cc"):
            roots.add(each.folder.parent.parent)
    echo(f"{fates['upgraded']} upgraded, {fates['current']} needed no upgrade")
    for root in sorted(roots):
        echo(f"Prove them: pytest -n auto --harbor-lang=all --harbor-root {shlex.quote(str(root))}")
    if left := fates["unfit"] + fates["failed"]:
        raise CouldNotRun(f"{left} could not be upgraded, and are as they were")
