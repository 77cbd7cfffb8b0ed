"""How Toy's tests state what they expect, so that decoys can be made of them."""

from curator.swe.decoys.style import TestStyle
from curator.swe.decoys.terms import Kind, Shape

STYLE = TestStyle(
    shapes={
        "string": Shape(Kind.STRING),
        "integer": Shape(Kind.NUMBER),
        "identifier": Shape(Kind.NAME),
        "call": Shape(Kind.CALL, "function", "*arguments"),
        "assignment": Shape(Kind.BINDING, "left", "right"),
        "function_definition": Shape(Kind.FUNCTION, "parameters", "body", only=True),
    },
    equalities="same",
)
