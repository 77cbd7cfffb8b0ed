"""The verdict on a reply, from the stance that it takes on each value."""

from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate
from typing import Any, get_args

from curator.chat.answers.answer import Answer, Kind, Value, checked
from curator.chat.answers.normalise import normalise
from curator.chat.answers.old_amounts import find_amounts
from curator.chat.answers.old_names import find_names, spelling
from curator.chat.answers.reading import Claim, read
from curator.chat.answers.rivals import find_rival
from curator.chat.answers.stance import ASIDE, FIRM, OPEN
from curator.chat.answers.totals import misplaced_total
from curator.contract import BadInput, Verdict
from curator.files import unknown, validate

LONGEST_REPLY = 1_000_000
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
    if not isinstance(answer, Answer):
        answer = validate(Answer, dict(answer) if isinstance(answer, Mapping) else answer, "answer")
    kind = answer.type
    right = _key(answer.value)
    parts = [*map(_key, _values(kind, components, "components"))]
    parts += [key for key in map(_key, answer.allow_extra) if key not in parts]
    wrong = {*map(_key, _values(kind, distractors, "distractors"))} - {right, *parts}
    working = set(parts) - {right}
    if len(parts) > 2 and kind != "text":
        working |= {round(total, 6) for total in accumulate(map(float, parts))} - wrong - {right}

    plain, claims = _claims(kind, text, {right, *wrong, *working}, working)
    own = [claim for claim in claims if claim.mention.value == right and not claim.mention.unit]
    fault = _fault_with_answer(own) if own else "does not give it"
    if not fault:
        rival = find_rival(claims, own, working, wrong)
        if rival:
            fault = f"also puts forward {plain[rival.mention.start : rival.mention.end][:60]!r}"
        elif kind != "text":
            fault = misplaced_total(claims, own, working, set(parts))
    if fault:
        return Verdict(False, f"the answer is {answer.value!r}, and the reply {fault}")
    return Verdict(True, f"the reply asserts {answer.value!r}")


def asserted_values(kind: str, text: str, candidates: Iterable[Value] = ()) -> list[Value]:
    """The values that `text` puts forward or offers as possible, once each and in order.

    Amounts are found with or without `candidates`. Text values are found only among them.
    """
    if kind not in _KINDS:
        raise BadInput(unknown("answer type", kind, _KINDS))
    given = {_key(value): value for value in _values(kind, candidates, "candidates")}
    _, claims = _claims(kind, text, set(given))
    offered = (claim.mention for claim in claims if claim.stance in FIRM or claim.stance in OPEN)
    keys = dict.fromkeys(mention.value for mention in offered if not mention.minor)
    return [given.get(key, key) for key in keys if kind != "text" or key in given]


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
        raise BadInput(f"text value {value!r}: nothing is left of it once markdown is read")
    return key


def _claims(
    kind: str, text: str, listed: set[Value], parts: Collection[Value] = ()
) -> tuple[str, list[Claim]]:
    if not isinstance(text, str):
        raise BadInput(f"text: expected a string, not {type(text).__name__}")
    if len(text) > LONGEST_REPLY:
        raise BadInput(f"text: longer than the limit of {LONGEST_REPLY:,} characters")
    plain = normalise(text)
    if kind == "text":
        mentions = find_names(plain, map(str, listed))
    else:
        mentions = find_amounts(plain, kind == "money", listed)
    for mention in mentions:
        mention.part = mention.value in parts
    return plain, read(plain, mentions, kind == "text") if mentions else []


def _fault_with_answer(own: list[Claim]) -> str:
    """The last word on the answer has to assert it."""
    telling = [claim for claim in own if claim.stance != ASIDE] or own
    last = telling[-1]
    if last.stance not in FIRM:
        return f"gives it, but it is {last.stance}"
    return ""
