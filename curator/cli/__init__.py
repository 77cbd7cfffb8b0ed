"""The `curator` command. Each public module here holds the one command that it is named after.

A command imports the library inside its function, so that `--help` stays quick.
"""

import pkgutil
import sys
from importlib import import_module

import typer

from curator.contract import BadInput, CuratorError


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Make tasks for reinforcement learning. Prove them with pytest.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            app.command()(getattr(import_module(f"{__name__}.{module.name}"), module.name))
    return app


def main() -> None:
    try:
        build_app()(prog_name="curator")
    except (CuratorError, OSError) as error:
        typer.echo(f"error: {error}", err=True)
        sys.exit(2 if isinstance(error, BadInput) else 1)
