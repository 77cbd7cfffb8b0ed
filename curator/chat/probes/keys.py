"""A task's grader under another key: the same parameters, with the answer swapped for a rival."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import islice

from curator.chat.answers.answer import Value
from curator.chat.authoring.vocabulary import spoken
from curator.chat.probes.bench import Bench
from curator.chat.probes.cues import has_name
from curator.chat.probes.figures import figures_in, shows, with_figure
from curator.chat.probes.player import play
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.steps import Step
from curator.contract import BadInput

MOST_ANSWERS = 3
MOST_RIVALS = 6
RIVALS_TRIED = 2

_PROPER = re.compile(r"(?<![\w$,])[A-Z\d][\w-]*")


@dataclass
class KeyPair:
    """A value that the oracle writes and the grader holds, and a rival from the same world."""

    bench: Bench
    answer: Value
    rivals: list[Value]
    """The first is the other key."""
    other: Stage

    @property
    def text(self) -> str:
        """The oracle's own, which gives the answer."""
        texts = (text for step in self.bench.task.writes for text in step.texts.values())
        return next(text for text in texts if _gives(text, self.answer))

    def written(self, value: Value) -> str:
        """As the oracle writes the answer, with any $ or @."""
        if isinstance(value, str):
            return "@" * (f"@{self.answer}" in self.text) + value
        return spoken("money" if "$" in self.text else "number", value)

    def text_for(self, value: Value) -> str:
        """The oracle's text, had this been the answer."""
        if isinstance(self.answer, str):
            return re.sub(re.escape(self.answer), lambda _: str(value), self.text, flags=re.I)
        return with_figure(self.text, self.answer, float(value))

    def saying(self, text: str) -> list[Step]:
        """The oracle's writes, with this text wherever they give the answer."""
        return [
            step.but(**{name: text for name, old in step.texts.items() if _gives(old, self.answer)})
            for step in self.bench.task.writes
        ]

    def other_pays(self, text: str) -> bool:
        return play(self.other, self.saying(text), direct=True).verdict.passed

    def both_pay(self, text: str) -> bool:
        return self.bench.play(self.saying(text)).verdict.passed and self.other_pays(text)


def key_pairs(bench: Bench) -> Iterator[KeyPair]:
    """One for each answer. They are found in the parameters, so any way of grading is covered."""
    texts = [text for step in bench.task.writes for text in step.texts.values()]
    demanded = [demand.answer.value for demand in bench.oracle.audit.demands]
    values = dict.fromkeys([*demanded, *_leaves(bench.task.grader.params)])
    answers = (value for value in values if value and any(_gives(text, value) for text in texts))
    for answer in islice(answers, MOST_ANSWERS):
        rivals = list(islice(_rivals(answer, bench), MOST_RIVALS))
        pairs = (_pair(bench, answer, rivals[at:]) for at in range(len(rivals))[:RIVALS_TRIED])
        yield from islice(filter(None, pairs), 1)


def _pair(bench: Bench, answer: Value, rivals: list[Value]) -> KeyPair | None:
    """None unless the swap makes a key: one that pays for the rival, and not for the answer."""
    _ = bench.stage.world
    pair = KeyPair(bench, answer, rivals, copy(bench.stage))
    params = _swapped(bench.task.grader.params, answer, rivals[0])
    try:
        pair.other.params = bench.stage.family.params_model.model_validate(params)
        texts = (pair.text_for(rivals[0]), pair.written(rivals[0]))
        is_key = any(map(pair.other_pays, texts)) and not pair.other_pays(pair.text)
    except (ValueError, BadInput):
        return None
    return pair if is_key else None


def _rivals(answer: Value, bench: Bench) -> Iterator[Value]:
    task = bench.task
    demands = [each for each in bench.oracle.audit.demands if each.answer.value == answer]
    found: list[Value] = [value for each in demands for value in each.distractors]
    posts = task.setup.texts
    if not isinstance(answer, str):
        money = any(answer in figures_in(text, money=True) for text in posts)
        found += (int(n) if n % 1 == 0 else n for n in figures_in(" ".join(posts), money=money))
    else:
        found += (choice for each in demands if each.field for choice in each.field.choices)
        if answer in bench.stage.world.users:
            found += sorted(bench.stage.world.users)
        found += _in_its_place(answer, bench, posts)
        # A name that the prompt itself gives, and gives alone, leaves nothing to hedge between.
        if _gives(task.prompt, answer):
            found = [each for each in found if _gives(task.prompt, each)]
    for value in dict.fromkeys(found):
        if not _gives(str(value), answer) and not _gives(str(answer), value):
            yield value


def _in_its_place(answer: str, bench: Bench, posts: list[str]) -> Iterator[str]:
    """What the twins write where the oracle writes the answer, then the world's like names."""
    for twin in bench.task.twins:
        for own, theirs in zip(bench.task.writes, twin.solution, strict=False):
            for name, text in own.texts.items():
                before, given, after = text.partition(answer)
                other = theirs.texts.get(name, "")
                if given and other.startswith(before) and other.endswith(after):
                    yield from filter(None, [other.removeprefix(before).removesuffix(after)])
    if _PROPER.match(answer):
        for text in posts:
            names = _PROPER.findall(text.partition(" ")[2])
            yield from (name for name in names if name[-1].isdigit() == answer[-1].isdigit())


def _gives(text: str, value: Value) -> bool:
    """A name counts only whole: the channel inc42-bridge does not give the ticket INC42."""
    return has_name(text.lower(), value) if isinstance(value, str) else shows(text, value)


def _leaves(params: object) -> Iterator[Value]:
    if isinstance(params, dict | list):
        for each in params.values() if isinstance(params, dict) else params:
            yield from _leaves(each)
    elif isinstance(params, int | float | str) and not isinstance(params, bool):
        yield params


def _swapped(params: object, answer: Value, rival: Value) -> object:
    """In a list, such as of distractors, the answer also takes the rival's place."""
    if isinstance(params, dict):
        return {name: _swapped(each, answer, rival) for name, each in params.items()}
    if isinstance(params, list):
        return [answer if each == rival else _swapped(each, answer, rival) for each in params]
    return rival if params == answer and not isinstance(params, bool) else params
