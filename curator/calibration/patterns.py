"""Ways of failing that recur across families. They explain a reward and never change one."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from curator.calibration.results import LoggedCall, Rollout
from curator.chat import Audit, Task, match_answer
from curator.chat.answers import Answer
from curator.chat.audit import STRAY
from curator.chat.tasks.setup import ChannelOverlay, PostMessage
from curator.chat.tools import TOOLS

REPEATS = 3

_CHANGES = {
    "send_message": "post",
    "reply_in_thread": "reply",
    "set_channel_header": "header",
    "invite_user": "member",
    "add_reaction": "reaction",
    "pin_message": "pin",
}
_GIVES_UP = re.compile(r"\b(?:could ?n[o'’]t|can ?not|can['’]t|unable|failed|not able)\b", re.I)
_CLAIMS = re.compile(
    r"\b(?:done|completed?|success\w*|created|posted|replied|pinned|added|sent|invited)\b", re.I
)


def patterns_of(rollout: Rollout, task: Task, audit: Audit) -> tuple[str, ...]:
    """The patterns that a failed rollout shows."""
    steps = [step for turn in rollout.transcript for step in turn.calls]
    worked = [step for step in steps if "error" not in step.result and step.tool != "finish"]
    writes = [step for step in worked if TOOLS[step.tool].writes]
    repeats = Counter(json.dumps([each.tool, each.args], sort_keys=True) for each in steps)
    shown = {
        "false completion": _claims_success(rollout),
        "retry loop": max(repeats.values(), default=0) >= REPEATS,
        "exploring without acting": len(worked) >= REPEATS and not writes,
        "distractor taken": _states_rival(writes, task, audit) or _picks_rival(task, audit),
        "invented id": _invents_id(steps),
        "malformed call": any(map(_is_malformed, steps)),
    }
    return tuple(name for name, seen in shown.items() if seen)


def _claims_success(rollout: Rollout) -> bool:
    last = rollout.transcript[-1]
    words = " ".join([last.text, *(str(step.args.get("summary", "")) for step in last.calls)])
    claimed = rollout.ending == "finished" or (
        rollout.ending == "stopped" and _CLAIMS.search(words)
    )
    return bool(claimed) and not _GIVES_UP.search(words)


def _is_malformed(step: LoggedCall) -> bool:
    error = step.result.get("error", "")
    return step.tool not in TOOLS or error.startswith(("bad arguments", "the arguments"))


def _invents_id(steps: Sequence[LoggedCall]) -> bool:
    shown = ""
    for step in steps:
        ids = (step.args[key] for key in ("post_id", "root_post_id") if key in step.args)
        if "error" not in step.result:
            shown += json.dumps(step.result)
        elif any(f'_id": {json.dumps(each)}' not in shown for each in ids):
            return True
    return False


def _states_rival(writes: Sequence[LoggedCall], task: Task, audit: Audit) -> bool:
    """Whether a write asserts one of the wrong values that the grader was told of."""
    texts = [
        str(each.args[key]) for each in writes for key in ("text", "header") if key in each.args
    ]
    kinds = {demand.answer.type for demand in audit.demands if not demand.is_mention}
    rivals = [
        Answer(type=kind, value=value)
        for kind in kinds
        for value in _distractors([task.grader.params, task.meta])
        if isinstance(value, str) == (kind == "text")
    ]
    wanted = {demand.answer.value for demand in audit.demands}
    return any(
        match_answer(rival, text) for rival in rivals if rival.value not in wanted for text in texts
    )


def _distractors(data: Any, inside: bool = False) -> Iterator[Any]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _distractors(value, key == "distractors")
    elif isinstance(data, list):
        for value in data:
            yield from _distractors(value, inside)
    elif inside:
        yield data


def _picks_rival(task: Task, audit: Audit) -> bool:
    """Whether the right kind of write went to another post, channel or person of the task's."""
    overlays = task.setup.overlays
    texts = {each.text for each in overlays if isinstance(each, PostMessage)}
    planted = {post.id for post in audit.world.posts if post.text in texts}
    planted |= {each.channel for each in overlays if isinstance(each, ChannelOverlay)}
    planted |= set(task.setup.extra_users)
    unmet = audit.verdict().unmet
    wanted = {_CHANGES.get(step.tool) for step in task.writes}
    missed_its_own = any(not name.startswith(STRAY) for name in unmet)
    return missed_its_own and any(
        fact.where in planted or fact.what in planted
        for fact in audit.changes
        if fact.kind in wanted and STRAY + fact.kind in unmet
    )
