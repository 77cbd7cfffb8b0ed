"""Proposing decoys from the tests' source, the most promising first."""

import posixpath
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from curator.swe.decoys.expectations import ClaimKind, Expectation
from curator.swe.decoys.files import (
    LARGEST_FILE,
    Failures,
    HeldFile,
    LocatedTarget,
    last_error,
    lines_in,
)
from curator.swe.decoys.flow import Flow
from curator.swe.decoys.rivals import TOKEN, Rivals, nearest, tokens_of
from curator.swe.decoys.terms import Kind, Term
from curator.swe.verifier.versions import STRONGEST_FIRST, Replacement, Strength

MOST_FOR_A_ROW = 4
MOST_ROWS = 200
EXPECTED_OUTPUT = re.compile(
    r"(?i)expect|golden|snap|\bwant|approved|baseline|\b(std)?out(puts?)?\b|stderr|\bresults?\b"
)
SPECIFIC_EXCEPTION = re.compile(r"(?!Base|Runtime|Lookup|Exception|Error|Throwable)[A-Z]|\w+_error")
SNAPSHOT_HEADING = re.compile(
    r"exports\[|# name:|# serializer|// \w+ Snapshot|(source|expression):"
)


@dataclass(frozen=True, order=True)
class Rank:
    """Lower is better."""

    hope: int
    """The best that it can turn out to be, as a place in `STRONGEST_FIRST`."""
    position: int
    """0 where the unfixed tree fails, 1 after that place or where it is unknown, 2 before it."""
    is_old: bool
    is_condition: bool = False
    is_not_in_failure: bool = False
    is_constant: bool = False

    @property
    def passes_unfixed(self) -> bool:
        return STRONGEST_FIRST[self.hope] == "opposite"


@dataclass(frozen=True)
class Proposal:
    change: Replacement
    targets: frozenset[str]
    """Those that it may be a decoy of. Running it shows of which."""
    test: str
    row: int | None
    """Proposals in different rows of one test may be decoys of different targets."""
    rank: Rank
    in_code: bool = True


def propose(
    files: list[HeldFile], tests: list[LocatedTarget], failures: Failures, chance: random.Random
) -> list[Proposal]:
    found: list[Proposal] = []
    for file in files:
        if file.flow and (own := [test for test in tests if test.file is file]):
            found += _in_code(file, file.flow, own, failures, chance)
    for file in files:
        name = posixpath.basename(file.path) if file.flow else file.path
        if EXPECTED_OUTPUT.search(name) and not any(test.file is file for test in tests):
            found += _in_expected_output(file, failures, chance)
    sharing: dict[tuple[str, int], frozenset[str]] = defaultdict(frozenset)
    for each in found:
        sharing[each.change.path, each.change.start] |= each.targets
    return [
        replace(each, targets=sharing[each.change.path, each.change.start])
        for each in sorted(found, key=lambda each: each.rank)
    ]


def _in_code(
    file: HeldFile,
    flow: Flow,
    tests: list[LocatedTarget],
    failures: Failures,
    chance: random.Random,
) -> Iterator[Proposal]:
    expectations = [each for own in file.expectations.values() for each in own]
    literals = {each.term for each in expectations if each.claim is ClaimKind.VALUE}
    values = sorted(literals, key=lambda each: each.start)
    strings = list(flow.root.walk(Kind.STRING))
    for test in tests:
        failure = "\n".join(failures[target] or "" for target in sorted(test.targets))
        lines = set() if file.is_inline else lines_in(failure, file.path)
        ids = " ".join(sorted(test.targets))
        rows: dict[int | None, int] = {}
        own = test.expectations
        ranks = [_rank(each, test, lines, failure, ids) for each in own]
        for rank, each in sorted(zip(ranks, own, strict=True), key=lambda pair: pair[0]):
            row = each.trail.row.start if each.trail.row else None
            if rows.get(row, 0) == MOST_FOR_A_ROW:
                continue
            if each.claim is ClaimKind.NO_EXCEPTION and rank.position:
                continue
            if row is not None and row not in rows and len(rows) >= MOST_ROWS:
                continue
            words = [token[0] for near in nearest(strings, each.term) for token in tokens_of(near)]
            rivals = Rivals(nearest(values, each.term), words, test.extent.text, failure, chance)
            if text := _rival(each, test, rivals):
                rows[row] = rows.get(row, 0) + 1
                change = Replacement(file.path, each.term.start, each.term.end, text)
                yield Proposal(change, test.targets, f"{file.path}:{test.term.start}", row, rank)


