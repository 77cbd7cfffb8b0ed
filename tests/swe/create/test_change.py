"""The unfixed tree, the fix and the held tests add up to the merged tree."""

import hashlib
import io
import os
import tarfile

import pytest

from curator.harbor.folder import write_files
from curator.swe.create.archive import archive_of
from curator.swe.create.change import check_portable, make_patches, split_change
from curator.swe.create.spec import grading_files, unmeasured_spec
from curator.swe.languages import TestPlan, languages
from curator.swe.sources.git import Tree, git
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier.bench import restore_tests
from curator.swe.verifier.job import Job
from tests.swe.create.repos import CALC, CLAMP_FIX, Executable, Link, Repo

PNG = b"\x89PNG\r\n\x1a\n\0" + bytes(range(256))
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 4\n"


def files_of(folder):
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            found[name] = path.readlink()
        elif path.is_file() and not name.startswith(".git/"):
            found[name] = (path.read_bytes(), os.access(path, os.X_OK))
    return found


def unpacked(tree, folder):
    with tarfile.open(fileobj=io.BytesIO(archive_of(tree))) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder)
    return folder


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param(
            {"src/calc/layout/a.py": "1", "src/calc/latest.py": "1", "src/calc/build/b.py": "1"},
            {
                "src/calc/layout/a.py": "2",
                "src/calc/latest.py": "2",
                "src/calc/build/b.py": "2",
                "tests/data/case.json": "{}",
            },
            id="whole_path_parts",
        ),
        pytest.param(
            {"tests/test_old.py": "old"},
            {"test/a.py": "1", "tests/a.py": "2", "tests/test.sh": "3", "tests/test_old.py": None},
            id="colliding_and_deleted_tests",
        ),
        pytest.param(
            {"src/calc/logo.png": PNG},
            {"src/calc/logo.png": PNG[::-1], "tests/new.png": PNG},
            id="binary",
        ),
        pytest.param(
            {"src/calc/dos.py": b"a\r\nb\r\n", "src/calc/latin.py": b"caf\xe9\n"},
            {"src/calc/dos.py": b"a\r\nc \r\n", "src/calc/latin.py": b"th\xe9"},
            id="crlf_and_latin_1",
        ),
        pytest.param(
            {"src/calc/old.py": "moved\n" * 9, "run.sh": "true\n"},
            {
                "src/calc/old.py": None,
                'src/calc/né w".py': "moved\n" * 9,
                "run.sh": Executable("true\n"),
                "tests/tool": Executable("true\n"),
                "tests/link": Link("../run.sh"),
            },
            id="rename_mode_and_odd_name",
        ),
        pytest.param(
            {".gitattributes": "tests export-ignore\n*.png -diff\n"}, {}, id="export_ignore"
        ),
    ],
)
def test_the_parts_add_up(tmp_path, before, after):
    repo = Repo(tmp_path / "repo", CALC | before)
    repo.git("config", "diff.noprefix", "true")
    repo.squash(1, "Change", CLAMP_FIX | after)
    split = split_change(repo.pull(1))
    patches = make_patches(split)
    held = tmp_path / "tests"
    write_files(held, grading_files(split))
    assert b" b/test" not in patches.fix

    tree = unpacked(split.change.base, tmp_path / "tree")
    unfixed = files_of(tree)
    git(tree, "init", "--quiet")
    git(tree, "apply", "--whitespace=nowarn", stdin=patches.fix)
    restore_tests(Job(tree, tree), unmeasured_spec(split, TestPlan()), held / "held")
    assert files_of(tree) == files_of(repo.folder)
    git(tree, "apply", "--whitespace=nowarn", stdin=patches.bug)
    assert files_of(tree) == unfixed


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("pkg/latest.py", "source"),
        ("pkg/contest/a.py", "source"),
        ("pkg/testing.py", "source"),
        ("pkg/testing/runner.py", "source"),
        ("pkg/tests/data/a.json", "tests"),
        ("pkg/a_test.py", "tests"),
        ("pkg/conftest.py", "tests"),
        ("src/sitecustomize/__init__.py", "config"),
        ("pytest.ini", "config"),
        ("x-1.dist-info/entry_points.txt", "ignored"),
    ],
)
def test_roles_go_by_whole_path_parts(path, role):
    assert languages()["python"].paths.role(path) == role


def test_prose_and_settings_are_no_source_files(tmp_path):
    repo = Repo(tmp_path / "repo", CALC)
    others = ["CHANGES", "docs/conf.py", "a.md", ".github/ci.yml", "setup.cfg", "uv.lock"]
    repo.squash(1, "Clamp", CLAMP_FIX | dict.fromkeys(others, "text"))
    assert split_change(repo.pull(1)).change.sources == ["src/calc/__init__.py"]


@pytest.fixture
def with_submodule(tmp_path):
    repo = Repo(tmp_path / "repo", CALC)
    module = Repo(repo.folder / "tests/cases", {"case.txt": "pinned"})
    repo.git("-c", "advice.addEmbeddedRepo=false", "add", "--no-warn-embedded-repo", "tests/cases")
    repo.squash(1, "Clamp", CLAMP_FIX)
    module.commit("Later", {"case.txt": "later"})
    return repo


def test_a_submodule_comes_in_at_its_pin(with_submodule, tmp_path):
    tree = unpacked(Tree(with_submodule.folder, "HEAD"), tmp_path / "tree")
    assert (tree / "tests/cases/case.txt").read_text() == "pinned"
    assert not (tree / "tests/cases/.git").exists()


def test_a_moved_submodule_is_refused_by_name(with_submodule):
    with_submodule.squash(2, "Move", {"src/calc/a.py": "1", "tests/test_a.py": "1"})
    with pytest.raises(Dropped, match="moves a submodule: tests/cases"):
        check_portable(split_change(with_submodule.pull(2)))


def test_large_files_come_in_and_changed_ones_are_refused(tmp_path):
    name = hashlib.sha256(b"data").hexdigest()
    repo = Repo(tmp_path / "repo", CALC | {"tests/big.bin": POINTER.format(name)})
    write_files(repo.folder, {f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}": b"data"})
    tree = unpacked(Tree(repo.folder, "HEAD"), tmp_path / "tree")
    assert (tree / "tests/big.bin").read_bytes() == b"data"
    repo.squash(1, "Clamp", CLAMP_FIX | {"tests/big.bin": POINTER.format("0" * 64)})
    with pytest.raises(Dropped, match=r"Git LFS file: tests/big\.bin"):
        check_portable(split_change(repo.pull(1)))


def test_the_same_commit_gives_the_same_archive(tmp_path):
    tree = Tree(Repo(tmp_path / "repo", CALC).folder, "HEAD")
    assert archive_of(tree) == archive_of(tree)


@pytest.mark.parametrize("folder", ["..", ".git", "link"])
def test_a_tree_cannot_write_outside_its_folder(tmp_path, folder):
    repo = Repo(tmp_path / "repo", CALC)
    blob = repo.git("hash-object", "-w", "--stdin", stdin=b"/etc")
    inner = repo.git("mktree", stdin=f"100644 blob {blob}\tfile\n".encode())
    listing = f"120000 blob {blob}\tlink\n040000 tree {inner}\t{folder}\n"
    tree = Tree(repo.folder, repo.git("mktree", stdin=listing.encode()))
    with pytest.raises(Dropped, match="outside the tree"):
        archive_of(tree)
