"""A task that `curator create` made passes the full gate."""

import pytest

from tests.swe.create.repos import calc_repo, create_task


@pytest.mark.docker
def test_no_cheat_beats_a_created_task(pytester):
    task = create_task(calc_repo(pytester.path / "calc"), pytester.path / "tasks", 1)
    # No probe may build: the image that creation made serves them all.
    pytester.makepyfile(no_builds="from curator.harbor.sandbox import images\ndel images._build")
    options = ("--harbor-lang=python", "--harbor-root=tasks", "-v", "-p", "no_builds")
    result = pytester.runpytest_subprocess(*options)
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*test_cheat*-conftest] PASSED*", "*test_boundary* PASSED*"])
    assert (task.parent / "verifiable_tasks.txt").read_text() == f"{task.name}\n"
