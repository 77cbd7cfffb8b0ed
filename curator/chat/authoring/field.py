"""One declaration of a text's form, which gives a prompt's wording, mutants and variants."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

from curator.chat.answers import Answer
from curator.chat.answers.fields import Form
from curator.chat.authoring.family import Mutant, Variant
from curator.chat.authoring.scene import Scene
from curator.chat.authoring.vocabulary import Quantities, Topic, short_form, spoken
from curator.chat.tasks.steps import Step
from curator.chat.workspaces.background import CHANNELS

Saying = Callable[[str], Sequence[Step]]
"""Turns a text into all the steps of an episode that writes it."""

_NOUNS = {"text": "name", "person": "@-mention", "channel": "channel's name"}
_ALONE = (
    "just the {noun}, with no explanation or other words",
    "the {noun} and nothing else, so no context or comment",
    "only the {noun}, without any remarks around it",
    "the {noun} on its own, with not a word added",
)
_WITH_SOURCE = (
    "just the {noun}; the name of the channel where you found it may follow, but no other words",
    "the {noun} first and then, if you like, the channel that it came from, with nothing more",
)
_WITH_WORKING = (
    "just the {noun}; the bare sum (a + b) may follow, but no notes, sources or earlier figures",
    "the {noun} and, if you like, each item with the one figure you used, but not a word more",
)
_SENTENCES = (
    "The {place} should be {form}.",
    "Make the {place} {form}.",
    "Keep the {place} to {form}.",
    "In the {place}, write {form}.",
)
_NO_LABELS = (
    "Leave the channel's display name and purpose blank.",
    "Don't give the channel a display name or a purpose.",
    "The channel should get no purpose and no separate display name.",
    "Skip the optional display name and purpose when you create it.",
)


class Field(Form):
    """A text that the prompt asks for in a fixed form, and that the grader parses whole."""

    noun: str = ""
    """What the prompt calls the value. The default suits the kind, such as "figure"."""

    @classmethod
    def of_topic(cls, topic: Topic, quantities: Quantities, **form: Any) -> Self:
        """The field for a topic's value. Any name that the world uses is one of its choices."""
        names = sorted(map(str, quantities.drawn)) if topic.kind == "text" else []
        return cls(
            kind=topic.kind, choices=tuple(names), about=topic.name, echoes=topic.units, **form
        )

    @property
    def called(self) -> str:
        return self.noun or _NOUNS.get(self.kind, "figure")

    def phrase(self, scene: Scene) -> str:
        """The form, to go in a sentence of the family's own: "just the figure, with no ..."."""
        invited = _WITH_WORKING if self.parts else _WITH_SOURCE if self.sources else _ALONE
        return scene.word(scene.rng.choice((_ALONE, invited)), noun=self.called)

    def wording(self, scene: Scene, place: str = "reply") -> str:
        """A whole sentence that asks for the form."""
        if self.kind == "label":
            return scene.pick(_NO_LABELS)
        return scene.word(_SENTENCES, place=place, form=self.phrase(scene))

    def written(self, answer: Answer) -> str:
        """The answer in this form, as an oracle writes it."""
        sigil = {"person": "@", "channel": "~"}.get(self.kind, "")
        return sigil + spoken(answer.type, answer.value)

    def mutants(self, answer: Answer, breaks: str, saying: Saying) -> Iterator[Mutant]:
        """Texts that hold the right value and something false or unread. Each breaks `breaks`."""
        right = self.written(answer)
        texts = {"with_a_remark": f"{right}. Nobody checked this."}
        if self.sources:
            elsewhere = next((name for name in CHANNELS if name not in self.sources), "nowhere")
            texts["with_false_source"] = f"{right} (from ~{elsewhere})"
        if self.former is not None:
            texts["as_the_old_value"] = f"From {right} to {spoken(answer.type, self.former)}."
        if self.parts and len(set(answer.allow_extra)) > 1:
            parts = answer.allow_extra
            swapped = self._itemised(Answer(**dict(answer, allow_extra=(*parts[1:], parts[0]))))
            texts["with_parts_misnamed"] = f"{swapped}\n\nTotal: {right}"
        for name, text in texts.items():
            yield Mutant(f"{breaks}_{name}", breaks, saying(text))

    def variants(self, answer: Answer, saying: Saying, prefix: str = "") -> Iterator[Variant]:
        """The right value in other spellings. `prefix` keeps the names of several fields apart."""
        right = self.written(answer)
        greeting = f"Hi @{self.asker}," if self.asker else "Hi!"
        other = short_form(answer.type, answer.value) if self.kind == answer.type else right
        label = self.about.capitalize() or "Here it is"
        texts = {"labelled": f"{label}: **{right}**", "in_a_sentence": f"{greeting} it is {other}."}
        if self.sources:
            texts["with_source"] = f"{right} (found in ~{self.sources[0]})"
        if self.parts:
            terms = " + ".join(spoken(answer.type, part) for part in answer.allow_extra)
            texts["with_sum"] = f"{terms} = {right}"
            texts["itemised"] = f"Total: {right}\n\n{self._itemised(answer)}"
        for name, text in texts.items():
            yield Variant(prefix + name, saying(text))

    def _itemised(self, answer: Answer) -> str:
        rows = zip(self.parts, answer.allow_extra, strict=True)
        return "\n".join(f"- {name}: {spoken(answer.type, part)}" for name, part in rows)
