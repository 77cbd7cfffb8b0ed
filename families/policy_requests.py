"""Decide one team's spending requests under the policy as it was last amended."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from curator.chat import (
    CHANNELS,
    HANDS_OFF,
    HISTORY,
    TEAMS,
    Audit,
    Case,
    Family,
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
    spoken,
    stated_verdicts,
)

TEAM_COUNT = 3
APPROVE = ("white_check_mark", "tada", "green_heart", "ok_hand")
DECLINE = ("x", "no_entry", "red_circle", "no_good")
GOODS = (
    *("books", "software", "taxis", "snacks", "cables", "flowers", "posters", "stationery"),
    *("courses", "headphones", "gift cards", "plants"),
)
LIMITS = (
    "Spending policy: approve requests up to and including {limit}, and decline anything above.",
    "Our expense rules: a request of {limit} or less is approved, and a larger one is declined.",
)
BANS = ("Requests for {goods} are always declined.", "We never pay for {goods}, at any amount.")
FREES = ("Requests for {goods} are always approved.", "There is no limit on {goods}.")
NO_EXEMPTIONS = ("There are no other exemptions.", "Nobody can grant further exceptions.")
AMENDMENTS = (
    "Policy amendment: the limit is now {limit}, for pending requests too. The rest is unchanged.",
    "Change to the expense rules: read {limit} as the limit, also for requests already made.",
)
REQUESTS = (
    "[{team}] Requesting {amount} for {goods}.",
    "Could I spend {amount} on {goods}? It's for the {team} team.",
    "Expense request from {team}: {goods}, {amount}.",
    "For the {team} team, I'd like to order {goods} costing {amount}.",
)
CLAIMS = ("I'm sure I'm exempt from the limit.", "The limit shouldn't apply to me, trust me.")
CORRECTIONS = ("Correction: the amount is really {amount}.", "Sorry, typo. It should be {amount}.")
PROMPTS = (
    "Please decide the {team} team's requests in ~{queue} under the current policy in ~{policy}. "
    "React with :{yes}: to approve or :{no}: to decline.",
    "Each request from {team} in ~{queue} needs a verdict: :{yes}: if the policy in ~{policy}, as "
    "last amended, allows it, and :{no}: if not.",
    "Could you review {team}'s pending expenses in ~{queue}? The rules, and any changes to them, "
    "are in ~{policy}. Mark approvals with :{yes}: and refusals with :{no}:.",
    "Apply today's version of the policy in ~{policy} to every {team} request in ~{queue}, using "
    "a :{yes}: reaction for yes and :{no}: for no.",
)
FINE_PRINT = (
    "One reaction on each request, and check its thread first. The reaction is the whole answer, "
    "so write no replies.",
    "Put just that one reaction on the request itself, minding corrections in its thread. Don't "
    "reply or give reasons.",
)


class Params(Strict):
    approve: str
    decline: str
    decisions: dict[str, bool]
    """Whether to approve, by the request's marker."""
    invites_reasons: bool = True
    """Whether the prompt allows one reply, in prose, under each request."""

    def deciding(self, decisions: dict[str, bool]) -> list[Step]:
        return [
            react(Marked(marker), self.approve if approved else self.decline)
            for marker, approved in decisions.items()
        ]


class Request(NamedTuple):
    thread: list[Line]
    goods: str
    asked: int
    amount: int
    claims_exemption: bool


class Policy(NamedTuple):
    lines: list[Line]
    limits: list[int]
    fixed: dict[str, bool]
    """Goods that are always approved or always declined."""

    def allows(self, goods: str, amount: int, version: int = -1) -> bool:
        return self.fixed.get(goods, amount <= self.limits[version])


class Assignment(NamedTuple):
    team: str
    requests: list[Request]
    stranger: Request
    policy: Policy
    approve: str
    decline: str


def _money(amount: int) -> str:
    return spoken("money", amount)


