"""Divides a held file into its tests and the definitions that they stand on."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from curator.swe.change.declarations import text_of
from curator.swe.change.syntax import Outline, parse
from curator.swe.instruction.revision import Revision

_GROUPS = re.compile(r"class_(definition|declaration)|mod_item|namespace_definition|preproc_if")
_FUNCTIONS = re.compile(r"(function|method)_(definition|declaration|item)")
_IMPORTS = re.compile(r"import|use_declaration|package_|preproc_include|using_|extern_crate")
_SET_UP = re.compile(r"set_?up|before|autouse|^init$|^TestMain$", re.IGNORECASE)
_LONGEST_HEAD = 20_000


@dataclass(frozen=True)
class ListedRow:
    """A statement, or a row of a table, that has its lines to itself."""

    rows: range
    is_row: bool


@dataclass(eq=False)
class CodePart:
    """A test, or a statement beside the tests."""

    source: "ParsedFile"
    nodes: Sequence[Node]
    scope: tuple[str, ...]
    """The names or titles of the classes and groups around it."""
    titles: tuple[str, ...] = ()
    """What a runner calls it, if it is a test. A loop can make several."""
    is_function: bool = False
    earlier: "CodePart | None" = field(default=None, repr=False)
    is_changed: bool = False

    @cached_property
    def rows(self) -> range:
        return range(self.source.rows(self.nodes[0]).start, self.source.rows(self.nodes[-1]).stop)

    @cached_property
    def code(self) -> str:
        return self.source.code(self.rows)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", " ".join(self.source.lines(self.rows))))

    @cached_property
    def declares(self) -> frozenset[str]:
        return frozenset(name for row in self.rows for name in self.source.declared.get(row, ()))

    @property
    def is_import(self) -> bool:
        return bool(_IMPORTS.match(self.nodes[-1].type) or re.search(r"=require\(", self.code))

    @property
    def runs_unasked(self) -> bool:
        """Whether it sets the scene for the tests beside it, though none of them names it."""
        head = " ".join(self.source.lines(self.rows[:2])).partition("{")[0]
        is_hook = any(map(_SET_UP.search, re.findall(r"\w+", head))) and "(" in head
        return not self.is_import and (is_hook or not self.declares)

    @cached_property
    def items(self) -> list[ListedRow]:
        """Outer ones come before those inside them."""
        found = []
        stack = list(reversed(self.nodes))
        while stack:
            node = stack.pop()
            is_block = bool(re.search("block|statement_list|compound", node.type))
            is_table = bool(re.search("^(list|tuple|array|literal_value)|initializer", node.type))
            for child in node.named_children if is_block or is_table else ():
                if self.source.stands_alone(child) and self.source.code(self.source.rows(child)):
                    found.append(ListedRow(self.source.rows(child), is_table))
            stack += reversed(node.named_children)
        return found


class ParsedFile:
    """One version of a held file."""

    def __init__(self, file: Revision, text: str, outline: Outline) -> None:
        self.file, self.outline = file, outline
        self._bytes = text.encode()
        self._starts = [0, *(newline.end() for newline in re.finditer(b"\n", self._bytes))]
        self.declared: dict[int, list[str]] = {}
        for each in outline.declarations:
            if not each.local and each.kind not in ("attribute", "export"):
                names = [each.name, each.owner] if each.kind == "function" else [each.name]
                self.declared.setdefault(each.row, []).extend(filter(None, names))
        self._strings: dict[int, list[str]] = {}
        self.quoted_rows: set[int] = set()
        """The rows that end inside a string, where white space counts."""
        for string, row in outline.strings:
            self._strings.setdefault(row, []).append(string)
            self.quoted_rows.update(range(row, row + string.count("\n")))
        self.parts = list(self._parts(parse(file.path, self._bytes), ()))

    def rows(self, node: Node) -> range:
        last = max(node.start_byte, node.end_byte - 1)
        return range(
            bisect_right(self._starts, node.start_byte) - 1, bisect_right(self._starts, last)
        )

    def lines(self, rows: range) -> list[str]:
        """Without comments."""
        return self.outline.code_lines[rows.start : rows.stop]

    def code(self, rows: range) -> str:
        """Without comments, white space, or what else a formatter changes."""
        bare = "".join("".join(self.lines(rows)).split()).replace("'", '"')
        return re.sub(r"[,;](?=[)\]}]|$)", "", bare)

    def essence(self, rows: range) -> tuple[str, ...]:
        """What two stretches of code have in common if only their layout differs."""
        return self.code(rows), *(text for row in rows for text in self._strings.get(row, ()))

    def stands_alone(self, node: Node) -> bool:
        rows = self.rows(node)
        if node.start_byte - self._starts[rows.start] > 200:
            return False
        before = self._bytes[self._starts[rows.start] : node.start_byte]
        after = self._bytes[node.end_byte : node.end_byte + 200].partition(b"\n")[0]
        return not before.strip() and re.match(rb"[\s,;]*($|#|//)", after) is not None

    def _parts(self, holder: Node, scope: tuple[str, ...]) -> Iterator[CodePart]:
        for nodes in _statements(holder):
            node = nodes[-1].child_by_field_name("definition") or nodes[-1]
            calls = list(_titled_calls(node))
            head = b"\n".join(each.text or b"" for each in nodes)[:_LONGEST_HEAD].decode("latin-1")
            if _GROUPS.match(node.type) and (inner := self._tests_inside(node, scope)):
                yield from inner
            elif _FUNCTIONS.match(node.type) or node.type == "compound_statement":
                yield self._function(nodes, node, scope)
            elif len(calls) == 1 and node.named_children[:1] == [calls[0].node]:
                inner = list(self._parts(calls[0].body, (*scope, calls[0].title)))
                is_group = any(part.titles for part in inner)
                yield from inner if is_group else [CodePart(self, nodes, scope, (calls[0].title,))]
            elif macro := re.match(r"\w+! ?[({]\s*(?:#\[.*\s*)*(?:fn )?(\w+)", head):
                yield CodePart(self, nodes, scope, (macro[1],), is_function=True)
            else:
                yield CodePart(self, nodes, scope, tuple(call.title for call in calls))

    def _tests_inside(self, group: Node, scope: tuple[str, ...]) -> list[CodePart]:
        """The parts of a class or module, unless it holds no test and so is one definition."""
        name = group.child_by_field_name("name")
        is_named = name is not None and "namespace" not in group.type
        inside = (*scope, text_of(name)) if name and is_named else scope
        parts = list(self._parts(group.child_by_field_name("body") or group, inside))
        return parts if any(part.titles for part in parts) else []

    def _function(self, nodes: Sequence[Node], node: Node, scope: tuple[str, ...]) -> CodePart:
        body = node.child_by_field_name("body") or node
        head = self._bytes[nodes[0].start_byte : body.start_byte].decode(errors="replace")
        if not re.search(self.file.conventions.test, head):
            return CodePart(self, nodes, scope)
        if name := node.child_by_field_name("name"):
            return CodePart(self, nodes, scope, (text_of(name),), is_function=True)
        if title := re.search(r'"(.+?)"', head):
            return CodePart(self, nodes, scope, (title[1],))
        names = re.findall(r"(\w+)\s*\)" if head.partition("(")[0].isupper() else r"(\w+)\(", head)
        return CodePart(self, nodes, scope, tuple(names[:1]), is_function=True)


def _statements(holder: Node) -> Iterator[list[Node]]:
    """Each with the attributes before it. A bare block belongs to the macro that opens it."""
    groups: list[list[Node]] = []
    for node in holder.named_children:
        if node.type.endswith("comment"):
            continue
        follows = groups and groups[-1][-1].type == "attribute_item"
        if follows or (groups and node.type == "compound_statement"):
            groups[-1].append(node)
        else:
            groups.append([node])
    yield from groups


@dataclass(frozen=True)
class _TitledCall:
    node: Node
    title: str
    body: Node


def _titled_calls(root: Node) -> Iterator[_TitledCall]:
    """The outermost calls like `it("title", () => ...)`."""
    stack = [] if _FUNCTIONS.match(root.type) or _GROUPS.match(root.type) else [root]
    while stack:
        node = stack.pop()
        arguments = node.child_by_field_name("arguments")
        first, *rest = (arguments.named_children if arguments else []) or [node]
        bodies = [each.child_by_field_name("body") for each in rest if "func" in each.type]
        is_titled = "string" in first.type or re.match(rb"(it|test|describe)\b", node.text or b"")
        if bodies and bodies[-1] and is_titled:
            title = text_of(first)[1:-1] if "string" in first.type else "${}"
            yield _TitledCall(node, title, bodies[-1])
        else:
            stack += reversed(node.named_children)


def parts_of(file: Revision) -> list[CodePart]:
    """The parts of a held file as it is after the change, each compared with what was there."""
    old = ParsedFile(file, file.before, file.old).parts
    unchanged = {(part.scope, part.source.essence(part.rows)) for part in old}
    earlier = {(part.scope, part.titles, part.declares): part for part in old}
    parts = [part for part in ParsedFile(file, file.after, file.new).parts if part.code]
    for part in parts:
        part.is_changed = (part.scope, part.source.essence(part.rows)) not in unchanged
        if part.titles or part.declares:
            part.earlier = earlier.get((part.scope, part.titles, part.declares))
    return parts
