"""Compares what a field says with what is true."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from curator.chat.answers.answer import Value
from curator.chat.answers.fields.form import Form, Unreadable
from curator.chat.answers.fields.reading import FieldReading, read_field
from curator.chat.answers.names import spelling
from curator.contract import BadInput, Verdict


def match_field(
    form: Form,
    text: str,
    answer: Value | None,
    components: Sequence[Value] = (),
    channels: Collection[str] = (),
) -> Verdict:
    """Whether `text` is in the form, gives the answer, and says nothing false beside it."""
    if form.parts and len(form.parts) != len(components):
        raise BadInput(f"a field with {len(form.parts)} parts needs as many components")
    said = _reading(form, text, tuple(channels))
    if fault := said if isinstance(said, str) else _falsehood(form, said, answer, components):
        wanted = "nothing" if answer is None else f"just {answer!r}"
        return Verdict(False, f"wanted {wanted}, and the text {fault}")
    return Verdict(True, f"the text gives {answer!r}")


@lru_cache(maxsize=256)
def _reading(form: Form, text: str, channels: tuple[str, ...]) -> FieldReading | str:
    """What a text says, or why it cannot be read. A task's episodes write the same few texts."""
    try:
        return read_field(form, text, channels)
    except Unreadable as unreadable:
        return str(unreadable)


def _falsehood(form: Form, said: FieldReading, answer: Value | None, parts: Sequence[Value]) -> str:
    def key(value: Value | None) -> Value | None:
        if isinstance(value, str):
            return spelling(value) if form.kind == "text" else value
        return value and round(value, 6)

    if said.value != key(answer):
        return f"gives {said.value!r}"
    if others := [name for name in said.sources if name not in form.sources]:
        return f"names ~{others[0]}, where it is not recorded"
    if any(value != key(form.former) for value in said.former):
        return "gives a wrong former value"
    amounts = sorted(term.amount for term in said.working)
    misnamed = any(part is not None and key(parts[part]) != amount for amount, part in said.working)
    if misnamed or (amounts and amounts != sorted(round(float(part), 6) for part in parts)):
        return "shows false working"
    return ""
