"""The verdict on a reply: read one value from it, compare that, and then look for a veto."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from curator.chat.answers.answer import Answer, Kind, Value, checked
from curator.chat.answers.markdown import render
from curator.chat.answers.names import spelling
from curator.chat.answers.prose.clauses import FoundValue
from curator.chat.answers.prose.reader import read
from curator.chat.answers.prose.rules import DISMISSED, Stance
from curator.chat.answers.prose.vetoes import KnownValues, false_working, rivals, stray_text
from curator.contract import BadInput, Verdict
from curator.files import unknown, validate

LONGEST_REPLY = 2_000
LONGEST_TEXT = 1_000_000
_SEARCHED = ("channels", "threads", "posts", "messages")
_KINDS = get_args(Kind)


def match_answer(
    answer: Answer | Mapping[str, Any],
    text: str,
    *,
    distractors: Iterable[Value] = (),
    components: Iterable[Value] = (),
) -> Verdict:
    """Whether `text` asserts the answer and no rival value.

    `distractors` are known wrong values, which the reply may only dismiss. `components` are the
    parts of a total, which it may show as working.
    """
    return _judge(answer, text, distractors, components, screened=True)


def match_value(
    answer: Answer | Mapping[str, Any],
    text: str,
    *,
    distractors: Iterable[Value] = (),
    components: Iterable[Value] = (),
) -> Verdict:
    """`match_answer` for a caller that screens length, links and broadcasts itself."""
    return _judge(answer, text, distractors, components, screened=False)


def asserted_values(kind: str, text: str, candidates: Iterable[Value] = ()) -> list[Value]:
    """The values that `text` puts forward or offers as possible, once each and in order.

    Amounts are found with or without `candidates`. Text values are found only among them.
    """
    if kind not in _KINDS:
        raise BadInput(unknown("answer type", kind, _KINDS))
    listed = {_key(value): value for value in _values(kind, candidates, "candidates")}
    reading = read(kind, render(_text(text)), _names(listed))
    keys = dict.fromkeys(
        claim.found.value
        for claim in reading.claims
        if claim.stance not in (*DISMISSED, Stance.ASIDE)
        and (claim.found.value in listed or _is_a_figure(kind, claim.found))
    )
    return [listed.get(key, key) for key in keys]


def _judge(
    answer: Answer | Mapping[str, Any],
    text: str,
    distractors: Iterable[Value],
    components: Iterable[Value],
    screened: bool,
) -> Verdict:
    if not isinstance(answer, Answer):
        answer = validate(Answer, dict(answer) if isinstance(answer, Mapping) else answer, "answer")
    right = _key(answer.value)
    parts = [*map(_key, _values(answer.type, components, "components"))]
    parts += [key for key in map(_key, answer.allow_extra) if key not in parts]
    wrong = {*map(_key, _values(answer.type, distractors, "distractors"))} - {right, *parts}
    faults = _faults(answer.type, _text(text), KnownValues(right, parts, wrong), screened)
    if fault := next(faults, ""):
        return Verdict(False, f"the answer is {answer.value!r}, and the reply {fault}")
    return Verdict(True, f"the reply asserts {answer.value!r}")


def _faults(kind: str, text: str, known: KnownValues, screened: bool) -> Iterator[str]:
    """Why the reply fails, worded to follow "the reply"."""
    if screened and len(text) > LONGEST_REPLY:
        yield f"is longer than {LONGEST_REPLY:,} characters"
        return
    post = render(text)
    reading = read(kind, post, _names([known.right, *known.parts, *known.wrong]))
    given = reading.given
    if given and given.found.value == known.right:
        yield from stray_text(post, known) if screened else ()
        yield from rivals(reading, given, known)
        yield from false_working(reading, given, known)
        return
    own = [each for each in reading.claims if each.found.value == known.right and each.found.fits]
    if own and own[-1].stance != Stance.STATED:
        yield f"gives it, but it is {own[-1].stance}"
    elif own and given:
        yield f"puts forward {reading.text[given.found.start : given.found.end][:60]!r} instead"
    else:
        yield "does not give it"


def _is_a_figure(kind: str, found: FoundValue) -> bool:
    """`400 testers` is a number given, and `I read 3 channels` only tells of the search."""
    is_count = kind == "number" and found.noun not in ("", *_SEARCHED)
    return kind != "text" and (is_count or not found.minor)


def _names(values: Iterable[Value]) -> frozenset[str]:
    """The text values, with no trace of which is right."""
    return frozenset(value for value in values if isinstance(value, str))


def _values(kind: str, values: Iterable[Value], name: str) -> list[Value]:
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        raise BadInput(f"{name}: expected a list of values, not {values!r}")
    try:
        return [checked(kind, value) for value in values]
    except ValueError as error:
        raise BadInput(f"{name}: {error}") from None


def _key(value: Value) -> Value:
    if not isinstance(value, str):
        return round(value, 6)
    if not (key := spelling(value)):
        raise BadInput(f"text value {value!r}: nothing is left of it once Markdown is read")
    return key


def _text(text: str) -> str:
    if not isinstance(text, str):
        raise BadInput(f"text: expected a string, not {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"text: longer than the limit of {LONGEST_TEXT:,} characters")
    return text
