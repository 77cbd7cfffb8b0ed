"""Turns a file into plain code, in which a pattern need not allow for comments, prose or layout."""

import re
import sys
from dataclasses import dataclass
from functools import cached_property

from .dialect import FOREIGN, Dialect
from .disguises import spelt_in_pieces

PROSE = '"…"'

_WORD = re.compile(r'[^\s"]{0,120}')
# On a new line and with no plus, a literal may be the next of a list of imports.
_BETWEEN_PARTS = re.compile(r"\s*\+\s*|[ \t]*")
_ESCAPE = re.compile(
    r"\\(?:x(\w\w)|u\{(\w{1,6})\}|u+(\w{4})|U(\w{8})|(?P<octal>[0-7]{3}))", re.ASCII
)
_GAP = re.compile(r"(?<=[.(\[,])\n| (?=[(\[])|(?<=[.(\[]) |[ \n](?=[.)\]])|[ \n]?(::)[ \n]?")


@dataclass(frozen=True)
class PlainCode:
    code: str
    """No comments, no indentation, no gaps at dots and brackets, and aliases spelt out.

    A literal is whole, unescaped and in double quotes. One with a space in it is `PROSE`.
    """
    literals: list[str]

    @cached_property
    def values(self) -> list[str]:
        """Each distinct string, be it a literal or spelt in pieces."""
        return list(dict.fromkeys([*self.literals, *spelt_in_pieces(self.code)]))


def read(text: str, path: str, dialect: Dialect) -> PlainCode:
    code: list[str] = [""]
    literals: list[list[str]] = []
    inner: list[str] = []
    gap, position = "", 0
    for lexeme in dialect.lexemes(text):
        gap += text[position : lexeme.start]
        position = lexeme.end
        inner += [lexeme.code] if lexeme.code else []
        if lexeme.value is None:
            gap += " "
            continue
        if not (literals and _BETWEEN_PARTS.fullmatch(gap)):
            code[-1] = gap
            code.append("")
            literals.append([])
        literals[-1].append(unescaped(lexeme.value))
        gap = ""
    code[-1] = gap + text[position:]
    values = ["".join(parts) for parts in literals]
    shown = [*map(quoted, values), ""]
    whole = "".join(piece + literal for piece, literal in zip(code, shown, strict=True))
    fields = "\n".join(inner).replace("'", '"').splitlines()
    whole += "".join("\n" + line + '"' * (line.count('"') % 2) for line in fields)
    whole = re.sub(r"\s+", lambda run: "\n" if "\n" in run[0] else " ", whole.replace(FOREIGN, " "))
    return PlainCode(dialect.resolve(_GAP.sub(r"\1", whole), path), values)


def quoted(value: str) -> str:
    return f'"{value}"' if _WORD.fullmatch(value) else PROSE


def unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        try:
            number = int(escape[escape.lastindex or 0], 8 if escape["octal"] else 16)
        except ValueError:
            return escape[0]
        return chr(min(number, sys.maxunicode))

    return _ESCAPE.sub(character, text)
