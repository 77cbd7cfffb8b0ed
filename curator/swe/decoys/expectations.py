"""Finding what a test expects, where a change would contradict it for every solution."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from curator.swe.decoys.control import always_runs, fails_at_once
from curator.swe.decoys.flow import ACCESSES, ONLY_LOOKS, Flow, Trail, Written
from curator.swe.decoys.style import is_call_of
from curator.swe.decoys.terms import Kind, Term

EQUAL, UNEQUAL = ("==", "===", "is"), ("!=", "!==", "is not")
NOT, AND, OR = ("not", "!"), ("and", "&&"), ("or", "||")
OPERATORS = {"==": "!=", "===": "!==", "is": "is not", "in": "not in", "<": ">=", ">": "<="}
BOOLEANS = {"true": "false", "True": "False"}
VERDICTS = {"valid": "invalid", "invalid": "valid"}
ASSERTS = re.compile("(?i)assert|expect|require|should|check")


class ClaimKind(Enum):
    VALUE = auto()
    EXCEPTION = auto()
    CONDITION = auto()
    """It holds or it does not, and its rival is its opposite."""
    NARROWED = auto()
    """A condition whose rival is one special case of its opposite, which few trees pass."""
    NO_EXCEPTION = auto()


@dataclass(frozen=True)
class Expectation:
    claim: ClaimKind
    term: Term
    """What a decoy replaces."""
    assertion: Term
    trail: Trail
    rival: str = ""
    """The text of the rival, where the test decides it."""
    part: Term | None = None
    """A string in `rival`, which has to become one that does not contain it."""


def find_expectations(flow: Flow) -> Iterator[Expectation]:
    for term in flow.root.walk(Kind.ASSERT, Kind.CALL, Kind.BRANCH):
        for found in _stated_by(term, flow):
            if always_runs(term, flow) and always_runs(found.trail.anchor, flow):
                yield found


def _stated_by(term: Term, flow: Flow) -> Iterator[Expectation]:
    style = flow.style
    if term.kind is Kind.ASSERT:
        yield from _of_condition(term.parts[0], True, term, flow)
    elif term.kind is Kind.BRANCH:
        if fails_at_once(term, flow):
            yield from _of_condition(term.parts[0], False, term, flow)
    elif not _is_statement(term) and not ASSERTS.search(term.parts[0].text):
        return  # A call such as `bytes.Equal(a, b)` or `request.is("json")` only gives a value.
    elif negated := _negator_of(term, flow):
        yield Expectation(ClaimKind.CONDITION, negated, term, Trail(term), negated.parts[0].text)
    else:
        operands = style.operands(term)
        is_own_line = _is_statement(term) and not is_call_of(style.failures, term)
        # First, since `assertTrue(a)` is a more natural rival than `assertFalse(not a)`.
        if is_own_line:
            yield from _renamed(term, term, flow)
        if is_call_of(style.equalities, term):
            subject = term.receiver if len(operands) == 1 else None
            yield from _of_equality([*operands, *filter(None, [subject])], term, flow)
        elif is_call_of(f"{style.truths}|{style.falsehoods}", term):
            for condition in operands[:1]:
                yield from _of_condition(condition, is_call_of(style.truths, term), term, flow)
        elif is_call_of(style.raises, term):
            for operand in [each for each in operands if _is_type(each, flow)][:1]:
                yield Expectation(ClaimKind.EXCEPTION, operand, term, Trail(term))
        if is_own_line:
            yield from _swapped_lists(term)
            yield from _narrowed_assertion(term, flow)
            if not ONLY_LOOKS.fullmatch(term.name) and (line := style.raising(term)):
                yield Expectation(ClaimKind.NO_EXCEPTION, term, term, Trail(term), line)


def _is_type(term: Term, flow: Flow) -> bool:
    """Not a variable or a constant, which may hold a message."""
    if term.kind not in ACCESSES:
        return False
    if flow.binder_of(term):
        return re.fullmatch(r"[A-Z]\w*(Error|Exception)", term.name) is not None
    return re.fullmatch(r"[A-Z]+[a-z]\w*|[a-z_]+_(error|argument|range)", term.name) is not None


def _is_statement(call: Term) -> bool:
    outer = call.parent
    return outer is not None and outer.kind in (Kind.OTHER, Kind.FUNCTION)


def _negator_of(call: Term, flow: Flow) -> Term | None:
    link = call.parts[0]
    while link.kind is Kind.MEMBER:
        if link.name == flow.style.negator and ASSERTS.search(link.text):
            return link
        link = link.parts[0]
    return None


def _renamed(call: Term, assertion: Term, flow: Flow) -> Iterator[Expectation]:
    if opposite := _both_ways(dict(flow.style.opposites)).get(call.name):
        yield Expectation(
            ClaimKind.CONDITION, _name_of(call), assertion, Trail(assertion), opposite
        )


def _name_of(call: Term) -> Term:
    callee = call.parts[0]
    return callee.parts[1] if callee.kind is Kind.MEMBER else callee


def _narrowed_assertion(call: Term, flow: Flow) -> Iterator[Expectation]:
    name, style = _name_of(call), flow.style
    if narrow := style.narrowings.get(call.name):
        yield Expectation(ClaimKind.NARROWED, name, call, Trail(call), narrow)
    strings = [each for each in style.operands(call) if each.kind is Kind.STRING]
    if call.name in style.containments and len(strings) == 1:
        rival = _with(call, name, style.containments[call.name])
        yield Expectation(ClaimKind.NARROWED, call, call, Trail(call), rival, strings[0])


def _swapped_lists(call: Term) -> Iterator[Expectation]:
    """A helper that is handed inputs as `valid` and `invalid` gets each as the other."""
    for record in (call, *(each for each in call.arguments if each.kind is Kind.GROUP)):
        keys = [p.parts[0] for p in record.parts if p.kind is Kind.PAIR and p.name in VERDICTS]
        if keys:
            text = record.source[: record.end]
            for key in reversed(keys):
                swapped = re.sub(r"\w+", lambda word: VERDICTS[word[0]], key.text)
                text = text[: key.start] + swapped.encode() + text[key.end :]
            rival = text[record.start :].decode(errors="surrogateescape")
            yield Expectation(ClaimKind.NARROWED, record, call, Trail(call), rival)


def _with(whole: Term, part: Term, text: str) -> str:
    before, after = whole.source[whole.start : part.start], whole.source[part.end : whole.end]
    return before.decode(errors="surrogateescape") + text + after.decode(errors="surrogateescape")


def _narrowed(condition: Term, holds: bool, assertion: Term, flow: Flow) -> Iterator[Expectation]:
    """`"a" in text` becomes `text == "b"`, and `"a" not in text` becomes `text == "a"`."""
    style, term, is_true = flow.style, condition, holds
    if term.kind is Kind.OPERATION and term.name in NOT:
        term, is_true = term.parts[0], not holds
    ending = style.never_true if is_true else style.never_false
    pair: list[Term] = []
    if term.kind is Kind.OPERATION and term.name in ("in", "not in"):
        pair, is_true = term.parts[::-1], is_true == (term.name == "in")
    elif term.kind is Kind.CALL and is_call_of(style.contains, term):
        pair = _compared_by(term)
    if len(pair) == 2 and pair[1].kind is Kind.STRING and pair[0].kind is not Kind.OPERATION:
        rival = f"{pair[0].text} {'==' if holds else '!='} {pair[1].text}"
        part = pair[1] if is_true else None
        yield Expectation(ClaimKind.NARROWED, condition, assertion, Trail(assertion), rival, part)
    elif holds and ending and term.kind in (Kind.CALL, *ACCESSES):
        rival = term.text + ending
        yield Expectation(ClaimKind.NARROWED, condition, assertion, Trail(assertion), rival)


def _compared_by(call: Term) -> list[Term]:
    both = [call.receiver, *call.arguments] if len(call.arguments) == 1 else call.arguments
    return [each for each in both[:2] if each]


def _both_ways(pairs: dict[str, str]) -> dict[str, str]:
    return {value: key for key, value in pairs.items()} | pairs


def _of_condition(term: Term, holds: bool, assertion: Term, flow: Flow) -> Iterator[Expectation]:
    style = flow.style
    if term.kind is Kind.OPERATION and term.name in (AND if holds else OR):
        for part in term.parts:
            yield from _of_condition(part, holds, assertion, flow)
        return
    for operands in _equated(term, holds, flow):
        yield from _of_equality(operands, assertion, flow)
    yield from _narrowed(term, holds, assertion, flow)
    is_question = term.kind is Kind.CALL and term.name.startswith("is")
    if is_question and (renamed := list(_renamed(term, assertion, flow))):
        yield from renamed
    elif opposite := _opposite(term, style.negation):
        yield Expectation(ClaimKind.CONDITION, term, assertion, Trail(assertion), opposite)


def _equated(term: Term, holds: bool, flow: Flow) -> Iterator[Sequence[Term]]:
    """The values that are equal if a condition holds, or if it does not."""
    functions = flow.style.comparisons if holds else flow.style.differences
    if term.kind is Kind.OPERATION and term.name in NOT:
        yield from _equated(term.parts[0], not holds, flow)
    elif term.kind is Kind.OPERATION and term.name in (EQUAL if holds else UNEQUAL):
        yield term.parts
    elif term.kind is Kind.CALL and is_call_of(functions, term):
        yield _compared_by(term)


def _opposite(condition: Term, negation: str) -> str:
    if condition.kind is Kind.CALL or condition.kind in ACCESSES:
        return negation + condition.text
    if condition.kind is not Kind.OPERATION:
        return ""
    if condition.name in NOT:
        return condition.text.removeprefix(condition.name).lstrip()
    if len(condition.parts) != 2 or condition.name not in _both_ways(OPERATORS):
        return ""
    left, right = condition.parts
    between = condition.source[left.end : right.start].decode(errors="surrogateescape")
    turned = between.replace(condition.name, _both_ways(OPERATORS)[condition.name], 1)
    before = condition.source[condition.start : left.end].decode(errors="surrogateescape")
    return before + turned + condition.text[len(before) + len(between) :]


def _of_equality(operands: Sequence[Term], assertion: Term, flow: Flow) -> Iterator[Expectation]:
    if any(operand.text in ("0", '""') for operand in operands):
        for operand in operands:
            binder = flow.binder_of(operand)
            value = binder.term.parts[1] if binder else operand
            if value.kind is Kind.GROUP and len(value.parts) == 1:
                value = value.parts[0]
            if value.kind is Kind.CALL and is_call_of(flow.style.differences, value):
                operands = value.arguments[:2]
    sides = [list(flow.written(operand, Trail(assertion))) for operand in operands]
    sides = sorted(filter(None, sides), key=_indirection)
    # Where both sides are as plainly written, one of them is the input, and we cannot say which.
    if not sides or (sides[1:] and _indirection(sides[0]) == _indirection(sides[1])):
        return
    for each in sides[0]:
        if each.literal.kind is not Kind.CONSTANT or each.literal.text in flow.style.constants:
            yield Expectation(ClaimKind.VALUE, each.literal, assertion, each.trail)
        if opposite := _both_ways(BOOLEANS).get(each.literal.text):
            yield Expectation(ClaimKind.CONDITION, each.literal, assertion, each.trail, opposite)


def _indirection(side: list[Written]) -> tuple[bool, int]:
    return min((each.trail.constructed, each.trail.length) for each in side)
