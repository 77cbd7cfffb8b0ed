"""A task's other right ways: its family's own, and those made from any oracle."""

from curator.chat.authoring.family import Variant
from curator.chat.authoring.registry import blaming
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.steps import call, send

_READS = (
    call("list_channels"),
    call("read_channel", channel="random", page=1),
    call("get_pinned_messages", channel="finance"),
)
_MISTAKES = (send("no-such-channel", "Hello?"), call("pin_message", post_id="0" * 26))


def other_ways(stage: Stage) -> list[Variant]:
    writes = stage.task.writes
    with blaming(stage.family.file):
        own = list(stage.family.variants(stage.task, stage.params))
    return [
        *own,
        Variant("harmless_reads", [*_READS, *writes, *_READS[:1], call("finish", summary="Done.")]),
        Variant("retry_after_errors", [*_MISTAKES, *writes], failed_calls=len(_MISTAKES)),
    ]
