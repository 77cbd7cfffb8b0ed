"""Whatever git takes for a patch is read, and as git reads it."""

import pytest

from curator.contract import BadInput
from curator.swe.change.patch import apply_patch, parse, read_patch
from curator.swe.sources.git import Tree, git
from tests.swe.create.repos import Executable, Repo

EDIT = b"--- a/a.go\n+++ b/a.go\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n"
BEFORE = {"a.py": "1\n-- 2\n", "old name": "moved\n" * 9, "gone": "x\n", "run": "x\n", "b": b"\0"}
AFTER = {
    "a.py": "1\n++ 2",
    "old name": None,
    'né w"': "moved\n" * 9,
    "gone": None,
    "run": Executable("x\n"),
    "b": b"\0\1",
    "an empty é": "",
}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo", BEFORE)
    repo.commit("Change", AFTER)
    return repo


def test_every_kind_of_change_is_named_as_git_names_it(repo):
    patch = git(repo.folder, "diff", "--binary", "HEAD~", "HEAD")
    names = git(repo.folder, "diff", "--name-only", "-z", "HEAD~", "HEAD").decode().split("\0")
    files = {each.path: each for each in parse(patch)}
    assert list(files) == names[:-1]
    assert files['né w"'].old_path == "old name"
    assert (files["a.py"].removed, files["a.py"].added) == (["-- 2"], ["++ 2"])


@pytest.mark.parametrize("reverse", [False, True])
def test_a_patch_is_applied_either_way(repo, reverse):
    trees = [Tree(repo.folder, name) for name in ("HEAD~", "HEAD")][:: -1 if reverse else 1]
    start, end = (tree.read_all(tree.paths) for tree in trees)
    patch = git(repo.folder, "diff", "--binary", "HEAD~", "HEAD")
    assert apply_patch(start, patch, reverse=reverse) == dict.fromkeys(start) | end


def test_a_patch_that_does_not_fit_is_refused():
    with pytest.raises(BadInput, match=r"(?s)does not apply.*a\.go"):
        apply_patch({"a.go": b"other\n"}, EDIT)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b"Subject: fix\n\n" + EDIT + b"-- \n2.39\n", id="in a mail"),
        pytest.param(EDIT.replace(b" one", b""), id="context line without its space"),
        pytest.param(
            b"diff --git a/x/a.go b/y/a.go\nindex 1234567..89abcde 100644\n"
            + EDIT.replace(b"a/a.go", b"a/x/a.go").replace(b"b/a.go", b"b/y/a.go"),
            id="two names and no rename",
        ),
    ],
)
def test_what_git_reads_is_a_patch(tmp_path, content):
    (tmp_path / "fix.patch").write_bytes(content)
    [file] = read_patch(tmp_path / "fix.patch")
    assert (file.path[-4:], file.removed, file.added) == ("a.go", ["two"], ["2"])


@pytest.mark.parametrize("content", [b"words\n", EDIT.replace(b"-1,2", b"-1,9")])
def test_what_git_refuses_is_no_patch(tmp_path, content):
    (tmp_path / "fix.patch").write_bytes(content)
    with pytest.raises(BadInput, match=r"fix\.patch: not a valid patch"):
        read_patch(tmp_path / "fix.patch")
