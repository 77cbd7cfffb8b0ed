import os
import shutil
import time

from curator.swe.verifier.checkpoint import Checkpoint


def state(folder):
    return {
        path: (facts.st_mode, facts.st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [folder, *folder.rglob("*")]
        for facts in [path.lstat()]
    }


def test_every_kind_of_change_is_undone_again_and_again(tmp_path):
    tree, outside = tmp_path / "tree", tmp_path / "outside"
    outside.mkdir()
    for name in ("edited", "gone/a b\n", "linked/file", "mode", "to folder"):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(name)
    (tree / "link").symlink_to("edited")
    before = state(tree)
    checkpoint = Checkpoint([str(tree)], 0, (), tmp_path / "copies")
    for _ in range(2):
        time.sleep(0.02)
        (tree / "edited").write_text("EDITED")
        os.utime(tree / "edited", ns=(0, before[tree / "edited"][1]))
        (tree / "mode").chmod(0o600)
        for name in ("gone", "linked"):
            shutil.rmtree(tree / name)
        (tree / "linked").symlink_to(outside)
        for name in ("link", "to folder"):
            (tree / name).unlink()
            (tree / name / "deep").mkdir(parents=True)
        assert checkpoint.restore(rebuilt=()) == []
        assert (state(tree), list(outside.iterdir())) == (before, [])


def test_a_file_with_no_copy_is_reported_unless_a_tool_makes_it_again(tmp_path):
    (tree := tmp_path / "tree").mkdir()
    files = [tree / name for name in ("known", "library", "out.o")]
    for file in files:
        file.write_text("image")
    checkpoint = Checkpoint([str(tree)], time.time() + 9, [str(files[0])], tmp_path / "copies")
    time.sleep(0.02)
    for file in files:
        file.write_text("tests")
    assert checkpoint.restore(rebuilt=[r"\.o$"]) == [str(files[1])]
    assert [file.exists() and file.read_text() for file in files] == ["image", "tests", False]
