"""What a source file declares, uses and quotes, read with tree-sitter."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from curator.swe.change.declarations import Declaration, declared_by, text_of
from curator.swe.languages import Grammar, languages

_STRINGS = {
    "string",
    "string_literal",
    "raw_string_literal",
    "interpreted_string_literal",
    "template_string",
    "regex_pattern",
    "system_lib_string",
}
_QUOTES = re.compile(r"""^\w*#*(\"\"\"|'''|["'`])(.*)\1#*$""", re.S)
_KEYS = {"keyword_argument": "name", "pair": "key"}


class Token(NamedTuple):
    text: str
    row: int


@dataclass
class Outline:
    declarations: list[Declaration] = field(default_factory=list)
    names: list[Token] = field(default_factory=list)
    keys: list[Token] = field(default_factory=list)
    strings: list[Token] = field(default_factory=list)
    comments: list[Token] = field(default_factory=list)
    code_lines: list[str] = field(default_factory=list)
    """The file's lines with comments and docstrings blanked."""


def is_code(path: str) -> bool:
    return _grammar(path) is not None


def parse(path: str, source: bytes) -> Node:
    """The root of a code file's syntax tree. Its offsets are those of `source`."""
    grammar = _grammar(path)
    if grammar is None:
        raise ValueError(f"{path} is in no language that we can read")
    if grammar.unreadable:
        source = re.sub(grammar.unreadable.encode(), lambda found: b" " * len(found[0]), source)
    return Parser(_load(grammar)).parse(source).root_node


def _grammar(path: str) -> Grammar | None:
    suffix = PurePosixPath(path).suffix.lower()
    return next(
        (each.grammars[suffix] for each in languages().values() if suffix in each.grammars), None
    )


@cache
def _load(grammar: Grammar) -> Language:
    return Language(getattr(import_module(grammar.module), grammar.function)())


def outline(path: str, text: str) -> Outline:
    grammar = _grammar(path)
    if grammar is None:
        # A snapshot or a shell script: any line of it may be an expected text.
        lines = text.split("\n")
        strings = [Token(line.strip(), row) for row, line in enumerate(lines)]
        return Outline(strings=strings, code_lines=lines)
    source = (re.sub(grammar.unreadable, "", text) if grammar.unreadable else text).encode()
    code = bytearray(source)
    line_starts = [newline.end() for newline in re.finditer(b"\n", source)]
    found = Outline()
    stack: list[tuple[Node, Declaration | None, bool]] = [(parse(path, source), None, False)]
    while stack:
        node, owner, local = stack.pop()
        kind, row = node.type, bisect_right(line_starts, node.start_byte)
        if kind.endswith("comment") or _is_docstring(node):
            found.comments.append(Token(text_of(node), row))
            span = slice(node.start_byte, node.end_byte)
            code[span] = re.sub(b"[^\n]", b" ", source[span])
            continue
        if kind in _STRINGS:
            found.strings.append(Token(_QUOTES.sub(r"\2", text_of(node)), row))
        elif kind.endswith(("identifier", "identifier_pattern")) and not node.named_child_count:
            found.names.append(Token(text_of(node), row))
        elif kind in _KEYS and (key := node.child_by_field_name(_KEYS[kind])):
            found.keys.append(Token(text_of(key).strip("'\""), row))
        declarations = declared_by(node, owner, local=local, row=row)
        found.declarations += declarations
        if declarations and declarations[0].kind in ("type", "impl"):
            owner = declarations[0]
        local = local or _opens_function(node)
        stack += [(child, owner, local) for child in reversed(node.named_children)]
    found.code_lines = code.decode(errors="replace").split("\n")
    return found


def _is_docstring(node: Node) -> bool:
    only = next(iter(node.named_children), None) if node.type == "expression_statement" else None
    return only is not None and only.type == "string"


def _opens_function(node: Node) -> bool:
    callable_kind = any(
        word in node.type for word in ("func", "method", "constructor", "lambda", "closure")
    )
    return callable_kind and node.child_by_field_name("body") is not None
