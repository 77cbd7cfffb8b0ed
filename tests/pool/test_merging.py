import os
import shutil
import subprocess
import sys
import threading
import time

import pytest

from curator.contract import BadInput
from curator.pool import merging as merge
from curator.pool.digest import digest_path
from curator.pool.manifest import MANIFEST, Decision, Pool
from curator.pool.merging import merge_pools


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
    merge_pools(root, output)
    assert contents(output) == ["b-1", "c-1"]
    assert Pool(output).read().decisions["b-1"] == Pool(proven.parent).read().decisions["b-1"]


def test_another_tools_manifest_is_enough(root, output):
    write(root, "py-cc/a-1")
    (root / "py-cc" / MANIFEST).write_bytes(b"\xef\xbb\xbfa-1\r\n\r\na-1\r\nmissing-1\r\n")
    assert list(merge_pools(root, output).left_out) == ["missing-1"]
    write(root, "py-cc/a-1", "Do it better.")
    merge_pools(root, output)
    assert contents(output) == ["a-1"]
    assert (output / "a-1/instruction.md").read_text() == "Do it better."


def test_a_withdrawn_task_leaves(root, output):
    task = decide(write(root, "py-cc/a-1"))
    merge_pools(root, output)
    decide(task, listed=False)
    assert merge_pools(root, output).withdrawn == ["a-1"]
    assert contents(output) == []


@pytest.mark.parametrize("merged_before", [False, True])
def test_row_41_an_edit_after_validation_keeps_a_task_out_until_it_passes_again(
    root, output, merged_before
):
    task = decide(write(root, "py-cc/a-1"))
    if merged_before:
        merge_pools(root, output)
    times = (task / "instruction.md").stat()
    time.sleep(0.02)
    (task / "instruction.md").write_text("Be it.")
    os.utime(task / "instruction.md", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert merge_pools(root, output).left_out == {"a-1": "changed since it was proven"}
    assert contents(output) == []
    decide(task)
    merge_pools(root, output)
    assert contents(output) == ["a-1"]


def test_a_pass_with_nothing_new_writes_nothing(root, output):
    decide(write(root, "py-cc/a-1"))
    merge_pools(root, output)
    manifest = (output / MANIFEST).stat().st_ino
    assert merge_pools(root, output) == merge.Merged(listed=1)
    assert (output / MANIFEST).stat().st_ino == manifest


def test_row_41_a_copy_that_fails_or_is_overtaken_is_never_listed(root, output, monkeypatch):
    def full_disk(source, target, **options):
        raise OSError(28, "No space left on device")

    def overtaken(source, target, **options):
        write(target.parent, target.name, "Rewritten meanwhile.")

    decide(write(root, "py-cc/a-1"))
    for copy in (full_disk, overtaken):
        monkeypatch.setattr(shutil, "copytree", copy)
        assert merge_pools(root, output).failed == (copy is full_disk)
        assert contents(output) == []


def test_a_damaged_copy_is_replaced(root, output):
    decide(write(root, "py-cc/a-1"))
    merge_pools(root, output)
    (output / "a-1/instruction.md").unlink()
    merge_pools(root, output)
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

    for last in range(1, 100):
        shutil.rmtree(root)
        output, steps = tmp_path / f"merged{last}", []
        tasks = [decide(write(root, f"py-cc/{name}")) for name in ("changes", "leaves", "stays")]
        merge_pools(root, output)
        decide(write(root, "py-cc/changes", "Do more."))
        decide(tasks[1], listed=False)
        decide(write(root, "py-cc/comes"))
        with monkeypatch.context() as patch:
            for name in ("rename", "replace", "unlink", "mkdir"):
                patch.setattr(os, name, counted(getattr(os, name)))
            try:
                merge_pools(root, output)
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
        merge_pools(root, output)
        assert contents(output) == ["changes", "comes", "stays"]
    assert 10 < last < 99


def test_what_merging_did_not_make_is_never_removed(root, output):
    decide(write(root, "py-cc/a-1"))
    mine = write(output, "a-1", "My own.")
    assert "is in the way" in merge_pools(root, output).left_out["a-1"]
    assert (mine / "instruction.md").read_text() == "My own."
    assert (output / MANIFEST).read_text() == ""


def test_a_wrong_folder_is_refused_before_anything_changes(root, output, tmp_path):
    decide(write(root, "py-cc/a-1"))
    decide(write(tmp_path, "theirs/b-1"))
    merge_pools(root, output)
    for source, target, cause in [
        (tmp_path / "unmounted", output, "no such folder"),
        (root, root / "py-cc", "must lie apart"),
        (root / "py-cc", output, "this is one pool"),
        (root, tmp_path / "theirs", "did not make"),
    ]:
        with pytest.raises(BadInput, match=cause):
            merge_pools(source, target)
    assert contents(output) == ["a-1"]


def test_an_id_cannot_lead_outside_its_pool(root, output):
    write(root, "secret")
    (root / "py-cc").mkdir()
    (root / "py-cc" / MANIFEST).write_text("../secret\n")
    with pytest.raises(BadInput, match="is not a task id"):
        merge_pools(root, output)


def test_an_id_in_two_pools_is_merged_once(root, output):
    decide(write(root, "js-cc/a-1"))
    decide(write(root, "ts-cc/a-1"))
    assert list(merge_pools(root, output).left_out) == ["ts-cc/a-1"]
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
