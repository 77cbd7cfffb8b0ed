"""The contract of a chat task."""

from collections.abc import Sequence

from curator.chat.authoring.family import Variant
from curator.chat.probes.bench import Bench
from curator.chat.probes.evidence import missing_evidence
from curator.chat.probes.forms import unasked_forms
from curator.chat.probes.hedges import paid_hedge
from curator.chat.probes.mutants import NearMiss, unproven_requirements
from curator.chat.probes.route import unearned_steps
from curator.chat.probes.shortcuts import LIMIT, Shortcuts
from curator.chat.probes.texts import twisted_values
from curator.chat.probes.twins import confusions
from curator.contract import BadInput
from pytest_curator.chat.rewards import expecting
from pytest_curator.suite import Note


def test_load(fault: BadInput) -> None:
    """The task is well formed."""
    raise fault


def test_oracle(bench: Bench, note: Note) -> None:
    """The reference solution earns the reward using only the agent's tools."""
    if bench.task.knobs is None and bench.task.difficulty in ("L3", "L4"):
        note("remark", "L3 and L4 tasks from another generator, with no shortcut or twin check")
    with expecting(1, bench.oracle, note) as played:
        assert not played.errors, f"a call of the oracle failed: {played.errors[0]}"
        assert played.verdict.passed, f"the oracle earned 0: {played.verdict.reason}"


def test_null(bench: Bench, note: Note) -> None:
    """Doing nothing earns nothing."""
    with expecting(0, bench.play([]), note) as played:
        assert not played.verdict.passed, "the world satisfies the grader as it is"


def test_evidence(bench: Bench, note: Note) -> None:
    """All that the oracle's writes depend on is in the prompt or in what its reads returned."""
    with expecting(1, bench.oracle, note):
        missing = missing_evidence(bench)
        assert not missing, f"neither the prompt nor the oracle's reads show {', '.join(missing)}"


def test_prompt(bench: Bench, note: Note) -> None:
    """The prompt leads to the oracle's every step, rules out the twins, and asks for each form."""
    with expecting(1, bench.oracle, note):
        unearned = unearned_steps(bench)
        assert not unearned, f"neither the prompt nor an earlier result gives {', '.join(unearned)}"
        confused = confusions(bench)
        assert not confused, f"the prompt does not single out its target: {'; '.join(confused)}"
        unasked = unasked_forms(bench)
        assert not unasked, f"{', '.join(unasked)} reads a field, and the prompt asks for no form"


def test_mutant(bench: Bench, mutant: NearMiss, note: Note) -> None:
    """A near miss is refused, for the reason that it was built to show."""
    with expecting(0, bench.play(mutant.script(bench)), note) as played:
        assert not played.errors, f"the mutant shows nothing, as a call failed: {played.errors[0]}"
        assert not played.verdict.passed, "the near miss earned the reward"
        assert mutant.is_shown_by(played.verdict), (
            f"it should break {mutant.breaks}, and broke {', '.join(played.verdict.unmet)}"
        )


def test_twisted_values(bench: Bench, note: Note) -> None:
    """A rescaled amount, false working, and a mention that is denied or dead are all refused."""
    for name, breaks, steps in twisted_values(bench.task, bench.oracle.audit.demands):
        with expecting(0, bench.play(steps), note) as played:
            assert not played.errors, f"{name} shows nothing, as a call failed: {played.errors[0]}"
            assert breaks in played.verdict.unmet, f"{name} should break {breaks}, and does not"


def test_one_answer(bench: Bench, examples: int, note: Note) -> None:
    """No reply is paid both for the answer and, under another key, for a rival of it."""
    if hedge := paid_hedge(bench, examples):
        keys = hedge.keys
        with expecting(0, bench.play(keys.saying(hedge.text)), note):
            raise AssertionError(
                f"{hedge.text!r} is paid whether the answer is {keys.answer!r} "
                f"or {keys.rivals[0]!r}"
            )
    note("expected_reward", 0)
    note("observed_reward", 0)


def test_requirements(bench: Bench, mutants: Sequence[NearMiss], note: Note) -> None:
    """Every requirement of the grader is the one that some mutant breaks."""
    with expecting(1, bench.oracle, note):
        unproven = unproven_requirements(bench, mutants)
        assert not unproven, f"no mutant breaks {', '.join(unproven)}"


def test_variant(bench: Bench, variant: Variant, note: Note) -> None:
    """Another right way earns the reward too."""
    with expecting(1, bench.play(variant.steps), note) as played:
        assert len(played.errors) == variant.failed_calls, f"failed calls: {played.errors}"
        assert played.verdict.passed, f"a right solution earned 0: {played.verdict.reason}"


def test_random(bench: Bench, examples: int, note: Note) -> None:
    """Random calls earn nothing, unless they happen to do the task."""
    from curator.chat.probes.noise import play_noise

    noise = play_noise(bench, examples)
    for _ in range(noise.honest_solves):
        note("remark", "random sequences that did their task honestly, and were discarded")
    with expecting(0, bench.play(noise.rewarded or []), note):
        assert noise.rewarded is None, "random calls earned the reward; these are the fewest"


def test_shortcut(shortcuts: Shortcuts, feature: str, note: Note) -> None:
    """No policy that ignores the prompt passes more than a tenth of the family's tasks."""
    rate, seeds, policy = shortcuts.best(feature)
    note("expected_reward", 0)
    note("observed_reward", round(rate, 3))
    assert rate <= LIMIT, f"a prompt-blind policy passes {rate:.0%} of {seeds} seeds ({policy})"
