from pathlib import Path
from typing import Annotated, Literal

import typer

from curator.contract import BadInput


def generate(
    out: Annotated[Path, typer.Option(help="Folder for the task files.")],
    family: Annotated[
        list[str] | None, typer.Option(help="Repeat for several; default all.")
    ] = None,
    count: Annotated[int | None, typer.Option(min=1, help="For each family and level.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first seed.")] = 1,
    hard: Annotated[bool, typer.Option("--hard", help="Use each knob's hard setting.")] = False,
    knob: Annotated[list[str] | None, typer.Option(metavar="NAME=N", help="Set a knob.")] = None,
    split: Annotated[
        Literal["train", "test"] | None, typer.Option(help="Use one half of the wording.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace edited task files too.")] = False,
) -> None:
    """Write chat tasks. They are listed once `pytest --curriculum-dir` proves them."""
    from curator.chat.authoring.generation import plan_recipes
    from curator.chat.tasks.curriculum import write_tasks
    from curator.config import load_config
    from curator.config.projects import project_of

    project = project_of(out)
    knobs = dict(map(_setting, knob or ()))
    recipes = plan_recipes(family or (), hard=hard, knobs=knobs, split=split, start=project)
    seeds = range(seed, seed + (count or load_config(project).curriculum.count))
    replaced = write_tasks(
        out, ((recipe, each) for recipe in recipes for each in seeds), force=force
    )
    replacing = f", {replaced} in place of others" if replaced else ""
    typer.echo(f"{len(recipes) * len(seeds)} tasks in {out}{replacing}")


def _setting(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    try:
        return name.strip().lower(), int(value)
    except ValueError:
        raise BadInput(f"--knob {text}: give a name and a whole number, as in history=80") from None
