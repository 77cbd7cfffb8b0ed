"""How tests for pytest and unittest state what they expect."""

import re
from collections.abc import Iterator

from curator.swe.decoys.style import Move, TestStyle, ValueOrigin
from curator.swe.decoys.terms import Kind, Shape, Term

_KINDS = {
    Kind.STRING: "string",
    Kind.NUMBER: "integer float",
    Kind.CONSTANT: "true false none",
    Kind.NAME: "identifier",
    Kind.GROUP: "list tuple set dictionary expression_list concatenated_string parameters"
    " pattern_list tuple_pattern list_pattern",
    Kind.OPERATION: "comparison_operator boolean_operator not_operator unary_operator"
    " binary_operator",
    Kind.WRAPPER: "parenthesized_expression interpolation typed_parameter default_parameter"
    " typed_default_parameter",
    Kind.ASSERT: "assert_statement",
    Kind.HANDLER: "except_clause",
}
SHAPES = {name: Shape(kind) for kind, names in _KINDS.items() for name in names.split()} | {
    "attribute": Shape(Kind.MEMBER, "object", "attribute"),
    "subscript": Shape(Kind.INDEX, "value", "subscript"),
    "call": Shape(Kind.CALL, "function", "*arguments"),
    "pair": Shape(Kind.PAIR, "key", "value"),
    "keyword_argument": Shape(Kind.PAIR, "name", "value"),
    "assignment": Shape(Kind.BINDING, "left", "right"),
    "as_pattern": Shape(Kind.BINDING, "alias.identifier", "call"),
    "for_statement": Shape(Kind.LOOP, "left", "right"),
    "function_definition": Shape(Kind.FUNCTION, "parameters", "body", only=True),
    "if_statement": Shape(Kind.BRANCH, "condition", "consequence"),
    "elif_clause": Shape(Kind.BRANCH, "condition", "consequence"),
    "while_statement": Shape(Kind.BRANCH, "condition", "body"),
}


def parametrized(function: Term, _position: int, name: str) -> Iterator[ValueOrigin]:
    """The column of each `parametrize` mark, on the function or its class, that has the name."""
    for outer in function.ancestors():
        marks = [part.parts[0] for part in outer.parts if part.text[:1] == "@" and part.parts]
        for mark in marks:
            if mark.kind is Kind.CALL and mark.name == "parametrize" and mark.arguments[1:]:
                names, table = (
                    each.parts[1] if each.kind is Kind.PAIR else each for each in mark.arguments[:2]
                )
                columns = re.findall(r"\w+", names.text)
                if columns == [name] and names.kind is Kind.STRING:
                    yield ValueOrigin(table, (Move.EACH,))
                elif name in columns:
                    yield ValueOrigin(table, (Move.EACH, columns.index(name)))


def raising(call: Term) -> str:
    line = call.source[call.source.rfind(b"\n", 0, call.start) + 1 : call.start]
    if line.strip() or not call.parent or call.parent.text != call.text:
        return ""
    if re.search(rb"(?m)^import pytest\b", call.source):
        return "with pytest.raises({}): " + call.text
    return "with self.assertRaises({}): " + call.text if b"TestCase" in call.source else ""


STYLE = TestStyle(
    shapes=SHAPES,
    equalities=r"assert(Equals?|(List|Tuple|Dict|Set|Sequence|MultiLine|Count)Equal|Is)"
    r"|assert_(array_|frame_|series_)?equals?|eq_|assert_(called|awaited)(_once)?_with",
    truths="assertTrue|assert_",
    falsehoods="assertFalse",
    failures="fail",
    raises="raises|assertRaises(Regexp?)?",
    exceptions=("ValueError", "TypeError", "KeyError", "IndexError", "RuntimeError"),
    conversions="dedent|cleandoc|[lr]?strip|encode|splitlines|items|list|tuple|set|frozenset|dict"
    "|sorted|str|bytes|param|date|time|datetime|timedelta|call|snapshot|array",
    opposites={
        "assertTrue": "assertFalse",
        "assertIn": "assertNotIn",
        "assertIs": "assertIsNot",
        "assertIsNone": "assertIsNotNone",
        "assertEqual": "assertNotEqual",
        "assertRegex": "assertNotRegex",
        "assertIsInstance": "assertNotIsInstance",
        "assertLess": "assertGreaterEqual",
        "assertGreater": "assertLessEqual",
        "assert_called": "assert_not_called",
    },
    constants=("None", "False", "True"),
    narrowings={"assertTrue": "assertIsNone"},
    containments={"assertIn": "assertEqual"},
    contains="startswith|endswith",
    never_true=" is None",
    never_false=" == 2",
    raising=raising,
    negation="not ",
    parameter_origins=parametrized,
)
