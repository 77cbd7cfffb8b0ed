"""Following a value back to where it is written: through variables, tables and helpers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from curator.swe.decoys.style import Move, Step, Steps, TestStyle, ValueOrigin, is_call_of
from curator.swe.decoys.terms import Kind, Term

LITERALS = (Kind.STRING, Kind.NUMBER, Kind.CONSTANT)
ACCESSES = (Kind.NAME, Kind.MEMBER, Kind.INDEX)
LONGEST_TRAIL = 12
ONLY_LOOKS = re.compile(
    r"(?i).*(assert|expect|equal|error|fatal|fail|print|format|log|diff|inspect|stringify).*"
    r"|len|str|repr|range|isinstance|type|sizeof|.*cmp|to[A-Z].*|eql?|same|require|check"
)
"""Calls that show or compare a value, and do not hand it to the code under test."""


@dataclass(frozen=True)
class Trail:
    """How a written value gets to an assertion."""

    anchor: Term
    """The assertion, or the test's call of the helper that holds it."""
    row: Term | None = None
    """The row of a table, which may be a test of its own."""
    constructed: bool = False
    length: int = 0


@dataclass(frozen=True)
class Written:
    literal: Term
    trail: Trail


@dataclass(frozen=True)
class Binder:
    """A binding, a loop or a function that gives a name its value within `region`."""

    term: Term
    region: Term
    pattern: Term
    steps: Steps


