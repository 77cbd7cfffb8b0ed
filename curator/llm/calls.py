"""Reading tool calls out of what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import Any

from curator.llm.protocol import ToolCall

MAX_ARGUMENT_DEPTH = 8

_NAME_KEYS = ("name", "tool")
_ARGUMENT_KEYS = ("arguments", "args", "parameters")
_OBJECT_START = re.compile(r'\{\s*"')
_MAX_ATTEMPTS = 100
_decoder = json.JSONDecoder(strict=False)  # Models put real line breaks in strings.


def unreadable(fault: str, name: str = "unreadable", call_id: str = "") -> ToolCall:
    return ToolCall(name, {}, call_id, fault)


def read_call(name: str, arguments: object, call_id: str = "") -> ToolCall:
    """A call whose arguments came as an object, as JSON text or not at all."""
    try:
        if isinstance(arguments, str):
            arguments = _decoder.decode(arguments.strip() or "{}")
        # Python reads NaN and half characters, which no server would take back.
        json.dumps([name, arguments], allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        name = name if name.isprintable() else "unreadable"
        return unreadable(f"the arguments are not valid JSON: {error}", name, call_id)
    if arguments is None:
        arguments = {}
    if not isinstance(arguments, dict) or _deeper_than(arguments, MAX_ARGUMENT_DEPTH):
        return unreadable("the arguments must be one flat JSON object", name, call_id)
    return ToolCall(name, arguments, call_id)


def calls_in(text: str) -> Iterator[ToolCall]:
    """The JSON calls in `text`, whatever surrounds them. Reasoning holds none."""
    for found in _objects(text.rpartition("</think>")[2]):
        name = next((found[key] for key in _NAME_KEYS if key in found), None)
        arguments = next((found[key] for key in _ARGUMENT_KEYS if key in found), None)
        # An object with other keys and no arguments is data, such as a channel with a name.
        if isinstance(name, str) and (arguments is not None or len(found) == 1):
            yield read_call(name, arguments)


def _objects(text: str) -> Iterator[dict[str, Any]]:
    position = 0
    for _ in range(_MAX_ATTEMPTS):
        start = _OBJECT_START.search(text, position)
        if start is None:
            return
        try:
            found, position = _decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            # What parsed before the fault is part of a broken call, not a call of its own.
            position = max(error.pos, start.end())
        except (ValueError, RecursionError):
            return
        else:
            yield found


def _deeper_than(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth == 0 or any(_deeper_than(each, depth - 1) for each in inner)
