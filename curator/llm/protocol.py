"""What every model back end takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from curator.contract import CouldNotRun

ToolSpec = Mapping[str, Any]
"""A tool's `name`, `description` and `parameters` (a JSON Schema)."""


@dataclass(frozen=True)
class Settings:
    max_tokens: int = 4096
    temperature: float | None = None  # None leaves it to the model.
    context: int = 16384  # For back ends whose client chooses it.
    timeout: float = 600


@dataclass(frozen=True)
class ToolCall:
    """`fault` says why the model's call could not be read. Such a call is never run."""

    name: str
    arguments: dict[str, Any]
    id: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Prompt:
    role: Literal["system", "user"]
    text: str


@dataclass(frozen=True)
class Reply:
    text: str
    calls: tuple[ToolCall, ...] = ()
    cut_short: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    verbatim: Any = None  # What the provider wants back untouched, such as signed reasoning.


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str


Message = Prompt | Reply | ToolResult


class Backend(Protocol):
    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        """The model's next turn, or `CouldNotRun`. Called from several threads at once."""


class ContextFull(CouldNotRun):
    """This conversation does not fit the model's context, though others may."""


class NoToolSupport(CouldNotRun):
    """The model or its server has no native tool calls."""
