import os
import shutil
import subprocess
import sys
import threading
import time

import pytest

from curator.contract import BadInput
from curator.pool.decisions import Decision
from curator.pool.digest import digest_path
from curator.pool.manifest import MANIFEST, Pool
from curator.pool.merging import Merged, merge_pools
from tests.pytest_curator.projects import run_curator


@pytest.fixture
def root(tmp_path):
    (tmp_path / "mes tâches").mkdir()
    return tmp_path / "mes tâches"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "merged"


def write(root, name, text="Do it."):
    folder = root / name
    (folder / "tests").mkdir(parents=True, exist_ok=True)
    (folder / "instruction.md").write_text(text)
    (folder / "tests/test.sh").write_text("exit 0")
    (folder / "tests/test.sh").chmod(0o755)
    return folder


def decide(folder, listed=True):
    with Pool(folder.parent).editing() as listings:
        listings.decide(folder.name, Decision(listed, digest_path(folder), {"nop": 1}, 0.5))
    return folder


def contents(output):
    """The manifest, which has to agree with the folders and with what was proven."""
    ids = (output / MANIFEST).read_text().splitlines()
    assert ids == sorted(path.name for path in output.glob("[!.]*") if path.is_dir())
    decisions = Pool(output).read().decisions
    assert all(digest_path(output / each) == decisions[each].digest for each in ids)
    return ids


def test_only_listed_tasks_are_merged_into_one_flat_sorted_pool(root, output):
    proven = decide(write(root, "py-cc/b-1"))
    decide(write(root, "go-cc/c-1"))
    decide(write(root, "py-cc/refused-1"), listed=False)
    write(root, "py-cc/candidate-1")
    merge_pools([root], output)
    assert contents(output) == ["b-1", "c-1"]
    assert Pool(output).read().decisions["b-1"] == Pool(proven.parent).read().decisions["b-1"]


def test_another_tools_manifest_lists_only_candidates(root, output):
    write(root, "py-cc/a-1")
    (root / "py-cc" / MANIFEST).write_bytes(b"\xef\xbb\xbfa-1\r\n\r\na-1\r\nmissing-1\r\n")
    result = run_curator("merge", "--root", root, "--output", output)
    assert result.exit_code == 1
    assert "a-1: no proof of it is recorded; prove it with: pytest" in result.output
    assert contents(output) == []


def test_a_root_that_is_empty_or_another_machines_removes_nothing(root, output, tmp_path):
    decide(write(root, "py-cc/a-1"))
    merge_pools([root], output)
    (empty := tmp_path / "empty").mkdir()
    assert merge_pools([empty], output).remarks == [f"{empty}: holds no pool with a manifest"]
    decide(write(other := tmp_path / "other", "py-cc/b-1"))
    decide(write(other, "py-cc/a-1"), listed=False)
    merge_pools([other], output)
    assert contents(output) == ["a-1", "b-1"]
    shutil.rmtree(root)
    decide(write(root, "py-cc/a-1", "Another machine's, at the same path."), listed=False)
    merge_pools([root, other], output)
    assert contents(output) == ["a-1", "b-1"]


def test_the_only_copy_stays_when_its_source_is_deleted(root, output):
    task = decide(write(root, "py-cc/a-1"))
    merge_pools([root], output)
    shutil.rmtree(task)
    assert merge_pools([root], output) == Merged(listed=1)
    with Pool(task.parent).editing() as listings:
        listings.withdraw("a-1", is_gone=True)  # As the next run of pytest does.
    assert merge_pools([root], output) == Merged(listed=1)
    write(root, "py-cc/a-1", "Made again, and not yet proven.")
    assert merge_pools([root], output) == Merged(listed=1)
    assert contents(output) == ["a-1"]


def test_content_that_another_pool_or_the_merged_one_refused_is_not_listed(root, output, tmp_path):
    decide(write(root, "py-cc/a-1"))
    decide(write(root, "py-cc/b-1"))
    decide(write(tmp_path, "other/py-cc/a-1"), listed=False)
    assert "has refused" in merge_pools([root, tmp_path / "other"], output).left_out["a-1"]
    decide(output / "b-1", listed=False)
    assert "refused it" in merge_pools([root, tmp_path / "other"], output).left_out["b-1"]
    assert (output / MANIFEST).read_text() == ""


def test_a_pool_that_moved_can_still_withdraw_its_tasks(root, output):
    decide(write(root, "py-cc/a-1"))
    merge_pools([root], output)
    moved = root.rename(root.with_name("moved"))
    decide(moved / "py-cc/a-1", listed=False)
    assert merge_pools([moved], output).withdrawn == ["a-1"]


def test_a_withdrawn_task_leaves(root, output):
    task = decide(write(root, "py-cc/a-1"))
    merge_pools([root], output)
    decide(task, listed=False)
    assert merge_pools([root], output).withdrawn == ["a-1"]
    assert contents(output) == []


@pytest.mark.parametrize("merged_before", [False, True])
def test_an_edit_to_a_source_is_merged_only_once_it_is_proven(root, output, merged_before):
    task = decide(write(root, "py-cc/a-1"))
    if merged_before:
        merge_pools([root], output)
    times = (task / "instruction.md").stat()
    time.sleep(0.02)
    (task / "instruction.md").write_text("Be it.")
    os.utime(task / "instruction.md", ns=(times.st_atime_ns, times.st_mtime_ns))
    merged = merge_pools([root], output)
    assert "content changed since it was proven" in str([merged.left_out, merged.remarks])
    assert contents(output) == ["a-1"] * merged_before
    decide(task)
    merge_pools([root], output)
    assert contents(output) == ["a-1"]
    assert (output / "a-1/instruction.md").read_text() == "Be it."


