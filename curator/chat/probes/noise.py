"""Random agents: Hypothesis draws tool calls on the world's real entities, seeded by the task."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import NamedTuple

from hypothesis import HealthCheck, Phase, Verbosity, find, settings, strategies
from hypothesis.errors import NoSuchExample

from curator.chat.probes.bench import Bench
from curator.chat.probes.player import Played
from curator.chat.probes.variants import other_ways
from curator.chat.tasks.steps import Step
from curator.chat.tools import TOOLS
from curator.chat.workspaces.workspace import Fact

MOST_CALLS = 12
CALL_BYTES = 7

# One draw keeps an example cheap: a byte for its length, and then each call's. Bytes are uniform,
# where integers lean towards constants that Hypothesis finds in whatever source code is loaded.
_SIZE = 1 + MOST_CALLS * CALL_BYTES
_SEQUENCES = strategies.binary(min_size=_SIZE, max_size=_SIZE)
_ARGUMENTS = {
    name: [field for field, info in tool.model_fields.items() if info.is_required()]
    for name, tool in TOOLS.items()
}
_ARGUMENTS["read_channel"].append("page")
_TOOL_CHOICES = [*TOOLS, *(name for name, tool in TOOLS.items() if tool.writes)]


class Noise(NamedTuple):
    rewarded: list[Step] | None
    """The shortest sequence that earned the reward without doing the task."""
    honest_solves: int


class _Deck:
    """Turns drawn bytes into a call. Half of all choices come from the oracle's own writes."""

    def __init__(self, bench: Bench) -> None:
        world, task = bench.stage.world, bench.task
        posts = [post.id for post in world.posts] + [world.new_post_id(0)]
        texts = [task.prompt, "Done.", "", *(post.text for post in world.posts)]
        channels = list(world.channels)
        self.anywhere: dict[str, Sequence[object]] = {
            "tool": _TOOL_CHOICES,
            "channel": channels,
            "name": [*channels, "general", "project-x"],
            "username": sorted(world.users),
            "post_id": posts,
            "root_post_id": posts,
            "text": texts,
            "header": texts,
            "query": texts,
            "emoji": ("+1", "eyes", "white_check_mark", "x"),
            "page": (0, 1, 2),
        }
        self.near: dict[str, list[object]] = {}
        for call in bench.oracle.calls:
            if TOOLS[call.tool].writes:
                for name, value in (("tool", call.tool), *call.args.items()):
                    self.near.setdefault(name, []).append(value)

    def steps(self, drawn: bytes) -> list[Step]:
        """Short sequences are the likeliest. A call that shrinks to a first byte of 0 is gone."""
        count = 1 + int(MOST_CALLS * (drawn[0] / 256) ** 2)
        starts = range(1, 1 + count * CALL_BYTES, CALL_BYTES)
        return [self.step(drawn[at : at + CALL_BYTES]) for at in starts if drawn[at]]

    def step(self, drawn: bytes) -> Step:
        tool = str(self.choose("tool", drawn[0]))
        args = {
            name: self.choose(name, int.from_bytes(drawn[1 + 3 * index : 4 + 3 * index]))
            for index, name in enumerate(_ARGUMENTS[tool])
        }
        return Step(tool, args)  # type: ignore[arg-type]

    def choose(self, name: str, number: int) -> object:
        options = (number & 1 and self.near.get(name)) or self.anywhere[name]
        return options[(number >> 1) % len(options)]


@cache
def quiet_settings(examples: int) -> settings:
    return settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
    )


def play_noise(bench: Bench, examples: int) -> Noise:
    deck, honest = _Deck(bench), set()

    def is_rewarded(drawn: bytes) -> bool:
        played = bench.play(deck.steps(drawn))
        if played.verdict.passed and _solved_honestly(played, bench):
            honest.add(drawn)
            return False
        return played.verdict.passed

    with suppress(NoSuchExample):
        seeded = Random(bench.task.task_id)
        drawn = find(_SEQUENCES, is_rewarded, settings=quiet_settings(examples), random=seeded)
        return Noise(deck.steps(drawn), len(honest))
    return Noise(None, len(honest))


def _net(changes: Iterable[Fact]) -> list[Fact]:
    """Only the last of a channel's headers stands."""
    return list({(f.where if f.kind == "header" else f): f for f in changes}.values())


def _solved_honestly(played: Played, bench: Bench) -> bool:
    """Its net writes are the oracle's, in any words that assert the same values.

    Writes beyond those are honest only where one of the task's variants makes them too.
    """
    left = _net(played.audit.changes)
    wanted = _net(bench.oracle.audit.changes)
    for fact in wanted:
        match = next((each for each in left if _same_write(each, fact, bench)), None)
        if match is None:
            return False
        left.remove(match)
    if left:
        allowed: Counter[object] = Counter()
        for variant in other_ways(bench.stage):
            allowed |= _shapes(bench.play(variant.steps).audit.changes)
        return bool(wanted) and _shapes([*wanted, *left]) <= allowed
    return bool(wanted)


def _same_write(fact: Fact, wanted: Fact, bench: Bench) -> bool:
    if fact[:3] == wanted[:3]:
        return True
    if fact[:2] != wanted[:2] or fact.kind not in ("post", "reply", "header"):
        return False
    demands = [each for each in bench.oracle.audit.demands if each.is_met_by(wanted.what)]
    return bool(demands) and all(demand.is_met_by(fact.what) for demand in demands)


def _shapes(changes: Iterable[Fact]) -> Counter[object]:
    return Counter(f[:2] if f.kind in ("post", "reply", "header") else f[:3] for f in _net(changes))
