"""Reading users' files with errors that name the place, and writing ours atomically."""

import json
import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from curator.contract import BadInput

MEBIBYTE = 1 << 20

Model = TypeVar("Model", bound=BaseModel)


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Words for a name that is not one of `known`, with the nearest one that is."""
    choices = sorted(known)
    nearest = get_close_matches(str(name).lower(), choices, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"known: {', '.join(choices) or 'none'}"
    return f"unknown {kind} {name!r} ({hint})"


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class Strict(BaseModel):
    """A frozen model that refuses a misspelt key and names the nearest right one."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            for key in data:
                if key not in cls.__pydantic_fields__:
                    raise ValueError(unknown("key", key, cls.__pydantic_fields__))
        return data


def describe(error: ValidationError) -> str:
    """The first few faults, each as `field.path: cause`."""
    faults = []
    for fault in error.errors()[:5]:
        place = ".".join(map(str, fault["loc"]))
        cause = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{place}: {cause}" if place else cause)
    return "; ".join(faults)


def validate(model: type[Model], data: object, source: object) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"{source}: {describe(error)}") from None


def read_bytes(path: Path, limit: int = 256 * MEBIBYTE) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise BadInput(f"{path}: larger than the limit of {limit / MEBIBYTE:g} MiB")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def read_text(path: Path, limit: int = 256 * MEBIBYTE) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path}: byte {error.start} is not UTF-8; save it as UTF-8") from None


def parse_json(content: bytes | str, source: object) -> Any:
    try:
        return json.loads(content)
    except ValueError as error:
        raise BadInput(f"{source}: not valid JSON: {error}") from None
    except RecursionError:
        raise BadInput(f"{source}: nested too deeply") from None


def write_atomically(path: Path, content: str, *, durable: bool = True) -> None:
    """Readers see the old file or the new one. `durable` also survives a power cut."""
    draft = path.with_name(f".{path.name}.{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode())
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
