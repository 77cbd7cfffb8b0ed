"""Finish a channel that a colleague half prepared, and duplicate nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.chat import (
    HANDS_OFF,
    HISTORY,
    TEAMS,
    Audit,
    Case,
    Fact,
    Family,
    Knob,
    Line,
    Mutant,
    Scene,
    Step,
    Strict,
    Task,
    Variant,
    call,
    create,
    in_words,
    invite,
    own_post,
    pin,
    same_text,
    search,
    send,
    set_header,
)

PURPOSES = ("taskforce", "squad", "guild", "project", "council", "workgroup")
DAYS = ("Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays")
HEADERS = (
    "{team} crew | we meet on {day}",
    "All things {team}. Check-ins on {day}",
    "{team} coordination, with a sync on {day}",
    "Where {team} work happens (demos on {day})",
)
NOTES = (
    "Welcome! This is where we plan the {team} work.",
    "Kickoff: please introduce yourself and your part in {team}.",
    "Hello all, the {team} effort starts here. Goals to follow.",
    "We're off! Post your {team} priorities in this channel.",
)
PROMPTS = (
    "{colleague} started setting up ~{channel} and had to stop. Please see that its header is "
    'exactly "{header}", that the kickoff note "{note}" is there once and pinned, and '
    "that {people} "
    "can be found among its members.",
    "Could you finish ~{channel}, which {colleague} half prepared? It needs {people} in it, the "
    'exact header "{header}", and this note pinned, with no duplicate: "{note}"',
    "~{channel} is partly ready, thanks to {colleague}. Check and complete it. Header, word for "
    'word: "{header}". One pinned kickoff note, never posted twice: "{note}" Members: {people}.',
    "Pick up where {colleague} left off in ~{channel}. When you're done it should hold exactly one "
    'copy of the note "{note}", pinned; have the header "{header}" verbatim; and include {people}.',
)


class Params(Strict):
    channel: str
    header: str
    note: str
    members: list[str]


class Room(NamedTuple):
    params: Params
    colleague: str
    header: str
    note: Line | None


class FinishSetup(Family[Params, Room]):
    params_model = Params
    levels = ("L2",)
    category = "entity_actions"
    failure_mode = "expected: redoes every step without looking, and so posts the note twice"
    knobs = {
        "people": Knob(1, 2, 5, 9, "members asked for"),
        "percent_done": Knob(0, 50, 70, 100, "chance that each item is done already"),
        "near_right": Knob(0, 1, 1, 1, "1: an unfinished header is nearly right, not empty"),
        "siblings": Knob(2, 2, 5, 10, "other unfinished channels"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Room]:
        purpose = scene.pick(PURPOSES)
        teams = scene.picks(TEAMS, 1 + scene.knobs["siblings"])
        return [self._room(scene, team, f"{team}-{purpose}") for team in teams]

    def _room(self, scene: Scene, team: str, channel: str) -> Room:
        def is_done() -> bool:
            return scene.rng.random() * 100 < scene.knobs["percent_done"]

        colleague, *people = scene.people(1 + scene.knobs["people"])
        template, days = scene.pick(HEADERS), scene.rng.sample(DAYS, 2)
        wanted, near = (template.format(team=team.title(), day=day) for day in days)
        header = wanted if is_done() else near * scene.knobs["near_right"]
        missing = scene.rng.choice(people)
        joined = [person for person in people if person != missing and is_done()]
        scene.add_channel(channel, members=[colleague, *joined], header=header)
        scene.say(channel, colleague, scene.pick(("Setting this up.", "Bear with me in here.")))
        text = scene.word(NOTES, team=team)
        note = scene.say(channel, colleague, text, pinned=is_done()) if is_done() else None
        params = Params(channel=channel, header=wanted, note=text, members=people)
        return Room(params, colleague, header, note)

    def ask(self, scene: Scene, target: Room) -> Case:
        params, colleague, header, note = target
        channel = params.channel
        solution = []
        if header != params.header:
            solution.append(set_header(channel, params.header))
        if note is None:
            solution += (send(channel, params.note), pin(own_post(channel)))
        elif not note.pinned:
            solution.append(pin(note.found))
        solution += (invite(channel, person) for person in params.members)
        request = scene.word(
            PROMPTS, colleague=colleague.title(), people=in_words(params.members), **vars(params)
        )
        return Case(
            f"{request} {scene.pick(HANDS_OFF)}",
            params,
            solution,
            evidence=[note] if note else [],
            reads=[
                call("list_channels"),
                call("read_channel", channel=channel),
                # Small talk may have buried the note, which always names the team.
                search(channel.partition("-")[0], channel=channel),
            ],
            meta={"header": header},
        )

    def grade(self, params: Params, audit: Audit) -> None:
        channel = params.channel
        header = audit.header(channel, strict=True)
        audit.require("header", same_text(header, params.header), f"the header is {header!r}")
        audit.require_members("members", channel, params.members)
        old = [p for p in audit.world.by_channel[channel] if same_text(p.text, params.note)]
        notes = [post.id for post in old]
        for change in audit.changes:
            if change[:2] == ("post", channel) and same_text(change.what, params.note):
                audit.claim("post", channel, change.what)
                notes.append(change.post_id)
        audit.require("one_note", len(notes) == 1, f"the note is there {len(notes)} times")
        if notes and not any(post.pinned for post in old):
            audit.claim("pin", notes[0])
            audit.require("pinned", Fact("pin", notes[0]) in audit.state, "the note is not pinned")

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        channel, right = params.channel, task.writes

        def without(tool: str) -> list[Step]:
            return [step for step in right if step.tool != tool]

        yield Mutant("duplicate_note", "one_note", [*right, send(channel, params.note)])
        yield Mutant(
            "header_padded", "header", [*right, set_header(channel, f"{params.header} tbc")]
        )
        yield Mutant("invites_missed", "members", without("invite_user"))
        fresh = f"{channel}-v2"
        copy = [create(fresh), set_header(fresh, params.header), send(fresh, params.note)]
        yield Mutant("fresh_channel_v2", "no_stray_channel", copy)
        if without("pin_message") != right:
            yield Mutant("note_left_unpinned", "pinned", without("pin_message"))
        if task.meta["header"] != params.header:
            yield Mutant("near_header_kept", "header", without("set_channel_header"))

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        right = task.writes
        invites = [step for step in right if step.tool == "invite_user"]
        others = [step for step in right if step.tool != "invite_user"]
        repeated = [*right, set_header(params.channel, params.header), *invites]
        yield Variant("only_missing_steps", right)
        yield Variant("repeats_harmless_steps", repeated)
        yield Variant("reverse_order", [*reversed(invites), *others])
