"""The probes that a chat task has to pass."""

from collections import Counter

from curator.chat.probes.bench import Bench
from curator.chat.probes.mutants import near_misses
from curator.chat.probes.variants import other_ways
from curator.chat.tasks.steps import Step
from curator.contract import BadInput
from pytest_curator.chat import checks
from pytest_curator.suite import Probe


def task_probes(bench: Bench, examples: int) -> list[Probe]:
    """Every check is also handed `bench`. `examples` is the number of random agents."""
    stage = bench.stage
    mutants, variants = near_misses(stage), other_ways(stage)
    for probes in (mutants, variants):
        if repeated := [n for n, count in Counter(p.name for p in probes).items() if count > 1]:
            raise BadInput(f"{stage.family.file}: two probes are named {repeated[0]!r}")
    of_text = [
        Probe(checks.test_twisted_values),
        Probe(checks.test_one_answer, "", {"examples": examples}),
    ]
    return [
        *map(Probe, (checks.test_oracle, checks.test_null, checks.test_evidence)),
        Probe(checks.test_prompt),
        *(Probe(checks.test_mutant, each.name, {"mutant": each}) for each in mutants),
        *of_text * any(map(_posts_text, stage.task.writes)),
        Probe(checks.test_requirements, "", {"mutants": mutants}),
        *(Probe(checks.test_variant, each.name, {"variant": each}) for each in variants),
        *[Probe(checks.test_random, "", {"examples": examples})] * (examples > 0),
    ]


def _posts_text(step: Step) -> bool:
    return "text" in step.args or "header" in step.args
