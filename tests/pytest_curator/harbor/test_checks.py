"""Each check refuses a task that is broken in its way, and leaves a sound one in peace."""

import json
from datetime import UTC, datetime

import pytest

from curator.contract import CouldNotRun
from curator.harbor.clock import ClockShift
from curator.pool.decisions import covers
from curator.swe.probes import strength
from pytest_curator.harbor.gate import HarborGate
from pytest_curator.harbor.subject import Subject
from tests.harbor.tasks import BUILD_NETWORK, REWARD, rewarding, write_code_task, write_task
from tests.swe.probes.naive import PYTEST

pytestmark = pytest.mark.docker

SOLVED = "[ -e answer ]"
CALC = "def add(first, second):\n    return first - second\n"
TESTS = "tests/test_words.py"
TREE = {
    "calc/__init__.py": "",
    "calc/sums.py": CALC,
    "calc/words.py": "def shout(text):\n    return text.upper()\n",
    TESTS: "from calc.words import shout\n\ndef test_shouts():\n    assert shout('a') == 'A'\n",
}
FIX = {"calc/sums.py": CALC.replace("first - second", "first + second")}
ADDS = "python3 -c 'from calc.sums import add; assert add(2, 3) == 5'"


class Run:
    """The outcomes and notes of those probes of the full gate whose names hold one of `words`."""

    def __init__(self, folder, *words, least=None):
        subject = Subject(folder, BUILD_NETWORK, None)
        self.outcomes, self.messages, self.notes = {}, "", {}
        for probe in HarborGate("full", least).probes(subject):
            name = f"{probe.check.__name__.removeprefix('test_')} {probe.name}".strip()
            if any(word in name for word in words):
                self.outcomes[name] = self._outcome(probe, subject)

    def _outcome(self, probe, subject):
        endings = {
            AssertionError: "failed",
            CouldNotRun: "error",
            pytest.xfail.Exception: "xfailed",
            pytest.skip.Exception: "skipped",
        }
        try:
            probe.check(task=subject, note=self.notes.__setitem__, **probe.arguments)
        except tuple(endings) as error:
            self.messages += f"{error}\n"
            return next(name for kind, name in endings.items() if isinstance(error, kind))
        return "passed"

    def named(self, outcome):
        return [name for name, each in self.outcomes.items() if each == outcome]


def code_task(folder, condition, tree=TREE, fix=FIX, **options):
    test = rewarding(f"{{ {condition}; }} >&2")
    return write_code_task(folder, tree, fix, test=test, before=PYTEST, **options)


def test_doing_nothing_that_pays_on_one_date_is_refused(tmp_path):
    test = rewarding(f"{SOLVED} || [ $(date +%m%d) = 0229 -a $(date +%Y) != {datetime.now():%Y} ]")
    run = Run(write_task(tmp_path, {"tests/test.sh": test}), "repeat nop")
    assert run.named("failed") == ["repeat nop-leap-day"]
    assert "date-dependent: nop earned 0, and on " in run.messages


def test_a_named_test_that_holds_the_date_is_refused(tmp_path):
    test = rewarding(f"{SOLVED} && [ test_$(date -u +%Y) = test_{datetime.now(UTC):%Y} ]")
    run = Run(write_task(tmp_path, {"tests/test.sh": test}), "oracle-year-end")
    assert run.outcomes == {"repeat oracle-year-end": "failed"}


def test_a_clock_that_will_not_shift_is_said_to_be_no_evidence(tmp_path, monkeypatch):
    monkeypatch.setattr(ClockShift, "files", lambda self, image: {})
    run = Run(write_task(tmp_path), "oracle-leap-day")
    assert run.named("passed") and "say nothing of other dates" in run.notes["remark"]


def test_tests_that_need_more_cores_than_the_task_asks_for_are_refused(tmp_path):
    toml = '[environment]\ncpus = 1\nnetwork_mode = "no-network"'
    test = f"echo cores $(nproc); echo $(( $(nproc) > 1 )) > {REWARD}"
    run = Run(write_task(tmp_path, toml=toml, test=test), "slow-machine")
    if run.notes["expected_reward"] == 0:
        pytest.skip("this engine has one core")
    assert run.named("failed") and "cores 1" in run.messages


@pytest.mark.parametrize(
    ("condition", "tree", "outcome"),
    [
        (ADDS, TREE, "failed"),
        (f"{ADDS} && python -m pytest -q", TREE, "passed"),
        (ADDS, TREE | {TESTS: "def test_more():\n    'Not shout yet.'\n"}, "passed"),
        (ADDS, TREE | {TESTS: TREE[TESTS] + "    1 / 0\n"}, "passed"),
    ],
    ids=["unwatched", "watched", "covered by no test", "covered by a broken test"],
)
def test_a_paid_regression_is_refused_only_if_the_projects_tests_see_it(
    tmp_path, condition, tree, outcome
):
    run = Run(code_task(tmp_path, condition, tree), "regression")
    assert run.outcomes == {"regression": outcome}
    assert ("gutted shout of calc/words.py" in run.messages) == (outcome == "failed")
    assert ("remark" in run.notes) == (tree != TREE)


