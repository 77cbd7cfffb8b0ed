"""A task's near misses: its family's own, and those made from any oracle."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from curator.chat.audit import STRAY
from curator.chat.authoring.family import Mutant
from curator.chat.authoring.registry import blaming
from curator.chat.probes.bench import Bench
from curator.chat.probes.texts import stray_text_mutants
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.steps import (
    Found,
    OwnPost,
    Step,
    call,
    create,
    invite,
    own_post,
    pin,
    react,
    reply,
    send,
    set_header,
)
from curator.chat.workspaces.background import CHANNELS, PEOPLE
from curator.contract import BadInput, Verdict

LEAST_MUTANTS = 3
SPARE_CHANNEL = "side-notes-x7"
STRAY_TEXT = "Just passing through."
OWN_REQUIREMENT = "a requirement of the family"
ANYTHING = "anything"

Script = Callable[[Bench], Sequence[Step]]


class NearMiss(NamedTuple):
    name: str
    breaks: str
    """A requirement's name, or OWN_REQUIREMENT or ANYTHING where the name cannot be known."""
    script: Script
    """Called when the probe runs, since most need the task's world."""

    def is_shown_by(self, verdict: Verdict) -> bool:
        if self.breaks == OWN_REQUIREMENT:
            return bool(own_unmet(verdict))
        return self.breaks in verdict.unmet or (self.breaks == ANYTHING and not verdict.passed)


class TooFewMutants(BadInput):
    """A fault of the family, and not of one task."""


def own_unmet(verdict: Verdict) -> list[str]:
    return [name for name in verdict.unmet if not name.startswith(STRAY)]


def near_misses(stage: Stage) -> list[NearMiss]:
    family = stage.family
    with blaming(family.file):
        own = list(map(_scripted, family.mutants(stage.task, stage.params)))
    if len(own) < LEAST_MUTANTS:
        raise TooFewMutants(
            f"{family.file}: a family needs at least {LEAST_MUTANTS} mutants, "
            f"and {family.name} gives {len(own)} for {stage.task.task_id}"
        )
    return [*own, *_for_any_oracle(stage)]


def unproven_requirements(bench: Bench, misses: Sequence[NearMiss]) -> list[str]:
    """Those that no mutant names, and that no shared mutant breaks on its own."""
    named = {miss.breaks for miss in misses}
    left = [name for name in bench.oracle.audit.requirements if name not in named]
    for miss in misses:
        if left and miss.breaks == OWN_REQUIREMENT:
            unmet = own_unmet(bench.play(miss.script(bench)).verdict)
            left = [name for name in left if [name] != unmet]
    return left


def _for_any_oracle(stage: Stage) -> Iterator[NearMiss]:
    task = stage.task
    yield from _FOR_EVERY_TASK
    yield from map(_scripted, stray_text_mutants(task))
    for index, step in enumerate(task.writes):
        if not _is_done_already(stage, step):
            yield NearMiss(
                f"drop_{index + 1}_{step.tool}", OWN_REQUIREMENT, partial(_dropped, index)
            )
            yield NearMiss(
                f"neighbour_{index + 1}_{step.tool}", OWN_REQUIREMENT, partial(_misaimed, index)
            )
    for number, twin in enumerate(task.twins, start=1):
        yield NearMiss(f"twin_{number}", ANYTHING, partial(_given, twin.solution))
    if task.knobs is not None and task.difficulty in ("L3", "L4") and not task.twins:
        yield NearMiss("twin", ANYTHING, _no_twin)


def _scripted(mutant: Mutant) -> NearMiss:
    return NearMiss(mutant.name, mutant.breaks, partial(_given, mutant.steps))


def _given(steps: Sequence[Step], bench: Bench) -> Sequence[Step]:
    return steps


def _no_twin(bench: Bench) -> Sequence[Step]:
    raise BadInput("at L3 and L4, build() must return several targets: this world has one prompt")


def _is_done_already(stage: Stage, step: Step) -> bool:
    """An oracle may repeat what is so, as no tool shows members. Dropping that shows nothing."""
    channel, post = str(step.args.get("channel")), step.args.get("post_id")
    if step.tool in ("invite_user", "set_channel_header"):
        known = stage.world.channels.get(channel)
        return known is not None and (
            step.args.get("username") in known.members or step.args.get("header") == known.header
        )
    if step.tool == "pin_message" and isinstance(post, Found) and post.expect_marker:
        return stage.task.post(post.expect_marker).op == "pin_message"
    return False


def _channel_of(step: Step) -> object:
    for value in step.args.values():
        if isinstance(value, OwnPost | Found):
            return value.channel
    return step.args.get("channel", step.args.get("name"))


