"""Chooses the chat tasks of a run."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import pytest

from curator.chat.authoring.generation import Recipe, plan_recipes, recipe_of
from curator.chat.authoring.registry import Families
from curator.chat.probes.bench import Bench
from curator.chat.probes.mutants import TooFewMutants
from curator.chat.probes.shortcuts import FEATURES, Shortcuts
from curator.chat.tasks.curriculum import task_files
from curator.chat.tasks.stage import Stage, parse_task, read_task_bytes
from curator.chat.workspaces.world import build_world
from curator.config import load_config
from curator.contract import BadInput
from curator.pool.digest import digest_bytes
from pytest_curator.chat import checks
from pytest_curator.chat.gate import task_probes
from pytest_curator.suite import Candidate, Entry, Finding, Probe


class ChatSuite:
    name = "curriculum"

    def __init__(self, config: pytest.Config) -> None:
        self.option = option = config.option
        self.start = config.invocation_params.dir
        defaults = load_config(self.start).curriculum
        self.count = defaults.count if option.curriculum_count is None else option.curriculum_count
        self.examples = option.curriculum_random
        if self.examples is None:
            self.examples = defaults.random_examples
        if self.count < 1 or self.examples < 0:
            raise BadInput("--curriculum-count is at least 1, and --curriculum-random at least 0")
        self.folder = None if option.curriculum_dir is None else self.start / option.curriculum_dir
        generating = option.curriculum_family or option.curriculum_hard
        if self.folder and (generating or option.curriculum_count is not None):
            raise BadInput("--curriculum-dir proves files as they are: drop count, family and hard")
        self.gate = {"random_examples": float(self.examples)}
        if option.workspace != "embedded":
            self.gate[option.workspace] = 1
        self.families = Families(self.start)
        self._searches: dict[str, Recipe] = {}

    @cached_property
    def files(self) -> dict[str, Path]:
        return task_files(self.folder) if self.folder else {}

    @cached_property
    def orders(self) -> dict[str, tuple[Recipe, int]]:
        names, hard = self.option.curriculum_family or (), self.option.curriculum_hard
        return {
            recipe.task_id(seed): (recipe, seed)
            for recipe in plan_recipes(names, hard=hard, start=self.start)
            for seed in range(1, self.count + 1)
        }

    def pools(self) -> Mapping[str, Path]:
        return {"": self.folder} if self.folder else {}

    def path(self, entry: Entry) -> Path:
        assert self.folder
        return self.files.get(entry.task_id, self.folder / f"{entry.task_id}.json")

    def plan(self) -> Sequence[Entry]:
        if self.folder and not self.files:
            raise BadInput(f"{self.folder}: holds no task (.json) files")
        return [Entry(task_id) for task_id in (self.files if self.folder else self.orders)]

    def candidates(self, entries: Sequence[Entry]) -> Iterator[Candidate]:
        tasks = [self._candidate(entry) for entry in entries]
        # Shared checks go first, so that each task can be listed as soon as it is done.
        for name, recipe in self._searches.items():
            yield Candidate(
                Entry(name),
                [Probe(checks.test_shortcut, each, {"feature": each}) for each in FEATURES],
                arguments={"shortcuts": Shortcuts(recipe, self.families)},
                labels={"family": recipe.family.name, "level": recipe.level},
                shared=True,
            )
        yield from tasks

    def summarize(self, terminal: pytest.TerminalReporter, findings: Sequence[Finding]) -> None:
        """The plugin's table says it all."""

    def close(self) -> None:
        """Each episode closes its own workspace."""

    def _candidate(self, entry: Entry) -> Candidate:
        candidate = Candidate(entry, [])
        try:
            stage = self._stage(candidate)
            candidate.labels = {"family": stage.family.name, "level": stage.task.difficulty}
            self._add_probes(candidate, stage)
        except TooFewMutants:
            raise
        except BadInput as fault:
            source = str(self.path(entry)) if self.folder else entry.task_id
            named = fault if source in str(fault) else BadInput(f"{source}: {fault}")
            candidate.probes = [Probe(checks.test_load, "", {"fault": named})]
        return candidate

    def _stage(self, candidate: Candidate) -> Stage:
        task_id = candidate.entry.task_id
        if not self.folder:
            recipe, seed = self.orders[task_id]
            return Stage(recipe.generate(seed), self.families)
        path = self.path(candidate.entry)
        content = read_task_bytes(path)
        candidate.digest = digest_bytes(content)
        task = parse_task(content, path)
        if task.task_id != task_id:
            if task.task_id in self.files:
                raise BadInput(f"task_id: duplicate of {self.files[task.task_id]}")
            raise BadInput(f"task_id: is {task.task_id!r}, so name the file {task.task_id}.json")
        build_world(task.setup.without_small_talk())
        return Stage(task, self.families, path)

    def _add_probes(self, candidate: Candidate, stage: Stage) -> None:
        recipe = recipe_of(stage.task, stage.family)
        bench = Bench(stage, self.option.workspace)
        candidate.arguments = {"bench": bench}
        candidate.probes = task_probes(bench, self.examples)
        if recipe and recipe.level in ("L3", "L4"):
            candidate.needs = [self._search_name(recipe)]

    def _search_name(self, recipe: Recipe) -> str:
        """`family.level`, numbered where a folder mixes that family's settings."""
        name = base = f"{recipe.family.name}.{recipe.level}"
        number = 1
        while self._searches.setdefault(name, recipe) != recipe:
            number += 1
            name = f"{base}.setting{number}"
        return name
