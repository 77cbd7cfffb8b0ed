"""`curator upgrade` on a task that commit c816b44 stored and listed."""

import json
import shutil
import subprocess
import sys
import tarfile
import tomllib

import pytest
import yaml

from curator.contract import BadInput
from curator.harbor.outcome import NOP, ORACLE
from curator.pool.digest import digest_path
from curator.swe.create.change import make_patches
from curator.swe.create.statement import Statement
from curator.swe.create.task import Reward
from curator.swe.instruction import TargetTest, instruction_faults
from curator.swe.sources.pull_request import Dropped
from curator.swe.upgrade import UpgradeOptions, batch, upgrade_tasks
from curator.swe.upgrade import task as upgrading
from curator.swe.upgrade.environment import environment_changes
from curator.swe.upgrade.instruction import StoredInstruction
from curator.swe.upgrade.stored import read_stored
from curator.swe.verifier.reach import RULE
from curator.swe.verifier.spec import Spec
from tests.released.projects import unpack_format1
from tests.swe.create.repos import settings, trials

TARGET = "tests/test_clamp.py::test_clamp_lowers_a_high_value"
FIXTURE = """\
diff --git a/samples/a.json b/samples/a.json
new file mode 100644
--- /dev/null
+++ b/samples/a.json
@@ -0,0 +1 @@
+[12]
"""


@pytest.fixture
def task(tmp_path):
    return unpack_format1(tmp_path) / "pools/py-cc/acme__calc-1"


@pytest.fixture
def measuring(monkeypatch):
    """Stands in for the engine. `steps` are called in the middle of each upgrade."""
    steps = []

    def make_reward(*_):
        for step in steps:
            step()
        return Reward("New.\n", {"spec.json": Spec().to_json()})

    monkeypatch.setattr(batch, "engine", lambda: None)
    monkeypatch.setattr(upgrading, "base_record", lambda name: {})
    monkeypatch.setattr(upgrading, "make_reward", make_reward)
    return steps


def append(file, text):
    file.write_text(file.read_text() + text)


def fates(*paths):
    return {each.folder.name: each.fate for each in upgrade_tasks(paths, UpgradeOptions(workers=1))}


def listed(task):
    return task.with_name("verifiable_tasks.txt").read_text().split()


@pytest.mark.docker
def test_a_stored_task_gets_the_new_verifier_and_keeps_its_edits(task, tmp_path):
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings()))
    append(task / "task.toml", "# Mine.\n[metadata.review]\nby = 'me'\n")
    append(task / "instruction.md", "\nAnswer in good time, please.\n")
    append(task / "solution/fix.patch", FIXTURE)
    (task / "tests/NOTES").write_text("Mine.")
    command = [sys.executable, "-m", "curator.cli", "upgrade", "pools", "--repeats", "2"]

    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "1 upgraded" in done.stdout) == (0, True), done.stdout + done.stderr
    spec = json.loads((task / "tests/spec.json").read_text())
    assert (spec["format"], spec["fail_to_pass"]) == (2, [TARGET])
    assert spec["decoys"] and "samples/a.json" in spec["held"]
    assert "samples" not in (task / "solution/fix.patch").read_text()
    text = (task / "task.toml").read_text()
    metadata = tomllib.loads(text)["metadata"]
    assert ("# Mine." in text, metadata["review"]) == (True, {"by": "me"})
    assert metadata["base_image_digest"].startswith("sha256:")
    instruction = (task / "instruction.md").read_text()
    assert RULE in instruction and "Answer in good time, please." in instruction
    assert (task / "tests/NOTES").read_text() == "Mine."
    assert (instruction_faults(task), listed(task)) == ([], [])
    assert [trials(task).run(agent).reward for agent in (NOP, ORACLE)] == [0, 1]


def test_the_folder_alone_gives_back_the_pull_request(task):
    with read_stored(task) as stored:
        patches = make_patches(stored.split)
    assert patches.fix == (task / "solution/fix.patch").read_bytes()
    assert patches.bug == (task / "environment/bug.patch").read_bytes()
    assert stored.own_command is None