def test_a_pass_with_nothing_new_writes_nothing(root, output):
    decide(write(root, "py-cc/a-1"))
    merge_pools([root], output)
    manifest = (output / MANIFEST).stat().st_ino
    assert merge_pools([root], output) == Merged(listed=1)
    assert (output / MANIFEST).stat().st_ino == manifest


def test_a_copy_that_fails_or_is_overtaken_is_never_listed(root, output, monkeypatch):
    def full_disk(source, target, **options):
        raise OSError(28, "No space left on device")

    def overtaken(source, target, **options):
        write(target.parent, target.name, "Rewritten meanwhile.")

    decide(write(root, "py-cc/a-1"))
    for copy in (full_disk, overtaken):
        monkeypatch.setattr(shutil, "copytree", copy)
        assert list(merge_pools([root], output).left_out) == ["a-1"]
        assert contents(output) == []


def test_an_edited_copy_is_unlisted_and_named_and_never_overwritten(root, output):
    task = decide(write(root, "py-cc/a-1"))
    merge_pools([root], output)
    write(output, "a-1", "Reworded by hand.")
    for listed in (True, False, True):
        decide(task, listed)
        assert "was edited after it was merged" in merge_pools([root], output).left_out["a-1"]
        assert (output / "a-1/instruction.md").read_text() == "Reworded by hand."
        assert (output / MANIFEST).read_text() == ""
    shutil.rmtree(output / "a-1")
    merge_pools([root], output)
    assert contents(output) == ["a-1"]


def test_every_listed_task_is_whole_wherever_a_pass_is_cut_off(root, tmp_path, monkeypatch):
    class Killed(BaseException):
        pass

    def counted(function):
        def step(*arguments, **options):
            steps.append(function)
            if len(steps) >= last:
                raise Killed
            return function(*arguments, **options)

        return step

    for last in range(1, 200):
        shutil.rmtree(root)
        output, steps = tmp_path / f"merged{last}", []
        tasks = [decide(write(root, f"py-cc/{name}")) for name in ("changes", "leaves", "stays")]
        merge_pools([root], output)
        decide(write(root, "py-cc/changes", "Do more."))
        decide(tasks[1], listed=False)
        decide(write(root, "py-cc/comes"))
        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "unlink", "mkdir"):
                patch.setattr(os, name, counted(getattr(os, name)))
            try:
                merge_pools([root], output)
                break
            except Killed:
                pass
        ids, decisions = (output / MANIFEST).read_text().split(), Pool(output).read().decisions
        assert "stays" in ids
        for task_id in ids:
            assert (output / task_id / "tests/test.sh").exists()
            assert (
                task_id not in decisions
                or digest_path(output / task_id) == decisions[task_id].digest
            )
        merge_pools([root], output)
        assert contents(output) == ["changes", "comes", "stays"]
    assert 10 < last < 199


def test_what_merging_did_not_make_is_never_removed(root, output):
    decide(write(root, "py-cc/a-1"))
    mine = write(output, "a-1", "My own.")
    assert "is in the way" in merge_pools([root], output).left_out["a-1"]
    assert (mine / "instruction.md").read_text() == "My own."
    assert (output / MANIFEST).read_text() == ""


def test_a_wrong_folder_is_refused_before_anything_changes(root, output, tmp_path):
    decide(write(root, "py-cc/a-1"))
    decide(write(tmp_path, "theirs/b-1"))
    merge_pools([root], output)
    for source, target, cause in [
        (tmp_path / "unmounted", output, "no such folder"),
        (root, root / "py-cc", "must lie apart"),
        (root / "py-cc", output, "this is one pool"),
        (root, tmp_path / "theirs", "did not make"),
    ]:
        with pytest.raises(BadInput, match=cause):
            merge_pools([source], target)
    assert contents(output) == ["a-1"]


def test_an_id_cannot_lead_outside_its_pool(root, output):
    write(root, "secret")
    (root / "py-cc").mkdir()
    (root / "py-cc" / MANIFEST).write_text("../secret\n")
    with pytest.raises(BadInput, match="is not a task id"):
        merge_pools([root], output)


def test_an_id_in_two_pools_is_merged_once(root, output):
    decide(write(root, "js-cc/a-1"))
    decide(write(root, "ts-cc/a-1", "Another."))
    assert list(merge_pools([root], output).left_out) == ["ts-cc/a-1"]
    assert contents(output) == ["a-1"]


def test_watch_follows_a_pool_that_does_not_exist_yet(tmp_path):
    def wait_for(text):
        assert any(text in line for line in watcher.stdout)

    (tmp_path / "config.yaml").touch()
    command = [sys.executable, "-m", "curator.cli", "merge", "--watch", "--interval", "0.05"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as watcher:
        deadline = threading.Timer(60, watcher.kill)
        deadline.start()
        try:
            wait_for("no such folder")
            task = decide(write(tmp_path, "artifacts/swe_tasks/py-cc/a-1"))
            wait_for("1 listed")
            decide(task, listed=False)
            wait_for("1 withdrawn")
        finally:
            deadline.cancel()
            watcher.terminate()
    assert contents(tmp_path / "artifacts/merged_swe_tasks") == []
