"""Finding pull requests in a clone."""

import pytest

from curator.contract import BadInput
from curator.swe.create.change import split_change
from curator.swe.sources.history import merged_pull_requests, origin_of
from curator.swe.sources.pull_request import PullRequest, Rejected
from tests.swe.create.repos import CALC, CLAMP_FIX, Repo


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "mon dépôt", CALC)


def test_merges_and_squashes_are_found_newest_first(repo):
    repo.merge(7, "Merged", {"a.py": "1"}, "Why it was merged.")
    repo.commit("Mention #99 in passing", {"b.py": "2"})
    repo.squash(3, "Squashed", {"c.py": "3"}, "Why it was squashed.")
    squashed, merged = merged_pull_requests(repo.folder)
    assert (squashed.task_id, squashed.title) == ("acme__calc-3", "Squashed")
    assert squashed.body == "Why it was squashed."
    assert (merged.task_id, merged.title) == ("acme__calc-7", "Merged")
    assert merged.commit_messages == ("Merged\n\nWhy it was merged.",)


@pytest.mark.parametrize("style", ["merge", "squash"])
def test_a_follow_up_that_cites_the_number_is_not_the_pull_request(repo, style):
    merged = getattr(repo, style)(7, "Fix", {"a.py": "1"})
    repo.squash(8, "Next", {"b.py": "2"})
    repo.commit("Tidy the fix (#7).", {"a.py": "3"})
    later, first = merged_pull_requests(repo.folder)
    assert (later.number, first.number, first.head) == (8, 7, merged)


def test_the_diff_holds_all_of_the_branch_and_nothing_else(repo):
    repo.git("switch", "--quiet", "--create", "branch")
    repo.commit("Fix", {"src/calc/__init__.py": CLAMP_FIX["src/calc/__init__.py"]})
    repo.commit("Test an issue (#4)", {"tests/test_clamp.py": CLAMP_FIX["tests/test_clamp.py"]})
    repo.git("switch", "--quiet", "main")
    repo.commit("Meanwhile", {"src/calc/other.py": "x = 1"})
    repo.git("merge", "--quiet", "--no-ff", "--message", "Clamp (#5)", "branch")
    [pull] = merged_pull_requests(repo.folder)
    split = split_change(pull)
    assert (split.fix, split.held) == (["src/calc/__init__.py"], ["tests/test_clamp.py"])


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("https://github.com/Acme/Calc.js.git", ("Acme", "Calc.js")),
        ("https://me:secret@github.com/acme/calc/", ("acme", "calc")),
        ("git@github.com:acme/calc.git", ("acme", "calc")),
        ("ssh://git@example.com:22/group/acme/calc", ("acme", "calc")),
        ("https://me:secret@example.com/calc", ("local", "mon-d-p-t")),
        ("https://example.com/../..", ("local", "..")),
        ("/srv/git/calc.git", ("local", "mon-d-p-t")),
    ],
)
def test_the_origin_names_the_task(repo, address, expected):
    repo.git("remote", "set-url", "origin", address)
    assert origin_of(repo.folder) == expected


@pytest.mark.parametrize(("owner", "name"), [("..", "x"), ("a/b", "x"), ("a", "../x"), ("a", "")])
def test_an_id_cannot_lead_out_of_the_pool(repo, owner, name):
    with pytest.raises(BadInput, match="OWNER/NAME"):
        PullRequest(repo.folder, owner, name, 1, "", "", None, "")


def cloned(repo, folder, option):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", "--no-checkout", option, repo.folder.as_uri(), str(folder))
    return folder


@pytest.mark.parametrize("style", ["merge", "squash"])
@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none", "--filter=tree:0"])
def test_a_clone_that_lacks_history_names_the_command_that_mends_it(repo, tmp_path, option, style):
    getattr(repo, style)(1, "Clamp", CLAMP_FIX)
    clone = cloned(repo, tmp_path / "clone", option)
    with pytest.raises(BadInput, match=r"a (shallow|partial) clone") as refusal:
        list(merged_pull_requests(clone))
    repo.git("-C", str(clone), *str(refusal.value).split("`")[1].split()[1:])
    [pull] = merged_pull_requests(clone)
    assert split_change(pull).fix == ["src/calc/__init__.py"]


def test_a_shallow_clone_serves_as_far_as_it_goes(repo, tmp_path):
    repo.squash(1, "Old", {"a.py": "1"})
    repo.squash(2, "Clamp", CLAMP_FIX)
    new, old = merged_pull_requests(cloned(repo, tmp_path / "clone", "--depth=2"))
    assert (new.number, type(old), "--unshallow" in old.reason) == (2, Rejected, True)


def test_bad_input_is_named(repo, tmp_path):
    with pytest.raises(BadInput, match="#4"):
        list(merged_pull_requests(repo.folder, [4]))
    with pytest.raises(BadInput, match="a folder inside"):
        list(merged_pull_requests(repo.folder / "src"))
    with pytest.raises(BadInput, match="not a git clone"):
        list(merged_pull_requests(tmp_path))
