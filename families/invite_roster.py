"""Turn a sign-up thread into the exact set of people to add to a channel."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    HANDS_OFF,
    HISTORY,
    PEOPLE,
    Audit,
    Case,
    Family,
    Found,
    Knob,
    Line,
    Mutant,
    Scene,
    Strict,
    Task,
    Variant,
    call,
    invite,
    look_alike,
    search,
)

ROOMS = 6

EVENTS = (
    *("charity run", "pottery class", "board games evening", "kayak trip", "museum visit"),
    *("cooking workshop", "bowling night", "tree planting", "cinema outing", "chess tournament"),
    *("karaoke evening", "beach cleanup", "climbing session", "wine tasting", "bike tour"),
    *("escape game", "picnic", "first aid course", "choir rehearsal", "stargazing trip"),
)
COLOURS = (
    *("amber", "teal", "coral", "indigo", "olive", "slate", "ruby", "ochre", "mint", "plum"),
    *("ivory", "cobalt", "sage", "rust"),
)
CALLS = (
    "Sign-ups for the {event} are open, so reply here. I only keep the list and won't be going.",
    "Who wants to join the {event}? Say so in this thread. I can't go myself.",
)
YES = (
    "Count me in!",
    "I'd love to come.",
    "Yes please, add me.",
    "Sign me up.",
    "I'm in.",
    "Me too!",
)
NO = ("Not this time, sorry.", "I'll pass, but have fun.", "Can't make it.", "Not for me, thanks.")
WITHDRAWALS = (
    "Something came up, so please take me off the list.",
    "I have to drop out after all.",
    "Sorry, I'm no longer able to come.",
    "Scratch my name, plans changed.",
)
PROXIES = (
    "I can't come, but @{person} asked me to sign them up.",
    "Not me, but please put @{person} down. They're offline and keen.",
)
ASIDES = ("Sounds fun. Last year's photos were great.", "Whoever goes: bring a jacket.")
NAMED_SOURCE = (
    "{host} collected sign-ups for the {event} in a thread in ~{source}.",
    "There's a thread by {host} in ~{source} where people signed up for the {event}.",
)
HIDDEN_SOURCE = (
    "People have been signing up for the {event} in a thread somewhere.",
    "Somebody ran a sign-up thread for the {event}.",
)
REQUESTS = (
    "Please add everyone who is on the list as it stands now to ~{room}, and nobody else.",
    "Invite exactly those who are still signed up, in person or through a colleague, to ~{room}.",
    "Could you bring the final roster into ~{room}? Only the people who are actually going.",
    "Work out who is going in the end, and add just those people to ~{room}.",
)


class Params(Strict):
    channel: str
    roster: list[str]


class SignUp(NamedTuple):
    event: str
    thread: list[Line]
    roster: list[str]
    proxied: str
    withdrawn: list[str]


class Assignment(NamedTuple):
    sign_up: SignUp
    other: SignUp
    room: str
    resident: str
    other_room: str


class InviteRoster(Family[Params, Assignment]):
    params_model = Params
    levels = ("L2", "L3")
    category = "retrieval_and_action"
    failure_mode = (
        "observed: invents a post id; posts a message and invites nobody. "
        "expected: invites all who posted; keeps someone who withdrew"
    )
    knobs = {
        "roster": Knob(2, 3, 5, 5, "people who are going"),
        "withdrawals": Knob(0, 1, 3, 3, "people who sign up and then drop out"),
        "look_alikes": Knob(0, 0, 1, 1, "1: a proxy signs up someone with a similar username"),
        "events": Knob(4, 4, 7, 10, "sign-up threads"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        sign_ups = [
            self._thread(scene, each) for each in scene.picks(EVENTS, scene.knobs["events"])
        ]
        rooms = [(f"crew-{colour}", scene.person()) for colour in scene.picks(COLOURS, ROOMS)]
        targets = {}
        for place, (room, resident) in enumerate(rooms):
            scene.add_channel(room, members=[resident])
            for index, sign_up in enumerate(sign_ups):
                # Keyed by outcome, so that no two prompts share one.
                outcome = (room, frozenset(sign_up.roster) - {resident})
                other_room = rooms[place - 1][0]
                targets[outcome] = Assignment(
                    sign_up, sign_ups[index - 1], room, resident, other_room
                )
        return list(targets.values())

    def _thread(self, scene: Scene, event: str) -> SignUp:
        host, refuser, bystander, proxy, proxied, *rest = scene.people(len(PEOPLE))
        going = rest[: scene.knobs["roster"] - 1]
        withdrawn = rest[len(going) :][: scene.knobs["withdrawals"]]
        if scene.knobs["look_alikes"]:
            proxied = scene.add_user(look_alike(proxied))
        said = [(person, scene.pick(YES)) for person in (*going, *withdrawn)]
        said += [(refuser, scene.pick(NO)), (bystander, scene.pick(ASIDES))]
        said.append((proxy, scene.word(PROXIES, person=proxied)))
        scene.rng.shuffle(said)
        for person in withdrawn:
            signed_up = [speaker for speaker, _ in said].index(person)
            said.insert(
                scene.rng.randint(signed_up + 1, len(said)), (person, scene.pick(WITHDRAWALS))
            )
        root = scene.say(scene.rng.choice(CHANNELS), host, scene.word(CALLS, event=event))
        thread = [root, *(scene.reply(root, person, text) for person, text in said)]
        return SignUp(event, thread, [*going, proxied], proxied, withdrawn)

    def ask(self, scene: Scene, target: Assignment) -> Case:
        (event, thread, roster, proxied, withdrawn), room = target.sign_up, target.room
        root, is_named = thread[0], scene.level == "L2"
        source = scene.word(
            NAMED_SOURCE if is_named else HIDDEN_SOURCE,
            host=root.user.title(),
            event=event,
            source=root.channel,
        )
        wrong_rosters = {
            "keeps_withdrawn": [*roster, *withdrawn],
            "misses_proxy_signup": [person for person in roster if person != proxied],
            "all_who_posted": sorted({line.user for line in thread}),
            "other_event": target.other.roster,
            "invite_everyone": [*PEOPLE, proxied],
        }
        return Case(
            f"{source} {scene.word(REQUESTS, room=room)} {scene.pick(HANDS_OFF)}",
            Params(channel=room, roster=roster),
            [invite(room, person) for person in roster],
            evidence=thread,
            reads=[
                search(event, channel=root.channel, user=root.user) if is_named else search(event)
            ],
            meta={
                "event": event,
                "resident": target.resident,
                "other_room": target.other_room,
                "wrong_rosters": wrong_rosters,
            },
        )

    def grade(self, params: Params, audit: Audit) -> None:
        audit.require_members("roster", params.channel, params.roster)

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        def outsiders(people: Sequence[str]) -> set[str]:
            return set(people) - {task.meta["resident"]}

        wanted = outsiders(params.roster)
        for name, people in task.meta["wrong_rosters"].items():
            if outsiders(people) != wanted:
                breaks = "roster" if wanted - set(people) else "no_stray_member"
                yield Mutant(name, breaks, [invite(params.channel, person) for person in people])
        misplaced = [step.but(channel=task.meta["other_room"]) for step in task.writes]
        yield Mutant("wrong_channel", "roster", misplaced)

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        root = task.post(task.evidence[0])
        hit = Found("search_hit", root.channel, root.text, root.marker, query=task.meta["event"])
        yield Variant("any_order", task.writes[::-1])
        yield Variant("thread_found_by_search", [call("get_thread", post_id=hit), *task.writes])
        yield Variant("repeat_invite", [*task.writes, *task.writes[:1]])
