"""What a text may hold. A form never says which value is right."""

from typing import Literal, Self

from pydantic import model_validator

from curator.chat.answers.answer import Value
from curator.files import Strict

FormKind = Literal["money", "number", "text", "person", "channel", "label"]


class Unreadable(Exception):
    """The text is not in its form. The message completes the sentence "The text ..."."""


class Form(Strict):
    """One value of a kind, and the true things that may stand beside it.

    A `person` is an @-mention, a `channel` is a channel's name, and a `label` holds no value.
    """

    kind: FormKind
    choices: tuple[str, ...] = ()
    """For `text`, every value that could be meant."""
    about: str = ""
    """The topic. Its name, or any word of it, may label the value."""
    echoes: tuple[str, ...] = ()
    """True phrases, such as units, that may be repeated whole."""
    asker: str | None = None
    """Who may be greeted or @-mentioned."""
    decider: str | None = None
    """Who may be named as having decided."""
    sources: tuple[str, ...] = ()
    """The channels that may be named as where it is recorded."""
    former: Value | None = None
    """The value that it replaces, which may be given as the old one."""
    parts: tuple[str, ...] = ()
    """For a total, the names of its components, in their order. Working may then be shown."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "text") != bool(self.choices):
            raise ValueError("a text field lists its choices, and no other kind has any")
        if self.parts and not self.is_amount:
            raise ValueError("only money and numbers have parts")
        return self

    @property
    def is_amount(self) -> bool:
        return self.kind in ("money", "number")
