"""Ollama at OLLAMA_URL, over plain HTTP: its Python client cannot turn truncation off."""

import os
from collections.abc import Sequence
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from curator.llm.calls import read_call
from curator.llm.protocol import ContextFull, Message, Reply, Settings, ToolResult, ToolSpec
from curator.llm.wire import RETRIES, chat_message, failure, function_tools, refused_call

DEFAULT_URL = "http://127.0.0.1:11434"


class Client:
    def __init__(self, model: str, settings: Settings) -> None:
        self._model, self._settings = model, settings
        url = os.environ.get("OLLAMA_URL", "").strip().rstrip("/") or DEFAULT_URL
        self._url = url if "://" in url else f"http://{url}"
        self._session = requests.Session()
        retry = Retry(
            RETRIES,
            allowed_methods=None,
            status_forcelist=(429, 502, 503, 504),
            backoff_factor=0.25,
            raise_on_status=False,
        )
        self._session.mount(self._url, HTTPAdapter(max_retries=retry, pool_maxsize=256))
        if token := os.environ.get("OLLAMA_API_KEY", "").strip():
            self._session.headers["Authorization"] = f"Bearer {token}"

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        settings = self._settings
        options: dict[str, float] = {"num_ctx": settings.context}
        options["num_predict"] = settings.max_tokens
        if settings.temperature is not None:
            options["temperature"] = settings.temperature
        request = {
            "model": self._model,
            "messages": [_message(each) for each in messages],
            "tools": function_tools(tools),
            "options": options,
            "stream": False,
            # By default Ollama makes room by dropping old messages, the task among them.
            "truncate": False,
            "shift": False,
        }
        try:
            response = self._session.post(
                f"{self._url}/api/chat", json=request, timeout=settings.timeout
            )
            if not response.ok:
                return refused_call("ollama", f"HTTP {response.status_code}: {response.text}")
            body = response.json()
            return refused_call("ollama", body["error"]) if "error" in body else self._read(body)
        except requests.RequestException as error:
            raise failure("ollama", f"no answer from {self._url} (OLLAMA_URL): {error}") from None
        except (KeyError, TypeError, AttributeError) as error:
            raise failure("ollama", f"the answer is not a chat message: {error!r}") from None

    def _read(self, body: dict[str, Any]) -> Reply:
        message = body["message"]
        functions = [call["function"] for call in message.get("tool_calls") or ()]
        reply = Reply(
            text=message.get("content") or "",
            calls=tuple(read_call(each["name"], each.get("arguments")) for each in functions),
            cut_short=body.get("done_reason") == "length",
            input_tokens=body.get("prompt_eval_count", 0),
            output_tokens=body.get("eval_count", 0),
        )
        if body.get("done") is False:
            raise failure("ollama", "the server stopped in the middle of a reply")
        if reply.input_tokens + reply.output_tokens >= self._settings.context:
            raise ContextFull(f"ollama: {self._settings.context} tokens are full; raise --context")
        return reply


def _message(message: Message) -> dict[str, Any]:
    named = {"tool_name": message.call.name} if isinstance(message, ToolResult) else {}
    return chat_message(message) | named
