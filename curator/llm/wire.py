"""What the back ends share: the usual message format, and what servers' errors mean."""

import json
import os
import re
from collections.abc import Sequence
from typing import Any

from curator.contract import CouldNotRun
from curator.llm.calls import unreadable
from curator.llm.protocol import (
    ContextFull,
    Message,
    NoToolSupport,
    Prompt,
    Reply,
    ToolResult,
    ToolSpec,
)

RETRIES = 3

_NO_TOOLS = re.compile(r"not support tools|tool.? choice requires|tools param requires", re.I)
_TOO_LONG = re.compile(r"context.(length|size|window)|prompt is too long|input length", re.I)
_BAD_CALL = re.compile(r"(parsing|parse) tool call|tool_use_failed", re.I)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]+@")


def chat_message(message: Message, *, arguments_as_text: bool = False) -> dict[str, Any]:
    """The form that OpenAI began, and that Ollama and chat templates follow."""
    if isinstance(message, Prompt):
        return {"role": message.role, "content": message.text}
    if isinstance(message, ToolResult):
        return {"role": "tool", "content": message.text, "tool_call_id": message.call.id}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments) if arguments_as_text else call.arguments,
            },
        }
        for call in message.calls
    ]
    return {"role": "assistant", "content": message.text} | ({"tool_calls": calls} if calls else {})


def function_tools(tools: Sequence[ToolSpec]) -> list[dict[str, Any]]:
    return [{"type": "function", "function": dict(tool)} for tool in tools]


def failure(provider: str, error: object) -> CouldNotRun:
    """The error to raise for what a server or its client said, with no credential in it."""
    text = _URL_LOGIN.sub("", str(error))
    for name, value in os.environ.items():
        if name.endswith(("_API_KEY", "_TOKEN")) and len(secret := value.strip()) >= 8:
            text = text.replace(secret, f"${name}")
    text = f"{provider}: {' '.join(text.split())[:500]}"
    if _NO_TOOLS.search(text):
        return NoToolSupport(text)
    return ContextFull(text) if _TOO_LONG.search(text) else CouldNotRun(text)


def refused_call(provider: str, error: object) -> Reply:
    """Some servers answer a model's malformed call with an error, but the mistake is the model's.

    Any other error is raised.
    """
    if not _BAD_CALL.search(str(error)):
        raise failure(provider, error) from None
    return Reply("", (unreadable("your tool call was not valid JSON", call_id="unreadable"),))
