"""Searching a family's knobs for a model, and saying what to do when no setting will serve."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from curator.calibration.evaluation import Attempt, Evaluation, KnownRewards
from curator.calibration.ladder import RUNGS, BestRung, search
from curator.calibration.report import spelled
from curator.calibration.statistics import Band, Flag, flag_of
from curator.chat import Knob
from curator.chat.authoring.generation import Recipe
from curator.chat.authoring.registry import AnyFamily
from curator.contract import CouldNotRun

# Far from the seeds that a curriculum takes by default.
FIRST_SEED = 1_000_000
BATCHES_TO_TRY = 3


def ladder(knobs: Mapping[str, Knob]) -> list[dict[str, int]]:
    """Ever harder settings: all knobs rise together, through low, default, hard and high."""
    settings: list[dict[str, int]] = []
    for rung in range(RUNGS):
        setting = {}
        for index, (name, knob) in enumerate(knobs.items()):
            stops = knob.low, knob.default, knob.hard, knob.high, knob.high
            leg, along = divmod(3 * rung, RUNGS - 1)
            # Each knob rounds up at another point, so that small ones do not all step at once.
            rise = (stops[leg + 1] - stops[leg]) * along / (RUNGS - 1)
            setting[name] = stops[leg] + int(rise + (index + 0.5) / len(knobs))
        if setting not in settings:
            settings.append(setting)
    return settings


@dataclass(frozen=True)
class Tuned:
    recipe: Recipe
    finding: BestRung

    @property
    def name(self) -> str:
        return f"{self.recipe.family.name} {self.recipe.level}"

    def is_worth_saving(self, band: Band) -> bool:
        """Whether the setting is surely in the band, or at least was so in the rollouts played."""
        passed, played = self.finding.tallies[self.finding.rung]
        was_in_band = flag_of(passed / played, band) is Flag.IN_BAND
        return self.finding.flag is Flag.IN_BAND and (self.finding.sure or was_in_band)


@dataclass(frozen=True)
class Tuner:
    """Searches a family's knobs. Equal rewards lead to equal tasks, so it resumes from `known`."""

    evaluation: Evaluation
    known: KnownRewards
    band: Band
    budget: int

    def tune(self, start: Recipe) -> Tuned:
        recipes = [start._replace(knobs=knobs) for knobs in ladder(start.family.knobs)]
        seeds = [count(FIRST_SEED * (rung + 1)) for rung in range(len(recipes))]
        finding = search(
            len(recipes),
            lambda rung, most: self._play(recipes[rung], seeds[rung], most),
            self.band,
            self.budget,
        )
        return Tuned(recipes[finding.rung], finding)

    def _play(self, recipe: Recipe, seeds: Iterator[int], size: int) -> list[bool]:
        for _ in range(BATCHES_TO_TRY):
            tasks = [recipe.generate(next(seeds)) for _ in range(size)]
            rewards = [self.known.of(task) for task in tasks]
            jobs = [
                Attempt(task, 0) for task, old in zip(tasks, rewards, strict=True) if old is None
            ]
            rollouts = list(self.evaluation.play(jobs))
            rewards += [rollout.passed for rollout in rollouts]
            if graded := [reward for reward in rewards if reward is not None]:
                return graded
        raise CouldNotRun(f"with {spelled(recipe.knobs.items())}: {rollouts[-1].reason}")


def describe(tuned: Tuned) -> str:
    finding = tuned.finding
    passed, played = finding.tallies[finding.rung]
    return (
        f"{tuned.name}: {finding.flag}{'' if finding.sure else '?'}, {passed}/{played} passed with "
        f"{spelled(tuned.recipe.knobs.items())} ({finding.rollouts} rollouts in all)"
    )


def advise(tuned: Tuned, others: Sequence[Tuned], families: Sequence[AnyFamily]) -> str:
    """What to do about a family that is not surely in the band."""
    if not tuned.finding.sure:
        return "the budget ran out before the search was sure; raise --budget"
    harder = tuned.finding.flag is Flag.SATURATED
    if tuned.finding.at_cliff:
        gap = "the pass rate jumps over the band between two settings"
    else:
        gap = f"no setting makes it {'hard' if harder else 'easy'} enough"
    following = _next_family(tuned, others, families, harder)
    last = f"No family is {'harder' if harder else 'easier'}: write one, or change the model"
    return f"{gap}, so the gap is structural. {f'Next family: {following}' if following else last}"


def _next_family(
    tuned: Tuned, others: Sequence[Tuned], families: Sequence[AnyFamily], harder: bool
) -> str | None:
    """One found in the band, or else an untried one: by nearest level, then of the same kind."""
    flags = {other.name: other.finding.flag for other in (*others, tuned)}
    own = tuned.recipe
    candidates = []
    for family in families:
        for level in family.levels:
            name = f"{family.name} {level}"
            distance = (int(level[1]) - int(own.level[1])) * (1 if harder else -1)
            if distance >= 0 and flags.get(name) in (None, Flag.IN_BAND):
                unlike = family.category != own.family.category
                candidates.append((name not in flags, distance == 0, distance, unlike, name))
    return min(candidates)[-1] if candidates else None
