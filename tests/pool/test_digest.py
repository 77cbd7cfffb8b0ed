"""Remembered digests are quick, and never stale."""

import os
import time

import pytest

from curator.contract import BadInput
from curator.pool import digest
from curator.pool.digest import digest_path
from tests.harbor.tasks import write_task


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(digest, "SETTLED_NANOSECONDS", 20_000_000)
    (tmp_path / "task/deep").mkdir(parents=True)
    (tmp_path / "task/deep/file").write_text("one")
    time.sleep(0.05)
    return tmp_path / "task"


def test_an_unchanged_folder_is_not_read_again(folder, monkeypatch):
    first = digest_path(folder)
    monkeypatch.delattr(digest, "_digest_file")
    assert digest_path(folder) == first


def rewrite_and_hide_it(path):
    times = path.stat()
    path.write_text("two")
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        rewrite_and_hide_it,
        lambda path: path.chmod(0o755),
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("other")),
        lambda path: path.with_name("link").symlink_to("file"),
        lambda path: os.mkfifo(path.with_name("pipe")),
    ],
)
def test_any_change_is_seen(folder, change):
    first = digest_path(folder)
    change(folder / "deep/file")
    assert digest_path(folder) != first


def test_a_folder_written_a_moment_ago_is_not_remembered(folder, monkeypatch):
    monkeypatch.setattr(digest, "SETTLED_NANOSECONDS", 3600 * 10**9)
    digest_path(folder)
    assert not (folder.parent / "cache").exists()


def test_a_broken_or_unwritable_cache_changes_nothing(folder, monkeypatch):
    first = digest_path(folder)
    (memo,) = (path for path in (folder.parent / "cache").rglob("*") if path.is_file())
    memo.write_text(memo.read_text()[:-10])
    assert digest_path(folder) == first
    monkeypatch.setenv("XDG_CACHE_HOME", str(memo))
    assert digest_path(folder) == first


def test_deep_nesting_is_refused(folder):
    folder.joinpath(*"d" * 150).mkdir(parents=True)
    with pytest.raises(BadInput, match="nested more than 100 deep"):
        digest_path(folder)


def test_litter_and_the_run_bits_that_harbor_sets_change_nothing(tmp_path):
    task = write_task(tmp_path / "task")
    (task / "tests/test.sh").chmod(0o755)
    first = digest_path(task)
    (task / "tests/test.sh").chmod(0o644)
    (task / "solution/solve.sh").chmod(0o755)
    (task / ".DS_Store").write_text("Finder")
    (task / "tests/__pycache__").mkdir()
    (task / "tests/__pycache__/test_it.pyc").write_text("bytecode")
    assert digest_path(task) == first