def test_an_edited_test_and_a_users_own_command_are_kept(task):
    append(task / "tests/held/tests/test_clamp.py", "# Mine.\n")
    spec = json.loads((task / "tests/spec.json").read_text())
    (task / "tests/spec.json").write_text(json.dumps(spec | {"command": "pytest tests"}))
    with read_stored(task) as stored:
        assert stored.split.change.head.read("tests/test_clamp.py").endswith(b"# Mine.\n")
    assert stored.own_command == "pytest tests"


def test_an_instruction_loses_only_what_the_gate_refuses(task):
    leak = "Write `return min(high, max(low, value))` there."
    mine = ["Sliders depend on this.", "## Notes\n\n```\na\n\nb\n```", "Be brief."]
    old = (task / "instruction.md").read_text()
    old = old.replace("## Your task", f"{mine[0]} {leak}\n\n{mine[1]}\n\n## Your task") + mine[2]
    instruction = StoredInstruction(old.replace("\n", "\r\n"))
    with read_stored(task) as stored:
        new = instruction.updated(Statement(stored.split).evidence, [TargetTest(TARGET)], [])
    assert (instruction.struck, leak in new) == ([leak], False)
    assert all(each in new for each in [*mine, old.split("\n")[0], old.split("\n")[2], RULE])
    assert new.count("does not behave as described") == 1


def test_a_rewritten_instruction_keeps_the_notes_on_the_environment(task):
    note, remedy = "These packages are installed: `six`.", "Wrap the call in another one."
    old = (task / "instruction.md").read_text().replace("## Your task", f"{remedy}\n\n## Your task")
    with read_stored(task) as stored:
        evidence = Statement(stored.split).evidence
    new = StoredInstruction(old + note, rewrite=True).updated(evidence, [TargetTest(TARGET)], [])
    assert (note in new, RULE in new, remedy in new) == (True, True, False)


def test_a_go_image_gains_the_toolchains_layers_before_its_own(task, tmp_path):
    (task / "task.toml").write_text((task / "task.toml").read_text().replace('"python"', '"go"'))
    old = (task / "environment/Dockerfile").read_text()
    with read_stored(task) as stored:
        files = environment_changes(stored, tmp_path)
    before, after = old.split("USER agent\n")
    added = files["Dockerfile"].decode().removeprefix(before).removesuffix(after)
    assert added.startswith("USER agent\nENV") and added.count("RUN ") == 1
    assert "toolchain1/" in added and "toolchain1/overlay.sh" in files


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_task_a_pool_or_a_root_is_upgraded_once(task, measuring, depth):
    path = [task, *task.parents][depth]
    append(task / "tests/verifier/grade.py", "# Mine.\n")
    assert (fates(path, task), listed(task)) == ({task.name: "upgraded"}, [])
    with tarfile.open(task.parent / f".upgraded/{task.name}.tar.gz") as backup:
        assert b"# Mine." in backup.extractfile(f"{task.name}/tests/verifier/grade.py").read()
    content = digest_path(task.parent)
    assert fates(path) == {task.name: "current"}
    assert digest_path(task.parent) == content


@pytest.mark.parametrize(("error", "fate"), [(Dropped("flaky"), "unfit"), (KeyError(), "failed")])
def test_a_task_that_cannot_be_upgraded_stays_as_it_was(task, measuring, error, fate):
    def fail():
        raise error

    measuring.append(fail)
    content = digest_path(task.parent)
    assert fates(task) == {task.name: fate}
    assert digest_path(task.parent) == content


def test_an_edit_during_the_upgrade_is_not_overwritten(task, measuring):
    measuring.append(lambda: append(task / "instruction.md", "Mine."))
    assert fates(task) == {task.name: "failed"}
    assert (task / "instruction.md").read_text().endswith("Mine.")


def test_a_damaged_task_is_named_and_stops_no_other(task, measuring):
    damaged = shutil.copytree(task, task.with_name("a-1"))
    (damaged / "environment/tree.tar.gz").write_text("no archive")
    first, second = upgrade_tasks([task.parent], UpgradeOptions(workers=1))
    assert (first.fate, "tree.tar.gz" in first.remarks[0]) == ("failed", True)
    assert second.fate == "upgraded"


@pytest.mark.parametrize("name", ["missing", "tasks"])
def test_a_path_with_no_harbor_task_is_refused(task, tmp_path, name):
    with pytest.raises(BadInput, match="neither a Harbor task"):
        fates(tmp_path / name)
