"""The wheel, used from a folder outside the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.swe.create.repos import calc_repo, settings

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=CHECKOUT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "unpacked")
    return folder / "unpacked"


@pytest.fixture
def python(site, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    return run


def test_the_wheel_holds_two_packages_with_every_file_that_they_read(site):
    assert {path.name for path in site.iterdir() if "-" not in path.name} == {
        "curator",
        "pytest_curator",
    }
    for path in (CHECKOUT / "curator").rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            assert (site / path.relative_to(CHECKOUT)).is_file()


def test_chat_tasks_are_generated_and_proven(python, site, tmp_path):
    assert str(site) in python(
        "-c", "from curator.chat.authoring.registry import *; print(BUILT_IN)"
    )
    python("-m", "curator.cli", "generate", "--out", "tasks", "--family", "post_notice")
    python("-m", "pytest", "--curriculum", "--curriculum-dir", "tasks")
    assert len((tmp_path / "tasks/verifiable_tasks.txt").read_text().split()) == 5


@pytest.mark.docker
def test_a_pull_request_becomes_a_listed_task(python, tmp_path):
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(settings()))
    calc_repo(tmp_path / "calc")
    python("-m", "curator.cli", "create", "--repo", "calc", "--output", "pools")
    python("-m", "pytest", "--harbor-lang=python", "--harbor-root=pools", "--harbor-gate=baselines")
    assert (tmp_path / "pools/py-cc/verifiable_tasks.txt").read_text() == "acme__calc-1\n"
