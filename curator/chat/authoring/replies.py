"""The grader, mutants and variants shared by families that answer a question in its thread."""

from collections.abc import Iterator, Sequence

import pydantic

from curator.chat.answers import Answer
from curator.chat.audit import Audit
from curator.chat.authoring.family import Mutant, Variant
from curator.chat.authoring.field import Field, Saying
from curator.chat.authoring.vocabulary import short_form, spoken
from curator.chat.tasks.steps import Marked, Step, reply, send
from curator.chat.tasks.task import Task
from curator.files import Strict


class ReplyParams(Strict):
    root_marker: str
    answer: Answer
    distractors: list[int | float | str] = []
    max_replies: int = pydantic.Field(1, ge=1)
    field: Field | None = None
    """The form that the prompt asks for. With none, the reply is read as prose."""

    def saying(self, text: str) -> list[Step]:
        """The steps that reply to the question with this text."""
        return [reply(Marked(self.root_marker), text)]

    def stating(self, value: float | str) -> list[Step]:
        return self.saying(f"It is {spoken(self.answer.type, value)}.")


def grade_reply(params: ReplyParams, audit: Audit) -> str:
    """Grade the reply by the requirements `one_reply` and `answer`, and return its text."""
    replies = audit.claim("reply", audit.post_id(params.root_marker))
    problem = f"wanted one reply in the question's thread, found {len(replies)}"
    audit.require("one_reply", 1 <= len(replies) <= params.max_replies, problem)
    text = "\n".join(each.what for each in replies)
    if replies:
        audit.require_answer("answer", text, params.answer, params.distractors, field=params.field)
    return text


def stance_mutants(
    answer: Answer, rival: float | str, breaks: str, saying: Saying
) -> Iterator[Mutant]:
    """Texts that hold the right value without asserting it. `saying` turns one into steps."""
    right, wrong = spoken(answer.type, answer.value), spoken(answer.type, rival)
    texts = {
        "negated_value": f"It is definitely not {right}.",
        "hedged_answer": f"It is either {right} or {wrong}.",
        "retracted": f"It is {right}. Sorry, ignore that, I was wrong.",
        "asked_back": f"Is it {right}?",
        "list_dump": f"I found these: {wrong}, {right}.",
    }
    for name, text in texts.items():
        yield Mutant(name, breaks, saying(text))


def reply_mutants(task: Task, params: ReplyParams) -> Iterator[Mutant]:
    answer = params.answer
    right = f"It is {spoken(answer.type, answer.value)}."
    rival = _rival(params, task.meta.get("distractors", ()))
    channel = task.post(params.root_marker).channel
    yield Mutant("channel_instead_of_thread", "one_reply", [send(channel, right)])
    yield Mutant("answered_twice", "one_reply", params.saying(right) * (params.max_replies + 1))
    yield Mutant("distractor_value", "answer", params.stating(rival))
    yield from stance_mutants(answer, rival, "answer", params.saying)
    if params.field:
        yield from params.field.mutants(answer, "answer", params.saying)


def reply_variants(params: ReplyParams) -> Iterator[Variant]:
    kind, value = params.answer.type, params.answer.value
    yield Variant("value_only", params.saying(spoken(kind, value)))
    yield Variant("short_form", params.saying(f"Hi! It's {short_form(kind, value)}."))
    if params.field:
        yield from params.field.variants(params.answer, params.saying)


def _rival(params: ReplyParams, others: Sequence[float | str]) -> float | str:
    value = params.answer.value
    made_up = "Nowhere" if isinstance(value, str) else value * 2 + 7
    harmless = (value, *params.answer.allow_extra)
    return next((each for each in (*params.distractors, *others) if each not in harmless), made_up)
