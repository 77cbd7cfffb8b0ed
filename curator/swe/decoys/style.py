"""What a language has to say about how its tests state what they expect."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from curator.swe.decoys.terms import Shape, Term

NOTHING = r"(?!)"


class Move(Enum):
    EACH = auto()
    """From a table to each of its rows."""
    VALUE = auto()
    """From an entry of a map to its value. A row of a list stays itself."""


Step = Move | int | str
"""From a value to a part of it: a move, a position or a field's name."""
Steps = tuple[Step, ...]


@dataclass(frozen=True)
class ValueOrigin:
    """Where a value is written: in the part of `term` that `steps` lead to."""

    term: Term
    steps: Steps = ()


def first_two(call: Term) -> Sequence[Term]:
    return call.arguments[:2]


@dataclass(frozen=True)
class TestStyle:
    """The patterns match the whole last name of a callee: `assertEqual` in `self.assertEqual`."""

    __test__ = False

    shapes: Mapping[str, Shape]
    """By the grammar's node types."""
    equalities: str
    """Assertions that two values are exactly equal. A tolerance or a subset is no equality."""
    truths: str = NOTHING
    """Assertions that a condition holds."""
    falsehoods: str = NOTHING
    failures: str = NOTHING
    """Calls that fail the test, so that `if wrong { fail() }` is an assertion."""
    comparisons: str = NOTHING
    """Functions that return whether two values are equal."""
    differences: str = NOTHING
    """Functions that return zero or nothing for two equal values."""
    raises: str = NOTHING
    """Assertions that take the type of an exception."""
    exceptions: Sequence[str] = ()
    """Types that are always in scope, of which none is a kind of another."""
    constants: Sequence[str] = ()
    """Named values that fit wherever another does: one that is nothing, then false and true."""
    conversions: str = NOTHING
    """Calls that keep different values different, and a table a table."""
    declarations: str = NOTHING
    """Calls that declare a test with a title and a function."""
    opposites: Mapping[str, str] = field(default_factory=dict)
    """Assertions and methods of which exactly one holds for the same arguments."""
    narrowings: Mapping[str, str] = field(default_factory=dict)
    """For an assertion, one that excludes it and that its opposite does not imply."""
    containments: Mapping[str, str] = field(default_factory=dict)
    """For an assertion that a string has a part, the one that it is equal to another string."""
    contains: str = NOTHING
    """Functions and methods that return whether a string has a part, if `==` compares strings."""
    never_true: str = ""
    never_false: str = ""
    """Put after a condition, these make a narrow one that holds only if it is false, or true."""
    raising: Callable[[Term], str] = lambda _: ""
    """For a call that is a statement, a line that asserts that it raises the type at `{}`."""
    negation: str = "!"
    negator: str = ""
    """The member that turns a chained assertion round, as in `expect(a).not.toBe(b)`."""
    loops_give_keys: bool = False
    """Whether a loop's pattern is a key and a value even for a list."""
    operands: Callable[[Term], Sequence[Term]] = first_two
    """The arguments of an assertion that it compares, without messages and contexts."""
    parameter_origins: Callable[[Term, int, str], Iterable[ValueOrigin]] = lambda *_: ()
    """Where the runner takes a function's parameter from, given its position and its name."""
    stand_in: Callable[[bytes], bytes] = lambda source: source
    """The source with macros made readable to the grammar, at the same offsets."""


def is_call_of(pattern: str, call: Term) -> bool:
    return re.fullmatch(pattern, call.name) is not None
