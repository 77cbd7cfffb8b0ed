"""Making tasks from a family and a seed."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from curator.chat.authoring.family import Case
from curator.chat.authoring.knobs import read_saved_knobs, resolve_knobs
from curator.chat.authoring.registry import AnyFamily, Families, blaming
from curator.chat.authoring.scene import Scene
from curator.chat.tasks.setup import Split
from curator.chat.tasks.steps import Found, Marked, Step, call
from curator.chat.tasks.task import Grader, Level, Task, Twin
from curator.contract import BadInput
from curator.files import unknown

TWINS = 2


class Recipe(NamedTuple):
    """All that decides a task, but for its seed."""

    family: AnyFamily
    level: Level
    knobs: Mapping[str, int]
    split: Split | None = None

    def task_id(self, seed: int) -> str:
        return f"{self.family.name}.{self.level}.{seed:04d}"

    def generate(self, seed: int, twins: int = TWINS) -> Task:
        family, level, knobs, split = self
        scene = Scene(Random(f"{family.name} {level} {seed} {split}"), level, knobs, split)
        with blaming(family.file):
            targets = family.build(scene)
            if not targets:
                raise BadInput(f"build() returned no target for seed {seed}")
            setup = scene.seal()
            drawn = scene.rng.sample(targets, min(len(targets), 1 + TWINS))
            case, *others = (family.ask(scene, target) for target in drawn[: 1 + twins])
            return Task(
                task_id=self.task_id(seed),
                template_id=family.name,
                seed=seed,
                difficulty=level,
                category=family.category,
                failure_mode=family.failure_mode,
                knobs=dict(knobs),
                prompt=case.prompt,
                setup=setup,
                grader=Grader(module=family.name, params=case.params.model_dump(mode="json")),
                oracle_solution=_oracle(case),
                own_reads=None if case.reads is None else True,
                evidence=[line.marker for line in case.evidence],
                computed=case.computed,
                twins=[Twin(prompt=each.prompt, solution=list(each.solution)) for each in others],
                meta=dict(case.meta),
            )


def _oracle(case: Case) -> list[Step]:
    given = [*(case.reads or ()), *case.solution]
    if any(isinstance(value, Marked) for step in given for value in step.args.values()):
        raise BadInput("a solution finds posts through the tools: use `line.found`, not Marked")
    threads = dict.fromkeys(line.root or line for line in case.evidence)
    steps = [*(call("get_thread", post_id=root.found) for root in threads), *case.solution]
    if case.reads is not None:
        evidence = {line.marker for line in (*case.evidence, *threads)}
        steps = [*case.reads, *(_from_results(step, evidence) for step in steps)]
    return [*steps, call("finish")]


def _from_results(step: Step, evidence: Set[str]) -> Step:
    """The step, taking evidence from what the reads have shown and not looking for it again."""
    shown = {
        name: replace(value, resolve="shown_post")
        for name, value in step.args.items()
        if isinstance(value, Found) and value.expect_marker in evidence
    }
    return step.but(**shown)


def recipe_of(task: Task, family: AnyFamily) -> Recipe | None:
    """None for a task that no family of ours or the user's generated."""
    if task.knobs is None:
        return None
    return _checked(family, task.difficulty, task.knobs, task.setup.split)


def _checked(
    family: AnyFamily, level: Level, knobs: Mapping[str, int], split: Split | None
) -> Recipe:
    if level not in family.levels:
        raise BadInput(f"{family.name}: {unknown('level', level, family.levels)}")
    return Recipe(family, level, resolve_knobs(family, knobs), split)


def generate_task(
    family: AnyFamily,
    level: Level,
    seed: int,
    knobs: Mapping[str, int] | None = None,
    split: Split | None = None,
) -> Task:
    """One task. Knobs that are not given take the family's defaults."""
    return _checked(family, level, knobs or {}, split).generate(seed)


def plan_recipes(
    names: Sequence[str] = (),
    *,
    hard: bool = False,
    knobs: Mapping[str, int] | None = None,
    split: Split | None = None,
    start: Path | None = None,
) -> list[Recipe]:
    """One for each level of the named families, or of all. A knob goes to those that have it."""
    families, knobs = Families(start), knobs or {}
    chosen = [families[name] for name in dict.fromkeys(names) or families.names]
    known = {name for family in chosen for name in family.knobs}
    for name in knobs:
        if name not in known:
            raise BadInput(unknown("knob", name, known))
    saved = {} if hard else read_saved_knobs(start)
    recipes = []
    for family in chosen:
        own = {name: value for name, value in knobs.items() if name in family.knobs}
        for level in family.levels:
            settings = saved.get(family.name, {}).get(level, {}) | own
            recipes.append(Recipe(family, level, resolve_knobs(family, settings, hard=hard), split))
    return recipes
