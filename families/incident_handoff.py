"""Run the runbook for one incident: a chain of steps, each depending on a fact found elsewhere."""

from collections.abc import Iterator, Sequence
from functools import partial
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
    create,
    invite,
    own_post,
    pin,
    reply,
    search,
    send,
    set_header,
    stance_mutants,
)

SERVICE_COUNT = 6
SEVERITIES = ("SEV1", "SEV2", "SEV3", "SEV4")
SERVICES = (
    *("payments", "gateway", "catalog", "scheduler", "mailer", "ledger", "indexer", "identity"),
    *("storage", "router", "uploader", "reporting", "inventory", "messaging", "tracking", "quotes"),
)
SYMPTOMS = (
    *("slow responses", "dropped connections", "a memory leak", "failing health checks"),
    *("a full disk", "expired certificates", "duplicate records", "a growing backlog"),
    *("stale caches", "restart loops", "clock drift", "lost events"),
)
ALERTS = (
    "{ticket} [{severity}] {service} is showing {symptom}.",
    "Alert on {service}: {symptom}. Ticket {ticket}, severity {severity}.",
    "{severity} raised for {symptom} in {service}, tracked as {ticket}.",
    "Opening {ticket} at {severity}: we see {symptom} on {service}.",
)
REVISIONS = ("After a closer look this is now {severity}.", "Re-rating this one to {severity}.")
RESOLUTIONS = ("Resolved, nothing more to do.", "All clear. This incident is closed.")
ROTAS = ("On-call this week:\n{rows}", "Current rota:\n{rows}")
SWAPS = (
    "Rota swap: @{person} is on call for {service} from now on.",
    "Change of cover, effective at once: {service} on-call passes to @{person}.",
)
NAMING = ("{ticket}-{service}", "{service}-{ticket}", "war-{ticket}", "{ticket}-bridge")
RUNBOOKS = (
    (
        "Incident runbook",
        "Create a channel named {rule}, in lower case. {labels}",
        "Put the current severity in its header; check the alert's thread for changes. {severity}",
        "Invite the service's current on-call from the rota in ~{rota}{also}.",
        "Post the ticket id there, in one message, and pin that message. {ticket}",
        "Reply once in the alert's thread with the new channel's name. {link_back}",
    ),
    (
        "Runbook for handing off an incident",
        "Open a channel called {rule} (all lower case). {labels}",
        "Its header must state the severity as it stands now, after any re-rating. {severity}",
        "Add whoever is on call for the service now, swaps included (see ~{rota}){also}.",
        "Send a single post with the ticket id to the new channel and pin it. {ticket}",
        "Name the new channel in one reply to the original alert. {link_back}",
    ),
)
PLACES = {"labels": "", "severity": "header", "ticket": "message", "link_back": "reply"}
INCIDENT_WORDS = (
    *("incident", "ticket", "id", "severity", "service", "symptom", "alert", "issue", "channel"),
    *("track", "tracked", "tracking", "under", "showing", "handoff", "hand off", "handed off"),
    *("war room", "bridge", "response"),
)
TERSE = (
    "Write only what each step names, with no summary or commentary.",
    "Where a step has you write something, keep to exactly what it asks for.",
)
PROMPTS = (
    "Please hand off the {service} incident about {symptom}, reported in ~{alerts}. Follow each "
    "step of the runbook in ~{runbook}.",
    "{service} has a live incident for {symptom}; the alert is in ~{alerts}. Could you run the "
    "runbook from ~{runbook} for it?",
    "In ~{alerts} there's an alert on {service} for {symptom}. Do what the runbook in ~{runbook} "
    "says, for that incident only.",
    "We need the handoff done for {symptom} on {service} (see ~{alerts}). The runbook in "
    "~{runbook} lists the steps.",
)


class Params(Strict):
    alert_marker: str
    steps: int
    channel: str
    severity: str
    on_call: str
    ticket: str
    may_invite: list[str]
    fields: dict[str, Field] = {}
    """By requirement. Without them, the header and the posts are read as prose."""

    @property
    def values(self) -> dict[str, Answer]:
        """By requirement, for the steps that the runbook has."""
        values = (("severity", self.severity), ("ticket", self.ticket), ("link_back", self.channel))
        return {name: Answer(type="text", value=value) for name, value in values[: self.steps - 2]}

    def solution(self, alert: Found | Marked) -> list[Step]:
        name = self.channel
        steps = (
            [create(name)],
            [set_header(name, self.severity)],
            [invite(name, self.on_call)],
            [send(name, self.ticket), pin(own_post(name))],
            [reply(alert, f"~{name}")],
        )
        return [step for group in steps[: self.steps] for step in group]


class Incident(NamedTuple):
    params: Params
    service: str
    symptom: str
    sources: list[Line]
    """The runbook, the alert, then all that revises it or names its on-call."""
    meta: dict[str, str]
    fields: dict[str, Field]


