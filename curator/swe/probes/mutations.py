"""Small changes to code that keep it valid and alter what it does."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from curator.swe.change.declarations import text_of
from curator.swe.change.syntax import parse
from curator.swe.languages.mutation import Mutation
from curator.swe.probes.code import walk

SWAPS = {
    "bound": {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    "operator": {
        "==": "!=",
        "!=": "==",
        "===": "!==",
        "!==": "===",
        "is": "is not",
        "is not": "is",
        "in": "not in",
        "not in": "in",
        "+": "-",
        "-": "+",
        "*": "+",
        "/": "*",
        "//": "*",
    },
}
TRUTHS = {"true": "false", "false": "true", "True": "False", "False": "True"}
BINARY = re.compile(r"(binary|boolean|comparison)_(expression|operator)")
BRANCH = re.compile(r"(if|elif|conditional|ternary)_(statement|expression|clause)")
NOT_RUN = re.compile(r"comment|import|attribute_item|annotation|preproc_(include|def)|(^|_)type$")
BINDS_A_NAME = re.compile(r"\w+ *(:[^=]+)?=[^=]")
CALL = re.compile(r"call(_expression)?|method_invocation")


@dataclass(frozen=True)
class Rewrite:
    """Replaces the bytes from `start` to `stop` with as many lines."""

    kind: str
    start: int
    stop: int
    new: str


def rewrites(path: str, source: bytes, rows: Collection[int], mutation: Mutation) -> list[Rewrite]:
    """The mutations that begin and end on `rows`, which count from 0."""
    ordered = sorted(rows)

    def is_run(node: Node) -> bool:
        text = source[node.start_byte : node.start_byte + 80].decode(errors="replace")
        inert = mutation.inert and node.parent and re.match(mutation.inert, text)
        return not (inert or NOT_RUN.search(node.type))

    def enters(node: Node) -> bool:
        first, last = node.start_point.row, node.end_point.row
        touches = bisect_left(ordered, first) < bisect_left(ordered, last + 1)
        holds_others = node.type.endswith(("block", "_list", "body"))
        return touches and (holds_others or is_run(node)) and not _is_docstring(node)

    return [
        Rewrite(kind, part.start_byte, part.end_byte, new)
        for node in walk(parse(path, source), enters)
        if enters(node) and not node.has_error
        for kind, part, new in _mutations(node, mutation)
        if part.start_point.row in rows and part.end_point.row in rows and is_run(part)
    ]


def _mutations(node: Node, mutation: Mutation) -> Iterator[tuple[str, Node, str]]:
    """Each as its kind, the node to replace, and the new text."""
    if BRANCH.fullmatch(node.type) and (condition := _condition(node)):
        yield "condition", condition, mutation.never.replace("{}", text_of(condition))
        yield "condition", condition, mutation.always.replace("{}", text_of(condition))
    elif BINARY.fullmatch(node.type) and node.child_count == 3:
        left, operator, right = node.children
        forced = {"and": mutation.always, "or": mutation.never}
        if template := forced.get(operator.type.replace("&&", "and").replace("||", "or")):
            for operand in (left, right):
                yield "condition", operand, template.replace("{}", text_of(operand))
        for kind, swaps in SWAPS.items():
            if operator.type in swaps and "string" not in left.type + right.type:
                yield kind, operator, swaps[operator.type]
    elif node.type in mutation.statements and _can_be_skipped(node):
        yield "statement", node, mutation.skipped.replace("{}", text_of(node))
    elif CALL.fullmatch(node.type) and node.start_point.row == node.end_point.row:
        given = node.child_by_field_name("arguments")
        for argument in given.named_children if given else ():
            if not re.search("keyword|splat|spread|comment|for_in", argument.type):
                yield "call", node, text_of(argument)
    elif not node.named_child_count:
        text = text_of(node)
        if text in TRUTHS and "string" not in node.type:
            yield "constant", node, TRUTHS[text]
        elif re.search(r"int|number", node.type) and re.fullmatch(r"0|[1-9][0-9]{0,8}", text):
            yield "constant", node, str(int(text) + 1)
        elif re.search(r"(string|literal)_(content|fragment)|regex_pattern", node.type):
            yield "text", node, f"{text[: len(text) // 2]}X{text[len(text) // 2 :]}"


def _condition(branch: Node) -> Node | None:
    """A branch's condition, without the brackets that belong to the branch."""
    condition = branch.child_by_field_name("condition")
    if condition is None and branch.named_child_count == 3:
        condition = branch.named_children[1]  # `a if condition else b` names no field.
    if condition and condition.type in ("parenthesized_expression", "condition_clause"):
        condition = condition.named_children[-1]
    binds = condition is not None and re.match(r"let_|declaration", condition.type)
    return None if binds else condition


def _can_be_skipped(statement: Node) -> bool:
    """Whether skipping it would show more than that a name is unbound, or a value missing."""
    parent, text = statement.parent, text_of(statement)
    inside = parent is not None and parent.parent is not None and parent.type != "for_clause"
    only_result = text.startswith("return") and statement.next_named_sibling is None
    if only_result and parent and parent.parent and re.search("func|method", parent.parent.type):
        return False
    unbinds = BINDS_A_NAME.match(text) and statement.named_children[0].type == "assignment"
    is_branch = any(BRANCH.fullmatch(child.type) for child in statement.named_children)
    return inside and not (unbinds or is_branch)


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"
