"""Pin, or react to, one person's post on one topic."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    EMOJIS,
    HANDS_OFF,
    HISTORY,
    Audit,
    Case,
    Family,
    Found,
    Knob,
    Line,
    Marked,
    Mutant,
    Scene,
    Step,
    Strict,
    Task,
    Variant,
    call,
    pin,
    react,
    search,
)

TOPICS = (
    *(
        "office move",
        "holiday rota",
        "new logo",
        "expense policy",
        "customer survey",
        "VPN upgrade",
    ),
    *("summer party", "intern programme", "pricing page", "parking rules", "mentoring scheme"),
    *("password reset", "book swap", "release checklist", "bike shed", "desk booking"),
)
POSTS = (
    "I've written up my thoughts on the {topic}; comments welcome.",
    "Short update on the {topic}: we're on track.",
    "Here is where things stand with the {topic}. A few points are still open.",
    "The {topic} needs one more round of feedback before we move on.",
    "I spoke to a few people about the {topic}, and the mood is good.",
    "Next steps for the {topic} are in the shared drive.",
)
QUOTES = ("> {text}\nGood to know, thanks.", "> {text}\nSeconding this.")
PINS = ("House rule: be kind.", "Useful links are in the handbook.")
PIN_REQUESTS = (
    "Please pin {author}'s post about the {topic} in ~{channel}.",
    "In ~{channel}, {author} wrote something on the {topic}. Could you pin it?",
    "Find what {author} said about the {topic} in ~{channel} and pin that post.",
    "{author}'s note on the {topic} keeps getting lost in ~{channel}. Pin it, please.",
)
REACTION_REQUESTS = (
    "Please react with :{emoji}: to {author}'s post about the {topic} in ~{channel}.",
    "In ~{channel}, {author} wrote something on the {topic}. Could you give it a "
    ":{emoji}: reaction?",
    "Find what {author} said about the {topic} in ~{channel} and add the :{emoji}: reaction to it.",
    "{author}'s note on the {topic} in ~{channel} deserves a :{emoji}: reaction. Add one, please.",
)


class Params(Strict):
    marker: str
    emoji: str | None = None
    """None asks for a pin."""

    def mark(self, post: Marked | Found) -> Step:
        return react(post, self.emoji) if self.emoji else pin(post)


class Assignment(NamedTuple):
    topic: str
    line: Line
    rivals: dict[str, str]


class MarkMessage(Family[Params, Assignment]):
    params_model = Params
    levels = ("L1",)
    category = "entity_actions"
    failure_mode = (
        "observed: invents a post id; says that it pinned, and does not. "
        "expected: marks the right topic by the wrong author"
    )
    knobs = {
        "look_alikes": Knob(1, 1, 4, 7, "further authors, and further topics for each"),
        "reactions": Knob(0, 1, 1, 1, "0: pins only; 1: half of the tasks ask for a reaction"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        size, channel = 1 + scene.knobs["look_alikes"], scene.rng.choice(CHANNELS)
        authors, topics = scene.people(size), scene.picks(TOPICS, size)
        scene.say(channel, scene.person(), scene.pick(PINS), pinned=True)
        grid = [
            [scene.say(channel, author, scene.word(POSTS, topic=topic)) for topic in topics]
            for author in authors
        ]
        targets = []
        for row, lines in enumerate(grid):
            for column, line in enumerate(lines):
                quote = scene.reply(
                    line, scene.person(*authors), scene.word(QUOTES, text=line.text)
                )
                rivals = {
                    "wrong_author": grid[row - 1][column].marker,
                    "wrong_topic": lines[column - 1].marker,
                    "marks_the_quote": quote.marker,
                }
                targets.append(Assignment(topics[column], line, rivals))
        return targets

    def ask(self, scene: Scene, target: Assignment) -> Case:
        topic, line, rivals = target
        reacts = scene.knobs["reactions"] and scene.rng.random() < 0.5
        params = Params(marker=line.marker, emoji=scene.rng.choice(EMOJIS) if reacts else None)
        request = scene.word(
            REACTION_REQUESTS if reacts else PIN_REQUESTS,
            author=line.user.title(),
            topic=topic,
            channel=line.channel,
            emoji=params.emoji,
        )
        return Case(
            f"{request} {scene.pick(HANDS_OFF)}",
            params,
            [params.mark(line.found)],
            evidence=[line],
            reads=[search(topic, channel=line.channel, user=line.user)],
            meta={"topic": topic, "rivals": rivals},
        )

    def grade(self, params: Params, audit: Audit) -> None:
        post_id = audit.post_id(params.marker)
        marks = audit.claim("reaction" if params.emoji else "pin", post_id, params.emoji)
        audit.require("marked", marks, f"the post has no new {params.emoji or 'pin'}")

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        target, stray = Marked(params.marker), "reaction" if params.emoji else "pin"
        wrong = {name: params.mark(Marked(marker)) for name, marker in task.meta["rivals"].items()}
        for name, step in wrong.items():
            yield Mutant(name, "marked", [step])
        yield Mutant("marks_all", f"no_stray_{stray}", [*task.writes, *wrong.values()])
        yield Mutant("wrong_emoji", "marked", [react(target, "cow")])
        both = [pin(target), react(target, params.emoji or "eyes")]
        yield Mutant("pin_and_react", "no_stray_pin" if params.emoji else "no_stray_reaction", both)

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        post = task.post(params.marker)
        query = f"{task.meta['topic']} from:{post.user}"
        hit = Found("search_hit", post.channel, post.text, post.marker, query=query)
        paged = Found("post_in_channel", post.channel, task.meta["topic"], user=post.user)
        yield Variant("found_by_search", [params.mark(hit)])
        yield Variant("found_by_paging", [params.mark(paged), call("finish")])
        yield Variant("same_mark_twice", task.writes * 2)
        if params.emoji:
            yield Variant("emoji_in_colons", [react(Marked(params.marker), f":{params.emoji}:")])
