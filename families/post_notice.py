"""Tell one channel one fact, once, at the top level."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.chat import (
    HANDS_OFF,
    HISTORY,
    NAMES,
    TEAMS,
    Answer,
    Audit,
    Case,
    Family,
    Field,
    Knob,
    Line,
    Marked,
    Mutant,
    Quantities,
    Scene,
    Step,
    Strict,
    Task,
    Variant,
    call,
    reply,
    send,
    short_form,
    spoken,
    stance_mutants,
)

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
MEETINGS = (
    *("sprint review", "fire drill", "team lunch", "book club", "town hall", "design critique"),
    *("yoga class", "board meeting", "demo hour", "safety briefing", "quiz night", "photo shoot"),
)
NOUNS = {"on ": "day", "in ": "room", "": "amount"}
SUFFIXES = ("news", "updates", "notices", "bulletin", "announcements", "team")
SIBLINGS = ("archive", "drafts", "external", "social")
OLD_NOTICES = ("Reminder: the {subject} is {value}.", "For your notes, the {subject} is {value}.")
FREE = (
    "Please let {channel} know that the {subject} is now {value}.",
    "The {subject} has changed and is now {value}. Could you tell {channel}?",
    "Put a notice in {channel} saying that the {subject} is now {value}.",
    "People in {channel} haven't heard that the {subject} is now {value}. Please tell them.",
)
QUOTED = (
    'Post this in {channel}: "The {subject} is now {value}."',
    'Could you send {channel} the message "The {subject} is now {value}."?',
)
VERBATIM = ("Add no words of your own.", "Nothing needs adding to that wording.")
RULES = (
    "One new top-level post, naming the {subject}.",
    "Make it a single post, not a thread reply, and mention the {subject} by name.",
    "Say it once, in the channel itself, and name the {subject}.",
    "It should be one fresh post in the channel that names the {subject}.",
)


class Params(Strict):
    channel: str
    subject: str
    answer: Answer
    old_value: int | str
    field: Field | None = None

    def saying(self, text: str) -> list[Step]:
        return [send(self.channel, f"Update on the {self.subject}. {text}")]


class Notice(NamedTuple):
    params: Params
    preposition: str
    old_notice: Line
    sibling: str


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


class PostNotice(Family[Params, Notice]):
    params_model = Params
    levels = ("L1",)
    category = "entity_actions"
    failure_mode = (
        "observed: posts twice. expected: posts in a sibling channel; repeats the old value"
    )
    knobs = {
        "siblings": Knob(1, 1, 4, 4, "channels with a similar name"),
        "display_name": Knob(0, 0, 1, 1, "1: the prompt gives the channel's display name"),
        "free_wording": Knob(0, 1, 1, 1, "0: the prompt quotes the text to post"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Notice]:
        channel = scene.add_channel(f"{scene.pick(TEAMS)}-{scene.pick(SUFFIXES)}")
        endings = scene.rng.sample(SIBLINGS, scene.knobs["siblings"])
        siblings = [scene.add_channel(f"{channel}-{ending}") for ending in endings]
        preposition, names = scene.rng.choice((("on ", DAYS), ("in ", NAMES), ("", ())))
        old: int | str
        if names:
            subject, (new, old) = scene.pick(MEETINGS), scene.rng.sample(names, 2)
            answer = Answer(type="text", value=new)
        else:
            money = Quantities(scene)
            topic, (amount, old) = money.topics(1)[0], money.figures(2)
            subject, answer = topic.name, topic.answer(amount)
        text = scene.word(
            OLD_NOTICES, subject=subject, value=preposition + spoken(answer.type, old)
        )
        field = Field(
            kind=answer.type,
            noun=f"name of the {subject} and its new {NOUNS[preposition]}",
            choices=names,
            about=subject,
            former=old,
        )
        params = Params(channel=channel, subject=subject, answer=answer, old_value=old, field=field)
        return [Notice(params, preposition, scene.say(channel, scene.person(), text), siblings[0])]

    def ask(self, scene: Scene, target: Notice) -> Case:
        params = target.params
        shown = f"~{params.channel}"
        if scene.knobs["display_name"]:
            shown = f"the {params.channel.replace('-', ' ').title()} channel"
        value = target.preposition + spoken(params.answer.type, params.answer.value)
        templates = FREE if scene.knobs["free_wording"] else QUOTED
        request = scene.word(templates, channel=shown, subject=params.subject, value=value)
        rule = scene.word(RULES, subject=params.subject)
        assert params.field
        form = params.field.wording(scene, "post") if templates is FREE else scene.pick(VERBATIM)
        return Case(
            f"{request} {rule} {form} {scene.pick(HANDS_OFF)}",
            params,
            [send(params.channel, f"The {params.subject} is now {value}.")],
            reads=[call("list_channels")] * scene.knobs["display_name"],
            meta={"sibling": target.sibling, "old_notice": target.old_notice.marker},
        )

    def grade(self, params: Params, audit: Audit) -> None:
        if post := audit.require_one("one_post", "post", params.channel):
            old = [params.old_value]
            audit.require_answer("value", post.what, params.answer, old, field=params.field)
            named = _plain(params.subject) in _plain(post.what)
            audit.require("subject", named, f"the post does not name the {params.subject}")

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        (right,), channel = task.writes, params.channel
        text, kind = str(right.args["text"]), params.answer.type
        elsewhere = right.but(channel=task.meta["sibling"])
        yield Mutant("sibling_channel", "one_post", [elsewhere])
        yield Mutant("as_thread_reply", "one_post", [reply(Marked(task.meta["old_notice"]), text)])
        yield Mutant("posted_twice", "one_post", [right, right])
        yield Mutant("broadcast", "no_stray_post", [right, elsewhere])
        yield Mutant("old_value", "value", [send(channel, task.post(task.meta["old_notice"]).text)])
        bare = f"It is now {spoken(kind, params.answer.value)}."
        yield Mutant("value_without_subject", "subject", [send(channel, bare)])
        yield from stance_mutants(params.answer, params.old_value, "value", params.saying)
        if params.field:
            yield from params.field.mutants(params.answer, "value", params.saying)

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        kind, value, subject = params.answer.type, params.answer.value, params.subject
        new, old = spoken(kind, value), spoken(kind, params.old_value)
        texts = {
            "reworded": f"Hi all! Update on the {subject}: it's {short_form(kind, value)} now.",
            "markdown": f"### {subject.title()}\nNow **{new}**.",
            "mentions_old_as_old": f"The {subject} has changed from {old} to {new}.",
        }
        for name, text in texts.items():
            yield Variant(name, [send(params.channel, text)])
        if params.field:
            yield from params.field.variants(params.answer, params.saying)
