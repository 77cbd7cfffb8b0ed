import subprocess

import pytest

from curator.swe.sources.git import git
from curator.swe.verifier.job import Job
from curator.swe.verifier.work import DELETED, FileEdit, apply, read_edits
from tests.swe.create.repos import Link, Repo


def test_writing_never_follows_a_link(tmp_path):
    (tree := tmp_path / "tree").mkdir()
    (outside := tmp_path / "outside").mkdir()
    (outside / "kept").write_text("mine")
    (tree / "folder").symlink_to(outside)
    (tree / "file").symlink_to(outside / "kept")
    job = Job(tree, tree)
    assert job.read("file") == b""
    apply(job, FileEdit("folder/kept", DELETED, b""))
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
