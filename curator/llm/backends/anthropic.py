"""Anthropic's Messages API, with ANTHROPIC_API_KEY."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import anthropic

from curator.contract import BadInput
from curator.llm.calls import read_call
from curator.llm.protocol import ContextFull, Message, Prompt, Reply, Settings, ToolResult, ToolSpec
from curator.llm.wire import RETRIES, failure


class Client:
    def __init__(self, model: str, settings: Settings) -> None:
        self._client = anthropic.Anthropic(timeout=settings.timeout, max_retries=RETRIES)
        if not (self._client.api_key or self._client.auth_token):
            raise BadInput("anthropic: set ANTHROPIC_API_KEY")
        self._request: dict[str, Any] = {"model": model, "max_tokens": settings.max_tokens}
        if settings.temperature is not None:
            self._request["extra_body"] = {"temperature": settings.temperature}

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        request: dict[str, Any] = {**self._request, "messages": []}
        # All the results of one turn have to share the next user message.
        for role, group in groupby(messages, _role):
            blocks = [block for message in group for block in _blocks(message)]
            if role == "system":
                request["system"] = blocks
            else:
                request["messages"].append({"role": role, "content": blocks})
        if tools:
            request["tools"] = [_tool(tool) for tool in tools]
        try:
            return _read(self._client.messages.create(**request))
        except anthropic.AnthropicError as error:
            raise failure("anthropic", error) from None
        except (ValueError, TypeError, AttributeError) as error:
            raise failure("anthropic", f"the answer is not a message: {error!r}") from None


def _tool(tool: ToolSpec) -> dict[str, Any]:
    name, description = tool["name"], tool["description"]
    return {"name": name, "description": description, "input_schema": tool["parameters"]}


def _role(message: Message) -> str:
    if isinstance(message, Prompt):
        return message.role
    return "assistant" if isinstance(message, Reply) else "user"


def _blocks(message: Message) -> list[dict[str, Any]]:
    if isinstance(message, ToolResult):
        return [{"type": "tool_result", "tool_use_id": message.call.id, "content": message.text}]
    if isinstance(message, Reply) and message.verbatim:
        return list(message.verbatim)
    return [{"type": "text", "text": message.text or "(nothing)"}]


def _read(message: Any) -> Reply:
    if message.stop_reason == "model_context_window_exceeded":
        raise ContextFull("anthropic: the model's context window is full")
    blocks = message.content
    return Reply(
        text="".join(block.text for block in blocks if block.type == "text"),
        calls=tuple(
            read_call(block.name, block.input, block.id)
            for block in blocks
            if block.type == "tool_use"
        ),
        cut_short=message.stop_reason == "max_tokens",
        input_tokens=message.usage.input_tokens,
        output_tokens=message.usage.output_tokens,
        # The API refuses the empty text blocks that it sometimes sends.
        verbatim=[
            block.to_dict() for block in blocks if block.type != "text" or block.text.strip()
        ],
    )
