"""How Go tests state what they expect: `if got != want { t.Errorf(...) }`, and testify."""

from collections.abc import Sequence

from curator.swe.decoys.style import TestStyle
from curator.swe.decoys.terms import Kind, Shape, Term

_KINDS = {
    Kind.STRING: "interpreted_string_literal raw_string_literal",
    Kind.NUMBER: "int_literal float_literal",
    Kind.CONSTANT: "true false",
    Kind.NAME: "identifier field_identifier",
    Kind.GROUP: "literal_value expression_list parameter_list",
    Kind.OPERATION: "binary_expression unary_expression",
    Kind.WRAPPER: "parenthesized_expression literal_element",
    Kind.FIELDS: "field_declaration_list",
}
_FUNCTION = Shape(Kind.FUNCTION, "parameters", "body", only=True)
SHAPES = {name: Shape(kind) for kind, names in _KINDS.items() for name in names.split()} | {
    "selector_expression": Shape(Kind.MEMBER, "operand", "field"),
    "index_expression": Shape(Kind.INDEX, "operand", "index"),
    "call_expression": Shape(Kind.CALL, "function", "*arguments", only=True),
    "composite_literal": Shape(Kind.GROUP, "*body", "*type.element|type.value", only=True),
    "type_conversion_expression": Shape(Kind.WRAPPER, "operand"),
    "keyed_element": Shape(Kind.PAIR, "key", "value"),
    "short_var_declaration": Shape(Kind.BINDING, "left", "right"),
    "assignment_statement": Shape(Kind.BINDING, "left", "right"),
    "var_spec": Shape(Kind.BINDING, "name", "*value", "type"),
    "const_spec": Shape(Kind.BINDING, "name", "*value", "type"),
    "for_statement": Shape(Kind.LOOP, "range_clause.left", "range_clause.right"),
    "function_declaration": _FUNCTION,
    "method_declaration": _FUNCTION,
    "func_literal": _FUNCTION,
    "if_statement": Shape(Kind.BRANCH, "condition", "consequence"),
    "expression_switch_statement": Shape(Kind.BRANCH, "value"),
}


def operands(call: Term) -> Sequence[Term]:
    return [each for each in call.arguments if each.text not in ("t", "tb", "s.T()")][:2]


STYLE = TestStyle(
    shapes=SHAPES,
    equalities=r"(Equal|EqualValues|Exactly|EqualError|Len|JSONEq|DeepEqual|ElementsMatch)f?"
    r"|assertEquals?",
    truths="Truef?|Assert",
    falsehoods="Falsef?",
    failures=r"(Error|Fatal)f?|Fail(Now)?",
    comparisons="DeepEqual|Equal",
    differences="Diff|Compare",
    conversions=r"u?int\d*|float\d+|string|byte|TrimSpace",
    declarations="Run",
    opposites={
        "True": "False",
        "Nil": "NotNil",
        "Empty": "NotEmpty",
        "Equal": "NotEqual",
        "Contains": "NotContains",
        "NoError": "Error",
        "Panics": "NotPanics",
        "ErrorIs": "NotErrorIs",
    },
    containments={"Contains": "Equal", "ErrorContains": "EqualError"},
    contains="Contains|HasPrefix|HasSuffix",
    loops_give_keys=True,
    operands=operands,
)
