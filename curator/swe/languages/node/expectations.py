"""How tests for Jest, Vitest, Mocha, Chai and node:test state what they expect."""

from collections.abc import Iterator, Sequence

from curator.swe.decoys.style import Move, TestStyle, ValueOrigin
from curator.swe.decoys.terms import Kind, Shape, Term

_KINDS = {
    Kind.STRING: "string template_string",
    Kind.NUMBER: "number",
    Kind.CONSTANT: "true false null undefined",
    Kind.NAME: "identifier property_identifier shorthand_property_identifier"
    " shorthand_property_identifier_pattern",
    Kind.GROUP: "array object formal_parameters array_pattern object_pattern",
    Kind.OPERATION: "binary_expression unary_expression",
    Kind.WRAPPER: "parenthesized_expression template_substitution as_expression await_expression"
    " satisfies_expression non_null_expression required_parameter optional_parameter"
    " assignment_pattern object_assignment_pattern",
    Kind.HANDLER: "catch_clause",
}
_FUNCTION = Shape(Kind.FUNCTION, "parameters|parameter", "body", only=True)
SHAPES = {name: Shape(kind) for kind, names in _KINDS.items() for name in names.split()} | {
    "member_expression": Shape(Kind.MEMBER, "object", "property"),
    "subscript_expression": Shape(Kind.INDEX, "object", "index"),
    "call_expression": Shape(Kind.CALL, "function", "*arguments", only=True),
    "new_expression": Shape(Kind.CALL, "constructor", "*arguments", only=True),
    "pair": Shape(Kind.PAIR, "key", "value"),
    "pair_pattern": Shape(Kind.PAIR, "key", "value"),
    "variable_declarator": Shape(Kind.BINDING, "name", "value"),
    "assignment_expression": Shape(Kind.BINDING, "left", "right"),
    "for_in_statement": Shape(Kind.LOOP, "left", "right"),
    "arrow_function": _FUNCTION,
    "function_expression": _FUNCTION,
    "function_declaration": _FUNCTION,
    "if_statement": Shape(Kind.BRANCH, "condition", "consequence"),
    "while_statement": Shape(Kind.BRANCH, "condition", "body"),
    "switch_statement": Shape(Kind.BRANCH, "value"),
}
_MATCHERS = (
    "toBe toEqual toStrictEqual toContain toContainEqual toMatch toMatchObject toHaveProperty"
    " toBeInstanceOf toThrow toThrowError toHaveBeenCalled toHaveBeenCalledWith toBeNull"
)


def tabled(function: Term, position: int, _name: str) -> Iterator[ValueOrigin]:
    """The rows that `table.forEach(function)` or `test.each(table)(title, function)` hands over."""
    call = function.parent
    if not call or call.kind is not Kind.CALL:
        return
    callee = call.parts[0]
    if callee.kind is Kind.CALL and callee.name in ("each", "for") and callee.arguments:
        table = callee.arguments[0]
        if callee.name == "each":
            yield ValueOrigin(table, (Move.EACH, position))
        if position == 0 and (callee.name == "for" or not table.text[1:].lstrip().startswith("[")):
            yield ValueOrigin(table, (Move.EACH,))
    elif call.name in ("forEach", "map") and call.receiver and position == 0:
        yield ValueOrigin(call.receiver, (Move.EACH,))


def operands(call: Term) -> Sequence[Term]:
    """Supertest's `.expect(status, body)` is an equality, and Jest's `expect(value)` is none."""
    if call.name != "expect":
        return call.arguments[:2]
    if not call.receiver or call.receiver.kind is not Kind.CALL:
        return []
    return [each for each in call.arguments if each.kind in (Kind.STRING, Kind.NUMBER, Kind.GROUP)][
        -1:
    ]


STYLE = TestStyle(
    shapes=SHAPES,
    equalities=r"toBe|to(Strict)?Equal|toHaveLength|toHaveBeenCalledTimes|toMatchObject"
    r"|toHaveBeenLastCalledWith|to(ThrowErrorMatching|Match)InlineSnapshot"
    r"|(deep|strict|deepStrict)Equal|equals?|eql?|is|same|strictSame|lengthOf|expect",
    truths="assert|ok|isTrue|true|truthy",
    falsehoods="notOk|isFalse|false|falsy",
    failures="fail",
    raises="toThrow(Error)?|throws?|rejects",
    exceptions=("TypeError", "RangeError", "SyntaxError"),
    conversions="entries|from|stringify|trim|join|dedent|freeze",
    declarations="it|test|specify",
    opposites={name: f"not.{name}" for name in _MATCHERS.split()}
    | {
        "toBeTruthy": "toBeFalsy",
        "toBeDefined": "toBeUndefined",
        "strictEqual": "notStrictEqual",
        "deepStrictEqual": "notDeepStrictEqual",
        "throws": "doesNotThrow",
    },
    constants=("null", "false", "true", "undefined"),
    narrowings={"toBeTruthy": "toBeNull", "toBeUndefined": "toBeNull", "toBeNull": "toBeUndefined"},
    containments={"toContain": "toBe", "toMatch": "toBe"},
    contains="includes|startsWith|endsWith",
    never_true=" === null",
    never_false=" === 2",
    negator="not",
    operands=operands,
    parameter_origins=tabled,
)
