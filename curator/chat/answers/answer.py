"""The value that a reply has to give."""

from typing import Any, Literal

from pydantic import ValidationInfo, field_validator

from curator.files import Strict

Kind = Literal["money", "number", "text"]
Value = int | float | str
_LARGEST = 1e15  # Above this, a float no longer holds every whole number.


def checked(kind: str, value: object) -> Value:
    """`value` itself, or a ValueError that says why it cannot be a value of this kind."""
    if kind == "text":
        if isinstance(value, str) and any(map(str.isalnum, value)):
            return value
        raise ValueError(f"a text value is a string with a letter or digit, not {value!r}")
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST:
        return value
    raise ValueError(f"a {kind} value is a finite number below {_LARGEST:g}, not {value!r}")


class Answer(Strict):
    """Money is in US dollars. `allow_extra` holds parts that a reply may show as working."""

    type: Kind
    value: Value
    allow_extra: tuple[Value, ...] = ()

    @field_validator("value", "allow_extra", mode="before")
    @classmethod
    def _fit_the_type(cls, given: Any, info: ValidationInfo) -> Any:
        if kind := info.data.get("type"):
            many = info.field_name == "allow_extra" and isinstance(given, list | tuple)
            for value in given if many else [given]:
                checked(kind, value)
        return given
