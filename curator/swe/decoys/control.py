"""Which parts of a test are sure to run. An expectation that can be skipped excludes nothing."""

import re
from itertools import takewhile

from curator.swe.decoys.flow import Flow
from curator.swe.decoys.style import is_call_of
from curator.swe.decoys.terms import Kind, Term

CONTINUATIONS, ENDINGS = ("then", "end", "expect"), ("done", "resolve")
COUNTS_ASSERTIONS = re.compile(r"\.(plan|assertions)\(")
MUST_RAISE = re.compile(r"\bfail\w*\(|assert False|\b(raise|throw) ")


def fails_at_once(branch: Term, flow: Flow) -> bool:
    """Whether the consequence of a branch fails the test whatever else holds."""
    if not re.match(r"(el)?if\b", branch.text):
        return False
    for call in branch.parts[1].walk(Kind.CALL):
        guard = next(each for each in call.ancestors() if each.kind is not Kind.OTHER)
        if guard is branch and is_call_of(flow.style.failures, call):
            return True
    return False


def always_runs(term: Term, flow: Flow) -> bool:
    """Whether no solution can pass the test without meeting `term`, if one solution meets it."""
    test = flow.test_of(term)
    within = list(takewhile(lambda outer: outer is not test, term.ancestors()))
    callbacks = (outer for outer in within if outer.kind is Kind.FUNCTION)
    if test and not all(_is_sure_to_be_called(each, test, flow) for each in callbacks):
        return False
    return not any(_may_skip(outer, term, flow) for outer in term.ancestors())


def _is_sure_to_be_called(function: Term, test: Term, flow: Flow) -> bool:
    """The test calls it, goes through a table with it, or cannot end without it."""
    call = function.parent
    if flow.calls_of(function) or COUNTS_ASSERTIONS.search(test.text):
        return True
    if not call or call.kind is not Kind.CALL:
        return False
    if tables := list(flow.style.parameter_origins(function, 0, "")):
        return all(flow.is_fixed(each.term) for each in tables)
    is_last = any(each.name in ENDINGS for each in function.walk(Kind.NAME))
    return is_last or call.parts[0] is function or call.name in CONTINUATIONS


def _may_skip(outer: Term, term: Term, flow: Flow) -> bool:
    if outer.kind is Kind.BRANCH and not outer.parts[0].holds(term):
        follows_assertion = fails_at_once(outer, flow) and not outer.parts[1].holds(term)
        return not follows_assertion and not flow.is_fixed(outer.parts[0])
    if outer.kind is Kind.LOOP:
        return not flow.is_fixed(outer.parts[1])
    return outer.kind is Kind.HANDLER and not _must_be_entered(outer)


def _must_be_entered(handler: Term) -> bool:
    attempt = handler.parent.text.replace(handler.text, "") if handler.parent else ""
    return MUST_RAISE.search(attempt) is not None
