"""How tests for JUnit, TestNG, AssertJ and Truth state what they expect."""

import re
from collections.abc import Iterator, Sequence

from curator.swe.decoys.style import Move, TestStyle, ValueOrigin
from curator.swe.decoys.terms import Kind, Shape, Term

_KINDS = {
    Kind.STRING: "string_literal",
    Kind.NUMBER: "decimal_integer_literal decimal_floating_point_literal",
    Kind.CONSTANT: "true false",
    Kind.NAME: "identifier type_identifier",
    Kind.GROUP: "array_initializer formal_parameters",
    Kind.OPERATION: "binary_expression unary_expression",
    Kind.WRAPPER: "parenthesized_expression class_literal generic_type",
    Kind.ASSERT: "assert_statement",
    Kind.HANDLER: "catch_clause",
}
SHAPES = {name: Shape(kind) for kind, names in _KINDS.items() for name in names.split()} | {
    "field_access": Shape(Kind.MEMBER, "object", "field"),
    "array_access": Shape(Kind.INDEX, "array", "index"),
    "method_invocation": Shape(Kind.CALL, "object", "name", "*arguments", only=True),
    "object_creation_expression": Shape(Kind.CALL, "type", "*arguments", only=True),
    "array_creation_expression": Shape(Kind.WRAPPER, "value"),
    "cast_expression": Shape(Kind.WRAPPER, "value"),
    "formal_parameter": Shape(Kind.WRAPPER, "name"),
    "variable_declarator": Shape(Kind.BINDING, "name", "value"),
    "assignment_expression": Shape(Kind.BINDING, "left", "right"),
    "enhanced_for_statement": Shape(Kind.LOOP, "name", "value"),
    "method_declaration": Shape(Kind.FUNCTION, "parameters"),
    "if_statement": Shape(Kind.BRANCH, "condition", "consequence"),
    "while_statement": Shape(Kind.BRANCH, "condition", "body"),
    "switch_expression": Shape(Kind.BRANCH, "condition"),
}


def operands(call: Term) -> Sequence[Term]:
    """JUnit 4 takes a message first and JUnit 5 last. Any other third argument is a tolerance."""
    given = call.arguments
    wanted = 1 if call.name in ("assertTrue", "assertFalse") else 2
    if len(given) <= wanted:
        return given
    if b"org.junit.jupiter" in call.source or b"org.testng" in call.source:
        return given[:wanted] if '"' in given[wanted].text else []
    return given[1:] if len(given) == wanted + 1 and '"' in given[0].text else []


def provided(method: Term, position: int, _name: str) -> Iterator[ValueOrigin]:
    """The rows of the method that `@MethodSource` names."""
    source = re.search(r'@MethodSource(?:\(\s*"(\w+)")?', method.text)
    for provider in method.parent.parts if source and method.parent else ():
        if source and provider is not method and provider.name == (source[1] or method.name):
            for table in list(provider.walk(Kind.CALL))[:1]:
                yield ValueOrigin(table, (Move.EACH, position))


STYLE = TestStyle(
    shapes=SHAPES,
    equalities=r"assert(Array|Iterable)?Equals|isEqualTo|hasSize|hasMessage|hasToString"
    r"|containsExactly",
    truths="assertTrue",
    falsehoods="assertFalse",
    failures="fail",
    comparisons="equals",
    raises="assertThrows(Exactly)?|expectThrows|assertThatExceptionOfType",
    exceptions=(
        "IllegalArgumentException",
        "IllegalStateException",
        "NullPointerException",
        "UnsupportedOperationException",
    ),
    conversions="asList|of|arguments|valueOf|singletonList|getBytes",
    opposites={
        "assertTrue": "assertFalse",
        "assertNull": "assertNotNull",
        "isTrue": "isFalse",
        "isEqualTo": "isNotEqualTo",
        "contains": "doesNotContain",
        "isNull": "isNotNull",
        "isEmpty": "isNotEmpty",
        "isInstanceOf": "isNotInstanceOf",
    },
    containments={
        "contains": "isEqualTo",
        "startsWith": "isEqualTo",
        "hasMessageContaining": "hasMessage",
    },
    operands=operands,
    parameter_origins=provided,
)
