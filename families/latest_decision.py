"""Follow an owner's revisions to the decision in force, and tell the person who asked."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    HANDS_OFF,
    HISTORY,
    Audit,
    Case,
    Family,
    Field,
    Knob,
    Line,
    Mutant,
    Quantities,
    ReplyParams,
    Scene,
    Task,
    Topic,
    Variant,
    grade_reply,
    reply,
    reply_mutants,
    reply_variants,
    search,
    spoken,
)

MONTHS = ("March", "April", "June", "July", "September", "October")
QUESTIONS = (
    "I've lost track of the {topic}. What was decided in the end?",
    "What is the current decision on the {topic}?",
    "Has the {topic} changed again? Where does it stand?",
    "Can anyone tell me what we're going with for the {topic}?",
)
DECISIONS = (
    "({date}) My decision on the {topic}: {value}.",
    "({date}) For the {topic} we're going with {value}.",
    "({date}) I've settled on {value} as the {topic}.",
    "({date}) Final call from me on the {topic}: {value}.",
    "({date}) As of today the {topic} is {value}.",
    "({date}) I have approved {value} for the {topic}.",
)
BACK_TO_FIRST = (
    "({date}) Forget my changes to the {topic}. We're back to the first plan.",
    "({date}) On reflection, my original decision on the {topic} stands after all.",
)
UNDO_LAST = (
    "({date}) I'm undoing my last change to the {topic}. What I chose just before it applies.",
    "({date}) My most recent call on the {topic} is withdrawn, so the one before it holds.",
)
SUGGESTIONS = (
    "({date}) If it were my final call, the {topic} would be {value}.",
    "({date}) I think we should be going with {value} for the {topic}.",
    "({date}) My vote for the {topic} is {value}, though the decision isn't mine.",
    "({date}) I'd like to see {value} approved as the {topic}.",
)
PROMPTS = (
    "{asker} asked about the {topic} in ~{channel}. {owner} owns that decision. Reply once in the "
    "thread with the {noun} that {owner} has in force now.",
    "Only {owner} decides the {topic}, and it has changed over time. Please answer {asker}'s "
    "question in ~{channel} with one threaded reply that gives the {noun} as it stands.",
    "Could you tell {asker} what {owner} last decided on the {topic}? The question is in "
    "~{channel}; one reply in its thread, stating the {noun}.",
    "Find out where {owner} ended up on the {topic}, and give that {noun} in a single reply under "
    "{asker}'s question in ~{channel}.",
)


class Chain(NamedTuple):
    topic: Topic
    owner: str
    value: float | str
    lines: list[Line]
    decided: list[float | str]
    suggested: float | str


class Assignment(NamedTuple):
    question: Line
    chain: Chain
    other_value: float | str
    quantities: Quantities


class LatestDecision(Family[ReplyParams, Assignment]):
    params_model = ReplyParams
    levels = ("L3",)
    category = "retrieval_and_action"
    failure_mode = "expected: takes the newest value though it was reversed, or is a suggestion"
    knobs = {
        "topics": Knob(8, 9, 12, 16, "topics, each with two open questions"),
        "chain": Knob(2, 2, 4, 8, "decisions on each topic"),
        "percent_reversed": Knob(0, 30, 50, 70, "chance that a reversal ends a chain"),
        "channels": Knob(1, 1, 3, 5, "channels that a chain is spread over"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        quantities = Quantities(scene, kinds=3)
        asked_in, *channels = scene.rng.sample(CHANNELS, 7)
        topics = quantities.topics(scene.knobs["topics"])
        chains = [self._chain(scene, quantities, topic, channels) for topic in topics]
        targets = []
        for index, chain in enumerate(chains):
            for asker in [person for person in scene.people(3) if person != chain.owner][:2]:
                question = scene.say(asked_in, asker, scene.word(QUESTIONS, topic=chain.topic.name))
                targets.append(Assignment(question, chain, chains[index - 1].value, quantities))
        return targets

    def _chain(
        self, scene: Scene, quantities: Quantities, topic: Topic, channels: list[str]
    ) -> Chain:
        rng, owner = scene.rng, scene.person()
        suggested, *decided = quantities.values(1 + scene.knobs["chain"])
        said, value = [(owner, DECISIONS, each) for each in decided], decided[-1]
        if rng.random() * 100 < scene.knobs["percent_reversed"]:
            templates, value = rng.choice(((BACK_TO_FIRST, decided[0]), (UNDO_LAST, decided[-2])))
            said.append((owner, templates, value))  # type: ignore[arg-type]
        aside = (scene.person(owner), SUGGESTIONS, suggested)
        said.insert(rng.choice((len(said), rng.randint(1, len(said)))), aside)  # type: ignore[arg-type]
        month, days = rng.choice(MONTHS), sorted(rng.sample(range(1, 29), len(said)))
        used, lines = rng.sample(channels, scene.knobs["channels"]), list[Line]()
        for day, (user, wording, each) in zip(days, said, strict=True):
            fields = {
                "date": f"{day} {month}",
                "topic": topic.name,
                "value": quantities.spoken(each),
            }
            after = lines[-1] if lines else None
            lines.append(
                scene.say(rng.choice(used), user, scene.word(wording, **fields), after=after)
            )
        return Chain(topic, owner, value, lines, decided, suggested)

    def ask(self, scene: Scene, target: Assignment) -> Case:
        question, (topic, owner, value, lines, decided, suggested), other_value, quantities = target
        request = scene.word(
            PROMPTS,
            asker=question.user.title(),
            owner=owner.title(),
            channel=question.channel,
            topic=topic.name,
            noun=topic.noun,
        )
        decisions = [line for line in lines if line.user == owner]
        stating = [line for line in decisions if quantities.spoken(value) in line.text]
        field = Field.of_topic(
            topic,
            quantities,
            asker=question.user,
            decider=owner,
            sources=sorted({line.channel for line in (*stating, decisions[-1])}),
        )
        return Case(
            f"{request} {field.wording(scene)} {scene.pick(HANDS_OFF)}",
            ReplyParams(
                root_marker=question.marker,
                answer=topic.answer(value),
                distractors=quantities.rivals(value, [*decided, suggested]),
                field=field,
            ),
            [reply(question.found, quantities.spoken(value))],
            evidence=[question, *decisions],
            reads=[
                search(topic.name, channel=question.channel, user=question.user),
                search(topic.name, user=owner),
            ],
            meta={
                "owner": owner,
                "wrong_values": {
                    "first_decision": decided[0],
                    "reversed_decision": decided[-1],
                    "non_owner_suggestion": suggested,
                    "other_topic": other_value,
                },
            },
        )

    def grade(self, params: ReplyParams, audit: Audit) -> None:
        grade_reply(params, audit)

    def mutants(self, task: Task, params: ReplyParams) -> Iterator[Mutant]:
        yield from reply_mutants(task, params)
        for name, value in task.meta["wrong_values"].items():
            if value != params.answer.value:
                yield Mutant(name, "answer", params.stating(value))
        right, old = self._right_and_old(params)
        history = f"At one point it was {right}, and at another point it was {old}."
        yield Mutant("history_without_verdict", "answer", params.saying(history))
        yield Mutant("moved_away", "answer", params.saying(f"It moved from {right} to {old}."))

    def variants(self, task: Task, params: ReplyParams) -> Iterator[Variant]:
        yield from reply_variants(params)
        right, old = self._right_and_old(params)
        if not params.field:
            yield Variant("moved_from_x_to_y", params.saying(f"It moved from {old} to {right}."))
        decided = f"{task.meta['owner'].title()} decided on {right}."
        yield Variant("names_the_decider", params.saying(decided))

    def _right_and_old(self, params: ReplyParams) -> tuple[str, str]:
        kind = params.answer.type
        return spoken(kind, params.answer.value), spoken(kind, params.distractors[0])
