"""What a Python repository's own files say that its tests need. None of its code runs here."""

import ast
import configparser
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from curator.swe.sources.git import Tree

FOR_TESTS = re.compile(r"(unit[-_]?|py)?test(s|ing)?([-_](core|base|common|deps|requires))?")
FOR_DEVELOPERS = re.compile(r"dev(el(op(ment)?)?)?|ci")
REQUIREMENTS = re.compile(
    r"(?:(tests?)/)?(?:(\w+)[-_])?requirements(?:[-_/.]([\w-]+))?\.(?:txt|in|pip)", re.IGNORECASE
)
# Groups for developers mix these in, and they would make up most of the image.
TOOLS = re.compile(
    r"(autoflake|bandit|black|build|bump-?2?version|check-manifest|codecov|codespell|coveralls"
    r"|flake8|flit|furo|ipdb|isort|mkdocs\w*|mypy|myst|nox|pre-commit|prek|pycodestyle|pydocstyle"
    r"|hatch|pyflakes|pylint|pyright|ruff|sphinx\w*|towncrier|tox|twine|ty|types|uv|yapf)(-.*)?"
)
PLUGIN_OPTIONS = {
    r"--(no-)?cov": "pytest-cov",
    r"-n\b|-nauto|--numprocesses|--dist": "pytest-xdist",
    r"--timeout": "pytest-timeout",
    r"--benchmark": "pytest-benchmark",
    r"--asyncio-mode": "pytest-asyncio",
}
PYTEST = "pytest>=6.2.5"
"""Older ones do not run on Python 3.10, so a project's pin of one has to give way."""
SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "pytest.ini", "Pipfile")


