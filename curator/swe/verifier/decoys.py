"""The stage after the targets have passed: they run again as decoys, and with varied inputs."""

import random
from collections.abc import Collection, Sequence
from functools import partial

from curator.swe.verifier.bench import GradingBench
from curator.swe.verifier.examination import examine
from curator.swe.verifier.places import TESTS
from curator.swe.verifier.rounds import Round, WorkRefused
from curator.swe.verifier.targets import not_passed, refusal
from curator.swe.verifier.versions import Decoy, decoys_from, replaced, variation_from

STAGE = "decoys"
TRIES_WITH_VARIED_INPUTS = 3


def check(bench: GradingBench) -> None:
    check_varied_inputs(bench)
    required = set(bench.spec.fail_to_pass)
    decoys = [each for each in decoys_from(bench.spec.decoys) if required.issuperset(each.tests)]
    if reason := examine(decoys, partial(_play, bench, decoys), random.SystemRandom()):
        raise WorkRefused(STAGE, reason)


def check_varied_inputs(bench: GradingBench) -> None:
    if not (variation := variation_from(bench.spec.varied)):
        return
    files = replaced(partial(_original, bench), variation.inputs)
    wanting = variation.tests
    for _ in range(TRIES_WITH_VARIED_INPUTS):
        run = bench.run(Round(bench.spec.fail_to_pass, files))
        if not (wanting := [test for test in wanting if test not in run.passed]):
            return
    found = [f"{line}, with another input" for line in not_passed(run, wanting)]
    raise refusal(STAGE, run, found)


def _play(bench: GradingBench, decoys: Sequence[Decoy], shown: Sequence[Decoy]) -> Collection[str]:
    """Every round names the same tests and writes the same files, whichever decoys it shows."""
    paths = {each.change.path for each in decoys}
    files = replaced(partial(_original, bench), [each.change for each in shown], paths)
    # A build cache knows the real version by its content, and would compile only a decoy.
    for path in {each.change.path for each in decoys if each.in_code}:
        files[path] += b"\n"
    run = bench.run(Round(bench.spec.fail_to_pass, files))
    if run.stopped and not run.stalled and not shown:
        raise WorkRefused("limits", run.stopped)
    return run.passed


def _original(bench: GradingBench, path: str) -> bytes:
    return (TESTS / ("inline" if path in bench.spec.inline else "held") / path).read_bytes()
