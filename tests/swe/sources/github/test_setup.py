from pathlib import Path

import pytest

from curator.contract import BadInput
from tests.swe.sources.github.commands import curator
from tests.swe.sources.github.history import commit, git

CHECKOUT = Path("repos/tool")


@pytest.fixture
def commits(tmp_path):
    first = commit(tmp_path / "up", {"a.txt": "one\n", ".gitignore": "*.env\ncache/\n"})
    return first, commit(tmp_path / "up", {"a.txt": "two\n", ".gitignore": "", "b.env": "theirs\n"})


def set_up(commit_id, url="../up"):
    pin = f"{{commit_id: '{commit_id}', url: {url}}}"
    Path("config.yaml").write_text(f"meta_info: {{repos: {{tool: {pin}}}}}")
    return curator("setup")


def test_with_no_repositories_there_is_nothing_to_do():
    assert "Nothing to set up" in curator("setup")
    assert not Path("repos").exists()


def test_the_pinned_commit_is_checked_out_read_only(commits):
    for commit_id, text in zip((*commits, commits[1]), ("one\n", "two\n", "two\n"), strict=True):
        assert "local edits" not in set_up(commit_id)
        assert (CHECKOUT / "a.txt").read_text() == text
        assert not (CHECKOUT / "a.txt").stat().st_mode & 0o222


def test_an_update_saves_every_edit_that_it_overwrites(commits, tmp_path):
    set_up(commits[0])
    commit(CHECKOUT, {"committed.txt": "mine\n"})
    edits = {"a.txt": b"edited\r\n", "new é.bin": b"\0\1", "b.env": b"ignored, but in the way\n"}
    (CHECKOUT / "a.txt").chmod(0o644)
    for name, content in {**edits, "kept.env": b"ignored"}.items():
        (CHECKOUT / name).write_bytes(content)

    printed = set_up(commits[1])

    [patch] = Path("artifacts/setup").absolute().iterdir()
    assert str(patch) in printed
    assert git(CHECKOUT, "status", "--porcelain") == "?? kept.env"
    git(tmp_path / "up", "checkout", "-q", commits[0])
    git(tmp_path / "up", "apply", patch)
    for name, content in {**edits, "committed.txt": b"mine\n"}.items():
        assert (tmp_path / "up" / name).read_bytes() == content


def test_the_address_may_come_from_a_submodule_entry(commits, tmp_path):
    with pytest.raises(BadInput, match="add a `url`"):
        set_up(commits[0], "null")
    Path(".gitmodules").write_text(f'[submodule "x"]\npath = repos/tool\nurl = {tmp_path}/up\n')
    set_up(commits[0], "null")
    assert (CHECKOUT / "a.txt").exists()


def test_an_unknown_commit_changes_nothing(commits):
    set_up(commits[0])
    (CHECKOUT / "mine.txt").write_text("mine")
    with pytest.raises(BadInput, match="found no commit"):
        set_up("f" * 40)
    assert (CHECKOUT / "mine.txt").exists()


def test_a_folder_that_is_no_checkout_is_left_alone(commits):
    commit(Path.cwd(), {"repos/tool/mine.txt": "mine"})
    with pytest.raises(BadInput, match="not a git checkout"):
        set_up(commits[0])
