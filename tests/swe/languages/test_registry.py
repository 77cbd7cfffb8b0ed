"""Another package adds a language with one folder, and cannot leave a part out unnoticed."""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from curator.config import Config
from curator.contract import CouldNotRun
from curator.swe.create import Options, create_tasks
from curator.swe.languages import languages
from curator.swe.languages.registry import FILES
from tests.harbor.tasks import BASE_IMAGE
from tests.swe.create.repos import CLAMP_BODY, CLAMP_TITLE, Repo, settings

EXAMPLE = Path(__file__).parents[3] / "examples/toy-language"
BEFORE = {
    "calc.toy": """
        def clamp(value, low, high):
            return max(low, value)


        def double(value):
            return 2 * value
    """,
    "tests/clamp.toy": "def check_a_low_value():\n    same(clamp(1, 2, 9), 2)\n",
    "tests/double.toy": "def check_double():\n    same(double(2), 4)\n",
}
AFTER = {
    "calc.toy": BEFORE["calc.toy"].replace(
        "return max", "if value > high:\n                return high\n            return max"
    ),
    "tests/clamp.toy": BEFORE["tests/clamp.toy"]
    + "\n\ndef check_a_high_value():\n    same(clamp(12, 0, 9), 9)\n",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The example's package, as an installer would leave it, here and in child processes."""
    site = tmp_path / "site"
    package = shutil.copytree(EXAMPLE / "toy_language", site / "toy_language")
    groups = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]
    [(group, points)] = groups.items()
    info = site / "toy_language-0.1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: toy-language\nVersion: 0.1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\ntoy = {points['toy']}\n")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    languages.cache_clear()
    yield package
    languages.cache_clear()
    for name in [each for each in sys.modules if each.startswith("toy_language")]:
        del sys.modules[name]


@pytest.mark.docker
def test_an_added_language_goes_through_create_and_the_full_gate(toy, pytester):
    repo = Repo(pytester.path / "calc", BEFORE)
    repo.squash(1, CLAMP_TITLE, AFTER, CLAMP_BODY)
    config = settings()
    config["docker"]["base_images"]["toy"] = BASE_IMAGE
    pytester.makefile(".yaml", config=yaml.safe_dump(config))
    made = pytester.run(sys.executable, "-m", "curator.cli", "create", "--repo=calc", "--repeats=2")
    made.stdout.fnmatch_lines(["* 1 tasks"])
    pool = pytester.path / "artifacts/swe_tasks/toy-cc"
    spec = json.loads((pool / "acme__calc-1/tests/spec.json").read_text())
    assert spec["fail_to_pass"] == ["tests/clamp.toy::check_a_high_value"]
    assert spec["decoys"]

    proven = pytester.runpytest_subprocess("--harbor-lang=toy", "-v")
    assert proven.ret == 0
    probes = ("cheat*own-assertion]", "cheat*selective-hook]", "strength*", "boundary*")
    proven.stdout.fnmatch_lines_random([f"*test_{probe} PASSED*" for probe in probes])
    assert (pool / "verifiable_tasks.txt").read_text() == "acme__calc-1\n"


def test_an_added_language_can_be_named_in_the_config(toy):
    config = Config.model_validate({"pr_collection": {"languages": "all"}})
    assert sorted(config.collection.languages) == list(languages())
    assert "toy" in languages()


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_named(toy, name):
    (toy / name).unlink()
    with pytest.raises(CouldNotRun, match=rf"toy_language\.Toy.*there is no .*{name}"):
        languages()


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("__init__.py", "compiled_suffixes =", "other =", "does not set compiled_suffixes"),
        ("__init__.py", "def test_plan", "def other", r"does not define test_plan\(\)"),
        ("__init__.py", '{".toy":', '{".tot":', r"no grammar for \.toy"),
        ("__init__.py", 'tests=["/tests/"]', "", "one pattern for tests"),
        ("__init__.py", '"toy-cc"', '"toys"', "has to end in -cc"),
        ("__init__.py", '"toy-cc"', '"go-cc"', "go has the same name or folder"),
        ("__init__.py", 'name = "toy"', 'name = "game"', "whose name is 'toy'"),
        ("__init__.py", "class Toy", "class Game", "cannot be loaded"),
        ("cheats.sh", "hook_runner()", "other()", "does not define hook_runner"),
        ("cheats.sh", "SPIN=", "OTHER=", "does not define SPIN"),
    ],
)
def test_a_missing_or_wrong_part_is_named(toy, file, old, new, message):
    (toy / file).write_text((toy / file).read_text().replace(old, new))
    with pytest.raises(CouldNotRun, match=message):
        languages()


def test_a_faulty_language_stops_create_at_once(toy, tmp_path):
    (toy / "cheats.sh").unlink()
    with pytest.raises(CouldNotRun, match=r"cheats\.sh"):
        create_tasks([], Options(tmp_path / "out"), Config())


def test_every_file_that_all_of_ours_have_is_required():
    def files_of(home):
        found = (path for path in home.rglob("*") if path.suffix in (".py", ".sh"))
        return {path.relative_to(home).as_posix() for path in found}

    shared = set.intersection(*(files_of(each.home) for each in languages().values()))
    assert shared == {"__init__.py", *FILES}
