"""What `eval` and `calibrate` share: the options that say how a model plays."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from rich.progress import Progress

    from curator.calibration.rollout import Player


class Protocol(StrEnum):
    auto = "auto"
    native = "native"
    text = "text"


class WorkspaceKind(StrEnum):
    embedded = "embedded"
    mattermost = "mattermost"


BackendOption = Annotated[
    str, Option(help="ollama:MODEL, openai:MODEL, anthropic:MODEL or hf:MODEL.")
]
FamilyOption = Annotated[list[str] | None, Option(help="Only this family. May be repeated.")]
LevelOption = Annotated[list[str] | None, Option(help="Only this level. May be repeated.")]
WorkspaceOption = Annotated[WorkspaceKind, Option(case_sensitive=False, help="Where episodes run.")]
ProtocolOption = Annotated[
    Protocol, Option(case_sensitive=False, help="How tools are called. auto: native, or else text.")
]
ConcurrencyOption = Annotated[int, Option(min=1, max=256, help="Rollouts at once.")]
MaxCallsOption = Annotated[
    int | None, Option(min=1, help="Calls a rollout. [default: twice the oracle's, at least 20]")
]
MaxTokensOption = Annotated[int, Option(min=1, help="Output tokens a turn.")]
TemperatureOption = Annotated[float | None, Option(min=0, help="[default: the model's own]")]
ContextOption = Annotated[int, Option(min=1, help="The context size that Ollama is asked for.")]


def make_player(
    backend: str,
    workspace: WorkspaceKind,
    protocol: Protocol,
    max_calls: int | None,
    max_tokens: int,
    temperature: float | None,
    context: int,
) -> "Player":
    from curator.calibration.results import Values
    from curator.calibration.rollout import Player
    from curator.llm import Settings, connect
    from curator.llm.text import NativeOrText, TextProtocol

    model = connect(backend, Settings(max_tokens, temperature, context))
    if protocol is not Protocol.native:
        model = TextProtocol(model) if protocol is Protocol.text else NativeOrText(model)
    conditions: Values = {
        "workspace": workspace.value,
        "protocol": protocol.value,
        "max_calls": max_calls,
        "max_tokens": max_tokens,
        "temperature": temperature,
    }
    return Player(backend, model, workspace.value, max_calls, conditions)


def picked(kind: str, chosen: list[str] | None, known: set[str]) -> set[str]:
    """The names that an option picked, in any letter case; all of them when it picked none."""
    from curator.contract import BadInput
    from curator.files import unknown

    by_lower = {name.lower(): name for name in known}
    for name in chosen or ():
        if name.lower() not in by_lower:
            raise BadInput(f"--{kind}: {unknown(kind, name, known)}")
    return {by_lower[name.lower()] for name in chosen} if chosen else known


def progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}"
    console = Console(stderr=True)
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
