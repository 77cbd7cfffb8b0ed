"""A user's own tests as part of the gate."""

import json
import re
from pathlib import Path

import pytest

from tests.harbor.tasks import write_task
from tests.pytest_curator.test_manifest import both_ways

QUICK = "--curriculum-random=0"
PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text()
CHECK = """
import pytest

@pytest.fixture(scope="module")
def unwanted():
    return 2

@pytest.fixture
def seed(chat_task):
    return chat_task.seed

def test_seed(seed, unwanted, tmp_path):
    assert seed != unwanted

class TestPrompt:
    @pytest.mark.parametrize("word", ["TODO", "FIXME"])
    def test_is_finished(self, chat_task, word):
        assert word not in chat_task.prompt

def test_for_the_other_suite(harbor_task):
    assert False
"""


@pytest.fixture
def ids(project):
    return project.generate("post_notice", count=2)


def check(project, source):
    path = project.pytester.path / "checks/test_mine.py"
    path.parent.mkdir(exist_ok=True)
    path.write_text(source)
    return path


@both_ways
def test_checks_join_the_gate_and_its_record(project, ids, workers):
    path = check(project, CHECK)
    result = project.prove(QUICK, *workers)
    assert result.parseoutcomes().keys() == {"passed", "failed"}
    result.stdout.fnmatch_lines([f"FAILED checks/test_mine.py::test_seed[[]{ids[1]}]*"])
    assert project.listed == ids[:1]
    record = json.loads((project.tasks / "listings.json").read_text())["tasks"][ids[0]]["gate"]
    assert record.keys() == {
        "random_examples",
        "checks/test_mine.py::test_seed",
        "checks/test_mine.py::TestPrompt::test_is_finished",
    }
    path.unlink()
    project.prove(QUICK).stdout.fnmatch_lines(["not listed: * stronger gate (checks/test_mine.py*"])
    assert project.listed == ids[:1]
    check(project, CHECK.replace("return 2", "return 'none'"))
    project.prove(QUICK)
    assert project.listed == ids


def test_the_example_in_the_docs_runs_in_memory_and_is_skipped_with_no_suite(project):
    check(project, re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    options = ["--curriculum", "--curriculum-family=post_notice", "-k", "prompt_is_short"]
    project.pytester.runpytest(*options).assert_outcomes(passed=5)
    assert project.pytester.runpytest().parseoutcomes().keys() == {"skipped"}


@both_ways
@pytest.mark.parametrize(
    "source",
    [
        "import no_such_module",
        "import pytest; pytest.importorskip('no_such_module')",
        "import pytest\ndef test_it(chat_task): pytest.skip()",
        "import pytest\ndef test_it(chat_task): pytest.xfail()",
        "def test_it(chat_task): raise KeyError",
        "def test_it(chat_task, no_such_fixture): pass",
    ],
)
def test_a_check_that_did_not_pass_lists_nothing(project, ids, source, workers):
    check(project, source)
    assert project.prove(QUICK, "--continue-on-collection-errors", *workers).ret != 0
    assert project.listed == []


@pytest.mark.parametrize(
    "narrowing",
    [
        ["-k", "not test_seed"],
        ["--deselect=checks"],
        [".", "--ignore=checks"],
        ["-o", "python_functions=check_*"],
    ],
)
def test_a_run_that_leaves_a_check_out_lists_nothing(project, ids, narrowing):
    check(project, CHECK)
    project.prove(QUICK, *narrowing)
    assert ids[1] not in project.listed


def test_the_id_of_a_check_can_be_passed_back(project, ids):
    check(project, CHECK)
    project.prove(f"checks/test_mine.py::test_seed[{ids[1]}]").assert_outcomes(failed=1)
    project.prove("checks/test_mine.py::TestPrompt").assert_outcomes(passed=4)


def test_a_pool_has_its_own_projects_checks_wherever_pytest_runs(project, ids, monkeypatch):
    check(project, CHECK)
    elsewhere = project.pytester.mkdir("elsewhere")
    (elsewhere / "config.yaml").touch()
    monkeypatch.chdir(elsewhere)
    project.prove(QUICK)
    assert project.listed == ids[:1]


@pytest.mark.docker
def test_a_new_or_edited_check_makes_harbor_tasks_new(project):
    pytester, pool = project.pytester, project.pytester.path / "pools/py-cc"
    write_task(pool / "small")
    options = ["--harbor-lang=py", "--harbor-root=pools", "--harbor-gate=baselines"]
    source = "def test_name(harbor_task): assert harbor_task.folder.name != {!r}"
    check(project, source.format("large"))
    pytester.runpytest_subprocess(*options).assert_outcomes(passed=3)
    pytester.runpytest_subprocess(*options, "--harbor-only=new").assert_outcomes()
    check(project, source.format("small") + "  # Stricter.")
    pytester.runpytest_subprocess(*options, "--harbor-only=new").assert_outcomes(passed=2, failed=1)
    assert (pool / "verifiable_tasks.txt").read_text() == ""
