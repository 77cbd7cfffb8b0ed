"""A listed chat task is served with the grader that it was proven with, or not at all."""

import json
import pickle
import shutil
from pathlib import Path

import pytest

from curator import BadInput, Episode, load_task
from curator.chat import listed_tasks
from curator.chat.authoring import fingerprint
from curator.chat.authoring.registry import BUILT_IN
from curator.pool.manifest import Pool
from curator.training import ChatEnvironment, dataset_rows
from tests.calibration.curriculum import solving
from tests.pool.test_merging import decide
from tests.pytest_curator.projects import run_curator
from tests.pytest_curator.test_manifest import rename_channel

QUICK = "--curriculum-random=0"
OURS = (BUILT_IN / "post_notice.py").read_text()
GRADE = "    def grade(self, params: "


def override(project, source=OURS):
    path = project.pytester.path / "families/post_notice.py"
    path.parent.mkdir(exist_ok=True)
    path.write_text(source + "\n# The project's own.\n")
    return path


def paying_for_nothing():
    head, found, rest = OURS.partition(GRADE)
    signature, _, body = rest.partition("-> None:\n")
    return f"{head}{found}{signature}-> None:\n        return\n{body}"


@pytest.fixture
def ids(project):
    override(project)
    ids = project.generate("post_notice", count=2)
    assert project.prove(QUICK).ret == 0
    return ids


def export(project):
    return run_curator(
        "export", "--tasks", project.tasks, "--output", project.pytester.path / "out"
    )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda p: override(p, paying_for_nothing()), r"grader changed .* \(family\)"),
        (lambda p: override(p).unlink(), r"grader changed .* \(family\)"),
        (lambda p: override(p, "not Python"), "grader changed"),
        (lambda p: p.edit("post_notice.L1.0001", rename_channel), "0001: its content changed"),
        (lambda p: (p.tasks / "post_notice.L1.0001.json").unlink(), "0001: it is gone"),
        (lambda p: (p.tasks / "listings.json").unlink(), "no proof of it is recorded"),
    ],
)
def test_every_reader_stops_and_says_what_changed_and_what_to_run(project, ids, change, words):
    change(project)
    for read in (listed_tasks, dataset_rows, lambda folder: export(project)):
        with pytest.raises(BadInput, match=f"(?s){words}.*pytest --curriculum-dir '.*my tâsks'"):
            read(project.tasks)


def test_another_release_of_the_library_needs_a_new_proof(project, ids, monkeypatch):
    monkeypatch.setattr(fingerprint, "_library", lambda: "another")
    with pytest.raises(BadInput, match=r"grader changed since it was proven \(library\)"):
        listed_tasks(project.tasks)
    project.prove(QUICK)
    assert len(listed_tasks(project.tasks)) == 2


def test_the_librarys_fingerprint_covers_what_an_episode_runs(tmp_path, monkeypatch):
    root = shutil.copytree(fingerprint._ROOT, tmp_path / "curator")
    monkeypatch.setattr(fingerprint, "_ROOT", root)
    seen = {fingerprint._library.__wrapped__()}
    deciding = ("audit.py", "answers/matching.py", "workspaces/emoji.txt", "../contract.py")
    for name in (*deciding, "probes/noise.py"):
        (root / "chat" / name).write_text("changed")
        seen.add(fingerprint._library.__wrapped__())
    assert len(seen) == 1 + len(deciding)


@pytest.mark.parametrize(
    "changed", ["rules/__init__.py", "rules/deep.py", "families/data/a.json", "shared/a.json"]
)
def test_the_modules_and_data_that_a_family_uses_are_part_of_its_grader(project, changed):
    files = {"rules/__init__.py": "from . import deep", "rules/deep.py": "", changed: ""}
    for name, content in (files | {"rules/__init__.py": "from . import deep"}).items():
        (project.pytester.path / name).parent.mkdir(parents=True, exist_ok=True)
        (project.pytester.path / name).write_text(content)
    override(project, f"{OURS}\ndef unused():\n    import rules\n    return 'shared' / 'a.json'\n")
    project.generate("post_notice")
    project.prove(QUICK)
    assert listed_tasks(project.tasks)
    (project.pytester.path / changed).write_text("strict = False")
    with pytest.raises(BadInput, match="grader changed"):
        listed_tasks(project.tasks)


def test_a_module_that_this_machine_lacks_withdraws_nothing(project, ids):
    override(project, f"import not_installed_here\n{OURS}")
    assert "No module named 'not_installed_here'" in project.prove(QUICK).stderr.str()
    assert project.listed == ids