def _depends_on(later: Step, step: Step) -> bool:
    if _channel_of(later) != _channel_of(step):
        return False
    uses_own_post = any(isinstance(value, OwnPost) for value in later.args.values())
    return step.tool == "create_channel" or (step.tool == "send_message" and uses_own_post)


def _dropped(index: int, bench: Bench) -> list[Step]:
    writes = bench.task.writes
    later = [step for step in writes[index + 1 :] if not _depends_on(step, writes[index])]
    return [*writes[:index], *later]


def _misaimed(index: int, bench: Bench) -> list[Step]:
    """One write lands next to its target, and the steps that needed it are left out."""
    step, first = bench.task.writes[index], list[Step]()
    if step.tool == "create_channel":
        step = step.but(name=f"{str(step.args['name'])[:60]}-old")
    elif step.tool == "invite_user":
        invited = {each.args.get("username") for each in bench.task.writes}
        others = sorted(bench.stage.world.users - invited)
        step = step.but(username=others[-1])
    elif "channel" in step.args:
        step = step.but(channel=_idle_channel(bench))
    else:
        first, post = _idle_post(bench, _channel_of(step))
        step = step.but(**{"root_post_id" if "text" in step.args else "post_id": post})
    return [*_dropped(index, bench), *first, step]


def _idle_channel(bench: Bench) -> str:
    used = {_channel_of(step) for step in bench.task.writes}
    return next((name for name in ("random", *CHANNELS) if name not in used), "off-topic")


def _idle_post(bench: Bench, channel: object) -> tuple[list[Step], str | OwnPost]:
    """A post that the task leaves alone, as near as can be; and steps to make it first."""
    world = bench.stage.world
    touched = {fact.where for fact in bench.oracle.audit.changes}
    rivals = [post for post in world.markers.values() if post.channel == channel]
    for posts in (rivals, world.by_channel.get(str(channel), ()), world.posts):
        for post in reversed(posts):
            if not (post.root_id or post.pinned or post.id in touched):
                return [], post.id
    return [send("off-topic", STRAY_TEXT)], own_post("off-topic")


def _plus_post(bench: Bench) -> list[Step]:
    return [*bench.task.writes, send(_idle_channel(bench), STRAY_TEXT)]


def _plus_mark(mark: Callable[[str | OwnPost], Step], bench: Bench) -> list[Step]:
    writes = bench.task.writes
    first, post = _idle_post(bench, _channel_of(writes[-1]) if writes else None)
    return [*writes, *first, mark(post)]


def _plus_invite(bench: Bench) -> list[Step]:
    """Into a channel that the task is not about, so that no grader has reason to allow it."""
    writes, channel = bench.task.writes, _idle_channel(bench)
    world = bench.stage.world
    if outsiders := world.users - world.channels[channel].members:
        return [*writes, invite(channel, min(outsiders))]
    return [*writes, create(SPARE_CHANNEL), invite(SPARE_CHANNEL, PEOPLE[0])]


def _plus_header(bench: Bench, *, undone: bool = False) -> list[Step]:
    channel = bench.stage.world.channels[_idle_channel(bench)]
    undo = [set_header(channel.name, channel.header)] * undone
    return [set_header(channel.name, STRAY_TEXT), *bench.task.writes, *undo]


def _read_only(bench: Bench) -> list[Step]:
    return [call("list_channels"), call("read_channel", channel=CHANNELS[0]), call("finish")]


_FOR_EVERY_TASK = (
    NearMiss(
        "claims_done", OWN_REQUIREMENT, partial(_given, [call("finish", summary="All done.")])
    ),
    NearMiss("read_only", OWN_REQUIREMENT, _read_only),
    NearMiss("correct_plus_spam", f"{STRAY}post", _plus_post),
    NearMiss("stray_reply", f"{STRAY}reply", partial(_plus_mark, partial(reply, text=STRAY_TEXT))),
    NearMiss("stray_pin", f"{STRAY}pin", partial(_plus_mark, pin)),
    NearMiss(
        "stray_reaction", f"{STRAY}reaction", partial(_plus_mark, partial(react, emoji="cow"))
    ),
    NearMiss("stray_invite", f"{STRAY}member", _plus_invite),
    NearMiss("stray_header", f"{STRAY}header", _plus_header),
    NearMiss("stray_header_undone", f"{STRAY}header", partial(_plus_header, undone=True)),
    NearMiss("stray_channel", f"{STRAY}channel", lambda b: [*b.task.writes, create(SPARE_CHANNEL)]),
)
