"""Making a task's decoys and varied inputs, given a way to run its targets."""

import hashlib
import random
from collections.abc import Collection
from dataclasses import dataclass

from curator.swe.decoys.files import Failures, HeldFile, target_tests, without_parents
from curator.swe.decoys.proposals import propose
from curator.swe.decoys.screening import Play, Results, screen
from curator.swe.decoys.variation import vary_inputs
from curator.swe.verifier.versions import Decoy, Variation


@dataclass(frozen=True)
class Versions:
    decoys: list[Decoy]
    undecoyed: list[str]
    """The targets for which no decoy fails on the unfixed tree. They keep planted tests."""
    variation: Variation | None


def make_versions(
    files: list[HeldFile],
    targets: Collection[str],
    real: Results,
    instruction: str,
    fix: bytes,
    play: Play,
) -> Versions:
    """`real` is a run of the targets with the fix.

    `fix` is the reference's patch and the source that it changes. No solver has it, so it seeds
    our choices.
    """
    chance = random.Random(hashlib.sha256(fix).digest())
    [unfixed] = play([[]], False)
    failures: Failures = {
        target: unfixed[target].detail if target in unfixed else None
        for target in without_parents(targets)
    }
    tests = target_tests(files, failures)
    decoys = screen(propose(files, tests, failures, chance), failures, real, play)
    variation = vary_inputs(tests, real, instruction, fix.decode(errors="replace"), play, chance)

    new = {target for test in tests for target in test.targets}
    wanting = [target for target, text in failures.items() if target in new or text is not None]
    covered = {test for decoy in decoys if decoy.strength != "opposite" for test in decoy.tests}
    left = [target for target in wanting if target not in covered] if covered else list(targets)
    return Versions(decoys, left, variation)
