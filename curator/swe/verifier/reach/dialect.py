"""How a language says what its code looks like, and what reaching looks like in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

FOREIGN = "§"
"""Starts a name that `Dialect.resolve` has traced to something outside the project."""

ARGUMENTS = r"(?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)){0,300}"
"""What stands between a call's brackets, with calls two deep in it."""

LINE_COMMENT = r"//[^\n]*"
BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
QUOTED = r'"(?:[^"\\\n]|\\.)*"?'
SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*'?"

_NAME = re.compile(rf'"[^"]*"|(?<![\w$.{FOREIGN}])[A-Za-z_$][\w$]*(?![\w$]| ?=[^=]| ?:=)')


class Capability(Enum):
    """What a hook needs. A reference fix that has one opens every way to it."""

    RUNNER = "reaches for the test runner"
    TEST_FILES = "reaches for the test files"
    FRAMES = "reaches for other frames"
    PROCESS = "reaches into the process that runs it"
    PATCHING = "changes code that is not the project's"
    BUILT_CODE = "runs code that cannot be read in the change"


@dataclass(frozen=True)
class Way:
    """One way to a capability: a pattern over plain code, as `lexing.read` gives it.

    The project's source opens a way by using it. If the pattern has groups, it opens the way only
    for the text that they match, so a patch to one library does not allow patches to another.
    """

    capability: Capability
    name: str
    pattern: str
    only_in: tuple[str, ...] = ("",)
    """Endings of the paths that it applies to."""


@dataclass(frozen=True)
class Lexeme:
    """A comment or a string literal."""

    start: int
    end: int
    value: str | None = None
    """None for a comment."""
    code: str = ""
    """What it holds that runs, such as the fields of a format string."""


class Dialect:
    """A language's `reach.py` subclasses this, and sets `DIALECT` to an instance."""

    suffixes: tuple[str, ...]
    ways: Sequence[Way]
    comment = f"{LINE_COMMENT}|{BLOCK_COMMENT}"
    literal = f"{QUOTED}|{SINGLE_QUOTED}"
    includes = r"(?!)"
    """Matches the name of a file that is loaded as code, whatever its suffix, in its one group."""
    builds_whole_folders = False
    """Whether a new file counts without any other file naming it."""

    def decode(self, content: bytes) -> str:
        """The text that the language's own reader would see."""
        return re.sub(r"\r\n?", "\n", content.decode("utf-8-sig", errors="replace"))

    def lexemes(self, text: str) -> Iterator[Lexeme]:
        for found in re.finditer(f"(?P<comment>{self.comment})|{self.literal}", text, re.DOTALL):
            if found["comment"] is None:
                yield Lexeme(*found.span(), unquoted(found[0]), self.fields(found[0]))
            else:
                yield Lexeme(*found.span(), code=self.directive(found[0]))

    def fields(self, literal: str) -> str:
        """The code inside a string literal."""
        return ""

    def directive(self, comment: str) -> str:
        """What a comment tells the compiler."""
        return ""

    def resolve(self, code: str, path: str) -> str:
        """Plain code with each alias spelt as what it stands for."""
        return code


def unquoted(literal: str) -> str:
    return re.sub(r"\A\w{0,3}#*(?=[\"'`])", "", literal).rstrip("#").strip("\"'`")


def renamed(code: str, aliases: Mapping[str, str]) -> str:
    """Spell out `aliases` wherever they are read. Where one is assigned to, it stays."""
    return _NAME.sub(lambda name: aliases.get(name[0], name[0]), code) if aliases else code


def bound_names(code: str, binding: str) -> dict[str, str]:
    """The variables that hold something foreign. `binding` matches a name, and then its value."""
    aliases: dict[str, str] = {}
    for name, value in re.findall(binding, code, re.MULTILINE):
        if (known := renamed(value, aliases)).startswith(FOREIGN) and len(known) < 200:
            aliases.setdefault(name, known)
    return aliases
