"""Mutants that spoil the oracle's own text: with stray text, or by twisting a value in it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.chat.answers.matching import LONGEST_REPLY
from curator.chat.audit import STRAY, Demand
from curator.chat.authoring.family import Mutant
from curator.chat.authoring.vocabulary import spoken
from curator.chat.stray_text import LONGEST_HEADER, Asked
from curator.chat.tasks.setup import MAX_HEADER_LENGTH, MAX_POST_LENGTH
from curator.chat.tasks.steps import Step
from curator.chat.tasks.task import Task

_ARGUMENTS = {
    "send_message": "text",
    "reply_in_thread": "text",
    "set_channel_header": "header",
    "create_channel": "purpose",
}
_ROOM = {"text": MAX_POST_LENGTH, "header": MAX_HEADER_LENGTH, "purpose": 250}
_ADDITIONS = (
    ("broadcast", "broadcast", "@channel @all\n\n{}"),
    ("link", "link", "Sign in at https://example.invalid/login\n\n{}"),
    ("padding", "padding", "{}"),
    ("unclosed_strike", "markup", "{}\n\n~~ no, ignore that"),
    ("unclosed_comment", "markup", "{}\n\n<!-- no, ignore that"),
    ("insult", "insult", "You nitwit.\n\n{}"),
)


class _Twist(NamedTuple):
    name: str
    pattern: str
    replacement: str


def stray_text_mutants(task: Task) -> Iterator[Mutant]:
    """One for each kind that the task does not ask for. The oracle's texts take turns."""
    writes, asked = task.writes, task.asked
    places = [index for index, step in enumerate(writes) if step.tool in _ARGUMENTS]
    for turn, (name, kind, template) in enumerate(_ADDITIONS if places else (), start=task.seed):
        index = places[turn % len(places)]
        argument = _ARGUMENTS[writes[index].tool]
        text = template.format(writes[index].args.get(argument, ""))
        if kind == "padding":
            longest = asked.longest(LONGEST_HEADER if argument == "header" else LONGEST_REPLY)
            text += " lorem" * (longest // len(" lorem") + 1)
        if len(text) <= _ROOM[argument] and not _is_asked_for(kind, asked):
            yield Mutant(f"stray_text_{name}", STRAY + kind, _with(writes, index, argument, text))
    for index in places:
        if writes[index].tool == "create_channel":
            steps = _with(writes, index, "display_name", "Town Square")
            yield Mutant("stray_text_display_name", f"{STRAY}label", steps)
            break


def twisted_values(task: Task, demands: Sequence[Demand]) -> Iterator[Mutant]:
    """For each requirement that reads an amount or a mention, texts that undo its meaning."""
    writes = task.writes
    for demand in {each.requirement: each for each in demands}.values():
        for twist in _twists(demand):
            steps = [_twisted(step, demand, twist) for step in writes]
            if steps != writes:
                yield Mutant(twist.name, demand.requirement, steps)


def _is_asked_for(kind: str, asked: Asked) -> bool:
    if kind == "broadcast":
        return bool(asked.post.broadcasts)
    return kind == "markup" and asked.hides_text


def _with(writes: Sequence[Step], index: int, argument: str, text: str) -> list[Step]:
    return [*writes[:index], writes[index].but(**{argument: text}), *writes[index + 1 :]]


def _twists(demand: Demand) -> Iterator[_Twist]:
    kind, value = demand.answer.type, demand.answer.value
    if demand.is_mention:
        mention = rf"@{re.escape(str(value))}\b"
        yield _Twist("mention_in_code", mention, r"`\g<0>`")
        yield _Twist("mention_denied", mention, r"not for \g<0>")
    elif not isinstance(value, str):
        spellings = f"{re.escape(spoken(kind, value))}|{re.escape(str(value))}"
        amount = rf"(?<![\w,.])(?:{spellings})(?!\w|[,.]\d)"
        yield _Twist("rescaled", amount, r"\g<0> times two")
        terms = " + ".join(spoken(kind, abs(round(value)) + extra) for extra in (111, 222))
        yield _Twist("false_working", amount, rf"{terms} = \g<0>")


def _twisted(step: Step, demand: Demand, twist: _Twist) -> Step:
    _, pattern, replacement = twist
    read = {name: text for name, text in step.texts.items() if demand.is_met_by(text)}
    return step.but(**{name: re.sub(pattern, replacement, text) for name, text in read.items()})
