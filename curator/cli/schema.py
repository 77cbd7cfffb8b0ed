import json

import typer


def schema() -> None:
    """Print the JSON Schema of a chat task file."""
    from curator.chat.tasks.task import Task

    typer.echo(json.dumps(Task.model_json_schema(), indent=2))
