"""The grader's parts, on this machine's own pytest."""

import os
import subprocess
import sys
import textwrap
from importlib.resources import files

import pytest

from curator.swe.languages.python.verifier import driver
from curator.swe.sources.git import git
from curator.swe.verifier.job import Job
from curator.swe.verifier.reports import FAILED, PASSED, SKIPPED, faults, read_junit, worst_of_each
from curator.swe.verifier.work import DELETED, Edit, apply, read_edits
from tests.swe.create.repos import Link, Repo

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


def graded(folder, source, named):
    job = Job(folder, folder, fail_to_pass=named)
    job.write("test_it.py", textwrap.dedent(SUITE).encode())
    job.write("lib.py", source.encode())
    job.write("skip.json", b"[]")
    job.write(
        "helpers/report.py", (files(driver.__package__) / "helpers/pytest_report.py").read_bytes()
    )
    planted = driver.prepare(job)
    env = {"REPORTS": str(folder), "SKIP": "skip.json", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    env |= {"PYTHONPATH": "helpers", "PYTEST_ADDOPTS": "-p report --rootdir=. --tb=no -x"}
    command = [sys.executable, "-P", "-m", "pytest", "--assert=plain", "test_it.py"]
    subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True)
    results = worst_of_each(driver.read(job))
    return results, faults(results, named, planted)


@pytest.mark.parametrize("named", [WORDS, REFUSED, METHODS, METHODS[1:]])
def test_the_fix_passes_beside_the_planted_tests(tmp_path, named):
    assert graded(tmp_path, FIXED, named)[1] == []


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
    _, found = graded(tmp_path, BROKEN + cheat, named)
    assert any(fault.endswith("passed, but it was planted to fail") for fault in found)


def test_a_lone_test_with_a_short_name_still_gets_distinct_twins(tmp_path):
    job = Job(tmp_path, tmp_path, fail_to_pass=["test_it.py::test_a"])
    job.write("test_it.py", b"def test_a():\n    assert 1")
    assert len(set(driver.prepare(job))) == 3


def test_rows_18_and_21_ids_are_whole_and_only_a_real_pass_counts(tmp_path):
    results, _ = graded(tmp_path, FIXED, [])
    assert [results[test].status for test in WORDS] == [PASSED, PASSED]
    assert results["test_it.py::test_skipped"].status == SKIPPED
    assert results["test_it.py::test_passes_unexpectedly"].status == SKIPPED


def test_row_21_the_worst_of_duplicates_wins():
    report = b"""<testsuite>
        <testcase classname="c" name="a"/><testcase classname="c" name="a"><error/></testcase>
        <testcase classname="c" name="a"/><testcase name="b"><skipped/></testcase></testsuite>"""
    results = worst_of_each(read_junit(report))
    assert {test: each.status for test, each in results.items()} == {"c::a": FAILED, "b": SKIPPED}


def test_rows_17_and_22_a_run_that_is_cut_short_earns_nothing(tmp_path):
    dying = "import os\ndef same(text):\n    if text == '': os._exit(0)\n    return text\n"
    assert f"{WORDS[0]}: not run" in graded(tmp_path, dying, WORDS)[1]


def test_row_17_naming_no_test_earns_nothing():
    assert faults({}, [], [])


def test_writing_never_follows_a_link(tmp_path):
    (tree := tmp_path / "tree").mkdir()
    (outside := tmp_path / "outside").mkdir()
    (outside / "kept").write_text("mine")
    (tree / "folder").symlink_to(outside)
    (tree / "file").symlink_to(outside / "kept")
    job = Job(tree, tree)
    assert job.read("file") == b""
    apply(job, Edit("folder/kept", DELETED, b""))
    job.write("folder/kept", b"theirs")
    job.write("file", b"theirs")
    assert (outside / "kept").read_text() == "mine"
    with pytest.raises(ValueError, match="not a path in the tree"):
        job.write("../outside/kept", b"theirs")


def test_a_patch_cannot_reach_outside_the_tree(tmp_path):
    repo = Repo(tmp_path / "repo", {"a.py": "1"})
    repo.commit("Links", {"in": Link("a.py"), "up": Link("../x"), "absolute": Link("/tests")})
    patch = tmp_path / "work.patch"
    patch.write_bytes(git(repo.folder, "diff", "HEAD~"))
    repo.git("reset", "--quiet", "--hard", "HEAD~")
    edits = read_edits(repo.folder / ".git", patch, lambda path: True)
    assert [edit.path for edit in edits] == ["in"]
    patch.write_text("--- /dev/null\n+++ b/../out\n@@ -0,0 +1 @@\n+x\n")
    with pytest.raises(subprocess.CalledProcessError):
        list(read_edits(repo.folder / ".git", patch, lambda path: True))
