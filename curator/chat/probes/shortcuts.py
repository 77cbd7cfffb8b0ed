"""Searches for a policy that ignores the prompt and still passes a family's tasks.

A policy has one rule for each choice of a task. A rule keeps the posts with up to two features and
takes them in some order. The policy is granted all else that the oracle does, so it passes a task
exactly when its rules make the oracle's choices. Sets of tasks are bit masks over the seeds.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import NamedTuple

from curator.chat.authoring.generation import Recipe
from curator.chat.authoring.registry import Families
from curator.chat.probes.choices import ORDERS, SAME_TOPIC, TRAITS, Choice, Sample
from curator.chat.tasks.stage import Stage

LIMIT = 0.10
BATCH = 200
MOST_SEEDS = 1_000
LEARNED_WORDS = 5
KEPT_POLICIES = 100
KEPT_FOR_A_FEATURE = 5

KEY_WORD = "key_word"
CONSTANT = "same_every_time"
FEATURES = (*ORDERS, *TRAITS, KEY_WORD, SAME_TOPIC, CONSTANT)
_ALWAYS_TRIED = ("word:approved", "word:final")


class BlindPolicy(NamedTuple):
    passes: int
    rules: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """For each choice, the features and order that make it."""

    @property
    def features(self) -> set[str]:
        """A task that leaves nothing to choose is passed by a constant."""
        used = {KEY_WORD if ":" in name else name for _, rule in self.rules for name in rule}
        return used or {CONSTANT}

    def __str__(self) -> str:
        return "; ".join(f"{choice}: {', '.join(rule)}" for choice, rule in self.rules)


class Shortcut(NamedTuple):
    rate: float
    seeds: int
    policy: str


class Shortcuts:
    """One search serves all of a recipe's items."""

    def __init__(self, recipe: Recipe, families: Families) -> None:
        self.recipe = recipe
        self.families = families

    def best(self, feature: str) -> Shortcut:
        """The best policy found among those that go by this feature."""
        seeds, policies = self._search
        best = next((policy for policy in policies if feature in policy.features), BlindPolicy(0))
        return Shortcut(best.passes.bit_count() / seeds, seeds, str(best))

    @cached_property
    def _search(self) -> tuple[int, list[BlindPolicy]]:
        samples: list[Sample] = []
        stage_of = partial(Stage, families=self.families)
        while True:
            seeds = range(len(samples) + 1, len(samples) + BATCH + 1)
            samples += (Sample(self.recipe.generate(seed, twins=0), stage_of) for seed in seeds)
            policies = _best_policies(samples)
            rate = policies[0].passes.bit_count() / len(samples)
            # The best of thousands of policies is partly luck, which more seeds wear down.
            if not LIMIT < rate < 2 * LIMIT or len(samples) >= MOST_SEEDS:
                return len(samples), policies


def _best_policies(samples: Sequence[Sample]) -> list[BlindPolicy]:
    """Best first. Each feature keeps its own best, so that a strong one hides no other."""
    policies = [BlindPolicy((1 << len(samples)) - 1)]
    for name in dict.fromkeys(name for sample in samples for name in sample.choices):
        rules = _best(BlindPolicy(right, ((name, rule),)) for right, rule in _rules(samples, name))
        pairs = ((one.passes & other.passes, one, other) for one in policies for other in rules)
        joined = [BlindPolicy(both, one.rules + other.rules) for both, one, other in pairs if both]
        policies = _best(joined) or [BlindPolicy(0)]
    return policies


def _best(policies: Iterable[BlindPolicy]) -> list[BlindPolicy]:
    ranked = sorted(policies, key=lambda policy: -policy.passes.bit_count())
    kept, room = ranked[:KEPT_POLICIES], Counter(dict.fromkeys(FEATURES, KEPT_FOR_A_FEATURE))
    for policy in ranked[KEPT_POLICIES:]:
        if policy.passes.bit_count() < LIMIT * BATCH:
            break
        if wanted := [name for name in policy.features if room[name] > 0]:
            room.subtract(wanted)
            kept.append(policy)
    return kept


def _rules(samples: Sequence[Sample], name: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each rule for one choice, with the tasks in which it chooses right."""
    faced = [
        (1 << i, each, each.choices[name]) for i, each in enumerate(samples) if name in each.choices
    ]
    spared = (1 << len(samples)) - 1 - sum(task for task, _, _ in faced)
    usual = Counter(choice.constant for _, _, choice in faced).most_common(1)[0][0]
    same = sum(task for task, _, choice in faced if usual is not None and choice.constant == usual)
    yield spared | same, (CONSTANT,)

    features = [*TRAITS, *_key_words(faced), *([SAME_TOPIC] if name != "post" else [])]
    hits: dict[tuple[str, ...], int] = {}
    for task, sample, choice in faced:
        for wanted in choice.right:
            blockers = [(order, sample.ahead_of(wanted, order) & choice.among) for order in ORDERS]
            fitting = [
                (f, mask) for f in features if (mask := sample.feature(f)) & wanted == wanted
            ]
            filters = [((), -1), *(((f,), mask) for f, mask in fitting)]
            filters += (((f, g), one & two) for (f, one), (g, two) in combinations(fitting, 2))
            for names, kept in filters:
                for order, ahead in blockers:
                    if not kept & ahead:
                        rule = (*names, order)
                        hits[rule] = hits.get(rule, spared) | task
    yield from ((right, rule) for rule, right in sorted(hits.items(), key=lambda hit: len(hit[0])))


def _key_words(faced: Sequence[tuple[int, Sample, Choice]]) -> list[str]:
    """The words, authors and channels that best single out the right posts."""
    support: Counter[str] = Counter()
    for _, sample, choice in faced:
        support.update(set().union(*map(sample.key_words, choice.right)))
    scores: Counter[str] = Counter()
    common = sorted(name for name, count in support.items() if count > LIMIT * len(faced))
    for _, sample, choice in faced[:: max(1, len(faced) // 50)]:
        for name in common:
            kept = sample.feature(name) & choice.among
            right = sum(wanted.bit_count() for wanted in choice.right if kept & wanted == wanted)
            scores[name] += 1000 * right // (kept.bit_count() or 1)
    learned = [name for name, _ in scores.most_common(LEARNED_WORDS)]
    return list(dict.fromkeys((*_ALWAYS_TRIED, *learned)))