class Flow:
    def __init__(self, root: Term, style: TestStyle) -> None:
        self.root, self.style = root, style
        self._binders: dict[str, list[Binder]] = defaultdict(list)
        self._calls: dict[str, list[Term]] = defaultdict(list)
        self._uses: dict[str, list[Term]] = defaultdict(list)
        self._records = sorted(root.walk(Kind.FIELDS), key=lambda each: each.start)
        for term in root.walk():
            if term.kind is Kind.CALL:
                self._calls[term.name].append(term)
            elif term.kind in ACCESSES and not _is_label(term):
                self._uses[term.name].append(term)
            elif term.kind in (Kind.BINDING, Kind.LOOP, Kind.FUNCTION):
                region = (_function_of(term) or root) if term.kind is Kind.BINDING else term
                for name, steps in _names_in(term.parts[0], ()):
                    self._binders[name.name].append(Binder(term, region, name, steps))

    def test_of(self, term: Term) -> Term | None:
        """The innermost declared test around a term, or else the outermost function."""
        functions = [each for each in (term, *term.ancestors()) if each.kind is Kind.FUNCTION]
        declared = (each for each in functions if self.is_declared(each))
        return next(declared, functions[-1] if functions else None)

    def is_declared(self, function: Term) -> bool:
        call = function.parent
        if not call or call.kind is not Kind.CALL:
            return False
        callee = call.parts[0]
        return any(is_call_of(self.style.declarations, each) for each in callee.walk(*ACCESSES))

    def written(self, term: Term, trail: Trail, steps: Steps = ()) -> Iterator[Written]:
        """The literals of which a change makes `term`, or its part at `steps`, another value."""
        if trail.length > LONGEST_TRAIL:
            return
        if term.kind in ACCESSES:
            yield from self._through_name(term, replace(trail, length=trail.length + 1), steps)
        elif term.kind is Kind.CALL and is_call_of(self.style.conversions, term):
            given = _converted_by(term)
            if steps and len(given) > 1:
                yield from self._within(given, trail, steps)
            else:
                for part in given:
                    yield from self.written(part, trail, steps)
        elif steps and term.kind in (Kind.GROUP, Kind.PAIR, Kind.CALL):
            if term.kind is not Kind.CALL or (trail.row and steps[0] is not Move.EACH):
                parts = term.arguments if term.kind is Kind.CALL else term.parts
                yield from self._within(parts, trail, steps)
        elif not steps:
            if term.kind in LITERALS:
                yield Written(term, trail)
            constructed = trail.constructed or term.kind is Kind.CALL
            for part in _ingredients(term):
                yield from self.written(part, replace(trail, constructed=constructed))

    def _within(self, parts: list[Term], trail: Trail, steps: Steps) -> Iterator[Written]:
        step, rest = steps[0], steps[1:]
        if step is Move.EACH:
            for row in parts:
                value, after = row, rest
                if rest[:1] == (Move.VALUE,):
                    value, after = row.parts[1] if row.kind is Kind.PAIR else row, rest[1:]
                yield from self.written(value, replace(trail, row=trail.row or row), after)
            return
        keyed = {part.name: part.parts[1] for part in parts if part.kind is Kind.PAIR}
        if isinstance(step, str) and parts and not keyed:
            step = self._position(step, parts[0])
        if step in keyed:
            yield from self.written(keyed[str(step)], trail, rest)
        elif isinstance(step, int) and step < len(parts) and parts[step].kind is not Kind.PAIR:
            yield from self.written(parts[step], trail, rest)

    def _position(self, name: str, row: Term) -> Step:
        """Of a field in the nearest record type before `row` that has it."""
        for record in reversed([each for each in self._records if each.start < row.start]):
            names = [each.name for field in record.parts for each in _declared_in(field)]
            if name in names:
                return names.index(name)
        return name

    def _through_name(self, use: Term, trail: Trail, steps: Steps) -> Iterator[Written]:
        name = use
        while name.kind in (Kind.MEMBER, Kind.INDEX):
            steps, name = (_step_of(name), *steps), name.parts[0]
        binder = self.binder_of(name)
        if not binder or (self._is_also_input(use, binder) and not self._is_only_expected(steps)):
            return
        if name is not use and self._is_handed_over_whole(name, binder):
            return
        for origin in self._origins(binder, steps):
            yield from self.written(origin.term, trail, origin.steps)
        if binder.term.kind is Kind.FUNCTION and binder.steps:
            declares_tests = self.is_declared(self.test_of(trail.anchor) or binder.term)
            for call in self.calls_of(binder.term):
                if argument := _argument(call, binder):
                    is_row = declares_tests and not self.is_declared(self.test_of(call) or call)
                    onward = replace(trail, row=call) if is_row else replace(trail, anchor=call)
                    yield from self.written(argument, onward, binder.steps[1:] + steps)

    def calls_of(self, function: Term) -> list[Term]:
        holder = function.parent
        is_bound = holder is not None and holder.kind is Kind.BINDING
        name = holder.parts[0].name if holder and is_bound else function.name
        return [call for call in self._calls.get(name, ()) if name and not function.holds(call)]

    def binder_of(self, name: Term) -> Binder | None:
        visible = [
            each
            for each in (self._binders.get(name.name, ()) if name.kind is Kind.NAME else ())
            if each.region.holds(name)
            and not (each.term.kind is not Kind.FUNCTION and each.term.parts[1].holds(name))
        ]
        earlier = [each for each in visible if each.pattern.start < name.start]
        return max(
            earlier or visible, key=lambda b: (b.region.start, b.pattern.start), default=None
        )

    def _origins(self, binder: Binder, steps: Steps) -> Iterator[ValueOrigin]:
        term, own = binder.term, binder.steps
        if term.kind is Kind.BINDING:
            yield ValueOrigin(term.parts[1], own + steps)
        elif term.kind is Kind.LOOP and not self.style.loops_give_keys:
            yield ValueOrigin(term.parts[1], (Move.EACH, *own, *steps))
        elif term.kind is Kind.LOOP and own[:1] == (1,):
            yield ValueOrigin(term.parts[1], (Move.EACH, Move.VALUE, *own[1:], *steps))
        elif term.kind is Kind.FUNCTION:
            position = own[0] if own and isinstance(own[0], int) else 0
            for origin in self.style.parameter_origins(term, position, binder.pattern.name):
                yield ValueOrigin(origin.term, origin.steps + own[1:] + steps)

    def _is_also_input(self, use: Term, binder: Binder) -> bool:
        """Whether the same value also goes elsewhere, so that a change asks another question."""
        for other in self._uses[use.name]:
            if other is use or not binder.region.holds(other) or other.text != use.text:
                continue
            if use.kind is Kind.NAME and self.binder_of(other) is not binder:
                continue
            if other is not binder.pattern and not self._is_only_looked_at(other):
                return True
        return False

    def _is_handed_over_whole(self, name: Term, binder: Binder) -> bool:
        """Whether a record is an argument of the code under test, with all its fields."""
        return any(
            other.parent
            and other.parent.kind is Kind.CALL
            and self.binder_of(other) is binder
            and not self._is_only_looked_at(other)
            for other in self._uses[name.name]
        )

    def _is_only_expected(self, steps: Steps) -> bool:
        """Whether `steps` lead to a named column of a table, which no test takes as an input."""
        column = next((step for step in steps if not isinstance(step, Move)), None)
        if steps[:1] != (Move.EACH,) or not isinstance(column, str):
            return False
        patterns = {each.pattern for each in self._binders.get(column, ())}
        return all(use in patterns or self._is_only_looked_at(use) for use in self._uses[column])

    def _is_only_looked_at(self, use: Term) -> bool:
        for outer in use.ancestors():
            if outer.kind is Kind.CALL:
                declares = any(map(self.is_declared, outer.arguments))
                if declares or ONLY_LOOKS.fullmatch(outer.name):
                    return True
                if not is_call_of(self.style.conversions, outer):
                    return False
            elif outer.kind in (Kind.BINDING, Kind.LOOP):
                return False
            elif outer.kind in (Kind.BRANCH, Kind.ASSERT):
                return True
        return False

    def is_fixed(self, term: Term, depth: int = 0) -> bool:
        """Whether the test alone decides a condition, or how often a loop runs."""
        if depth > LONGEST_TRAIL:
            return False
        if term.kind is Kind.CALL:
            given = _converted_by(term)
            plain = is_call_of(self.style.conversions, term) or ONLY_LOOKS.fullmatch(term.name)
            return bool(plain) and all(self.is_fixed(each, depth) for each in given)
        if term.kind is Kind.GROUP and term.parts:
            return True
        if binder := self.binder_of(term):
            origins = [origin.term for origin in self._origins(binder, ())]
            if binder.term.kind is Kind.FUNCTION and not origins:
                calls = self.calls_of(binder.term)
                return bool(calls)
            return all(self.is_fixed(each, depth + 1) for each in origins)
        parts = term.parts[:1] if term.kind is Kind.MEMBER else term.parts
        return term.kind is not Kind.GROUP and all(self.is_fixed(each, depth) for each in parts)


