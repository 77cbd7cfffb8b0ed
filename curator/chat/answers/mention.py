"""One place where a reply names a value."""

from dataclasses import dataclass

from curator.chat.answers.answer import Value


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    value: Value
    unit: str = ""
    """A currency, percentage or rate that makes this something other than the kind asked for."""
    minor: bool = False
    """Not a listed value, and probably about something else: "across 3 queues"."""
    part: bool = False
    """A component of the answer, which never replaces it."""
    noun: str = ""
    """The word that follows a bare number."""