def _fields(tickets: Sequence[str]) -> dict[str, Field]:
    """The forms that the runbook asks for."""
    return {
        "labels": Field(kind="label"),
        "severity": Field(kind="text", noun="severity", choices=SEVERITIES),
        "ticket": Field(kind="text", noun="ticket id", choices=tuple(tickets)),
        "link_back": Field(kind="channel", noun="new channel's name"),
    }


def _echoing(incident: Incident) -> dict[str, Field]:
    """Those forms for one incident. Each may repeat what is true of it, but for its own value."""
    params, alert = incident.params, incident.sources[1]
    on_call, reporter = f"@{params.on_call}", f"@{alert.user}"
    echoes = (
        *(incident.service, incident.symptom, incident.symptom.removeprefix("a ")),
        *(on_call, f"{on_call} is on call", f"on call: {on_call}", f"on call is {on_call}"),
        *(f"raised by {reporter}", f"reported by {reporter}", *INCIDENT_WORDS),
    )
    fields = {}
    for name, field in incident.fields.items():
        others = [each for each in (params.severity, params.ticket) if each not in field.choices]
        sources = (alert.channel, *[params.channel] * (field.kind != "channel"))
        form = {"echoes": (*echoes, *others), "asker": alert.user, "sources": sources}
        about = params.channel if field.kind == "label" else ""
        fields[name] = field.model_copy(update={**form, "about": about})
    return fields


def _saying(task: Task, requirement: str, text: str) -> list[Step]:
    """The oracle's writes, with this text in the one that the requirement reads."""
    tool = {"severity": "set_channel_header", "ticket": "send_message"}.get(requirement)
    return [
        step.but(**dict.fromkeys(step.texts, text))
        if step.tool == (tool or "reply_in_thread")
        else step
        for step in task.writes
    ]