def test_a_link_to_a_pool_and_another_tools_config_do_not_change_its_project(
    project, ids, tmp_path_factory
):
    trainer = tmp_path_factory.mktemp("trainer")
    (trainer / "config.yaml").touch()
    (trainer / "tasks").symlink_to(project.tasks)
    assert len(listed_tasks(trainer / "tasks")) == 2
    shutil.copytree(project.tasks, "run/tasks")
    Path("run/config.yaml").write_text("learning_rate: 0.1")
    assert len(listed_tasks("run/tasks")) == 2


def test_line_endings_are_no_change_of_grader(project, ids):
    path = override(project)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(listed_tasks(project.tasks)) == 2


def test_a_changed_grader_withdraws_its_tasks_even_if_they_do_not_run(project, ids):
    override(project, paying_for_nothing())
    project.prove("-k", "no_such_item")
    assert project.listed == []


def test_tasks_and_rows_read_earlier_are_not_played_by_a_later_grader(project, ids):
    task, row = listed_tasks(project.tasks)[0], dataset_rows(project.tasks)[0]
    override(project, paying_for_nothing())
    with pytest.raises(BadInput, match="grader changed"):
        Episode(pickle.loads(pickle.dumps(task)))
    with pytest.raises(BadInput, match="grader changed"):
        ChatEnvironment().reset(**row)


@pytest.mark.parametrize("has_config", [False, True])
@pytest.mark.parametrize("pool_is_outside", [False, True])
def test_a_pools_families_are_found_from_any_working_folder(
    project, tmp_path_factory, monkeypatch, has_config, pool_is_outside
):
    home, elsewhere = project.pytester.path, tmp_path_factory.mktemp("elsewhere")
    if has_config:
        (home / "config.yaml").touch()
    if pool_is_outside:
        project.tasks = tmp_path_factory.mktemp("outside")
    own = override(project).read_bytes()
    ids = project.generate("post_notice")
    project.prove(QUICK)
    (elsewhere / "config.yaml").touch()
    (elsewhere / "families").mkdir()
    (elsewhere / "families/post_notice.py").write_text(paying_for_nothing())
    (home / "below").mkdir()
    (home / "below/config.yaml").touch()
    for folder in (home.parent, home / "below", elsewhere):
        monkeypatch.chdir(folder)
        (task,), (row,) = listed_tasks(project.tasks), dataset_rows(project.tasks)
        assert not Episode(task).grade()
        assert not Episode(load_task(project.tasks / f"{ids[0]}.json")).grade()
        environment = ChatEnvironment()
        environment.reset(**row)
        for tool, arguments in solving(task):
            getattr(environment, tool)(**arguments)
        assert environment.get_reward() == 1
        export(project)
        assert (home / "out/chat-cc" / ids[0] / "tests/families/post_notice.py").read_bytes() == own
        assert project.prove(QUICK, "-p", "no:cacheprovider", "--noconftest").ret == 0
        assert project.listed == ids


def test_a_pool_that_lost_its_project_is_not_judged_by_other_families(
    project, tmp_path_factory, monkeypatch
):
    project.tasks = tmp_path_factory.mktemp("outside")
    override(project)
    ids = project.generate("post_notice")
    project.prove(QUICK)
    monkeypatch.chdir(tmp_path_factory.mktemp("machine"))
    project.tasks = Path(shutil.copytree(project.tasks, "copied/pool")).absolute()
    assert "leads to no project" in project.prove(QUICK).stderr.str()
    assert project.listed == ids


@pytest.mark.parametrize("kind", ["refused", "deleted", "mended", "moved"])
def test_an_export_leaves_its_pool_and_the_merged_one_with_its_source(project, ids, kind):
    export(project)
    exports = Path("out/chat-cc")
    for task_id in ids:
        decide(exports / task_id)
    merge = ("merge", "--root=out", "--output=merged")
    assert "2 listed" in run_curator(*merge).output
    if kind == "moved":
        project.tasks = project.tasks.rename(project.tasks.with_name("moved"))
        project.edit(ids[0], rename_channel)
        project.prove(QUICK)
        export(project)
    elif kind == "refused":
        project.edit(ids[0], rename_channel)
    elif kind == "deleted":
        (project.tasks / f"{ids[0]}.json").unlink()
    else:
        override(project, OURS + "# Mended.")
    project.prove(QUICK)
    left = [] if kind == "mended" else ids[1:]
    assert list(Pool(exports).read().ids) == left
    run_curator(*merge)
    assert Path("merged/verifiable_tasks.txt").read_text().split() == left
    result = run_curator("export", "--tasks", project.tasks, "--output=out", "--force")
    assert ("Withdrawn, as their sources" in result.output) == (kind != "moved")
    assert (exports / "verifiable_tasks.txt").read_text().split() == left
    assert json.loads((exports / ids[0] / "tests/task.json").read_text())["task_id"] == ids[0]
