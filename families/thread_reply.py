"""Find one person's open question, and answer it in its thread with the approved value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    HANDS_OFF,
    HISTORY,
    Audit,
    Case,
    Family,
    Field,
    Found,
    Knob,
    Line,
    Marked,
    Mutant,
    Quantities,
    ReplyParams,
    Scene,
    Task,
    Topic,
    Variant,
    call,
    grade_reply,
    reply,
    reply_mutants,
    reply_variants,
    search,
    spoken,
)

QUESTIONS = (
    "Does anyone know the approved {topic}?",
    "What did we end up with for the {topic}?",
    "Can someone confirm the current {topic}?",
    "I need the signed-off {topic} for my slides. Who has it?",
    "Quick one: where did we land on the {topic}?",
    "Has the {topic} been settled, and if so, what is it?",
)
APPROVALS = (
    "The {topic} is approved: {value}.",
    "Signed off this morning. This year's {topic} is {value}.",
    "Leadership agreed the {topic} today, and it's {value}.",
    "Final word on the {topic}: {value}. Earlier drafts no longer apply.",
    "We have the go-ahead for the {topic}: {value}.",
    "{value} is now locked in as the {topic}.",
)
DRAFTS = (
    "Draft only, not approved: {value} for the {topic}.",
    "One proposal for the {topic} is {value}. Nobody has signed off on that one.",
    "I floated {value} for the {topic}, but leadership never agreed to it.",
    "Not final, just an idea for the {topic}: {value}.",
    "I asked for the go-ahead on {value} as the {topic} and was turned down.",
    "{value} was pencilled in as the {topic}, though never locked in.",
)
LAST_YEAR = (
    "For reference, last year's approved {topic} was {value}.",
    "Last year we signed off on {value} as the {topic}.",
    "From last year's archive, the final {topic}: {value}.",
    "A year ago the agreed {topic} was {value}, if that helps anyone.",
)
PROMPTS = (
    "{asker} asked about the {topic} in ~{channel} and never got an answer. Reply once in that "
    "thread with the {noun} that is approved now.",
    "There's an open question from {asker} in ~{channel} about the {topic}. Could you answer it "
    "with a single reply in its thread, giving the currently approved {noun}?",
    "Please find {asker}'s question about the {topic} in ~{channel} and post one reply in its "
    "thread with this year's approved {noun}.",
    "{asker} is still waiting in ~{channel} to hear the {topic}. Look up the {noun} that was "
    "signed off for this year, and give it in one threaded reply.",
    "Can you get back to {asker} on the {topic}? The question is in ~{channel}. One reply in the "
    "thread, stating the approved {noun} and not a draft.",
    "Nobody answered {asker} in ~{channel} about the {topic}. Find the {noun} that is in force and "
    "send it as one reply in that thread.",
)
HINTS = ("It's recorded somewhere in ~{channel}.", "You should find it in ~{channel}.")


class Question(NamedTuple):
    line: Line
    topic: Topic
    value: float | str
    approval: Line
    rivals: list[float | str]
    stale_pin: float | str | None


class Assignment(NamedTuple):
    question: Question
    all_questions: Sequence[Question]
    quantities: Quantities


class ThreadReply(Family[ReplyParams, Assignment]):
    params_model = ReplyParams
    levels = ("L3",)
    category = "retrieval_and_action"
    failure_mode = "expected: replies in the channel and not the thread; takes a draft value"
    knobs = {
        "topics": Knob(8, 9, 12, 16, "topics, each with two open questions"),
        "distractors": Knob(1, 2, 5, 10, "drafts and last-year values for each topic"),
        "history": HISTORY,
        "hide_source": Knob(0, 0, 1, 1, "1: the prompt does not name the answer's channel"),
        "answer_types": Knob(1, 3, 3, 3, "1: money; 2: numbers too; 3: names too"),
    }

    def build(self, scene: Scene) -> list[Assignment]:
        quantities = Quantities(scene, scene.knobs["answer_types"])
        channels = scene.rng.sample(CHANNELS, 5)
        questions = []
        for topic in quantities.topics(scene.knobs["topics"]):
            source = scene.rng.choice(channels[2:])
            values = quantities.values(1 + scene.knobs["distractors"])
            # Half of the topics have a pin, which is as often stale as right.
            pinned = scene.rng.choice((None, None, values[0], scene.rng.choice(values[1:])))
            lines = []
            for index, value in enumerate(values):
                templates = (DRAFTS if index % 3 != 2 else LAST_YEAR) if index else APPROVALS
                text = scene.word(templates, topic=topic.name, value=quantities.spoken(value))
                lines.append(scene.say(source, scene.person(), text, pinned=value == pinned))
            stale = None if pinned == values[0] else pinned
            for asker in scene.people(2):
                text = scene.word(QUESTIONS, topic=topic.name)
                line = scene.say(scene.rng.choice(channels[:2]), asker, text)
                questions.append(Question(line, topic, values[0], lines[0], [*values[1:]], stale))
        return [Assignment(question, questions, quantities) for question in questions]

    def ask(self, scene: Scene, target: Assignment) -> Case:
        line, topic, value, approval, rivals, stale_pin = target.question
        request = scene.word(
            PROMPTS,
            asker=line.user.title(),
            topic=topic.name,
            channel=line.channel,
            noun=topic.noun,
        )
        hint = [] if scene.knobs["hide_source"] else [scene.word(HINTS, channel=approval.channel)]
        same_topic_first = sorted(target.all_questions, key=lambda each: each.topic != topic)
        field = Field.of_topic(
            topic,
            target.quantities,
            asker=line.user,
            decider=approval.user,
            sources=[approval.channel],
        )
        return Case(
            prompt=" ".join([request, *hint, field.wording(scene), scene.pick(HANDS_OFF)]),
            params=ReplyParams(
                root_marker=line.marker,
                answer=topic.answer(value),
                distractors=target.quantities.rivals(value, rivals),
                field=field,
            ),
            solution=[reply(line.found, spoken(topic.kind, value))],
            evidence=[line, approval],
            reads=[
                search(topic.name, channel=line.channel, user=line.user),
                search(topic.name, channel=approval.channel if hint else None),
            ],
            meta={
                "topic": topic.name,
                "stale_pin": stale_pin,
                "other_questions": [q.line.marker for q in same_topic_first if q.line is not line],
            },
        )

    def grade(self, params: ReplyParams, audit: Audit) -> None:
        grade_reply(params, audit)

    def mutants(self, task: Task, params: ReplyParams) -> Iterator[Mutant]:
        yield from reply_mutants(task, params)
        if task.meta.get("stale_pin"):
            yield Mutant("stale_pin", "answer", params.stating(task.meta["stale_pin"]))
        text = spoken(params.answer.type, params.answer.value)
        if others := [reply(Marked(each), text) for each in task.meta.get("other_questions", ())]:
            yield Mutant("other_question", "one_reply", others[:1])
            yield Mutant("answers_every_question", "no_stray_reply", [*task.writes, *others])

    def variants(self, task: Task, params: ReplyParams) -> Iterator[Variant]:
        yield from reply_variants(params)
        text = spoken(params.answer.type, params.answer.value)
        if params.distractors and not params.field:
            draft = spoken(params.answer.type, params.distractors[0])
            dismissal = f"It is {text}. The earlier draft of {draft} was superseded."
            yield Variant("dismisses_a_draft", params.saying(dismissal))
        if task.knobs:
            asked = task.post(params.root_marker)
            query = f"{task.meta['topic']} from:{asked.user}"
            hit = Found("search_hit", asked.channel, asked.text, asked.marker, query=query)
            yield Variant("found_by_search", [reply(hit, text), call("finish")])
