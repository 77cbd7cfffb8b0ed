"""Tool calls as plain text, for models that have no native ones."""

from collections.abc import Sequence
from dataclasses import replace

from curator.llm.calls import calls_in, unreadable
from curator.llm.protocol import (
    Backend,
    Message,
    NoToolSupport,
    Prompt,
    Reply,
    ToolResult,
    ToolSpec,
)

CALL_FORM = '{"name": "<tool>", "arguments": {"<argument>": "<value>"}}'

# Small models follow an example far better than a description.
EXAMPLE: list[Message] = [
    Prompt("user", "An example, in another workspace: say hello in ~lobby."),
    Reply('{"name": "send_message", "arguments": {"channel": "lobby", "text": "Hello!"}}'),
    Prompt("user", 'Result: {"ok": true}'),
    Reply('{"name": "finish", "arguments": {}}'),
]


class TextProtocol:
    """Tools are described in the opening system prompt, and each reply holds one JSON call."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        system, *rest = (_as_text(each, tools) for each in messages)
        reply = self._backend.reply([system, *EXAMPLE, *rest], ())
        call = next(calls_in(reply.text), None)
        call = call or unreadable(f"no tool call found; reply with only {CALL_FORM}")
        # A model may run on after its call. The call is whole, or it would not have parsed.
        return replace(reply, calls=(call,), cut_short=reply.cut_short and bool(call.fault))


class NativeOrText:
    """Native calls, until the model turns out to have none."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._native = True

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        if self._native:
            try:
                return self._backend.reply(messages, tools)
            except NoToolSupport:
                self._native = False
        return TextProtocol(self._backend).reply(messages, tools)


def _as_text(message: Message, tools: Sequence[ToolSpec]) -> Message:
    if isinstance(message, ToolResult):
        return Prompt("user", f"Result: {message.text}")
    if isinstance(message, Reply):
        return replace(message, calls=())
    if message.role == "user":
        return message
    listing = "\n".join(map(describe_tool, tools))
    return Prompt(
        "system",
        f"{message.text}\n\nTools (? marks an optional argument):\n{listing}\n\n"
        f"Each of your replies is exactly one tool call, as JSON and nothing else:\n{CALL_FORM}",
    )


def describe_tool(tool: ToolSpec) -> str:
    """One line of a list of tools."""
    schema = tool["parameters"]
    arguments = schema.get("properties", {})
    names = (name if name in schema.get("required", ()) else f"{name}?" for name in arguments)
    notes = (
        f" {name}: {each['description']}"
        for name, each in arguments.items()
        if "description" in each
    )
    return f"- {tool['name']}({', '.join(names)}): {tool['description']}{''.join(notes)}"