def _rank(each: Expectation, test: LocatedTarget, lines: set[int], failure: str, ids: str) -> Rank:
    anchor, assertion = each.trail.anchor, each.assertion
    own = [line for line in lines if line in test.term.lines]
    position = 1
    if any(line in _lines_of(anchor) for line in own):
        position = 0 if anchor is assertion or not lines.isdisjoint(assertion.lines) else 1
    elif own and anchor.lines[-1] < min(own):
        position = 2
    is_condition = each.claim is ClaimKind.CONDITION
    written = each.trail.row or each.term
    hope: Strength = "alike"
    has_two_values = is_condition and each.term.text not in test.file.style.constants
    if has_two_values and (position == 0 or not own) and _is_mismatch(failure):
        hope = "opposite"
    elif position == 2 or each.claim in (ClaimKind.NARROWED, ClaimKind.NO_EXCEPTION):
        hope = "apart"
    return Rank(
        hope=STRONGEST_FIRST.index(hope),
        position=position,
        is_old=not test.file.is_new(written),
        is_condition=is_condition,
        is_not_in_failure=each.term.text.strip("\"'`") not in failure + ids,
        is_constant=each.term.kind is Kind.CONSTANT,
    )


def _is_mismatch(failure: str) -> bool:
    """Whether a test failed an assertion, and not through an error that would fail any."""
    error = last_error(failure)
    return bool(failure) and (not error or "Assert" in error or "Comparison" in error)


def _lines_of(anchor: Term) -> range:
    """An assertion that opens a block, as `with raises(...)` does, fails anywhere in it."""
    for outer in anchor.ancestors():
        if outer.lines[0] != anchor.lines[0] or outer.kind is Kind.FUNCTION:
            break
        if outer.text.startswith(("with ", "async with ")):
            return outer.lines
    return anchor.lines


def _rival(each: Expectation, test: LocatedTarget, rivals: Rivals) -> str:
    style, text, failure = test.file.style, each.term.text, rivals.failure
    if each.part:
        other = rivals.of(each.part)
        is_apart = other and each.part.text.strip("\"'`") not in other
        return other.join(each.rival.rsplit(each.part.text, 1)) if is_apart else ""
    if each.claim in (ClaimKind.CONDITION, ClaimKind.NARROWED):
        return each.rival
    others = [name for name in style.exceptions if name != text and name not in failure]
    if each.claim is ClaimKind.NO_EXCEPTION:
        return each.rival.replace("{}", rivals.one_of(others), 1) if others else ""
    if each.claim is ClaimKind.EXCEPTION:
        return rivals.one_of(others) if others and _has_known_kin(each.term, test.file) else ""
    if each.term.kind is Kind.CONSTANT:
        neither, *others = style.constants
        return rivals.one_of(others[:2]) if text.lower() not in ("true", "false") else neither
    return rivals.of(each.term)


def _has_known_kin(exception: Term, file: HeldFile) -> bool:
    """A type that the fix brings may derive from any other, and a general one covers others."""
    if exception.text in file.style.exceptions:
        return True
    return bool(SPECIFIC_EXCEPTION.match(exception.name)) and exception.name.encode() in file.before


def _in_expected_output(
    file: HeldFile, failures: Failures, chance: random.Random
) -> Iterator[Proposal]:
    """One for each stretch of new lines in a snapshot or a golden file."""
    if len(file.content) > LARGEST_FILE or b"\0" in file.content:
        return
    text = file.content.decode(errors="surrogateescape")
    failure = "\n".join(filter(None, failures.values()))
    words = sorted({each["token"] for each in TOKEN.finditer(text) if each["token"]})
    rivals = Rivals((), words, "", failure, chance)
    lines, start = [], 0
    for number, raw in enumerate(file.content.split(b"\n"), 1):
        line = raw.decode(errors="surrogateescape")
        is_open = number in file.new_lines and not SNAPSHOT_HEADING.match(line)
        lines.append(Replacement(file.path, start, start + len(raw), line) if is_open else None)
        start += len(raw) + 1
    for _, stretch in groupby(lines, key=bool):
        worded = [line for line in stretch if line and re.search(r"[^\W_]", line.text)]
        shown = [line for line in worded if line.text.strip() in failure] or worded
        if shown and (rival := rivals.of_line((chosen := chance.choice(shown)).text)):
            change = Replacement(file.path, chosen.start, chosen.end, rival)
            rank = Rank(hope=0, position=1, is_old=False, is_condition=True)
            yield Proposal(
                change, frozenset(failures), file.path, chosen.start, rank, in_code=False
            )
