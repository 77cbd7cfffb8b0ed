"""All that an instruction's writer is given. Nothing here can hold the fix."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """What people wrote about a change. An issue is its title, a blank line and its body."""

    title: str
    body: str = ""
    issues: tuple[str, ...] = ()
    commit_messages: tuple[str, ...] = ()


@dataclass(frozen=True)
class Name:
    """A declaration that the held tests rely on. With no signature, the file itself is new."""

    signature: str
    path: str
    owner: str
    required: tuple[str, ...]
    """The words without which an instruction is unfair."""


@dataclass(frozen=True)
class Text:
    """Wording that the held tests expect, and the part of it that the unfixed tree lacks."""

    example: str
    required: str
    """Empty where the tree has the same words somewhere."""


@dataclass(frozen=True)
class Needs:
    names: tuple[Name, ...] = ()
    texts: tuple[Text, ...] = ()
    errors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Brief:
    """Cleaned prose, the most telling first, and what the held tests need."""

    title: str
    passages: tuple[str, ...]
    cases: tuple[str, ...]
    """What the held tests say of themselves, in their titles and comments."""
    needs: Needs
