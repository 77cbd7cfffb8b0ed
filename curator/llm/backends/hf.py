"""A model from the Hugging Face Hub or a folder, run in this process."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoModelForCausalLM, AutoTokenizer

from curator.llm.calls import calls_in, unreadable
from curator.llm.protocol import (
    ContextFull,
    Message,
    NoToolSupport,
    Prompt,
    Reply,
    Settings,
    ToolCall,
    ToolSpec,
)
from curator.llm.wire import chat_message, failure, function_tools


class Client:
    def __init__(self, model: str, settings: Settings) -> None:
        self._settings = settings
        self._lock = Lock()
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(model)
            self._model: Any = AutoModelForCausalLM.from_pretrained(model)
        except (OSError, ValueError) as error:
            raise failure("hf", error) from None
        self._model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        config = self._model.config.get_text_config()
        self._context = getattr(config, "max_position_embeddings", settings.context)

    def reply(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> Reply:
        with self._lock:
            if tools and not self._writes_json_calls(tools):
                raise NoToolSupport("hf: the model's chat template has no JSON tool calls")
            try:
                text, read, written, cut_short = self._generate(self._render(messages, tools))
            except (RuntimeError, ValueError, TemplateError) as error:
                raise failure("hf", error) from None
        calls = tuple(calls_in(text)) if tools else ()
        if tools and not calls and ("<tool_call>" in text or text.lstrip().startswith("{")):
            calls = (unreadable(f"your tool call was not valid JSON: {text[:200]}"),)
        # The template writes the calls out again from their parsed form.
        prose = text.partition("<tool_call>")[0].partition("{")[0] if calls else text
        return Reply(prose, calls, cut_short, read, written)

    def _render(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> str:
        text: str = self._tokenizer.apply_chat_template(
            [chat_message(each) for each in messages],
            tools=function_tools(tools) or None,
            add_generation_prompt=True,
            tokenize=False,
        )
        return text

    def _writes_json_calls(self, tools: Sequence[ToolSpec]) -> bool:
        """Whether the template shows the tools, and writes a call in a form that we can read."""
        call = ToolCall("probe", {"key": "value"})
        try:
            text = self._render([Prompt("user", "?"), Reply("", (call,))], tools)
        except (ValueError, TemplateError):
            return False
        return tools[0]["name"] in text and call in calls_in(text)

    def _generate(self, prompt: str) -> tuple[str, int, int, bool]:
        inputs = self._tokenizer(prompt, return_tensors="pt", add_special_tokens=False)
        read = inputs["input_ids"].shape[1]
        limit, temperature = self._settings.max_tokens, self._settings.temperature
        room = min(limit, self._context - read)
        if room > 0:
            sampling = {"temperature": temperature} if temperature else {}
            tokens = self._model.generate(
                **inputs.to(self._model.device),
                max_new_tokens=room,
                do_sample=temperature != 0,
                **sampling,
            )[0, read:]
            if len(tokens) < room or room == limit:
                text = self._tokenizer.decode(tokens, skip_special_tokens=True)
                return text, read, len(tokens), len(tokens) == limit
        raise ContextFull(f"hf: the model's context of {self._context} tokens is full")
