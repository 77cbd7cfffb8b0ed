"""Route every open request of one product to its owner, and leave the rest alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    EMOJIS,
    HANDS_OFF,
    HISTORY,
    NAMES,
    Answer,
    Audit,
    Case,
    Family,
    Field,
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
    react,
    reply,
    search,
    send,
)

AREAS = (
    *("login", "invoices", "exports", "notifications", "dashboards", "uploads"),
    *("permissions", "reports", "webhooks", "calendars"),
)
REQUESTS = (
    "{product} ticket {number}: a customer is having trouble with {area}.",
    "Need help with {area} in {product}, reference {number}.",
    "Case {number}, {product}: something is off with {area}. Can anyone look?",
    "A client reports that {area} misbehaved in {product} (no. {number}).",
)
RESOLUTIONS = (
    "Fixed and confirmed with the customer. Closing this.",
    "This one is resolved, no action needed.",
    "Sorted it out just now, so all done here.",
    "Turned out to be a typo on their side. Solved.",
)
ECHOES = ("+1", "+1, seeing this too.", "Same here, still broken.", "Following, not fixed for me.")
ROUTINGS = ("Routing for all products:\n{rows}", "Who takes which requests:\n{rows}")
CHANGES = (
    "Routing change: requests about {area} go to @{owner} from now on, open ones included.",
    "Update to the routing: @{owner} takes over {area}, including all that is still open.",
)
PROMPTS = (
    "Please triage the {product} requests in ~{queue}. For each one that hasn't been resolved in "
    "its thread, reply once, @-mentioning only its current owner from the routing in ~{routing}, "
    "and react to the request with :{emoji}:.",
    "Go through ~{queue} and find every {product} request that is still open; a +1 doesn't close "
    "one. Give each a :{emoji}: reaction and one threaded reply that @-mentions just the owner. "
    "The routing is in ~{routing}, and may have been updated.",
    "{product} has unresolved requests in ~{queue}. On each, add :{emoji}: and post a single reply "
    "tagging the right owner and nobody else, going by the latest routing in ~{routing}.",
    "Could you route the open {product} requests in ~{queue}? Skip any that their thread shows as "
    "solved. Each of the others gets the :{emoji}: reaction and one reply with an @-mention of its "
    "present owner alone, as set out in ~{routing}.",
)


OWNER = Field(kind="person", noun="owner's @-mention")


class Request(Strict):
    marker: str
    requester: str
    owner: str
    field: Field | None = None


class Params(Strict):
    emoji: str
    requests: list[Request]

    def handle(self, requests: Sequence[Request]) -> list[Step]:
        return [
            step
            for each in requests
            for step in _handling(Marked(each.marker), each.owner, self.emoji)
        ]


class Queue(NamedTuple):
    product: str
    open: list[tuple[Line, str]]
    """Each request with its area. The first has only an echo, and the second was re-routed."""
    resolved: list[Line]


class Routing(NamedTuple):
    lines: list[Line]
    owners: dict[str, str]
    former_owner: str


class Assignment(NamedTuple):
    queue: Queue
    routing: Routing
    emoji: str


def _handling(post: Found | Marked, owner: str, emoji: str) -> list[Step]:
    return [reply(post, f"@{owner}"), react(post, emoji)]


def _request(line: Line, owner: str, product: str, area: str) -> Request:
    """Its reply may greet the requester, and repeat the product, the area and the number."""
    number = "".join(filter(str.isdigit, line.text))
    echoes = (product, area, number, f"#{number}", f"no. {number}", f"reference {number}")
    field = OWNER.model_copy(update={"asker": line.user, "echoes": echoes})
    return Request(marker=line.marker, requester=line.user, owner=owner, field=field)


class TriageQueue(Family[Params, Assignment]):
    params_model = Params
    levels = ("L4",)
    category = "workflow"
    failure_mode = "expected: stops at the first page; takes a +1 for an answer; uses old routing"
    knobs = {
        "open_requests": Knob(2, 3, 5, 12, "open requests of each product"),
        "resolved_requests": Knob(1, 1, 3, 8, "resolved requests of each product"),
        "owners": Knob(2, 3, 5, 5, "areas, each with its own owner"),
        "products": Knob(3, 3, 5, 10, "products that share the queue"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        queue, routed_in = scene.rng.sample(CHANNELS, 2)
        areas = scene.picks(AREAS, scene.knobs["owners"])
        newcomer, *staff = scene.people(1 + len(areas))
        owners = dict(zip(areas, staff, strict=True))
        rows = "\n".join(f"- {area}: @{owners[area]}" for area in sorted(areas))
        lead = scene.person()
        table = scene.say(routed_in, lead, scene.word(ROUTINGS, rows=rows), pinned=True)
        text = scene.word(CHANGES, area=areas[1], owner=newcomer)
        change = scene.say(routed_in, lead, text, after=table)
        routing = Routing([table, change], owners | {areas[1]: newcomer}, staff[1])
        numbers = iter(scene.rng.sample(range(1000, 10_000), 200))

        def request(product: str, area: str) -> Line:
            text = scene.word(REQUESTS, product=product, area=area, number=next(numbers))
            return scene.say(queue, scene.person(newcomer, *staff), text)

        queues = []
        for product in scene.picks(NAMES, scene.knobs["products"]):
            wanted = [*areas[:2], *scene.rng.choices(areas, k=scene.knobs["open_requests"] - 2)]
            open_ones = [(request(product, area), area) for area in wanted]
            scene.reply(open_ones[0][0], scene.person(), scene.pick(ECHOES))
            closed = scene.rng.choices(areas, k=scene.knobs["resolved_requests"])
            resolved = [request(product, area) for area in closed]
            for line in resolved:
                scene.reply(line, scene.person(), scene.pick(RESOLUTIONS))
            queues.append(Queue(product, open_ones, resolved))
        return [Assignment(each, routing, emoji) for each in queues for emoji in EMOJIS]

    def ask(self, scene: Scene, target: Assignment) -> Case:
        (product, open_ones, resolved), routing, emoji = target
        owned = [(line, routing.owners[area]) for line, area in open_ones]
        routed_in, areas = routing.lines[0].channel, dict.fromkeys(a for _, a in open_ones)
        request = scene.word(
            PROMPTS,
            product=product,
            queue=resolved[0].channel,
            routing=routed_in,
            emoji=emoji,
        )
        requests = [_request(line, routing.owners[a], product, a) for line, a in open_ones]
        return Case(
            f"{request} {OWNER.wording(scene, 'text of each reply')} {scene.pick(HANDS_OFF)}",
            Params(emoji=emoji, requests=requests),
            [step for line, owner in owned for step in _handling(line.found, owner, emoji)],
            evidence=[
                *routing.lines,
                *(line for line, _ in owned),
                *(r.story[-1] for r in resolved),
            ],
            reads=[
                search(product, channel=resolved[0].channel),
                call("get_pinned_messages", channel=routed_in),
                *(search(area, channel=routed_in) for area in areas),
            ],
            meta={
                "product": product,
                "resolved": resolved[0].marker,
                "former_owner": routing.former_owner,
            },
        )

    def grade(self, params: Params, audit: Audit) -> None:
        for request in params.requests:
            post_id = audit.post_id(request.marker)
            if said := audit.require_one("one_reply_each", "reply", post_id):
                owner, allowed = request.owner, [request.requester]
                audit.require_mention("owners", said.what, owner, allowed, field=request.field)
            reacted = audit.claim("reaction", post_id, params.emoji)
            audit.require("reactions", reacted, f"a request has no :{params.emoji}:")

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        handle, (echoed, rerouted, *rest) = params.handle, params.requests

        def owned_by(request: Request, owner: str) -> Request:
            return request.model_copy(update={"owner": owner})

        yield Mutant("skips_last_page", "one_reply_each", handle(_oldest_first(task, params)[1:]))
        yield Mutant("plus_one_taken_as_answer", "one_reply_each", handle([rerouted, *rest]))
        extra = _handling(Marked(task.meta["resolved"]), echoed.owner, params.emoji)
        yield Mutant("touches_resolved", "no_stray_reply", [*task.writes, *extra])
        stale = owned_by(rerouted, task.meta["former_owner"])
        yield Mutant("old_routing", "owners", handle([echoed, stale, *rest]))
        swapped = [owned_by(echoed, rerouted.owner), owned_by(rerouted, echoed.owner)]
        yield Mutant("owners_swapped", "owners", handle([*swapped, *rest]))
        two = owned_by(rerouted, f"{rerouted.owner} or @{stale.owner}")
        yield Mutant("mentions_both_owners", "owners", handle([echoed, two, *rest]))
        summary = send(task.post(echoed.marker).channel, f"@{echoed.owner} @{rerouted.owner}")
        yield Mutant("one_summary_post", "one_reply_each", [summary, *task.writes[1::2]])
        yield Mutant("reaction_missing", "reactions", task.writes[:-1])
        if echoed.field:
            owner = Answer(type="text", value=echoed.owner)
            yield from echoed.field.mutants(owner, "owners", partial(_first_saying, task))

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        yield Variant("oldest_first", params.handle(_oldest_first(task, params)))
        yield Variant("reactions_then_replies", [*task.writes[1::2], *task.writes[::2]])
        searched = []
        for request in params.requests:
            post = task.post(request.marker)
            hit = Found(
                "search_hit", post.channel, post.text, post.marker, query=task.meta["product"]
            )
            text = f"Thanks @{request.requester}. Routing to @{request.owner}."
            searched += [reply(hit, text), react(Marked(request.marker), params.emoji)]
        yield Variant("found_by_search", searched)
        if (first := params.requests[0]).field:
            owner = Answer(type="text", value=first.owner)
            yield from first.field.variants(owner, partial(_first_saying, task))


def _first_saying(task: Task, text: str) -> list[Step]:
    first, *rest = task.writes
    return [first.but(text=text), *rest]


def _oldest_first(task: Task, params: Params) -> list[Request]:
    by_marker = {request.marker: request for request in params.requests}
    markers = (getattr(overlay, "marker", None) for overlay in task.setup.overlays)
    return [by_marker[marker] for marker in markers if marker in by_marker]
