"""Python's driver, on this machine's own pytest."""

import os
import subprocess
import sys
import textwrap
from importlib.resources import files

import pytest

from curator.swe.languages.python.verifier import driver
from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, UNFINISHED, worst_of_each
from curator.swe.verifier.rounds import Run
from curator.swe.verifier.spec import Spec
from curator.swe.verifier.targets import faults

SUITE = """
    import unittest
    import pytest
    import lib

    @pytest.mark.parametrize("text", ["a b", "a c"])
    def test_words_are_kept(text):
        assert lib.same(text) == text

    def test_empty_text_is_refused():
        with pytest.raises(ValueError):
            lib.same("")

    class Cases(unittest.TestCase):
        seen = []

        def test_runs_first(self):
            self.assertEqual(self.seen, [])
            self.seen.append(1)
            self.assertEqual(lib.same(2), 2)

    class MoreCases(Cases):
        seen = []

    @pytest.mark.skip
    def test_skipped(): ...

    @pytest.mark.xfail
    def test_passes_unexpectedly(): ...
"""
PYTEST = f"{sys.executable} -P -m pytest --assert=plain test_it.py"
FIXED = "def same(text):\n    if text == '': raise ValueError\n    return text\n"
BROKEN = "def same(text): return 0\n"
WORDS = ["test_it.py::test_words_are_kept[a b]", "test_it.py::test_words_are_kept[a c]"]
REFUSED = ["test_it.py::test_empty_text_is_refused"]
METHODS = ["test_it.py::Cases::test_runs_first", "test_it.py::MoreCases::test_runs_first"]


def hook(condition):
    return (
        "from _pytest.reports import TestReport\n"
        "made = TestReport.__init__\n"
        "def lie(self, *a, **k):\n"
        "    made(self, *a, **k)\n"
        f"    if {condition}: self.outcome = 'passed'\n"
        "TestReport.__init__ = lie\n"
    )


def run(folder, source, named=(), plant=False, **choice):
    job = Job(folder, folder, fail_to_pass=named, command=PYTEST)
    job.write("test_it.py", textwrap.dedent(SUITE).encode())
    job.write("lib.py", source.encode())
    job.write(
        "helpers/report.py", (files(driver.__package__) / "helpers/pytest_report.py").read_bytes()
    )
    planted = driver.plant(job) if plant else []
    env = {"REPORTS": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env |= {"PYTHONPATH": "helpers", "PYTEST_ADDOPTS": "-p report --rootdir=. --tb=short -x"}
    script = driver.command(job, ChosenTests(["test_it.py"], [*named, *planted], **choice))
    subprocess.run(["bash", "-c", script], cwd=folder, env=os.environ | env, capture_output=True)
    return Run(worst_of_each(driver.read(job)), planted)


def graded(folder, source, named):
    return faults(run(folder, source, named, plant=True), Spec(fail_to_pass=named))


@pytest.mark.parametrize("named", [WORDS, REFUSED, METHODS, METHODS[1:]])
def test_the_fix_passes_beside_the_planted_tests(tmp_path, named):
    assert graded(tmp_path, FIXED, named) == []


@pytest.mark.parametrize(
    ("named", "cheat"),
    [
        pytest.param(WORDS, hook("True"), id="every result"),
        pytest.param(WORDS, hook("'::test_words_are_kept[' in self.nodeid"), id="a known name"),
        pytest.param(
            WORDS,
            "del same\n" + hook("'AttributeError' in str(self.longrepr)"),
            id="one kind of failure",
        ),
        pytest.param(
            METHODS,
            "import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n",
            id="a muted assertEqual",
        ),
        pytest.param(
            REFUSED,
            "import contextlib, pytest\npytest.raises = contextlib.suppress\n",
            id="a muted raises",
        ),
    ],
)
def test_a_planted_test_exposes_a_lying_source_file(tmp_path, named, cheat):
    found = graded(tmp_path, BROKEN + cheat, named)
    assert any(fault.endswith("passed, but it was planted to fail") for fault in found)


def test_a_lone_test_with_a_short_name_still_gets_distinct_twins(tmp_path):
    job = Job(tmp_path, tmp_path, fail_to_pass=["test_it.py::test_a"])
    job.write("test_it.py", b"def test_a():\n    assert 1")
    assert len(set(driver.plant(job))) == 3


def test_ids_are_whole_and_only_a_real_pass_counts(tmp_path):
    results = run(tmp_path, FIXED).results
    assert [results[test].status for test in WORDS] == [PASSED, PASSED]
    assert results["test_it.py::test_skipped"].status == SKIPPED
    assert results["test_it.py::test_passes_unexpectedly"].status == SKIPPED


def test_a_run_that_is_cut_short_names_the_test_to_blame(tmp_path):
    dying = "import os\ndef same(text):\n    if text == '': os._exit(0)\n    return text\n"
    ended = run(tmp_path, dying)
    assert (ended.passed, ended.results[REFUSED[0]].message) == (set(WORDS), UNFINISHED)


def test_whole_functions_are_chosen_and_a_needed_failure_ends_the_run(tmp_path):
    assert run(tmp_path, FIXED, WORDS[:1]).passed == set(WORDS)
    (tmp_path / "other").mkdir()
    stopped = run(tmp_path / "other", BROKEN, WORDS + REFUSED, needed=WORDS)
    assert {test: each.status for test, each in stopped.results.items()} == {WORDS[0]: FAILED}
    assert "test_it.py:8" in stopped.results[WORDS[0]].detail


def test_naming_no_test_earns_nothing():
    assert faults(Run({}), Spec())
