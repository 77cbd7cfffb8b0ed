"""Python: a virtual environment of pinned packages, an editable install, and pytest."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import PurePosixPath

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from curator.swe.languages.protocol import (
    Change,
    Conventions,
    Environment,
    GitHubSearch,
    Grammar,
    Language,
    Layer,
    Paths,
    TestPlan,
    Workshop,
)
from curator.swe.languages.python.pins import PYTHONS, resolve
from curator.swe.languages.python.project import Project
from curator.swe.sources.pull_request import Dropped

TEST_MODULE = re.compile(r"(^|/)(test[^/]*|[^/]*_tests?)\.py$")
RUNS_TESTS = re.compile(
    r"^(\.github/workflows/.*|[^/]*\.(toml|cfg|ini|ya?ml)|Makefile|[Jj]ustfile|noxfile\.py)$"
    r"|conftest\.py$"
)
RUNS_DOCTESTS = re.compile(rb"doctest-(modules|glob)|-m doctest|DocTestSuite|doctest\.testmod")
NEIGHBOURS, NEIGHBOUR_BYTES = 5, 100_000
MODULES_FOR_DATA = 30

ON_PATH = (
    "printf '%s\\n' /app /app/src"
    ' > "$(python -c "import site; print(site.getsitepackages()[0])")/work-tree.pth"'
)
EDITABLE = "pip install --no-cache-dir --no-index --no-deps --no-build-isolation -e ."
# Compiled catalogues are build output, so tests of a translation would be skipped without this.
CATALOGUES = (
    "find . -name '*.po' -path '*/LC_MESSAGES/*' -print0 | while read -rd '' po; do "
    '[ ! "$po" -nt "${po%.po}.mo" ] || msgfmt -o "${po%.po}.mo" "$po" || true; done'
)


class Python(Language):
    name = "python"
    folder = "py-cc"
    package = __name__
    compiled_suffixes = (".pyc",)
    github = GitHubSearch(
        "Python",
        r"requirements\.txt|pyproject\.toml|setup\.(py|cfg)|Pipfile|(poetry|pdm)\.lock"
        r"|tox\.ini|environment\.yml|conda\.yaml",
    )
    suffixes = (".py",)
    grammars = dict.fromkeys((".py", ".pyi"), Grammar("python", "tree_sitter_python"))
    conventions = Conventions(
        test=r"\bdef test",
        public=None,
        untyped=(".py", ".pyi"),
        front_modules=("__init__",),
        stubs=(".pyi",),
    )
    paths = Paths(
        ignored=(
            *("__pycache__/", "*.py[co]", "*.so", "*.egg-info/", "*.dist-info/", ".eggs/"),
            *(
                ".venv/",
                "/venv/",
                ".tox/",
                ".nox/",
                ".*_cache/",
                ".hypothesis/",
                "/build/",
                "/dist/",
            ),
        ),
        tests=(
            *("tests/", "test/", "/testing/", "/*_tests/", "/tests_*/", "__snapshots__/"),
            *("/test.py", "conftest.py"),
        ),
        likely_tests=("test_*.py", "*_test.py", "*_tests.py", "tests.py"),
        imports=(
            r"^[ \t]*(from|import) [^#\n]*\bNAME\b(?!\.)",
            r"^[ \t]+NAME( as \w+)?,$",
            r"""import_module\([^)\n]*\bNAME['"]""",
        ),
        config=(
            *("/pyproject.toml", "/setup.cfg", "/setup.py", "tox.ini", "*.pth"),
            *("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml"),
            *("/sitecustomize*", "/src/sitecustomize*", "/usercustomize*", "/src/usercustomize*"),
        ),
        despite_gitignore=True,
    )

    def toolchain(self, change: Change, workshop: Workshop) -> Environment:
        return Environment(
            image=f"python:{_version(change)}-bookworm",
            packages={"msgfmt": "gettext"} if _has_catalogues(change) else {},
            variables={
                "VIRTUAL_ENV": "/opt/env/venv",
                "PATH": "/opt/env/venv/bin:$PATH",
                "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            },
            layers=[Layer("python3 -m venv /opt/env/venv")],
        )

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        toolchain = self.toolchain(change, workshop)
        day = change.pull.merged_at.date()
        unfixed, fixed = Project(change.base), Project(change.head)
        pins = resolve(change.base, day, toolchain, workshop)
        added = []
        if unfixed.files != fixed.files:
            later = resolve(change.head, day, toolchain, workshop)
            added = sorted(f"`{name}`" for name in later.keys() - pins.keys())
            pins |= later
        listing = "".join(f"{pins[name]}\n" for name in sorted(pins)).encode()
        dependencies = Layer(
            "pip install --no-cache-dir --no-deps -r requirements.txt",
            {"requirements.txt": listing},
            "/opt/env",
        )
        return replace(
            toolchain,
            layers=[*toolchain.layers, dependencies],
            install=[
                f"{EDITABLE} || {ON_PATH}" if unfixed.is_package else ON_PATH,
                *[CATALOGUES] * _has_catalogues(change),
                "python -m compileall -qq . || true",
            ],
            notes=[f"These packages are installed for you to use: {', '.join(added)}."]
            * bool(added),
        )

    def test_plan(self, change: Change) -> TestPlan:
        near, others = self._modules_to_run(change)
        if not near:
            raise Dropped("no test ran", "no test module was found")
        doctests = self._doctests(change)
        return TestPlan(
            near=near,
            rest=[*others, *doctests],
            build=CATALOGUES if _has_catalogues(change) else "",
            variables={
                "PYTHONPATH": "$HELPERS",
                "PYTHONHASHSEED": "0",
                "PYTEST_ADDOPTS": "-p pytest_report -p no:randomly --rootdir=/app -q --tb=short"
                " --color=no --continue-on-collection-errors",
            },
            settings={"doctests": doctests},
        )

    def _doctests(self, change: Change) -> list[str]:
        """The files that hold examples, if the project runs its examples as tests."""
        head = change.head
        runners = (p for p in head.paths if RUNS_TESTS.search(p) or TEST_MODULE.search(p))
        settings = b"\n".join(head.read_all(runners).values())
        if not RUNS_DOCTESTS.search(settings):
            return []
        suffixes = (".py", ".rst", ".md") if b"doctest-glob" in settings else (".py",)
        own = (p for p in head.paths if p.endswith(suffixes) and self.paths.role(p) == "source")
        files = head.read_all(path for path in own if "[" not in path)
        return [path for path, text in files.items() if re.search(rb"(?m)^[ \t]*>>> ", text)]

    def _modules_to_run(self, change: Change) -> tuple[list[str], list[str]]:
        """The changed test modules with their closest neighbours, and then all the others."""
        known = [p for p in change.head.paths if TEST_MODULE.search(p) or p in change.tests]
        contents = change.head.read_all(
            path for path in known if path.endswith(".py") and self.paths.role(path) == "tests"
        )
        modules = {
            path: content
            for path, content in contents.items()
            if not path.endswith(("conftest.py", "__init__.py"))
            and "[" not in path
            and (TEST_MODULE.search(path) or re.search(rb"(?m)^\s*(async )?def test", content))
        }
        changed = [path for path in change.tests if path in modules]
        touched = [PurePosixPath(p) for p in (*change.sources, *change.tests) if p not in modules]
        words = {word.strip("_") for path in touched for word in (path.stem, path.parent.name)}
        words -= {"", "init", "src", "test", "tests"}
        folders = {PurePosixPath(path).parent for path in change.tests}

        def closeness(path: str) -> tuple[int, int, bool]:
            named = sum(word in PurePosixPath(path).stem for word in words)
            used = sum(word.encode(errors="replace") in modules[path] for word in words)
            return named, used, PurePosixPath(path).parent in folders

        others = [path for path in modules if path not in changed and "bench" not in path]
        others.sort(key=closeness, reverse=True)
        if not changed:
            return sorted(others[:MODULES_FOR_DATA]), others[MODULES_FOR_DATA:]
        neighbours: list[str] = []
        room = NEIGHBOUR_BYTES
        for path in others[:NEIGHBOURS]:
            room -= len(modules[path])
            if room >= 0 or not neighbours:
                neighbours.append(path)
        return changed + sorted(neighbours), [path for path in others if path not in neighbours]


def _has_catalogues(change: Change) -> bool:
    return any("/LC_MESSAGES/" in path and path.endswith(".po") for path in change.head.paths)


def _version(change: Change) -> str:
    """The newest Python that the project allows and that packages had had a year to support."""
    allowed = list(PYTHONS)
    with suppress(InvalidSpecifier):
        declared = SpecifierSet(Project(change.head).python)
        allowed = [name for name in PYTHONS if f"{name}.99" in declared] or allowed
    year_before = change.pull.merged_at.date() - timedelta(days=365)
    return ([name for name in allowed if PYTHONS[name] <= year_before] or allowed[:1])[-1]


LANGUAGES = [Python()]
