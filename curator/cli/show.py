from typing import Annotated

import typer


def show(
    task: Annotated[str, typer.Argument(help="A task file, or an id like thread_reply.L3.0001.")],
    small_talk: Annotated[bool, typer.Option("--small-talk", help="Print every post.")] = False,
) -> None:
    """Print a chat task's prompt, its world and each probe's verdict."""
    from curator.chat.probes.showing import describe_task, find_task

    for line in describe_task(find_task(task), small_talk=small_talk):
        typer.echo(line)