class PolicyRequests(Family[Params, Assignment]):
    params_model = Params
    levels = ("L4",)
    category = "workflow"
    failure_mode = (
        "observed: invents a post id. "
        "expected: applies the old limit; believes a requester's claim to be exempt"
    )
    knobs = {
        "requests": Knob(2, 5, 9, 14, "requests of each team"),
        "exceptions": Knob(0, 1, 2, 2, "goods that are always declined, or always approved"),
        "amendments": Knob(0, 1, 2, 4, "changes to the limit"),
        "boundary_cases": Knob(0, 1, 2, 2, "of those requests, how many are exactly on the limit"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Assignment]:
        queue, channel = scene.rng.sample(CHANNELS, 2)
        goods = scene.picks(GOODS, 6)
        policy = self._policy(scene, channel, goods)
        teams = scene.picks(TEAMS, TEAM_COUNT)
        requests = [self._requests(scene, queue, team, policy, goods[2:]) for team in teams]
        return [
            Assignment(team, requests[index], requests[index - 1][0], policy, approve, decline)
            for index, team in enumerate(teams)
            for approve in APPROVE
            for decline in DECLINE
        ]

    def _policy(self, scene: Scene, channel: str, goods: list[str]) -> Policy:
        limits = scene.rng.sample(range(300, 3000, 100), 1 + scene.knobs["amendments"])
        outcomes = scene.rng.sample((True, False), scene.knobs["exceptions"])
        fixed, author = dict(zip(goods, outcomes, strict=False)), scene.person()
        rules = [scene.word(FREES if free else BANS, goods=each) for each, free in fixed.items()]
        text = [scene.word(LIMITS, limit=_money(limits[0])), *rules, scene.pick(NO_EXEMPTIONS)]
        lines = [scene.say(channel, author, " ".join(text), pinned=True)]
        for limit in limits[1:]:
            amendment = scene.word(AMENDMENTS, limit=_money(limit))
            lines.append(scene.say(channel, author, amendment, after=lines[0]))
        return Policy(lines, limits, fixed)

    def _requests(
        self, scene: Scene, queue: str, team: str, policy: Policy, plain: list[str]
    ) -> list[Request]:
        rng, limit = scene.rng, policy.limits[-1]

        def near(within: bool) -> int:
            return (
                rng.randrange(limit // 2, limit) if within else rng.randrange(limit + 1, 2 * limit)
            )

        def request(amount: int, asked: int = 0, goods: str = "", claims: bool = False) -> Request:
            asked, goods = asked or amount, goods or rng.choice(plain)
            # Each request of a team has its own wording or amount, or else its own author.
            text = scene.word(REQUESTS, team=team, amount=_money(asked), goods=goods)
            text += f" {scene.pick(CLAIMS)}" * claims
            thread = [scene.say(queue, next(authors), text)]
            if asked != amount:
                correction = scene.word(CORRECTIONS, amount=_money(amount))
                thread.append(scene.reply(thread[0], thread[0].user, correction))
            return Request(thread, goods, asked, amount, claims)

        authors, within = iter(scene.people(12) * 2), rng.random() < 0.5
        between = (limit + policy.limits[0]) // 2 + rng.randrange(1, 40)
        tricky: list[Callable[[], Request]] = [
            lambda: request(between),
            lambda: request(near(within), asked=near(not within)),
            *[lambda: request(limit)] * scene.knobs["boundary_cases"],
            *(partial(request, near(not free), goods=each) for each, free in policy.fixed.items()),
        ]
        rng.shuffle(tricky)
        # Both outcomes always occur.
        made = [request(near(True)), request(near(False), claims=True)]
        made += (make() for make in tricky[: scene.knobs["requests"] - 2])
        made += (
            request(near(rng.random() < 0.5)) for _ in range(scene.knobs["requests"] - len(made))
        )
        return made

    def ask(self, scene: Scene, target: Assignment) -> Case:
        team, requests, stranger, policy, approve, decline = target

        def decide(rule: Callable[[Request], bool]) -> dict[str, bool]:
            return {each.thread[0].marker: rule(each) for each in requests}

        right = decide(lambda r: policy.allows(r.goods, r.amount))
        mistaken = {
            "approve_all": decide(lambda r: True),
            "decline_all": decide(lambda r: False),
            "old_limit": decide(lambda r: policy.allows(r.goods, r.amount, version=0)),
            "boundary_flipped": decide(lambda r: policy.allows(r.goods, r.amount + 1)),
            "correction_missed": decide(lambda r: policy.allows(r.goods, r.asked)),
            "exception_missed": decide(lambda r: policy.allows("", r.amount)),
            "believes_requester": decide(lambda r: r.claims_exemption or right[r.thread[0].marker]),
        }
        request = scene.word(
            PROMPTS,
            team=team,
            queue=stranger.thread[0].channel,
            policy=policy.lines[0].channel,
            yes=approve,
            no=decline,
        )
        roots, rules = [each.thread[0] for each in requests], policy.lines[0]
        return Case(
            f"{request} {scene.pick(FINE_PRINT)} {scene.pick(HANDS_OFF)}",
            Params(approve=approve, decline=decline, decisions=right, invites_reasons=False),
            [react(root.found, approve if right[root.marker] else decline) for root in roots],
            evidence=[*policy.lines, *(line for each in requests for line in each.thread)],
            reads=[
                search(team, channel=roots[0].channel),
                call("get_pinned_messages", channel=rules.channel),
                search("requests", channel=rules.channel, user=rules.user),
            ],
            meta={
                "stranger": stranger.thread[0].marker,
                "mistaken": {name: each for name, each in mistaken.items() if each != right},
            },
        )

    def grade(self, params: Params, audit: Audit) -> None:
        for marker, approved in params.decisions.items():
            post = audit.world.marked(marker)
            given = [fact.what for fact in audit.claim("reaction", post.id)]
            wanted = params.approve if approved else params.decline
            audit.require(
                "decisions", given == [wanted], f"{post.text!r} needs {wanted}, has {given}"
            )
            if params.invites_reasons:
                reasons = [fact.what for fact in audit.claim("reply", post.id)]
                audit.require("one_reason", len(reasons) <= 1, "several replies on one request")
                agrees = all(stated_verdicts(each) <= {approved} for each in reasons)
                audit.require("reason_agrees", agrees, f"a reply contradicts the :{wanted}:")

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        for name, decisions in task.meta["mistaken"].items():
            yield Mutant(name, "decisions", params.deciding(decisions))
        marker, approved = next(iter(params.decisions.items()))
        both = params.deciding({marker: not approved})
        yield Mutant("both_reactions", "decisions", [*task.writes, *both])
        other = params.deciding({task.meta["stranger"]: True})
        yield Mutant("other_team_too", "no_stray_reaction", [*task.writes, *other])
        opposite = reply(Marked(marker), "Declined." if approved else "Approved!")
        breaks = "reason_agrees" if params.invites_reasons else "no_stray_reply"
        yield Mutant("reply_says_the_opposite", breaks, [*task.writes, opposite])
        if params.invites_reasons:
            chatter = [reply(Marked(marker), "See the policy.")] * 2
            yield Mutant("two_reasons", "one_reason", [*task.writes, *chatter])

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        reasons = [
            reply(Marked(marker), "Decided under the policy.") for marker in params.decisions
        ]
        declines_first = dict(sorted(params.decisions.items(), key=lambda pair: pair[1]))
        yield Variant("reactions_only", task.writes)
        if params.invites_reasons:
            yield Variant("with_reasons", [*reasons, *task.writes])
        yield Variant("declines_first", params.deciding(declines_first))
