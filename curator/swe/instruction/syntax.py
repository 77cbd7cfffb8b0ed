"""What a source file declares, uses and quotes, read with tree-sitter in all eight languages."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from curator.swe.instruction.declarations import Declaration, declared_by, text_of

_GRAMMARS = {
    suffix: grammar
    for grammar, suffixes in {
        "python": ".py .pyi",
        "javascript": ".js .jsx .mjs .cjs",
        "typescript": ".ts .mts .cts",
        "tsx": ".tsx",
        "go": ".go",
        "rust": ".rs",
        "java": ".java",
        "c": ".c",
        "cpp": ".h .cc .cpp .cxx .hh .hpp .hxx .ipp .inl",
    }.items()
    for suffix in suffixes.split()
}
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
# Export and attribute macros, which no grammar can know: `class YAML_CPP_API Node`.
_C_MACRO = re.compile(
    r"\b[A-Z][A-Z0-9_]*_(API|EXPORT|PUBLIC|INLINE|CONSTEXPR|NODISCARD)\b(?= +\w)"
    r"|(?:(?<=\bclass )|(?<=\bstruct ))[A-Z][A-Z0-9_]+(?= +(?!final\b)\w+\s*(?:[:{]|final))"
)


class Mention(NamedTuple):
    text: str
    row: int


@dataclass
class Outline:
    declarations: list[Declaration] = field(default_factory=list)
    names: list[Mention] = field(default_factory=list)
    keys: list[Mention] = field(default_factory=list)
    strings: list[Mention] = field(default_factory=list)
    comments: list[Mention] = field(default_factory=list)
    code_lines: list[str] = field(default_factory=list)
    """The file's lines with comments and docstrings blanked."""


def grammar_of(path: str) -> str | None:
    return _GRAMMARS.get(PurePosixPath(path).suffix.lower())


def is_code(path: str) -> bool:
    return grammar_of(path) is not None


@cache
def _language(grammar: str) -> Language:
    if grammar in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


def outline(path: str, text: str) -> Outline:
    grammar = grammar_of(path)
    if grammar is None:
        # A snapshot or a shell script: any line of it may be an expected text.
        lines = text.split("\n")
        strings = [Mention(line.strip(), row) for row, line in enumerate(lines)]
        return Outline(strings=strings, code_lines=lines)
    source = (_C_MACRO.sub("", text) if grammar in ("c", "cpp") else text).encode()
    code = bytearray(source)
    line_starts = [newline.end() for newline in re.finditer(b"\n", source)]
    found = Outline()
    tree = Parser(_language(grammar)).parse(source)
    stack: list[tuple[Node, Declaration | None, bool]] = [(tree.root_node, None, False)]
    while stack:
        node, owner, local = stack.pop()
        kind, row = node.type, bisect_right(line_starts, node.start_byte)
        if kind.endswith("comment") or _is_docstring(node):
            found.comments.append(Mention(text_of(node), row))
            span = slice(node.start_byte, node.end_byte)
            code[span] = re.sub(b"[^\n]", b" ", source[span])
            continue
        if kind in _STRINGS:
            found.strings.append(Mention(_QUOTES.sub(r"\2", text_of(node)), row))
        elif kind.endswith(("identifier", "identifier_pattern")) and not node.named_child_count:
            found.names.append(Mention(text_of(node), row))
        elif kind in _KEYS and (key := node.child_by_field_name(_KEYS[kind])):
            found.keys.append(Mention(text_of(key).strip("'\""), row))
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
