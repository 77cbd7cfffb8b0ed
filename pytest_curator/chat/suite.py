"""Chooses the chat tasks of a run."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import pytest

from curator.chat.authoring.generation import Recipe, plan_recipes, recipe_of
from curator.chat.authoring.registry import Families
from curator.chat.probes.bench import Bench
from curator.chat.probes.mutants import TooFewMutants
from curator.chat.probes.shortcuts import FEATURES, Shortcuts
from curator.chat.tasks.curriculum import Curriculum
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.task import Origin, Task
from curator.chat.workspaces.world import build_world
from curator.config import load_config
from curator.contract import BadInput
from pytest_curator.arguments import IN_MEMORY
from pytest_curator.chat import checks
from pytest_curator.chat.gate import task_probes
from pytest_curator.suite import Candidate, Entry, Probe, Suite, Version


class ChatSuite(Suite):
    name = IN_MEMORY
    fixture = "chat_task"

    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config)
        self.option = option = config.option
        self.start = config.invocation_params.dir
        folders = _folders(self.start, option.curriculum_dir or ())
        self.curricula = {str(n): Curriculum(each, self.start) for n, each in enumerate(folders)}
        defaults = load_config(self.project("0")).curriculum
        self.count = defaults.count if option.curriculum_count is None else option.curriculum_count
        self.examples = option.curriculum_random
        if self.examples is None:
            self.examples = defaults.random_examples
        if self.count < 1 or self.examples < 0:
            raise BadInput("--curriculum-count is at least 1, and --curriculum-random at least 0")
        generating = option.curriculum_family or option.curriculum_hard
        if folders and (generating or option.curriculum_count is not None):
            raise BadInput("--curriculum-dir proves files as they are: drop count, family and hard")
        self.gate = {"random_examples": float(self.examples)}
        if option.workspace != "embedded":
            self.gate |= {option.workspace: 1}

    @cached_property
    def orders(self) -> dict[str, tuple[Recipe, int]]:
        """With no folder: the recipe and seed of each task to generate, by its id."""
        names, hard = self.option.curriculum_family or (), self.option.curriculum_hard
        return {
            recipe.task_id(seed): (recipe, seed)
            for recipe in plan_recipes(names, hard=hard, start=self.start)
            for seed in range(1, self.count + 1)
        }

    def pools(self) -> Mapping[str, Path]:
        return {key: curriculum.folder for key, curriculum in self.curricula.items()}

    def plan(self) -> Sequence[Entry]:
        if not self.curricula:
            return [Entry(task_id) for task_id in self.orders]
        for curriculum in self.curricula.values():
            curriculum.require_all_tasks_in_sight(besides=self.pools().values())
            curriculum.require_its_families()
        return [Entry(each, key) for key, pool in self.curricula.items() for each in pool.files]

    def version(self, entry: Entry) -> Version | None:
        return self.curricula[entry.pool].version(entry.task_id)

    def load(self, entry: Entry) -> Task:
        if not self.curricula:
            recipe, seed = self.orders[entry.task_id]
            return recipe.generate(seed)
        curriculum = self.curricula[entry.pool]
        task = curriculum.read(entry.task_id).task
        task.set_origin(Origin(str(curriculum.families.project)))
        return task

    def candidates(self, entries: Sequence[Entry]) -> Iterator[Candidate]:
        pool = entries[0].pool
        families = self.curricula[pool].families if self.curricula else Families(self.start)
        searches: dict[str, Recipe] = {}
        tasks = [self._candidate(entry, families, searches) for entry in entries]
        # Shared checks go first, so that each task can be listed as soon as it is done.
        for name, recipe in searches.items():
            yield Candidate(
                Entry(name, pool),
                [Probe(checks.test_shortcut, each, {"feature": each}) for each in FEATURES],
                arguments={"shortcuts": Shortcuts(recipe, families)},
                labels={"family": recipe.family.name, "level": recipe.level},
                shared=True,
            )
        yield from tasks

    def _candidate(
        self, entry: Entry, families: Families, searches: dict[str, Recipe]
    ) -> Candidate:
        candidate, curriculum = Candidate(entry, []), self.curricula.get(entry.pool)
        source = str(curriculum.path(entry.task_id)) if curriculum else entry.task_id
        try:
            task = _stored(curriculum, candidate) if curriculum else self.load(entry)
            stage = Stage(task, families, source)
            candidate.labels = {"family": stage.family.name, "level": task.difficulty}
            recipe, bench = recipe_of(task, stage.family), Bench(stage, self.option.workspace)
            candidate.arguments = {"bench": bench}
            candidate.probes = task_probes(bench, self.examples)
            if recipe and recipe.level in ("L3", "L4"):
                candidate.needs = [_search_name(recipe, searches)]
        except TooFewMutants:
            raise
        except BadInput as fault:
            named = fault if source in str(fault) else BadInput(f"{source}: {fault}")
            candidate.probes = [Probe(checks.test_load, "", {"fault": named})]
        return candidate


def _folders(start: Path, names: Sequence[str]) -> list[Path]:
    if "" in names:
        raise BadInput("--curriculum-dir is empty; name the folder of the tasks")
    folders = (Path(os.path.normpath(start / Path(name).expanduser())) for name in names)
    return list({folder.resolve(): folder for folder in folders}.values())


def _stored(curriculum: Curriculum, candidate: Candidate) -> Task:
    """Read a candidate's file, and note on it the version that was read."""
    task_id = candidate.entry.task_id
    task, candidate.version = curriculum.read(task_id)
    if task.task_id != task_id:
        if task.task_id in curriculum.files:
            raise BadInput(f"task_id: duplicate of {curriculum.files[task.task_id]}")
        raise BadInput(f"task_id: is {task.task_id!r}, so name the file {task.task_id}.json")
    build_world(task.setup.without_small_talk())
    return task


def _search_name(recipe: Recipe, searches: dict[str, Recipe]) -> str:
    """Name a recipe's shortcut search `family.level`, numbered where a pool mixes settings."""
    name = base = f"{recipe.family.name}.{recipe.level}"
    number = 1
    while searches.setdefault(name, recipe) != recipe:
        number += 1
        name = f"{base}.setting{number}"
    return name
