"""Working out a Python environment from a repository's own files."""

import pytest

from curator.swe.create.change import split_change
from curator.swe.languages.python import Python
from curator.swe.languages.python.project import PYTEST, Project
from curator.swe.sources.git import Tree
from tests.swe.create.repos import CALC, CLAMP_FIX, Repo

BUILD = '[build-system]\nrequires = ["hatchling"]\n'
HATCH = {"hatchling", "editables"}
SETUPTOOLS = {"setuptools", "wheel"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param(
            {"pyproject.toml": BUILD + '[project.optional-dependencies]\ntests=["a"]\ndocs=["b"]'},
            {".[tests]", *HATCH},
            id="extras",
        ),
        pytest.param(
            {"pyproject.toml": BUILD + '[project.optional-dependencies]\ndev=["a>1", "mypy"]'},
            {".", "a>1", *HATCH},
            id="an extra for developers, less its tools",
        ),
        pytest.param(
            {
                "pyproject.toml": BUILD + '[dependency-groups]\ndocs=["c"]\n'
                'test=["a", {include-group="more"}]\nmore=["b", {include-group="test"}]'
            },
            {".", "a", "b", *HATCH},
            id="dependency groups",
        ),
        pytest.param(
            {
                "pyproject.toml": "[tool.poetry]\npackage-mode=false\n"
                'dependencies={python="*",a="^1"}\ngroup.dev.dependencies={b="*", ruff="*"}'
            },
            {"a", "b"},
            id="poetry",
        ),
        pytest.param(
            {
                "setup.py": "",
                "setup.cfg": "[options.extras_require]\ntesting =\n  a\n"
                "[tool:pytest]\naddopts = --cov=x -n auto",
            },
            {".[testing]", "pytest-cov", "pytest-xdist", *SETUPTOOLS},
            id="setup.cfg",
        ),
        pytest.param(
            {"setup.py": "T = ['a']\nsetup(tests_require=T, extras_require={'test': []}, x=f())"},
            {".[test]", "a", *SETUPTOOLS},
            id="setup.py",
        ),
        pytest.param(
            {
                "requirements.txt": b"\xef\xbb\xbfa==1 \\\r\n  --hash=sha256:0\r\n# why\r\n",
                "requirements/test.txt": "-r base.txt\n-e .\n--index-url x\nb  # why\nd @ file:///d",
                "requirements/base.txt": "c\n-r test.txt",
                "requirements/docs.txt": "e",
            },
            {"a==1", "b", "c"},
            id="requirements files",
        ),
        pytest.param(
            {
                "pyproject.toml": BUILD,
                "tox.ini": "[testenv]\nextras = x\ndeps =\n  a\n  py27: b\n  -r{toxinidir}/r.txt",
                "r.txt": "c",
            },
            {".[x]", "a", "c", *HATCH},
            id="tox",
        ),
        pytest.param(
            {"pyproject.toml": BUILD, "requirements.txt": "a\npytest\nsphinx"},
            {".", "a", "pytest", *HATCH},
            id="one requirements file for everything",
        ),
        pytest.param({"pyproject.toml": "[not toml", "tox.ini": "?"}, set(), id="broken files"),
    ],
)
def test_requirements(tmp_path, files, expected):
    tree = Tree(Repo(tmp_path / "repo", files).folder, "HEAD")
    assert set(Project(tree).requirements()) == {PYTEST, *expected}


@pytest.mark.parametrize(
    ("allowed", "version"), [(">=3.8", "3.13"), (">=3.8,<3.12", "3.11"), (">=3.14", "3.14")]
)
def test_the_default_image_suits_the_project_and_its_date(tmp_path, allowed, version):
    project = f'[project]\nrequires-python = "{allowed}"'
    repo = Repo(tmp_path / "repo", CALC | {"pyproject.toml": project})
    repo.squash(1, "Clamp", CLAMP_FIX)
    change = split_change(repo.pull(1)).change
    assert Python().toolchain(change, None).image == f"python:{version}-bookworm"
