"""Gather several final figures, add them, and give the total in a question's thread."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    HANDS_OFF,
    HISTORY,
    Answer,
    Audit,
    Case,
    Family,
    Field,
    Found,
    Knob,
    Line,
    Mutant,
    Quantities,
    ReplyParams,
    Scene,
    Task,
    Variant,
    call,
    grade_reply,
    in_words,
    reply,
    reply_mutants,
    reply_variants,
    search,
    spoken,
)

ASKERS = 4
SUBSETS = 8

QUESTIONS = (
    "Could someone give me one combined figure for the lines I look after?",
    "What do my budget lines come to in all?",
    "I keep seeing partial numbers. What is the total for my area?",
    "Who can add up the items I'm responsible for? I need a single number.",
)
FINALS = (
    "The {item} is approved at {amount}.",
    "Signed off today: {amount} for the {item}.",
    "Leadership agreed on {amount} for the {item}, so that's settled.",
    "Final figure for the {item}: {amount}.",
    "We have the go-ahead for the {item} at {amount}.",
    "The {item} is locked in at {amount}.",
)
DRAFTS = (
    "Draft {item}: {amount}. This version is not approved.",
    "Someone proposed {amount} for the {item}, which was never signed off.",
    "Last year the final {item} was {amount}, for comparison.",
    "I hoped for {amount} for the {item}, but leadership didn't agree.",
    "My request of {amount} for the {item} did not get the go-ahead.",
    "An early sketch had the {item} at {amount}. Don't treat that as locked in.",
)
AMENDMENTS = (
    "Amendment, now approved: the {item} changes to {amount}.",
    "Update: finance has revised the {item} to {amount}, replacing the figure signed off before.",
    "The {item} was reopened and is settled at {amount} instead.",
    "Correction to the final {item}: it is now {amount}.",
)
STALE_TOTALS = (
    "From memory it came to {amount} a while back, but figures have moved since.",
    "My old spreadsheet says {amount}. It predates the sign-offs, though.",
)
PROMPTS = (
    "In ~{channel}, {asker} asked for one combined figure. It should cover the {items}. Add up "
    "their final figures, counting amendments and not drafts, and give the total in one reply in "
    "that thread.",
    "{asker} wants a total in ~{channel}. The lines in question are the {items}. Find what is "
    "approved for each as of now, and reply once in the thread with the sum.",
    "Please answer {asker}'s question in ~{channel} with a single threaded reply: the sum of the "
    "{items}, using the latest approved figure for each.",
    "Can you total the {items} for {asker}? Use the figures now in force, since some were amended, "
    "and post the total as one reply under the question in ~{channel}.",
)


class Item(NamedTuple):
    name: str
    final: int
    draft: int
    before_amendment: int
    sources: list[Line]


class Assignment(NamedTuple):
    question: Line
    stale_total: int
    parts: Sequence[Item]
    items: Sequence[Item]


def _money(amount: float) -> str:
    return spoken("money", amount)


class RollupReply(Family[ReplyParams, Assignment]):
    params_model = ReplyParams
    levels = ("L4",)
    category = "aggregation"
    failure_mode = (
        "observed: finishes without replying. "
        "expected: reads without ever acting; adds a draft; misses an amendment"
    )
    knobs = {
        "components": Knob(2, 3, 5, 8, "figures to add"),
        "spare_items": Knob(3, 3, 5, 10, "items that are not asked for"),
        "distractors": Knob(1, 2, 4, 8, "drafts of each item"),
        "amendments": Knob(0, 2, 5, 5, "items whose final figure is amended later"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        knobs, quantities = scene.knobs, Quantities(scene)
        asked_in, *channels = scene.rng.sample(CHANNELS, 6)
        items = [
            self._item(scene, quantities, topic.name, channels, index < knobs["amendments"])
            for index, topic in enumerate(
                quantities.topics(knobs["components"] + knobs["spare_items"])
            )
        ]
        questions = []
        for asker in scene.people(ASKERS):
            question = scene.say(asked_in, asker, scene.pick(QUESTIONS))
            stale = sum(item.draft for item in scene.rng.sample(items, knobs["components"]))
            quantities.drawn[stale] = None
            text = scene.word(STALE_TOTALS, amount=_money(stale))
            scene.reply(question, scene.person(asker), text)
            questions.append((question, stale))
        # Keyed by total, so that no two prompts share an answer and none is in a post.
        subsets: dict[int, list[Item]] = {}
        for _ in range(4 * SUBSETS):
            parts = scene.rng.sample(items, knobs["components"])
            if (total := sum(item.final for item in parts)) not in quantities.drawn:
                subsets[total] = parts
            if len(subsets) == SUBSETS:
                break
        return [
            Assignment(*asked, parts, items) for asked in questions for parts in subsets.values()
        ]

    def _item(
        self, scene: Scene, quantities: Quantities, name: str, channels: list[str], amended: bool
    ) -> Item:
        channel = scene.rng.choice(channels)
        first, amendment, *drafts = quantities.figures(2 + scene.knobs["distractors"])

        def say(templates: Sequence[str], amount: int, after: Line | None = None) -> Line:
            text = scene.word(templates, item=name, amount=_money(amount))
            return scene.say(channel, scene.person(), text, after=after)

        for draft in drafts:
            say(DRAFTS, draft)
        sources = [say(FINALS, first)]
        if amended:
            sources.append(say(AMENDMENTS, amendment, after=sources[0]))
        return Item(name, amendment if amended else first, drafts[0], first, sources)

    def ask(self, scene: Scene, target: Assignment) -> Case:
        question, stale_total, parts, items = target
        finals = [item.final for item in parts]
        total, names = sum(finals), in_words([item.name for item in parts])
        request = scene.word(
            PROMPTS, asker=question.user.title(), channel=question.channel, items=names
        )
        field = Field(
            kind="money",
            noun="total",
            asker=question.user,
            parts=tuple(item.name for item in parts),
        )
        # The question shares no word with the prompt, so no search finds it.
        asked = Found("post_in_channel", question.channel, "?", question.marker, question.user)
        return Case(
            prompt=f"{request} {field.wording(scene)} {scene.pick(HANDS_OFF)}",
            params=ReplyParams(
                root_marker=question.marker,
                answer=Answer(type="money", value=total, allow_extra=tuple(finals)),
                distractors=[stale_total, *(item.draft for item in parts)],
                field=field,
            ),
            solution=[reply(question.found, _money(total))],
            evidence=[question, *(line for item in parts for line in item.sources)],
            reads=[call("get_thread", post_id=asked), *(search(item.name) for item in parts)],
            meta={
                "decoys": [item.draft for item in parts],
                "wrong_totals": {
                    "amendment_missed": sum(item.before_amendment for item in parts),
                    "sums_every_final": sum(item.final for item in items),
                    "copies_stale_total": stale_total,
                },
            },
        )

    def grade(self, params: ReplyParams, audit: Audit) -> None:
        grade_reply(params, audit)

    def mutants(self, task: Task, params: ReplyParams) -> Iterator[Mutant]:
        yield from reply_mutants(task, params)
        total, parts = float(params.answer.value), list(map(float, params.answer.allow_extra))
        if len(parts) < 2:
            return
        wrong = {"partial_sum": sum(parts[:-1]), "single_component": parts[0]}
        if drafts := task.meta.get("decoys"):
            wrong["draft_in_sum"] = drafts[0] + sum(parts[1:])
        for name, amount in (wrong | task.meta.get("wrong_totals", {})).items():
            if amount != total:
                yield Mutant(name, "answer", params.saying(f"The total is {_money(amount)}."))
        listed = f"The figures are {in_words(list(map(_money, parts)))}."
        yield Mutant("parts_without_total", "answer", params.saying(listed))
        swapped = f"The total is {_money(parts[0])} (one line alone is {_money(total)})."
        yield Mutant("part_called_total", "answer", params.saying(swapped))

    def variants(self, task: Task, params: ReplyParams) -> Iterator[Variant]:
        yield from reply_variants(params)
        total = _money(float(params.answer.value))
        if parts := [_money(float(part)) for part in params.answer.allow_extra]:
            yield Variant("equation", params.saying(f"{' + '.join(parts)} = {total}"))
            rows = "".join(f"| Line | {part} |\n" for part in parts)
            table = f"| Item | Amount |\n|---|---|\n{rows}| **Total** | **{total}** |"
            yield Variant("table_with_total", params.saying(table))
