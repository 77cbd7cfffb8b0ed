"""A task and its probes' verdicts, as text for a person to read."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from curator.chat.authoring.generation import plan_recipes
from curator.chat.probes.bench import Bench
from curator.chat.probes.evidence import missing_evidence
from curator.chat.probes.forms import unasked_forms
from curator.chat.probes.mutants import NearMiss, near_misses
from curator.chat.probes.player import Played, transcript
from curator.chat.probes.route import unearned_steps
from curator.chat.probes.twins import confusions
from curator.chat.probes.variants import other_ways
from curator.chat.tasks.stage import Stage, load_task
from curator.chat.tasks.task import Task
from curator.chat.workspaces.background import small_talk as small_talk_of
from curator.chat.workspaces.workspace import Post
from curator.contract import BadInput

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def find_task(name: str) -> Task:
    """From a file, or generated from its id with the current settings."""
    parts = re.fullmatch(r"(\w+)\.(L\d)\.(\d+)", name)
    if not parts or Path(name).exists():
        return load_task(name)
    for recipe in plan_recipes([parts[1]]):
        if recipe.level == parts[2]:
            return recipe.generate(int(parts[3]))
    raise BadInput(f"{parts[1]} has no level {parts[2]}")


def describe_task(task: Task, *, small_talk: bool = False) -> Iterator[str]:
    stage = Stage(task)
    knobs = " ".join(f"{name}={value}" for name, value in (task.knobs or {}).items())
    heading = [f"{task.task_id}  {knobs}".rstrip(), "", "PROMPT", task.prompt]
    for line in (*heading, "", "WORLD", *_world(stage, small_talk), "", "PROBES", *_probes(stage)):
        yield _CONTROL.sub(" ", line)


def _world(stage: Stage, small_talk: bool) -> Iterator[str]:
    world = stage.world
    evidence = {world.markers[m].id for m in stage.task.evidence if m in world.markers}
    hidden = () if small_talk else set(small_talk_of(stage.task.setup.split))

    def line(post: Post, indent: str) -> str:
        tags = " [pinned]" * post.pinned + " [evidence]" * (post.id in evidence)
        return f"{indent}{post.user}{tags}: {post.text}".replace("\n", f"\n{indent}  ")

    for name, posts in world.by_channel.items():
        header = world.channels[name].header
        left_out = sum(post.text in hidden for post in posts)
        yield (
            f"~{name}"
            + f"  header: {header}" * bool(header)
            + f"  (+{left_out} small talk)" * bool(left_out)
        )
        for post in posts:
            if not post.root_id and post.text not in hidden:
                yield line(post, "  ")
                yield from (line(reply, "      ") for reply in world.replies.get(post.id, ()))


def _probes(stage: Stage) -> Iterator[str]:
    bench = Bench(stage)

    def play_mutant(mutant: NearMiss) -> Played:
        return bench.play(mutant.script(bench))

    probes: list[tuple[str, int, Callable[[], Played]]] = [
        ("oracle", 1, lambda: bench.oracle),
        ("null", 0, partial(bench.play, [])),
        *((f"mutant {m.name}", 0, partial(play_mutant, m)) for m in near_misses(stage)),
        *((f"variant {v.name}", 1, partial(bench.play, v.steps)) for v in other_ways(stage)),
    ]
    width = max(len(name) for name, _, _ in probes)
    for name, wanted, play in probes:
        try:
            verdict = play().verdict
        except BadInput as error:
            yield f"{name:{width}}  wants {wanted}, cannot be played: {error}"
        else:
            flag = "" if verdict.reward == wanted else " WRONG"
            yield f"{name:{width}}  wants {wanted}, got {verdict.reward:g}{flag}: {verdict.reason}"
    try:
        missing = missing_evidence(bench)
    except BadInput:
        return
    yield f"{'evidence':{width}}  missing: {', '.join(missing) or 'nothing'}"
    faults = [*unearned_steps(bench), *confusions(bench), *unasked_forms(bench)]
    yield f"{'prompt':{width}}  unearned: {', '.join(faults) or 'nothing'}"
    yield from ("", "ORACLE", transcript(bench.oracle.calls))