class IncidentHandoff(Family[Params, Incident]):
    params_model = Params
    levels = ("L4",)
    category = "workflow"
    failure_mode = "expected: uses the first severity or the pre-swap on-call; drops the last step"
    knobs = {
        "incidents": Knob(16, 18, 28, 34, "live incidents"),
        "swaps": Knob(0, 3, 5, 6, "of six services, those whose on-call was swapped"),
        "revisions": Knob(0, 1, 3, 5, "the most times that a severity is revised"),
        "steps": Knob(3, 5, 5, 5, "steps in the runbook"),
        "history": HISTORY,
    }

    def build(self, scene: Scene) -> list[Incident]:
        rng, knobs = scene.rng, scene.knobs
        alerts, rota_channel, runbook_channel = rng.sample(CHANNELS, 3)
        naming, reporter_too = rng.choice(NAMING), rng.random() < 0.5
        title, *steps = scene.pick(RUNBOOKS)
        text = "\n".join([title, *(f"{n}. {s}" for n, s in enumerate(steps[: knobs["steps"]], 1))])
        also = "; you may add the person who raised the alert too" * reporter_too
        rule = naming.format(ticket="<ticket id>", service="<service>")
        numbers = rng.sample(range(1000, 10_000), knobs["incidents"] + 1)
        fields = _fields([f"INC{number}" for number in sorted(numbers)])
        forms = {name: field.wording(scene, PLACES[name]) for name, field in fields.items()}
        text = text.format(rule=rule, rota=rota_channel, also=also, **forms)
        runbook = scene.say(runbook_channel, scene.person(), text, pinned=True)

        services, people = scene.picks(SERVICES, SERVICE_COUNT), scene.people(len(PEOPLE))
        first = dict(zip(services, people, strict=False))
        rows = "\n".join(f"- {service}: @{first[service]}" for service in sorted(services))
        rota = scene.say(rota_channel, scene.person(), scene.word(ROTAS, rows=rows))
        cover = {service: (first[service], [rota]) for service in services}
        for service, person in zip(services[: knobs["swaps"]], reversed(people), strict=False):
            text = scene.word(SWAPS, person=person, service=service)
            cover[service] = (person, [rota, scene.say(rota_channel, rota.user, text, after=rota)])

        pairs = [(s, symptom) for symptom in scene.picks(SYMPTOMS, 6) for s in services]
        incidents = []
        for number, (service, symptom) in zip(
            numbers, rng.sample(pairs, len(numbers)), strict=True
        ):
            ticket, (on_call, rota_lines) = f"INC{number}", cover[service]
            severity = opened_at = rng.choice(SEVERITIES)
            facts = {
                "ticket": ticket,
                "severity": severity,
                "service": service,
                "symptom": symptom,
            }
            thread = [scene.say(alerts, scene.person(first[service]), scene.word(ALERTS, **facts))]
            for _ in range(rng.randint(0, knobs["revisions"])):
                severity = rng.choice([each for each in SEVERITIES if each != severity])
                text = scene.word(REVISIONS, severity=severity)
                thread.append(scene.reply(thread[0], scene.person(), text))
            params = Params(
                alert_marker=thread[0].marker,
                steps=knobs["steps"],
                channel=naming.format(ticket=ticket.lower(), service=service),
                severity=severity,
                on_call=on_call,
                ticket=ticket,
                may_invite=[thread[0].user] * reporter_too,
            )
            meta = {"first_severity": opened_at, "first_on_call": first[service]}
            incidents.append(
                Incident(params, service, symptom, [runbook, *thread, *rota_lines], meta, fields)
            )
        scene.reply(incidents.pop().sources[1], scene.person(), scene.pick(RESOLUTIONS))
        return incidents

    def ask(self, scene: Scene, target: Incident) -> Case:
        params, service, symptom, sources, meta, _ = target
        params = params.model_copy(update={"fields": _echoing(target)})
        runbook, alert = sources[:2]
        request = scene.word(
            PROMPTS, service=service, symptom=symptom, alerts=alert.channel, runbook=runbook.channel
        )
        prompt = f"{request} {scene.pick(TERSE)} {scene.pick(HANDS_OFF)}"
        reads = [
            search(f"{service} {symptom}", channel=alert.channel),
            call("get_pinned_messages", channel=runbook.channel),
            search(service, channel=sources[-1].channel),
        ]
        solution = params.solution(alert.found)
        return Case(prompt, params, solution, sources, meta, computed=True, reads=reads)

    def grade(self, params: Params, audit: Audit) -> None:
        def require_value(name: str, text: str, rivals: Sequence[str] = ()) -> None:
            field = params.fields.get(name)
            audit.require_answer(name, text, params.values[name], rivals, field=field)

        name = params.channel
        audit.require("channel", audit.claim("channel", name), f"no new channel named {name}")
        if params.fields:
            audit.require_labels("labels", name, params.fields["labels"])
        require_value("severity", audit.header(name, strict=True), SEVERITIES)
        audit.require_members("on_call", name, [params.on_call])
        for person in params.may_invite:
            audit.claim("member", name, person)
        if params.steps >= 4 and (post := audit.require_one("one_post", "post", name)):
            require_value("ticket", post.what)
            audit.require("pinned", audit.claim("pin", post.post_id), "the ticket is not pinned")
        alert = audit.post_id(params.alert_marker)
        if params.steps >= 5 and (link := audit.require_one("one_reply", "reply", alert)):
            require_value("link_back", link.what)

    def mutants(self, task: Task, params: Params) -> Iterator[Mutant]:
        name, right, alert = params.channel, task.writes, Marked(params.alert_marker)

        def changed(**fields: object) -> list[Step]:
            return params.model_copy(update=fields).solution(alert)

        def headed(text: str) -> list[Step]:
            return [*right, set_header(name, text)]

        if task.twins:
            yield Mutant("other_incident", "channel", task.twins[0].solution)
        if task.meta["first_severity"] != params.severity:
            yield Mutant(
                "first_severity", "severity", changed(severity=task.meta["first_severity"])
            )
        if task.meta["first_on_call"] != params.on_call:
            yield Mutant("pre_swap_oncall", "on_call", changed(on_call=task.meta["first_on_call"]))
        rota = [invite(name, person) for person in PEOPLE]
        yield Mutant("invites_whole_rota", "no_stray_member", [*right, *rota])
        rival = next(each for each in SEVERITIES if each != params.severity)
        yield from stance_mutants(params.values["severity"], rival, "severity", headed)
        if params.fields:
            remark = create(name).but(purpose="Ingrid caused this.")
            yield Mutant("remark_as_purpose", "labels", [remark, *right[1:]])
            for each, value in params.values.items():
                yield from params.fields[each].mutants(value, each, partial(_saying, task, each))
        if params.steps >= 4:
            yield Mutant("wrong_ticket", "ticket", changed(ticket=f"{params.ticket}0"))
            yield Mutant("pins_alert_instead", "pinned", [*right[:4], pin(alert), *right[5:]])
        if params.steps >= 5:
            yield Mutant("no_link_back", "one_reply", right[:-1])
            yield Mutant("link_without_name", "link_back", [*right[:-1], reply(alert, "Moved.")])

    def variants(self, task: Task, params: Params) -> Iterator[Variant]:
        name, right = params.channel, task.writes
        yield Variant("header_fixed_on_retry", [right[0], set_header(name, "SEV9"), *right[1:]])
        reporter = [invite(name, person) for person in params.may_invite]
        header = set_header(name, f"{params.ticket} | Current severity is {params.severity}")
        longer = [right[0], header, *reporter, *right[2:]]
        if params.steps >= 4:
            text = f"Tracking this incident under {params.ticket}. @{params.on_call} is on call."
            longer[longer.index(right[3])] = send(name, text)
        if params.steps >= 5:
            longer[-1] = right[-1].but(
                text=f"I opened #{name} for {params.ticket}. Please join there."
            )
            yield Variant("link_back_first", [right[-1], *right[:-1]])
        yield Variant("longer_summary", longer)
        for each, value in params.values.items() if params.fields else ():
            saying = partial(_saying, task, each)
            yield from params.fields[each].variants(value, saying, prefix=f"{each}_")