def _converted_by(call: Term) -> list[Term]:
    """The text in `dedent(text)`, and in `text.encode("utf-8")`."""
    if call.receiver and (call.receiver.kind is Kind.STRING or not call.arguments):
        return [call.receiver]
    return call.arguments


def _function_of(term: Term) -> Term | None:
    return next((each for each in term.ancestors() if each.kind is Kind.FUNCTION), None)


def _is_label(term: Term) -> bool:
    """Whether a name is a member's or a key, and so no variable."""
    outer = term.parent
    if not outer or outer.kind not in (Kind.MEMBER, Kind.PAIR):
        return False
    return outer.parts[outer.kind is Kind.MEMBER] is term


def _names_in(pattern: Term, steps: Steps) -> Iterator[tuple[Term, Steps]]:
    if pattern.kind is Kind.NAME:
        yield pattern, steps
    elif pattern.kind is Kind.GROUP:
        by_name = pattern.text.startswith("{")
        members = [name for part in pattern.parts for name in _declared_in(part) or [part]]
        for position, part in enumerate(members):
            inner = part.parts[1] if part.kind is Kind.PAIR else part
            yield from _names_in(inner, (*steps, part.name if by_name else position))


def _declared_in(declaration: Term) -> list[Term]:
    """The names of a declaration such as `a, b string`, which the grammar has as one node."""
    parts = declaration.parts if declaration.kind is Kind.OTHER else []
    return [each for each in parts if each.kind is Kind.NAME]


def _step_of(access: Term) -> Step:
    key = access.parts[1]
    if access.kind is Kind.MEMBER:
        return int(access.name) if access.name.isdecimal() else access.name
    if key.kind is Kind.STRING:
        return key.text.strip("\"'")
    return int(key.text) if key.text.isdecimal() else Move.EACH


def _argument(call: Term, parameter: Binder) -> Term | None:
    for argument in call.arguments:
        if argument.kind is Kind.PAIR and argument.name == parameter.pattern.name:
            return argument.parts[1]
    position = parameter.steps[0]
    if not isinstance(position, int):
        return None
    if call.receiver and parameter.term.parts[0].parts[0].name in ("self", "cls"):
        position -= 1
    positional = [each for each in call.arguments if each.kind is not Kind.PAIR]
    return positional[position] if 0 <= position < len(positional) else None


def _ingredients(term: Term) -> list[Term]:
    """The parts that each show in a term's value."""
    if term.kind is Kind.GROUP or (term.kind is Kind.OPERATION and term.name in ("+", "-", "&")):
        return term.parts
    if term.kind is Kind.PAIR:
        return term.parts[1:2]
    is_constructor = term.kind is Kind.CALL and re.fullmatch(r"[A-Z][a-z]\w*", term.name)
    return term.arguments if is_constructor and not _MATCHER.search(term.name) else []


_MATCHER = re.compile(r"Approx|Any|Match|Contain|Regex|Pattern|Near|Close|^Is[A-Z]|^Has[A-Z]")
"""Constructors of objects that are equal to many values."""
