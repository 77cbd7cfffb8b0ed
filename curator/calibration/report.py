"""What a set of results says, ready for the terminal or the page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator.calibration.results import RolloutSummary, read_results
from curator.calibration.statistics import Band, Score, Summary, summarize
from curator.contract import BadInput

Pairs = tuple[tuple[str, Any], ...]
Setting = tuple[str, str, Pairs]
"""A family, a level and knobs."""


@dataclass
class Failures:
    """The failures that share a cause: how many, and the first few as (line, place)."""

    count: int = 0
    examples: list[tuple[bytes, str]] = field(default_factory=list)


@dataclass
class Model:
    """The rollouts of one back end under one set of conditions."""

    name: str
    k: int = 1
    input_tokens: int = 0
    output_tokens: int = 0
    tallies: dict[Setting, dict[tuple[str, str], Score]] = field(default_factory=dict)
    not_run: dict[tuple[str, str, int], str] = field(default_factory=dict)
    by_requirement: dict[str, Failures] = field(default_factory=lambda: defaultdict(Failures))
    by_pattern: dict[str, Failures] = field(default_factory=lambda: defaultdict(Failures))

    def add(self, outcome: RolloutSummary, example: tuple[bytes, str], most_examples: int) -> None:
        self.input_tokens += outcome.input_tokens
        self.output_tokens += outcome.output_tokens
        task = outcome.task_id, outcome.digest
        if outcome.passed is None:
            self.not_run[(*task, outcome.rollout)] = outcome.reason
            return
        self.not_run.pop((*task, outcome.rollout), None)  # A resumed run played it after all.
        setting = outcome.template, outcome.difficulty, tuple(sorted(outcome.knobs.items()))
        tasks = self.tallies.setdefault(setting, {})
        passed, played = tasks.get(task, (0, 0))
        tasks[task] = Score(passed + outcome.passed, played + 1)
        if outcome.passed:
            return
        unmet = outcome.unmet or [outcome.reason or "no reason given"]
        groups = [self.by_requirement[f"{outcome.template}: {name}"] for name in unmet]
        for failures in groups + [self.by_pattern[name] for name in outcome.patterns]:
            failures.count += 1
            if len(failures.examples) < most_examples:
                failures.examples.append(example)

    @property
    def reasons_not_run(self) -> list[tuple[str, int]]:
        return Counter(self.not_run.values()).most_common(3)


Table = dict[str, list[Summary | None]]
"""For each row's name, a summary for each model."""


@dataclass(frozen=True)
class Report:
    band: Band
    models: list[Model]
    tables: dict[str, Table]


def build_report(files: Iterable[Path], band: Band, k: int | None, examples: int) -> Report:
    models = _read_models(files, examples)
    for model in models:
        counts = (tally.played for tasks in model.tallies.values() for tally in tasks.values())
        model.k = k or min(counts, default=1)
    tables = {
        "level": _table(models, band, lambda family, level, knobs: level),
        "family": _table(models, band, lambda family, level, knobs: f"{level} {family}"),
        "knob setting": _table(models, band, _setting_name),
    }
    return Report(band, models, {name: table for name, table in tables.items() if table})


def _read_models(files: Iterable[Path], examples: int) -> list[Model]:
    models: dict[tuple[str, Pairs], Model] = {}
    seen = set()
    graders: dict[str, list[dict[str, str]]] = defaultdict(list)
    for path in files:
        for outcome, line, place in read_results(path):
            if outcome.id and outcome.id in seen:
                continue
            seen.add(outcome.id)
            # Rewards from a family's second grader are never averaged with those from its first.
            if outcome.grader not in (known := graders[f"{outcome.backend} {outcome.template}"]):
                known.append(outcome.grader)
            grader = ("grader", known.index(outcome.grader) + 1)
            key = outcome.backend, (*sorted(outcome.conditions.items()), grader)
            if key not in models:
                models[key] = Model(outcome.backend)
            models[key].add(outcome, (line, place), examples)
    if not models:
        raise BadInput(f"no results in {', '.join(map(str, files)) or 'that folder'}")
    for (backend, conditions), model in models.items():
        shared = set(conditions).intersection(*(own for name, own in models if name == backend))
        if apart := [pair for pair in conditions if pair not in shared]:
            model.name += f" ({spelled(apart)})"
    return sorted(models.values(), key=lambda model: model.name)


def spelled(pairs: Iterable[tuple[str, Any]]) -> str:
    return " ".join(f"{name}={value}" for name, value in pairs)


def _setting_name(family: str, level: str, knobs: Pairs) -> str:
    return f"{level} {family} {spelled(knobs)}" if knobs else ""


def _table(models: list[Model], band: Band, row_of: Callable[[str, str, Pairs], str]) -> Table:
    rows: dict[str, list[list[Score]]] = defaultdict(lambda: [[] for _ in models])
    for column, model in enumerate(models):
        for setting, tasks in model.tallies.items():
            if name := row_of(*setting):
                rows[name][column] += tasks.values()
    return {
        name: [
            summarize(tallies, band, model.k) if tallies else None
            for model, tallies in zip(models, rows[name], strict=True)
        ]
        for name in sorted(rows)
    }


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


HEADINGS = ("passed", "tasks", "rate", "95% CI", "pass@k", "pass^k", "disagree", "flag")
UNSURE = "? marks a sample too small to be sure: its interval crosses an edge of the band."


def cells(summary: Summary) -> tuple[str, ...]:
    """A summary under `HEADINGS`."""
    return (
        f"{summary.passed}/{summary.played}",
        str(summary.tasks),
        percent(summary.rate),
        f"{summary.low * 100:.0f}-{summary.high:.0%}",
        percent(summary.pass_at_k),
        percent(summary.pass_all_k),
        percent(summary.disagreeing),
        summary.flag + ("" if summary.sure else "?"),
    )
