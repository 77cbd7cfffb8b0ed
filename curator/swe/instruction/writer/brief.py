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
class TargetTest:
    """A test that the fix turns from failing to passing."""

    id: str
    failure: str = ""
    """What it reports on the unfixed tree, where the runner tells."""


@dataclass(frozen=True)
class NeededName:
    """A declaration that the held tests rely on. With no signature, the file itself is new."""

    signature: str
    path: str
    owner: str
    required: tuple[str, ...]
    """The words without which an instruction is unfair."""


@dataclass(frozen=True)
class NeededText:
    """Wording that the held tests expect."""

    template: str
    """With `…` for whatever comes from a test's own input."""
    required: tuple[str, ...]
    """The parts without which an instruction is unfair."""


@dataclass(frozen=True)
class Needs:
    names: tuple[NeededName, ...] = ()
    texts: tuple[NeededText, ...] = ()
    errors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Listing:
    """Lines of a held file."""

    text: str
    language: str
    data_path: str = ""
    """Where it is kept, if it is data and not code."""


@dataclass(frozen=True)
class ShownCase:
    """What one test demands."""

    title: str
    remark: str
    failure: str
    listings: tuple[Listing, ...]
    replaces: str = ""
    """The file of the unfixed tree that holds an older form of it."""
    holds_today: bool = False


@dataclass(frozen=True)
class Brief:
    """Cleaned prose, the most telling first, and what the held tests need."""

    title: str
    passages: tuple[str, ...]
    cases: tuple[ShownCase, ...]
    needs: Needs
    notes: tuple[str, ...] = ()
    open_build_files: tuple[str, ...] = ()
    """The build files of which the verifier takes the solver's version."""