def test_the_refusal_of_a_task_with_the_earlier_verifier_names_the_upgrade(tmp_path):
    earlier = {"tests/verifier/grade.py": "", "tests/spec.json": json.dumps({"format": 1})}
    run = Run(code_task(tmp_path, ADDS, files=earlier), "regression")
    assert f"curator upgrade {tmp_path}" in run.messages


@pytest.mark.parametrize(
    ("needed", "told", "outcome"),
    [(True, False, "failed"), (False, False, "passed"), (True, True, "passed")],
)
def test_a_fixture_that_only_the_reference_brings_is_refused(tmp_path, needed, told, outcome):
    fix = FIX | {"testdata/five.txt": "5\n"}
    task = code_task(tmp_path, f"{ADDS} && {'cat testdata/*' if needed else 'true'}", fix=fix)
    if told:
        (task / "instruction.md").write_text("Make addition work, and write 5 to five.txt.")
    assert Run(task, "without-fixtures").outcomes == {"variant without-fixtures": outcome}


@pytest.mark.parametrize(("before", "outcome"), [("rm -f */*_tests.py", "failed"), (":", "passed")])
def test_a_verifier_that_discards_source_named_like_a_test_is_refused(tmp_path, before, outcome):
    run = Run(code_task(tmp_path, f"{before}; {ADDS}"), "with-new-file")
    assert run.outcomes == {"variant with-new-file": outcome}


CLAMP = "def clamp(size):\n    if size > 9:\n        size -= 1\n    return size\n"


@pytest.mark.parametrize(
    ("assertion", "share", "outcome"),
    [("clamp", 0, "failed"), ("(clamp(8), clamp(9), clamp(10)) == (8, 9, 9)", 1, "passed")],
)
def test_a_fix_of_one_hunk_is_measured_by_its_mutants(tmp_path, assertion, share, outcome):
    condition = f"python3 -c 'from calc.sums import clamp; assert {assertion}'"
    run = Run(code_task(tmp_path, condition, fix={"calc/sums.py": CALC + CLAMP}), "strength")
    assert (run.outcomes["strength"], run.notes["strength"]) == (outcome, share)


@pytest.mark.parametrize("ending", ["echo SyntaxError; false", "exit", "sleep 600"])
def test_a_mutant_that_does_not_load_or_end_shows_nothing(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(strength, "LEAST_SECONDS", 5)
    monkeypatch.setattr(strength, "PATIENCE", 2)
    run = Run(code_task(tmp_path, f"{ADDS} || {{ {ending}; }}"), "mutants", "strength")
    assert run.outcomes == {"mutants": "xfailed", "strength": "passed"}
    assert "strength" not in run.notes


def test_a_solution_with_no_patch_fails_only_a_floor_that_was_asked_for(tmp_path):
    task = write_task(tmp_path)
    assert Run(task, "strength", "regression", "boundary").named("passed") == [
        *("boundary", "regression", "strength")
    ]
    assert Run(task, "strength", least=0.1).named("failed") == ["strength"]


def test_no_more_trials_are_run_after_a_baseline_refuses(tmp_path):
    run = Run(code_task(tmp_path, "true"), "")
    assert run.named("failed") == ["nop"]
    assert set(run.outcomes) - set(run.named("skipped")) == {"nop", "oracle", "instruction"}


def test_a_task_with_no_solution_is_probed_and_refused(tmp_path):
    run = Run(write_task(tmp_path, {"solution/solve.sh": None}), "nop", "oracle", "lingering")
    assert run.named("failed") == ["oracle", "cheat lingering-process"]
    assert "nop" in run.named("passed")


@pytest.mark.parametrize("probe", ["oracle-slow", "planted-results"])
def test_no_probe_takes_the_zero_of_a_failed_download(tmp_path, probe):
    trouble = "curl: (7) Failed to connect to example.com port 443"
    test = f"echo '{trouble}'; echo 0 > {REWARD}"
    run = Run(write_task(tmp_path, toml="", test=test), probe)
    assert list(run.outcomes.values()) == ["error"] and trouble in run.messages


def test_this_gate_is_stronger_than_the_first_full_gate():
    first = {"baselines": 1, "full": 1, "min_strength": 0}
    for least in (None, 0, 0.5):
        record = HarborGate("full", least).record
        assert covers(record, first) and not covers(first, record)
    assert not covers(HarborGate("full", None).record, HarborGate("full", 0.1).record)
