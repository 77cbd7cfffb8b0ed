"""No way of starting pytest is green beside a broken task that it was plainly asked to prove."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.harbor.tasks import write_task
from tests.pytest_curator.test_manifest import rename_channel

WORKFLOW = Path(__file__).parents[2] / ".github/workflows/tasks.yml"


@pytest.fixture
def broken(project):
    """A pool with one broken task, beside tests of the user's own that pass."""
    (task_id,) = project.generate("post_notice")
    project.edit(task_id, rename_channel)
    tests = project.pytester.mkdir("tests")
    (tests / "test_own.py").write_text("import pytest\n@pytest.mark.unit\ndef test_own(): pass")
    project.pytester.makeini("[pytest]\nmarkers = unit")
    return project


def test_a_folder_of_tasks_as_an_argument_is_proven(broken):
    (broken.tasks / "make.py").touch()
    result = broken.pytester.runpytest("--curriculum", broken.tasks.name, "tests")
    result.stdout.fnmatch_lines(["tests/test_own.py .*", "FAILED my tâsks::test_oracle*"])


@pytest.mark.parametrize(
    "option",
    [
        "--harbor-root=pools",
        "--harbor-only=new",
        "--harbor-gate=full",
        "--curriculum-family=post_notice",
        "--curriculum-hard",
        "--shard=1/2",
    ],
)
def test_an_option_without_its_suite_is_refused_unless_it_is_a_default(broken, option):
    result = broken.pytester.runpytest(option)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "proves nothing by itself: add --" in result.stderr.str()
    broken.pytester.makeini(f"[pytest]\nmarkers = unit\naddopts = {option}")
    broken.pytester.runpytest().assert_outcomes(passed=1)


@pytest.mark.parametrize("addopts", ["tests -m unit", "tests -k own", "-m unit", "-k test_null"])
def test_a_filter_in_addopts_is_no_pass(broken, addopts):
    broken.pytester.makeini(f"[pytest]\nmarkers = unit\naddopts = {addopts}")
    result = broken.prove()
    assert result.ret != 0
    result.stdout.fnmatch_lines(["ERROR: not proven, as items were deselected by -*"])


def test_a_typed_keyword_narrows_the_run_and_a_typed_mark_has_to_leave_a_probe(broken):
    assert broken.prove("tests", "-k", "own").ret == 0
    assert broken.prove("tests", "-m", "unit").ret == 1


def test_a_conftest_that_skips_unmarked_items_is_no_pass(broken):
    broken.pytester.makeconftest("""
        import pytest

        def pytest_runtest_setup(item):
            if not item.get_closest_marker("unit"):
                pytest.skip("not a unit test")
    """)
    result = broken.prove()
    assert result.ret == 1
    result.stdout.fnmatch_lines(["ERROR: not proven, as * was skipped: post_notice.L1.0001"])


def test_each_folder_that_is_given_is_proven(broken):
    first, broken.tasks = broken.tasks, broken.pytester.mkdir("sound")
    ids = broken.generate("post_notice")
    assert broken.pytester.runpytest("--curriculum-dir", first, "--curriculum-dir=sound").ret == 1
    assert broken.listed == ids


def test_chat_tasks_in_a_subfolder_are_refused_until_they_are_named(broken):
    (below := broken.tasks / "old/hard").mkdir(parents=True)
    (broken.tasks / "post_notice.L1.0001.json").rename(below / "post_notice.L1.0001.json")
    broken.generate("post_notice")
    assert f"{below}: holds tasks" in broken.prove().stderr.str()
    assert broken.prove(f"--curriculum-dir={below}").ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.parametrize(
    ("options", "pools"),
    [
        (["--harbor-lang=py", "--harbor-lang=go", "--harbor-root=a"], {"a/py-cc", "a/go-cc"}),
        (["--harbor-lang=py", "--harbor-root=a", "--harbor-root=b"], {"a/py-cc", "b/py-cc"}),
        (["--harbor-lang=all", "b"], {"b/py-cc"}),
        (["--harbor-lang=go", "a/go-cc"], {"a/go-cc"}),
        (["a/go-cc::test_nop[task]"], {"a/go-cc"}),
    ],
)
def test_each_pool_of_harbor_tasks_that_is_named_is_collected(pytester, options, pools):
    for pool in ("a/py-cc", "a/go-cc", "b/py-cc"):
        write_task(pytester.path / pool / "task")
    lines = pytester.runpytest("--co", "-q", "--harbor-gate=baselines", *options).outlines
    assert {line.partition("::")[0] for line in lines if "::" in line} == pools


@pytest.mark.parametrize(
    ("place", "option", "words"),
    [
        ("py-cc/second", "--harbor-only=listed", "no manifest lists a task"),
        ("stray", "-q", "a task in no pool"),
        ("more/py-cc/stray", "-q", "a task in no pool"),
        ("py-cc/second", "--harbor-root=", "--harbor-root is empty"),
    ],
)
def test_a_harbor_gate_that_would_miss_tasks_is_refused(pytester, place, option, words):
    write_task(pytester.path / "pools/py-cc/first")
    write_task(pytester.path / "pools" / place)
    result = pytester.runpytest("--harbor-lang=all", "--harbor-root=pools", option)
    assert result.ret == pytest.ExitCode.USAGE_ERROR and words in result.stderr.str()


def test_the_shipped_workflow_fails_on_a_misnamed_folder(broken):
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["prove"]["steps"]
    (step,) = (each for each in steps if each.get("name") == "Prove the chat tasks")
    variables = {"CURRICULUM": "misnamed", "PATH": str(Path(sys.executable).parent)}
    done = subprocess.run(["/bin/sh", "-ec", step["run"]], env=variables, capture_output=True)
    assert done.returncode != 0 and b"no such folder" in done.stderr


@pytest.mark.parametrize(
    "arguments", [[], ["pools"], ["pools/py-cc/task"], ["pools/py-cc/task/tests/held"], ["merged"]]
)
def test_pytest_never_imports_a_candidates_tests(pytester, arguments):
    hostile = {
        "tests/conftest.py": "1 / 0",
        "tests/held/test_it.py": "1 / 0",
        "tests/test_outputs.py": "1 / 0",
    }
    write_task(pytester.path / "pools/py-cc/task", hostile)
    write_task(pytester.path / "pools/py-cc/half-written", hostile | {"task.toml": None})
    write_task(pytester.path / "merged/task", hostile)
    result = pytester.runpytest(*arguments)
    assert result.ret != 0 and "ZeroDivisionError" not in result.stdout.str() + result.stderr.str()
