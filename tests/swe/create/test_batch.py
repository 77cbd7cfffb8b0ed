"""Whole runs of `curator create`."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
import yaml

from curator.harbor.folder import TaskContent
from curator.harbor.sandbox import BuildFailed, build_image, engine
from curator.pool.digest import digest_path
from curator.swe.create import batch
from curator.swe.sources.pull_request import Dropped
from tests.swe.create.repos import CALC, CLAMP_FIX, Repo, calc_repo, create, create_task, settings

CURATOR = [sys.executable, "-m", "curator.cli", "create"]


def change(name, test="assert True"):
    test = f"import time, pytest\ndef test_{name}():\n    {test}\n"
    return {f"src/calc/{name}.py": f"{name.upper()} = 1\n", f"tests/test_{name}.py": test}


def fates(funnel):
    return {int(each.task_id.split("-")[-1]): each.reason or each.fate for each in funnel.outcomes}


@pytest.fixture
def attempts(monkeypatch):
    """Stands in for the engine: the numbers attempted, and `errors` to raise for some."""

    class Attempts(list):
        errors = None

    def make_task(scratch, split, patches, *_):
        number = split.change.pull.number
        found.append(number)
        metadata = {"patch_id": patches.patch_id, "merged_commit": split.change.pull.head}
        if number in found.errors:
            raise found.errors[number]
        return TaskContent("", {"metadata": metadata}, {}, {}, {})

    found = Attempts()
    found.errors = {}
    monkeypatch.setattr(batch, "make_task", make_task)
    monkeypatch.setattr(batch, "engine", lambda: None)
    return found


def test_filters_come_before_the_limit(tmp_path, attempts):
    repo = Repo(tmp_path / "repo", CALC)
    repo.squash(1, "Old", change("a"))
    repo.squash(2, "Kept", change("b"))
    repo.squash(3, "Wide", change("c") | {"src/calc/d.py": "1", "src/calc/e.py": "1"})
    repo.squash(4, "Tests", {"tests/test_f.py": "1", "README.md": "1"})
    repo.squash(5, "Source", {"src/calc/g.py": "1"})
    funnel = create(repo, tmp_path / "out", limit=1, max_source_files=2)
    assert funnel.lines() == [
        "     4 pull requests examined",
        "        -1 changes no tests",
        "        -1 changes too few source files",
        "        -1 changes too many source files",
        "     1 attempted",
        "     1 tasks",
    ]
    assert attempts == [2]


def test_a_second_run_retries_only_what_may_have_been_bad_luck(tmp_path, attempts):
    repo = Repo(tmp_path / "repo", CALC)
    for number, name in enumerate("abcd", start=1):
        repo.squash(number, name, change(name))
    attempts.errors = {2: Dropped("no test ran"), 3: BuildFailed("no mirror"), 4: KeyError("odd")}
    create(repo, tmp_path / "out")
    assert [path.name for path in tmp_path.glob("out/py-cc/[!.]*")] == ["acme__calc-1"]
    attempts.clear()
    attempts.errors = {}
    funnel = create(repo, tmp_path / "out")
    assert fates(funnel) == {1: "kept", 2: "no test ran", 3: "created", 4: "created"}
    assert sorted(attempts) == [3, 4]


def test_a_task_made_again_leaves_the_manifest(tmp_path, attempts):
    repo = calc_repo(tmp_path / "repo")
    manifest = create_task(repo, tmp_path / "out", 1).with_name("verifiable_tasks.txt")
    manifest.write_text("acme__calc-1\nother\n")
    create_task(repo, tmp_path / "out", 1, force=True)
    assert manifest.read_text() == "other\n"


def unhosted(folder, name):
    repo = Repo(folder / "calc", CALC, origin=None)
    repo.squash(1, "Add", change(name))
    return repo


def test_two_clones_with_one_name_and_no_origin_make_two_tasks(tmp_path, attempts):
    one, two = (create_task(unhosted(tmp_path / each, each), tmp_path / "out", 1) for each in "ab")
    assert one != two


def test_a_task_stored_without_its_commit_in_the_id_keeps_that_id(tmp_path, attempts):
    repo, output = unhosted(tmp_path / "a", "a"), tmp_path / "out"
    stored = create_task(repo, output, 1).rename(output / "py-cc/local__calc-1")
    assert create(repo, output).ids("kept") == [stored.name]
    assert create(repo, output, force=True).ids("created") == [stored.name]
    content = digest_path(stored)
    assert create_task(unhosted(tmp_path / "b", "b"), output, 1, force=True) != stored
    assert digest_path(stored) == content


@pytest.mark.parametrize("output", ["locked", "locked/new"])
def test_a_read_only_output_folder_is_named_before_any_build(tmp_path, output):
    calc_repo(tmp_path / "repo")
    (tmp_path / "locked").mkdir(mode=0o555)
    # Root obeys a folder's permissions only without this capability.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound, *CURATOR, "--repo", "repo", "--output", output]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert (done.returncode, output in line, "--output" in line) == (2, True, True)


def test_a_backport_makes_no_second_task(tmp_path, attempts):
    create_task(calc_repo(tmp_path / "one"), tmp_path / "out", 1)
    renamed = Repo(tmp_path / "two", CALC, origin="https://github.com/acme/renamed")
    renamed.squash(8, "Backport", CLAMP_FIX | {"CHANGES.md": "Another release."})
    [outcome] = create(renamed, tmp_path / "out").outcomes
    assert outcome[1:] == ("filtered", "the same fix as another candidate", "acme__calc-1")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 2, "give either --repo"),
        (["--repo", "no such folder"], 2, "neither a folder nor OWNER/NAME"),
        (["--repo", "repo", "--pr", "9"], 2, "#9"),
        (["--repo", "repo", "--no-require-issue"], 1, "no Docker engine answers"),
    ],
)
def test_mistakes_get_one_line(tmp_path, monkeypatch, arguments, code, message):
    calc_repo(tmp_path / "repo")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    done = subprocess.run([*CURATOR, *arguments], cwd=tmp_path, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert (done.returncode, message in line) == (code, True)


@pytest.mark.docker
def test_only_sound_pull_requests_end_up_listed(pytester):
    repo = calc_repo(pytester.path / "mon dépôt")
    repo.squash(2, "Already passes", change("a"))
    repo.squash(3, "Never passes", change("b", "assert False"))
    flaky = "@pytest.mark.parametrize('now', [time.time()])\ndef test_at(now): import calc.c"
    repo.squash(4, "Flaky", change("c", f"pass\n{flaky}"))
    repo.squash(5, "No test run", change("d") | {"tests/conftest.py": "raise SystemExit"})
    repo.commit("Break", {"setup.py": "raise SystemExit(1)", "pyproject.toml": None})
    repo.squash(6, "Broken build", change("e"))
    pytester.makefile(".yaml", config=yaml.safe_dump(settings()))
    clone = digest_path(repo.folder)

    done = pytester.run(*CURATOR, "--repo", repo.folder, "--repeats", "2")
    assert done.ret == 0
    done.stdout.fnmatch_lines_random(
        [
            "* 6 attempted",
            "* -1 the tests pass without the fix",
            "* -1 the failing tests fail with the fix too",
            "* -1 the tests' ids or results vary",
            "* -1 no test ran",
            "* -1 the environment does not build",
            "* 1 tasks",
        ]
    )
    assert digest_path(repo.folder) == clone

    pool = pytester.path / "artifacts/swe_tasks/py-cc"
    (pool / "half-written").mkdir()
    (pool / "half-written/task.toml").touch()
    pytester.runpytest_subprocess("--harbor-lang=python", "--harbor-gate=baselines")
    assert (pool / "verifiable_tasks.txt").read_text() == "acme__calc-1\n"


@pytest.mark.docker
def test_an_interrupted_run_leaves_no_task_and_the_next_one_shares_layers(tmp_path):
    repo = calc_repo(tmp_path / "repo")
    repo.squash(2, "Add a", change("a", "import calc.a"))
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings()))
    command = [*CURATOR, "--repo", "repo", "--output", "out", "--pr", "1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None and not any(tmp_path.glob("out/.create/**/tree.tar.gz")):
            time.sleep(0.01)
        running.send_signal(signal.SIGINT)
    assert running.returncode != 0
    assert not (tmp_path / "out/py-cc").exists()

    assert fates(create(repo, tmp_path / "out")) == {1: "created", 2: "created"}
    images = [build_image(folder) for folder in tmp_path.glob("out/py-cc/*/environment")]
    one, two = (engine().inspect_image(image)["RootFS"]["Layers"] for image in images)
    assert one[:-2] == two[:-2]


@pytest.mark.docker
def test_config_can_replace_the_install_and_test_commands(tmp_path):
    commands = {
        "install": ["pip install --no-compile pytest==8.3.5\necho 'FROM x' > /opt/env/note"],
        "test": "grep -q FROM /opt/env/note && pytest -o pythonpath=src tests/test_clamp.py",
    }
    repo = calc_repo(tmp_path / "repo")
    task = create_task(repo, tmp_path / "out", 1, repositories={"Acme/Calc": commands})
    spec = json.loads((task / "tests/spec.json").read_text())
    assert spec["pass_to_pass"] == ["tests/test_clamp.py::test_clamp_raises_a_low_value"]
