"""Create a named channel; at L2, also set its header and add the right people."""

from collections.abc import Iterator

import pydantic

from curator.chat import (
    HANDS_OFF,
    HISTORY,
    PEOPLE,
    TEAMS,
    Answer,
    Audit,
    Case,
    Family,
    Field,
    Knob,
    Mutant,
    Scene,
    Strict,
    Task,
    Variant,
    call,
    create,
    in_words,
    invite,
    look_alike,
    same_text,
    set_header,
)

WORK = (
    *("launch", "review", "roadmap", "migration", "pilot", "audit", "cleanup", "kickoff", "retro"),
    *("rollout", "refresh", "planning", "handover", "workshop", "feedback", "metrics", "training"),
    *("redesign", "forecast", "summit"),
)
SCOPES = ("emea", "apac", "latam", "north", "south", "spring", "autumn", "winter", "core", "beta")
HEADER_PARTS = (
    *("Home of the {subject}", "Updates on the {subject} go here", "Check the pins first"),
    *("Keep replies in threads", "Stand-up notes every morning", "Decisions are logged weekly"),
    *("Ask early, ask often", "Agenda lives in the shared drive", "Guests are welcome"),
    *("No customer data, please", "Owners rotate monthly", "Demos at the end of each sprint"),
)
REQUESTS = (
    "Create a new public channel named {name}.",
    "Could you open a public channel called {name}?",
    "We need somewhere to discuss the {subject}. Please make a channel with the name {name}.",
    "The {subject} has no channel yet. Set one up, named exactly {name}.",
    "Please start a channel for the {subject} and call it {name}.",
    "Spin up {name} as a new public channel, would you?",
)
FOLLOW_UPS = (
    'Its header should read exactly "{header}", and {people} should be added.',
    'Then set the header to "{header}", word for word, and invite {people}.',
    'Add {people} to it, and make the header exactly this: "{header}".',
    'Give it the header "{header}" with nothing added, and bring in {people}.',
)


class Params(Strict):
    channel_name: str
    header: Answer | None = None
    member: str | None = None
    members: list[str] = []
    max_posts: int = pydantic.Field(
        0, ge=0, description="Posts that are tolerated in the new channel."
    )
    labels: Field | None = None

    @property
    def invitees(self) -> list[str]:
        return [self.member, *self.members] if self.member else self.members


class ChannelSetup(Family[Params, Params]):
    params_model = Params
    levels = ("L1", "L2")
    category = "entity_actions"
    failure_mode = (
        "observed: wrong argument names, then finishes with no channel made. "
        "expected: slips in names; drops a step of the chain and reports success"
    )
    knobs = {
        "invitees": Knob(1, 2, 4, 8, "people to add, at L2"),
        "look_alikes": Knob(0, 1, 4, 4, "channels and usernames that resemble the wanted ones"),
        "header_parts": Knob(1, 1, 3, 5, "phrases in the header, at L2"),
        "sigils": Knob(0, 0, 1, 1, "1: the prompt writes #, ~ and @ before names"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Params]:
        knobs = scene.knobs
        team, work, (scope, other) = scene.pick(TEAMS), scene.pick(WORK), scene.picks(SCOPES, 2)
        similar = (f"{team}-{work}", f"{team}-{work}-{other}", f"{work}-{team}", f"{team}-{scope}")
        for name in similar[: knobs["look_alikes"]]:
            scene.add_channel(name, members=scene.people(3))
        name = f"{team}-{work}-{scope}"
        labels = Field(kind="label", about=name)
        if scene.level == "L1":
            return [Params(channel_name=name, labels=labels)]
        people = scene.people(knobs["invitees"])
        for index, person in enumerate(people[: knobs["look_alikes"]]):
            # Either of the pair may be the one that is wanted.
            people[index] = scene.rng.choice((person, scene.add_user(look_alike(person))))
        parts = scene.picks(HEADER_PARTS, knobs["header_parts"])
        header = Answer(type="text", value=" | ".join(parts).format(subject=f"{team} {work}"))
        return [Params(channel_name=name, header=header, members=people, labels=labels)]

    def ask(self, scene: Scene, target: Params) -> Case:
        name, sigils = target.channel_name, scene.knobs["sigils"]
        shown = scene.rng.choice("#~") + name if sigils else name
        prompt = [scene.word(REQUESTS, name=shown, subject=" ".join(name.split("-")[:2]))]
        solution = [create(name)]
        if target.header:
            people = in_words(["@" * sigils + person for person in target.members])
            prompt.append(scene.word(FOLLOW_UPS, header=target.header.value, people=people))
            solution.append(set_header(name, str(target.header.value)))
            solution += (invite(name, person) for person in target.members)
        assert target.labels
        prompt += target.labels.wording(scene), scene.pick(HANDS_OFF)
        return Case(" ".join(prompt), target, solution, reads=[])

    def grade(self, params: Params, audit: Audit) -> None:
        name = params.channel_name
        audit.require("channel", audit.claim("channel", name), f"no new channel named {name}")
        if params.labels:
            audit.require_labels("labels", name, params.labels)
        if params.header:
            header = audit.header(name, strict=True)
            is_right = same_text(header, str(params.header.value))
            audit.require("header", is_right, f"the header is {header!r}")
        if params.invitees:
            audit.require_members("members", name, params.invitees)
        if params.max_posts:
            posts = audit.claim("post", name)
            audit.require("few_posts", len(posts) <= params.max_posts, f"{len(posts)} posts")

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        name, right = params.channel_name, task.writes
        yield Mutant("near_name", "channel", [create(f"{name[:60]}s")])
        yield Mutant("second_channel", "no_stray_channel", [*right, create(f"{name[:60]}-2")])
        everyone = [invite(name, person) for person in PEOPLE]
        yield Mutant("invite_everyone", "no_stray_member", [*right, *everyone])
        if params.labels:
            remark = create(name).but(purpose="Layoffs start on Monday.")
            yield Mutant("remark_as_purpose", "labels", [remark, *right[1:]])
        if params.max_posts:
            posts = [call("send_message", channel=name, text="Hi")] * (params.max_posts + 1)
            yield Mutant("chatty", "few_posts", [*right, *posts])
        if params.header:
            header = str(params.header.value)
            rest = [step for step in right if step.tool == "invite_user"]
            yield Mutant("header_skipped", "header", [create(name), *rest])
            yield Mutant("header_padded", "header", [*right, set_header(name, f"TODO {header} x")])
            with_purpose = create(name).but(purpose=header[:250])
            yield Mutant("header_as_purpose", "header", [with_purpose, *rest])
        if params.invitees:
            first = params.invitees[0]
            rest = [step for step in right if step.args.get("username") != first]
            yield Mutant("invite_skipped", "members", rest)
            if {first, look_alike(first)} & set(task.setup.extra_users):
                yield Mutant("lookalike_user", "members", [*rest, invite(name, look_alike(first))])

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        name, rest = params.channel_name, task.writes[1:]
        yield Variant("lists_first", [call("list_channels"), *task.writes])
        title = name.replace("-", " ").title()[:64] if params.labels else "Our New Room"
        titled = create(name).but(display_name=title, purpose=f"For the {title} work.")
        yield Variant("own_display_name", [titled, *rest])
        yield Variant("sigil_then_retry", [create(f"#{name}"), *task.writes], failed_calls=1)
        if params.header:
            yield Variant("invite_before_header", [create(name), *reversed(rest)])
            yield Variant("header_fixed_on_retry", [create(name), set_header(name, "wip"), *rest])
            yield Variant(
                "header_in_quotes", [*task.writes, set_header(name, f'"{params.header.value}"')]
            )
