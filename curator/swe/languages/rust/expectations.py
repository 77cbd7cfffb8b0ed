"""How Rust tests state what they expect."""

import re

from curator.swe.decoys.style import TestStyle
from curator.swe.decoys.terms import Kind, Shape

_KINDS = {
    Kind.STRING: "string_literal raw_string_literal",
    Kind.NUMBER: "integer_literal float_literal",
    Kind.CONSTANT: "boolean_literal",
    Kind.NAME: "identifier field_identifier",
    Kind.GROUP: "array_expression tuple_expression tuple_pattern parameters closure_parameters",
    Kind.OPERATION: "binary_expression unary_expression",
    Kind.WRAPPER: "parenthesized_expression type_cast_expression generic_function",
}
_FUNCTION = Shape(Kind.FUNCTION, "parameters", "body", only=True)
SHAPES = {name: Shape(kind) for kind, names in _KINDS.items() for name in names.split()} | {
    "field_expression": Shape(Kind.MEMBER, "value", "field"),
    "scoped_identifier": Shape(Kind.MEMBER, "path", "name"),
    "call_expression": Shape(Kind.CALL, "function", "*arguments"),
    "struct_expression": Shape(Kind.GROUP, "*body", only=True),
    "reference_expression": Shape(Kind.WRAPPER, "value"),
    "reference_pattern": Shape(Kind.WRAPPER),
    "parameter": Shape(Kind.WRAPPER, "pattern"),
    "field_initializer": Shape(Kind.PAIR, "field", "value"),
    "let_declaration": Shape(Kind.BINDING, "pattern", "value"),
    "const_item": Shape(Kind.BINDING, "name", "value"),
    "static_item": Shape(Kind.BINDING, "name", "value"),
    "for_expression": Shape(Kind.LOOP, "pattern", "value"),
    "function_item": _FUNCTION,
    "closure_expression": _FUNCTION,
    "if_expression": Shape(Kind.BRANCH, "condition", "consequence"),
    "while_expression": Shape(Kind.BRANCH, "condition", "body"),
    "match_expression": Shape(Kind.BRANCH, "value"),
}


def without_macros(source: bytes) -> bytes:
    """`assert_eq!(a, b)` as a call and `vec![a]` as an array, since the grammar reads no macro."""
    source = re.sub(rb"\b(vec|str)!(?=\[)", b"    ", source)
    return re.sub(rb"(?<=\w)!(?=\()", b" ", source)


STYLE = TestStyle(
    shapes=SHAPES,
    equalities=r"(debug_)?assert(_\w+)?_eq(?<!approx_eq)(?<!relative_eq)(?<!diff_eq)",
    truths="assert",
    failures="panic",
    conversions="iter|into_iter|into|from|to_string|to_owned|to_vec|as_bytes|as_slice|trim"
    "|Some|Ok|Err",
    opposites={
        "is_ok": "is_err",
        "is_some": "is_none",
        "assert_eq": "assert_ne",
        "unwrap": "unwrap_err",
        "expect": "expect_err",
    },
    contains="contains|starts_with|ends_with",
    stand_in=without_macros,
)