class Project:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        lists = [path for path in tree.paths if REQUIREMENTS.fullmatch(path)]
        self.files = {
            path: content.decode("utf-8-sig", "replace")
            for path, content in tree.read_all([*SETTINGS, *lists]).items()
        }
        self.pyproject = _toml(self.files.get("pyproject.toml", ""))
        self.poetry = _table(self.pyproject, "tool", "poetry")

    @cached_property
    def is_package(self) -> bool:
        unpackaged = (self.poetry.get("package-mode"), self._tool("uv").get("package"))
        if False in unpackaged:
            return False
        described = "project" in self.pyproject or "name" in self.poetry
        built = "build-system" in self.pyproject
        return "setup.py" in self.files or built or (described and not self.poetry)

    @property
    def python(self) -> str:
        """The versions that the project says it runs on."""
        declared = _table(self.pyproject, "project").get("requires-python")
        return str(declared or " ".join(self._setup("python_requires")))

    def requirements(self) -> list[str]:
        """All that goes into the environment. The project itself is `.`, with its extras."""
        extras, wanted = self._wanted(FOR_TESTS)
        if not extras and "pytest" not in map(name_of, wanted):
            developer_extras, more = self._wanted(FOR_DEVELOPERS)
            if "pytest" in map(name_of, self._listed(None)):
                more += self._listed(None)
            wanted += more + [each for extra in developer_extras for each in self._extras[extra]]
        extras += re.findall(r"[\w.-]+", _unconditional(self._ini("tox.ini", "testenv", "extras")))
        if "setup.py" in self.files and not self._extras:
            extras += ["test", "tests", "testing"]
        wanted += self._lines(_unconditional(self._ini("tox.ini", "testenv", "deps")))
        wanted += self._setup("tests_require")
        wanted = [each for each in wanted if not TOOLS.fullmatch(name_of(each))]
        wanted += [PYTEST, *self._plugins()]
        if self.is_package:
            wanted += self._build_requirements()
        else:
            wanted += [*self._runtime(), *self._listed(None)]
        project = [f".[{','.join(sorted(set(extras)))}]".removesuffix("[]")] * self.is_package
        return project + sorted({each for each in wanted if name_of(each)})

    def locked(self) -> list[str]:
        """The versions in the project's lock file, which the resolver is to prefer."""
        locks = self.tree.read_all(["uv.lock", "poetry.lock", "pdm.lock"]).values()
        packages = (
            each
            for lock in locks
            for each in _toml(lock.decode(errors="replace")).get("package", [])
        )
        pins = (f"{each.get('name')}=={each.get('version')}" for each in packages)
        return [pin for pin in pins if name_of(pin)]

    def _wanted(self, purpose: re.Pattern[str]) -> tuple[list[str], list[str]]:
        """The extras, and the other requirements, that have such a name."""
        groups = {name: self._group(name) for name in _table(self.pyproject, "dependency-groups")}
        for name, group in _table(self.poetry, "group").items():
            groups[name] = [*groups.get(name, []), *_table(group, "dependencies")]
        for name, group in _table(self._tool("pdm"), "dev-dependencies").items():
            groups[name] = [*groups.get(name, []), *group]
        for name, environment in _table(self._tool("hatch"), "envs").items():
            name = {"default": "dev", "hatch-test": "test"}.get(name, name)
            listed = environment.get("dependencies", []) + environment.get("extra-dependencies", [])
            groups[name] = [*groups.get(name, []), *listed]
        groups["dev"] = [
            *groups.get("dev", []),
            *_table(self.poetry, "dev-dependencies"),
            *self._tool("uv").get("dev-dependencies", []),
            *_table(_toml(self.files.get("Pipfile", "")), "dev-packages"),
        ]
        wanted = [each for name in groups if purpose.fullmatch(name) for each in groups[name]]
        extras = [name for name in self._extras if purpose.fullmatch(name)]
        return extras, wanted + self._listed(purpose)

    def _group(self, name: str, including: tuple[str, ...] = ()) -> list[str]:
        wanted = []
        for each in _table(self.pyproject, "dependency-groups").get(name, []):
            if isinstance(each, str):
                wanted.append(each)
            elif name not in including:
                wanted += self._group(each.get("include-group"), (*including, name))
        return wanted

    @cached_property
    def _extras(self) -> dict[str, list[str]]:
        in_config = _ini(self.files.get("setup.cfg", "")).get("options.extras_require", {})
        in_script = self._setup_arguments.get("extras_require")
        return {
            **{name: self._lines(lines) for name, lines in in_config.items()},
            **(in_script if isinstance(in_script, dict) else {}),
            **_table(self.poetry, "extras"),
            **_table(self.pyproject, "project", "optional-dependencies"),
        }

    def _listed(self, purpose: re.Pattern[str] | None) -> list[str]:
        """From requirements files with such a name, or with none."""
        wanted = []
        for path, text in self.files.items():
            if match := REQUIREMENTS.fullmatch(path):
                names = [name.lower() for name in match.groups() if name]
                if any(map(purpose.fullmatch, names)) if purpose else not names:
                    wanted += self._lines(text, (path,))
        return wanted

    def _lines(self, text: str, including: tuple[str, ...] = ("",)) -> list[str]:
        wanted = []
        for line in re.sub(r"\\\r?\n", " ", text).splitlines():
            line = re.sub(r"(^|\s)(#|--hash).*", "", line).replace("{toxinidir}/", "").strip()
            if included := re.fullmatch(r"(?:-r|--requirement)[\s=]*(.+)", line):
                folder = posixpath.dirname(including[-1])
                path = posixpath.normpath(posixpath.join(folder, included[1]))
                if path not in including:
                    wanted += self._lines(self.tree.text(path), (*including, path))
            elif name_of(line):
                wanted.append(line)
        return wanted

    def _runtime(self) -> list[str]:
        return [
            *_table(self.pyproject, "project").get("dependencies", []),
            *(name for name in _table(self.poetry, "dependencies") if name != "python"),
            *_table(_toml(self.files.get("Pipfile", "")), "packages"),
        ]

    def _build_requirements(self) -> list[str]:
        wanted = _table(self.pyproject, "build-system").get("requires", ["setuptools"])
        # What these back ends ask for only once an editable build has begun.
        late = {"setuptools": "wheel", "hatchling": "editables", "pdm-backend": "editables"}
        implied = [late[name] for name in map(name_of, wanted) if name in late]
        return [*wanted, *implied, *self._setup("setup_requires")]

    def _plugins(self) -> Iterator[str]:
        options = [
            self._tool("pytest").get("addopts"),
            _table(self._tool("pytest"), "ini_options").get("addopts"),
            self._ini("pytest.ini", "pytest", "addopts"),
            self._ini("tox.ini", "pytest", "addopts"),
            self._ini("setup.cfg", "tool:pytest", "addopts"),
        ]
        for option, plugin in PLUGIN_OPTIONS.items():
            if re.search(rf"(?<![\w-])({option})", " ".join(map(str, options))):
                yield plugin

    def _setup(self, key: str) -> list[str]:
        value = self._setup_arguments.get(key) or self._ini("setup.cfg", "options", key)
        return value.strip().splitlines() if isinstance(value, str) else list(map(str, value))

    @cached_property
    def _setup_arguments(self) -> dict[str, Any]:
        """The keyword arguments in setup.py that are literals, or names of literals."""
        nodes: list[ast.AST] = []
        with suppress(SyntaxError, ValueError, RecursionError):
            nodes = list(ast.walk(ast.parse(self.files.get("setup.py", ""))))
        names = {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}
        arguments = {}
        for node in nodes:
            if isinstance(node, ast.keyword) and node.arg:
                with suppress(ValueError, TypeError):
                    value = names.get(getattr(node.value, "id", ""), node.value)
                    arguments[node.arg] = ast.literal_eval(value)
        return arguments

    def _tool(self, name: str) -> dict[str, Any]:
        return _table(self.pyproject, "tool", name)

    def _ini(self, path: str, section: str, key: str) -> str:
        return _ini(self.files.get(path, "")).get(section, {}).get(key, "")


def name_of(requirement: str) -> str:
    """Empty for what is not a plain requirement on an index: an option, a path or an address."""
    with suppress(InvalidRequirement):
        parsed = Requirement(requirement)
        return "" if parsed.url else canonicalize_name(parsed.name)
    return ""


def unpinned(requirements: Iterable[str]) -> list[str]:
    """With their extras and markers, but any version."""
    return [re.sub(r"^([^;<>=!~(]+)[^;]*", r"\1", each) for each in requirements]


def _unconditional(tox_lines: str) -> str:
    return "\n".join(line for line in tox_lines.splitlines() if not re.search(r":\s", line))


def _table(data: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def _toml(text: str) -> dict[str, Any]:
    with suppress(tomllib.TOMLDecodeError, RecursionError):
        return tomllib.loads(text)
    return {}


def _ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error):
        parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}
