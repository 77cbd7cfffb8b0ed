"""OpenAI, or any server with its chat API at OPENAI_BASE_URL."""

import json
import os
from collections.abc import Sequence
from typing import Any

import openai

from curator.contract import BadInput
from curator.llm.calls import read_call
from curator.llm.protocol import ContextFull, Message, NoToolSupport, Reply, Settings, ToolSpec
from curator.llm.wire import RETRIES, chat_message, failure, function_tools, refused_call

# Twice what tokenizers reach on English or JSON, so a smaller count means that text was dropped.
MAX_CHARACTERS_A_TOKEN = 8


class Client:
    def __init__(self, model: str, settings: Settings) -> None:
        key, url = os.environ.get("OPENAI_API_KEY"), os.environ.get("OPENAI_BASE_URL")
        if not key and not url:
            raise BadInput("openai: set OPENAI_API_KEY, or OPENAI_BASE_URL for your own server")
        self._client = openai.OpenAI(
            api_key=key or "none", timeout=settings.timeout, max_retries=RETRIES
        )
        self._request: dict[str, Any] = {"model": model}
        if settings.temperature is not None:
            self._request["temperature"] = settings.temperature
        # OpenAI's reasoning models refuse the old name, and Ollama ignores the new one.
        host = self._client.base_url.host
        is_openai = host.endswith(("api.openai.com", ".azure.com"))
        self._request["max_completion_tokens" if is_openai else "max_tokens"] = settings.max_tokens

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        request = dict(self._request)
        request["messages"] = [chat_message(each, arguments_as_text=True) for each in messages]
        if tools:
            request["tools"] = function_tools(tools)
        try:
            reply = _read(self._client.chat.completions.create(**request))
        except openai.APIConnectionError as error:
            raise failure("openai", f"no answer from {self._client.base_url}: {error}") from None
        except openai.APIStatusError as error:
            return refused_call("openai", f"HTTP {error.status_code}: {error.body}")
        except (openai.OpenAIError, ValueError, TypeError, AttributeError, IndexError) as error:
            raise failure("openai", f"the answer is not a chat completion: {error!r}") from None
        _check_all_was_read(messages, tools, reply)
        return reply


def _read(completion: Any) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    if choice.finish_reason in ("content_filter", "error"):
        raise failure("openai", f"the provider ended the reply: {choice.finish_reason}")
    calls = [
        read_call(call.function.name, call.function.arguments, call.id or f"call_{number}")
        for number, call in enumerate(choice.message.tool_calls or ())
    ]
    return Reply(
        text=choice.message.content or "",
        calls=tuple(calls),
        cut_short=choice.finish_reason == "length",
        input_tokens=(usage and usage.prompt_tokens) or 0,
        output_tokens=(usage and usage.completion_tokens) or 0,
    )


def _fewest_tokens(messages: Sequence[Message]) -> float:
    """Replies are left out: a model that repeats one character writes very long tokens."""
    given = (each.text for each in messages if not isinstance(each, Reply))
    return sum(len("".join(text.split())) for text in given) / MAX_CHARACTERS_A_TOKEN


def _check_all_was_read(
    messages: Sequence[Message], tools: Sequence[ToolSpec], reply: Reply
) -> None:
    """This API cannot forbid a server to drop tools or old messages, but its counts show it."""
    tool_tokens = len(json.dumps(list(tools))) / MAX_CHARACTERS_A_TOKEN if tools else 0
    turns = [(index, each) for index, each in enumerate(messages) if isinstance(each, Reply)]
    if not turns:
        fewest = _fewest_tokens(messages)
        if not reply.calls and fewest <= reply.input_tokens < fewest + tool_tokens:
            raise NoToolSupport("openai: the server does not show the tools to the model")
        return
    index, last = turns[-1]
    counts_are_real = last.input_tokens >= _fewest_tokens(messages[:index]) + tool_tokens
    growth = reply.input_tokens - last.input_tokens
    if counts_are_real and reply.input_tokens and growth < _fewest_tokens(messages[index:]):
        raise ContextFull(
            f"openai: the server read only {reply.input_tokens} tokens of a longer conversation; "
            "give it a larger context"
        )
