import os
import shutil
import subprocess

import pytest

from curator.pool.digest import digest_path
from curator.pool.manifest import Pool
from curator.pool.publishing import drafting, publish, restore_replaced
from tests.harbor.tasks import write_task
from tests.pool.test_merging import decide


def put(pool, solve):
    with drafting(pool) as scratch:
        publish(pool, {"task": write_task(scratch / "task", solve=solve)})
    return pool / "task"


def test_a_task_that_is_replaced_leaves_the_manifest(tmp_path):
    decide(put(tmp_path, "old"))
    assert "new" in (put(tmp_path, "new") / "solution/solve.sh").read_text()
    assert not Pool(tmp_path).read().ids


def test_a_kill_between_the_two_renames_loses_nothing(tmp_path, monkeypatch):
    def killed_before_the_second(source, target, real=os.replace):
        if target == tmp_path / "task":
            raise KeyboardInterrupt
        real(source, target)

    before = digest_path(put(tmp_path, "old"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", killed_before_the_second)
        put(tmp_path, "new")
    assert not (tmp_path / "task").exists()
    restore_replaced(tmp_path)
    assert digest_path(tmp_path / "task") == before


def test_a_pool_is_still_proven_after_git_with_autocrlf_and_after_a_zip(tmp_path):
    task = put(tmp_path / "here/py-cc", "echo 42 > answer")
    (task / "tests/test.sh").chmod(0o755)
    decide(task)
    git = ["git", "-c", "core.autocrlf=true", "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in ("init -q", "add .", "commit -qm pool", "clone -q . ../cloned"):
        subprocess.run([*git, *command.split()], cwd=tmp_path / "here", check=True)
    archive = shutil.make_archive(tmp_path / "pool", "zip", tmp_path / "here", "py-cc")
    shutil.unpack_archive(archive, tmp_path / "unzipped")
    for copy in ("cloned", "unzipped"):
        pool = Pool(tmp_path / copy / "py-cc")
        assert pool.read().is_proven("task", pool.version("task"), {"nop": 1})
