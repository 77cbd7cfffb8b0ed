import os

import pytest

from curator.harbor.folder import PathOutside, TaskContent, write_files
from curator.harbor.task import HarborTask


def test_a_value_becomes_a_whole_task_that_anyone_can_read(tmp_path):
    content = TaskContent(
        instruction="Say é.\n",
        settings={"metadata": {"language": "go"}},
        environment={"Dockerfile": "FROM scratch\n"},
        solution={"solve.sh": "true\n"},
        tests={"test.sh": b"true\n", "held/deep/run.sh": b"\0"},
    )
    umask = os.umask(0o077)
    try:
        content.write(tmp_path / "task")
    finally:
        os.umask(umask)
    task = HarborTask.load(tmp_path / "task")
    assert task.settings.metadata == {"language": "go"}
    for path in task.folder.rglob("*"):
        runs = path.is_dir() or path.name in ("solve.sh", "test.sh")
        assert path.stat().st_mode & 0o777 == (0o755 if runs else 0o644)


@pytest.mark.parametrize("path", ["../out", "a/../../out", ""])
def test_no_path_leads_outside_the_folder(tmp_path, path):
    with pytest.raises(PathOutside):
        write_files(tmp_path / "task", {path: b""})
    assert not (tmp_path / "out").exists()
