"""A test file as a tree of the few constructs that all languages share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from tree_sitter import Node


class Kind(Enum):
    """What a term is. The comments give its first parts; any other parts follow them."""

    STRING = auto()  # Its parts are the expressions that it interpolates.
    NUMBER = auto()
    CONSTANT = auto()  # True, false or nothing.
    NAME = auto()
    MEMBER = auto()  # object, name
    INDEX = auto()  # object, index
    CALL = auto()  # callee, then the arguments
    GROUP = auto()  # A list, a map, a record, or a pattern that takes one apart.
    PAIR = auto()  # key, value
    OPERATION = auto()  # Its name is the operator.
    BINDING = auto()  # pattern, value
    LOOP = auto()  # pattern, what it goes through
    FUNCTION = auto()  # the group of its parameters
    BRANCH = auto()  # condition, consequence
    HANDLER = auto()  # A catch or except clause.
    ASSERT = auto()  # condition
    FIELDS = auto()  # The fields of a record type.
    WRAPPER = auto()  # Stands for its first part: brackets, a cast, a typed parameter.
    OTHER = auto()


class Shape:
    """How to read one type of a grammar's nodes.

    `fields` are the children that come first. `a.b` is field or child type `b` of `a`, `a|b` is
    either, and `*a` stands for the children of `a`. Its other children follow, unless `only`.
    """

    def __init__(self, kind: Kind, *fields: str, only: bool = False) -> None:
        self.kind, self.fields, self.only = kind, fields, only


@dataclass(eq=False)
class Term:
    kind: Kind
    start: int
    end: int
    source: bytes = field(repr=False)
    lines: range
    """Counted from 1."""
    name: str = ""
    """Of a name, a member, a function, a pair's key, a call's callee, or an operator."""
    parts: list[Term] = field(default_factory=list, repr=False)
    parent: Term | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return self.source[self.start : self.end].decode(errors="surrogateescape")

    @property
    def arguments(self) -> list[Term]:
        return self.parts[1:]

    @property
    def receiver(self) -> Term | None:
        """The object whose method a call calls."""
        callee = self.parts[0]
        return callee.parts[0] if callee.kind is Kind.MEMBER else None

    def holds(self, other: Term) -> bool:
        return self.start <= other.start and other.end <= self.end

    def ancestors(self) -> Iterator[Term]:
        term = self.parent
        while term:
            yield term
            term = term.parent

    def walk(self, *kinds: Kind) -> Iterator[Term]:
        """This term and all within it, in order. Only those of `kinds`, if any are given."""
        stack = [self]
        while stack:
            term = stack.pop()
            if not kinds or term.kind in kinds:
                yield term
            stack += reversed(term.parts)


_UNLISTED = Shape(Kind.OTHER)


def read_terms(node: Node, source: bytes, shapes: Mapping[str, Shape]) -> Term:
    """`node` was parsed from `source`, or from a stand-in for it with the same offsets."""
    shape = shapes.get(node.type, _UNLISTED)
    parts = _parts(node, source, shapes, shape)
    if shape.kind is Kind.WRAPPER and parts:
        return parts[0]
    if shape.kind is Kind.CALL and len(shape.fields) == 3:
        parts[:2] = [_method(*parts[:2])]
    kind = shape.kind if parts or shape.kind not in _NEED_PARTS else Kind.OTHER
    term = Term(kind, node.start_byte, node.end_byte, source, _lines(node), parts=parts)
    term.name = _name(node, term)
    for part in parts:
        part.parent = term
    return term


_NEED_PARTS = {Kind.WRAPPER, Kind.ASSERT, Kind.OPERATION}


def _lines(node: Node) -> range:
    return range(node.start_point[0] + 1, node.end_point[0] + 2)


def _parts(node: Node, source: bytes, shapes: Mapping[str, Shape], shape: Shape) -> list[Term]:
    parts, taken = [], set()

    def read(nodes: list[Node]) -> list[Term]:
        return [read_terms(each, source, shapes) for each in nodes if not each.is_extra]

    for wanted in shape.fields:
        found = next(filter(None, (_find(node, way) for way in wanted.strip("*").split("|"))), None)
        if found:
            taken.add(found.id)
            taken.add(found.parent.id if found.parent else found.id)
        if wanted.startswith("*"):
            parts += read(found.named_children if found else [])
        elif found:
            parts += read([found])
        else:
            parts.append(Term(Kind.OTHER, node.start_byte, node.start_byte, source, _lines(node)))
    others = [] if shape.only else [each for each in node.named_children if each.id not in taken]
    if shape.kind is Kind.STRING:
        others = [each for each in others if each.type in shapes]
    return parts + read(others)


def _find(node: Node, way: str) -> Node | None:
    for step in way.split("."):
        typed = (child for child in node.named_children if child.type == step)
        if not (found := node.child_by_field_name(step) or next(typed, None)):
            return None
        node = found
    return node


def _method(owner: Term, name: Term) -> Term:
    """The callee of a call whose grammar gives the object and the method's name apart."""
    if owner.start == owner.end:
        return name
    member = Term(Kind.MEMBER, owner.start, name.end, name.source, name.lines, name.name)
    member.parts = [owner, name]
    owner.parent = name.parent = member
    return member


def _name(node: Node, term: Term) -> str:
    match term.kind:
        case Kind.NAME:
            return term.text
        case Kind.MEMBER:
            return term.parts[1].name or term.parts[1].text
        case Kind.CALL:
            return term.parts[0].name
        case Kind.PAIR:
            return term.parts[0].text.strip("\"'.")
        case Kind.OPERATION:
            return " ".join(dict.fromkeys(each.type for each in node.children if not each.is_named))
        case Kind.FUNCTION:
            named = _find(node, "name") or _find(node, "declarator.declarator")
            return (named.text or b"").decode(errors="replace") if named else ""
    return ""
