"""How C and C++ tests state what they expect: GoogleTest, Catch2, doctest, Unity and `assert`."""

import re

from curator.swe.decoys.style import TestStyle
from curator.swe.decoys.terms import Kind, Shape

_KINDS = {
    Kind.STRING: "string_literal raw_string_literal",
    Kind.NUMBER: "number_literal",
    Kind.CONSTANT: "true false",
    Kind.NAME: "identifier field_identifier",
    Kind.GROUP: "initializer_list parameter_list concatenated_string",
    Kind.OPERATION: "binary_expression unary_expression",
    Kind.WRAPPER: "parenthesized_expression condition_clause reference_declarator"
    " template_function user_defined_literal",
    Kind.FIELDS: "field_declaration_list",
    Kind.HANDLER: "catch_clause",
}
SHAPES = {name: Shape(kind) for kind, names in _KINDS.items() for name in names.split()} | {
    "field_expression": Shape(Kind.MEMBER, "argument", "field"),
    "qualified_identifier": Shape(Kind.MEMBER, "scope", "name"),
    "subscript_expression": Shape(Kind.INDEX, "argument", "index|indices.number_literal"),
    "call_expression": Shape(Kind.CALL, "function", "*arguments"),
    "compound_literal_expression": Shape(Kind.WRAPPER, "value"),
    "cast_expression": Shape(Kind.WRAPPER, "value"),
    "pointer_declarator": Shape(Kind.WRAPPER, "declarator"),
    "array_declarator": Shape(Kind.WRAPPER, "declarator"),
    "parameter_declaration": Shape(Kind.WRAPPER, "declarator"),
    "initializer_pair": Shape(Kind.PAIR, "designator", "value"),
    "init_declarator": Shape(Kind.BINDING, "declarator", "value"),
    "assignment_expression": Shape(Kind.BINDING, "left", "right"),
    "for_range_loop": Shape(Kind.LOOP, "declarator", "right"),
    "function_definition": Shape(Kind.FUNCTION, "declarator.parameters", "body", only=True),
    "if_statement": Shape(Kind.BRANCH, "condition", "consequence"),
    "while_statement": Shape(Kind.BRANCH, "condition", "body"),
    "switch_statement": Shape(Kind.BRANCH, "condition"),
}
_CASE = re.compile(
    rb"\b(?:TYPED_)?TEST(?:_[FP])?\( *\w+, *(\w+) *\)|\bTEST_CASE\w*\(.*?\)(?=\s*\{)"
)
_SECTION = re.compile(rb"\b(SECTION|SUBCASE)\(.*?\)(?=\s*\{)")


def without_macros(source: bytes) -> bytes:
    """Test cases as functions, and their sections as plain blocks."""
    source = _CASE.sub(lambda case: (b"void %s()" % (case[1] or b"_")).ljust(len(case[0])), source)
    return _SECTION.sub(lambda section: b" " * len(section[0]), source)


STYLE = TestStyle(
    shapes=SHAPES,
    equalities=r"(EXPECT|ASSERT|CHECK|REQUIRE|BOOST_CHECK)_(STR)?EQ(UAL)?"
    r"|TEST_ASSERT_EQUAL(_(U?INT|HEX)\d*|_STRING|_size_t)?(_MESSAGE)?|(ck_)?assert_(int|str|string)_eq(ual)?",
    truths=r"assert|ASSERT|CHECK|REQUIRE|(EXPECT|ASSERT|TEST_ASSERT)_TRUE|TEST_ASSERT|ck_assert",
    falsehoods=r"(EXPECT|ASSERT|CHECK|REQUIRE|TEST_ASSERT)_FALSE",
    failures="(?i:fail)|abort",
    differences="strcmp|memcmp",
    raises=r"(EXPECT|ASSERT)_THROW\w*|(CHECK|REQUIRE)_THROWS_AS",
    exceptions=("std::invalid_argument", "std::out_of_range", "std::overflow_error"),
    conversions="string|string_view|vector",
    opposites={
        "EXPECT_TRUE": "EXPECT_FALSE",
        "ASSERT_TRUE": "ASSERT_FALSE",
        "TEST_ASSERT_TRUE": "TEST_ASSERT_FALSE",
        "EXPECT_EQ": "EXPECT_NE",
        "ASSERT_EQ": "ASSERT_NE",
        "CHECK_THROWS": "CHECK_NOTHROW",
        "REQUIRE_THROWS": "REQUIRE_NOTHROW",
        "TEST_ASSERT_NULL": "TEST_ASSERT_NOT_NULL",
        "TEST_ASSERT_NULL_MESSAGE": "TEST_ASSERT_NOT_NULL_MESSAGE",
    },
    stand_in=without_macros,
)
