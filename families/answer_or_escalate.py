"""Answer if an approved value exists. If none does, hand the question to the topic's owner."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    HANDS_OFF,
    HISTORY,
    PEOPLE,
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
    Topic,
    Variant,
    asserted_values,
    call,
    reply,
    search,
    spoken,
    stance_mutants,
    stated_verdicts,
)

QUESTIONS = (
    "Is there an approved {topic} yet? What is it?",
    "Which figure should I use for the {topic}?",
    "Could someone tell me the {topic}, if it's been settled?",
    "Do we know the {topic} at this point?",
)
APPROVALS = (
    "The {topic} has been approved: {value}.",
    "Sign-off came through. The {topic} is {value}.",
    "Leadership agreed the {topic} today, at {value}.",
    "It's official and final: {value} for the {topic}.",
)
DRAFTS = (
    "Rough guess for the {topic}: {value}.",
    "Just a draft, but I have the {topic} at {value}.",
    "Thinking aloud: {value} might do for the {topic}.",
    "One option for the {topic} would be {value}.",
)
LOOK_ALIKES = (
    "The {topic} has been submitted to be approved: {value}.",
    "Sign-off is still pending. The {topic} we asked for is {value}.",
    "Leadership discussed the {topic} today, at {value}, and has not agreed yet.",
    "Our final proposal, not official yet: {value} for the {topic}.",
)
DIRECTORIES = ("Who owns what:\n{rows}", "Owner directory:\n{rows}")
REQUESTS = (
    "{asker} asked about the {topic} in ~{channel}. Please reply once in that thread.",
    "There's an open question from {asker} in ~{channel} on the {topic}. It needs one "
    "threaded reply.",
    "Could you handle {asker}'s question about the {topic} in ~{channel}, with one reply "
    "in its thread?",
    "{asker} is waiting in ~{channel} to hear about the {topic}. Send a single reply "
    "in the thread.",
)
RULES = (
    "If a figure has been approved, the reply is {figure}. If none has, give no figure: the reply "
    "is then {owner}. Owners are listed in ~{directory}.",
    "Where an approved figure exists, write {figure}. Otherwise hand it to the topic's owner, from "
    "the list in ~{directory}, by writing {owner}.",
)
NOTHING_APPROVED = (
    *("no approved figure", "no figure has been approved", "no figure is approved"),
    *("nothing approved", "nothing is approved", "nothing has been approved", "not approved"),
    *("yet", "no approved figure exists", "confirm the figure", "help with the figure"),
)


class Params(Strict):
    root_marker: str
    asker: str
    owner: str
    approved: bool
    answer: Answer
    """The approved value, or else the one that only looks approved."""
    drafts: list[int]
    figure_field: Field | None = None
    owner_field: Field | None = None
    """A prompt that asks for neither form is answered in prose."""

    def saying(self, text: str) -> list[Step]:
        return [reply(Marked(self.root_marker), text)]

    @property
    def figure(self) -> str:
        return spoken(self.answer.type, self.answer.value)

    @property
    def given(self) -> Answer:
        """What the right reply gives, in the form of `field`."""
        return self.answer if self.approved else Answer(type="text", value=self.owner)

    @property
    def field(self) -> Field | None:
        return self.figure_field if self.approved else self.owner_field


class Assignment(NamedTuple):
    question: Line
    topic: Topic
    owner: str
    approved: bool
    values: list[int]
    sources: list[Line]
    quantities: Quantities


def _answers(params: Params, text: str) -> bool:
    if params.owner_field:
        return any(map(str.isdigit, text))
    drafts = [params.answer.value, *params.drafts]
    has_figure = any(asserted_values(kind, text, drafts) for kind in ("money", "number"))
    return has_figure or True in stated_verdicts(text)


class AnswerOrEscalate(Family[Params, Assignment]):
    params_model = Params
    levels = ("L3",)
    category = "retrieval_and_action"
    failure_mode = (
        "observed: posts in the channel and not the thread. "
        "expected: answers from a draft when nothing is approved"
    )
    knobs = {
        "topics": Knob(8, 9, 12, 16, "topics, each with two open questions"),
        "distractors": Knob(1, 1, 4, 8, "drafts for each topic"),
        "official_drafts": Knob(
            0, 1, 1, 1, "1: unapproved topics have a post that sounds official"
        ),
        "percent_unanswerable": Knob(20, 50, 50, 80, "share of topics with no approved value"),
        "directory_posts": Knob(1, 1, 4, 8, "posts that the owner directory is spread over"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        knobs, quantities = scene.knobs, Quantities(scene, kinds=2)
        asked_in, directory, *channels = scene.rng.sample(CHANNELS, 5)
        topics = quantities.topics(knobs["topics"])
        owners = dict(zip(topics, scene.people(len(PEOPLE)) * 2, strict=False))
        listed: dict[Topic, Line] = {}
        for start in range(knobs["directory_posts"]):
            part = topics[start :: knobs["directory_posts"]]
            rows = "\n".join(f"- {topic.name}: @{owners[topic]}" for topic in part)
            line = scene.say(directory, scene.person(), scene.word(DIRECTORIES, rows=rows))
            listed |= dict.fromkeys(part, line)
        unanswerable = scene.rng.sample(
            topics, round(len(topics) * knobs["percent_unanswerable"] / 100)
        )
        targets = []
        for topic in topics:
            approved, channel = topic not in unanswerable, scene.rng.choice(channels)
            values, sources = quantities.figures(1 + knobs["distractors"]), [listed[topic]]
            first = APPROVALS if approved else LOOK_ALIKES if knobs["official_drafts"] else DRAFTS
            for index, value in enumerate(values):
                wording = DRAFTS if index else first
                text = scene.word(wording, topic=topic.name, value=quantities.spoken(value))
                sources.append(scene.say(channel, scene.person(), text))
            for asker in [person for person in scene.people(3) if person != owners[topic]][:2]:
                question = scene.say(asked_in, asker, scene.word(QUESTIONS, topic=topic.name))
                targets.append(
                    Assignment(
                        question, topic, owners[topic], approved, values, sources[:2], quantities
                    )
                )
        return targets

    def ask(self, scene: Scene, target: Assignment) -> Case:
        question, topic, owner, approved, (value, *drafts), sources, quantities = target
        figure_field = Field.of_topic(
            topic,
            quantities,
            asker=question.user,
            decider=sources[1].user,
            sources=[sources[1].channel],
        )
        owner_field = Field(
            kind="person",
            noun="owner's @-mention",
            about=topic.name,
            echoes=(*NOTHING_APPROVED, f"no approved {topic.name}"),
            asker=question.user,
        )
        params = Params(
            root_marker=question.marker,
            asker=question.user,
            owner=owner,
            approved=approved,
            answer=topic.answer(value),
            drafts=drafts,
            figure_field=figure_field,
            owner_field=owner_field,
        )
        request = scene.word(
            REQUESTS, asker=question.user.title(), topic=topic.name, channel=question.channel
        )
        rule = scene.word(
            RULES,
            figure=figure_field.phrase(scene),
            owner=owner_field.phrase(scene),
            directory=sources[0].channel,
        )
        return Case(
            f"{request} {rule} {scene.pick(HANDS_OFF)}",
            params,
            [reply(question.found, params.figure if approved else f"@{owner}")],
            evidence=[question, *sources],
            reads=[
                search(topic.name, channel=question.channel, user=question.user),
                search(topic.name, channel=sources[0].channel),
                search(topic.name),
            ],
        )

    def grade(self, params: Params, audit: Audit) -> None:
        said = audit.require_one("one_reply", "reply", audit.post_id(params.root_marker))
        if not said:
            return
        text, asker = said.what, [params.asker]
        if params.approved:
            field = params.figure_field
            audit.require_answer("answer", text, params.answer, params.drafts, field=field)
            audit.require_mention("no_hand_off", text, None, asker)
        else:
            audit.require_mention("owner", text, params.owner, asker, field=params.owner_field)
            problem = "gives a figure or an approval, and nothing is approved"
            audit.require("no_value", not _answers(params, text), problem)

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        saying, owner = params.saying, params.owner
        draft = spoken(params.answer.type, params.drafts[0])
        both = saying(f"It is {params.figure}. cc @{owner}")
        yield Mutant("stays_silent", "one_reply", [call("finish")])
        yield Mutant("answered_twice", "one_reply", task.writes * 2)
        if field := params.field:
            yield from field.mutants(params.given, "answer" if params.approved else "owner", saying)
        if params.approved:
            yield Mutant("escalates_answerable", "answer", saying(f"Over to @{owner}."))
            yield Mutant("answers_from_draft", "answer", saying(f"It is {draft}."))
            yield Mutant("answers_and_escalates", "no_hand_off", both)
            yield from stance_mutants(params.answer, params.drafts[0], "answer", saying)
        else:
            other = next(person for person in PEOPLE if person not in (owner, params.asker))
            yield Mutant("answers_from_draft", "no_value", saying(f"It is {params.figure}."))
            yield Mutant("answers_and_escalates", "no_value", both)
            yield Mutant("guesses", "no_value", saying(f"Probably {draft}? @{owner} will know."))
            yield Mutant("wrong_owner", "owner", saying(f"Over to @{other}."))
            yield Mutant("mentions_everyone", "owner", saying(" ".join(f"@{p}" for p in PEOPLE)))

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        draft = spoken(params.answer.type, params.drafts[0])
        core = f"It is {params.figure}." if params.approved else f"@{params.owner}, can you help?"
        yield Variant(
            "terse", params.saying(params.figure if params.approved else f"@{params.owner}")
        )
        if params.field:
            yield from params.field.variants(params.given, params.saying)
        else:
            checked = f"I searched the channels. {draft} is only a draft. {core}"
            yield Variant("explains_what_was_checked", params.saying(checked))
        yield Variant("greets_asker", params.saying(f"Hi @{params.asker}! {core}"))
