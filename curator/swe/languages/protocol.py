"""What a language has to say: which files are tests, the environment, and how tests run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Protocol

from pathspec import GitIgnoreSpec

from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import PullRequest
from curator.swe.verifier.roles import Role, Rules, role_of


@dataclass(frozen=True)
class Paths:
    """Patterns in .gitignore syntax. The first kind that matches wins; the rest is source."""

    ignored: Sequence[str] = ()
    """Build output and installed packages, beyond the repository's own .gitignore."""
    tests: Sequence[str] = ()
    """Held back from the agent and left out of the fix. The verifier has the merged version."""
    likely_tests: Sequence[str] = ()
    """As `tests`, unless source imports the file. Never a name that the runner loads unasked."""
    imports: Sequence[str] = ()
    """Regular expressions for how source imports such a file, whose stem stands for NAME."""
    config: Sequence[str] = ()
    """Steers the test runner. Part of the fix, but the verifier has the merged version."""
    build: Sequence[str] = ()
    """The verifier takes the agent's version only of those that the reference fix changes."""
    despite_gitignore: bool = False
    """Take small new files that .gitignore matches. Safe only if `ignored` has all build output."""

    @cached_property
    def rules(self) -> Rules:
        kinds = {role: getattr(self, role) for role in ("ignored", "config", "build")}
        kinds |= {"tests": [*self.likely_tests, *self.tests], "surely_tests": self.tests}
        return {"imports": [(each, True) for each in self.imports]} | {
            role: [
                (each.regex.pattern, bool(each.include))
                for each in GitIgnoreSpec.from_lines(lines).patterns
                if each.regex
            ]
            for role, lines in kinds.items()
        }

    def role(self, path: str) -> Role:
        return role_of(path, self.rules)


@dataclass(frozen=True)
class Change:
    """A pull request's two trees, and the paths that differ."""

    pull: PullRequest
    base: Tree
    head: Tree
    tests: Sequence[str]
    """Changed test files that `head` has, and source files whose own tests changed."""
    sources: Sequence[str]
    """Added, changed or deleted paths that are neither tests, settings nor prose."""


@dataclass(frozen=True)
class Layer:
    """Copy `files` into `folder`, then run `command` there. Equal layers are built once."""

    command: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    folder: str = "/app"


@dataclass(frozen=True)
class Environment:
    """Commands run in `bash -e`, with the network, as the user who later runs the tests.

    That user owns /app (the work tree), /opt/env and its home folder.
    """

    image: str
    """The official image, unless config.yaml names another."""
    packages: Mapping[str, str] = field(default_factory=dict)
    """Debian packages by a program that each provides. Installed only where it is missing."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """A value may use an earlier variable, such as $PATH."""
    layers: Sequence[Layer] = ()
    """Dependencies. These come before the tree, so the tasks of a repository share them."""
    install: Sequence[str] = ()
    """Run in the unfixed tree, such as a warm build. Tracked files are restored afterwards."""
    notes: Sequence[str] = ()
    """Sentences for the instruction, such as a dependency installed for the fix to use."""
    memory_mb: int = 2048


class Workshop(Protocol):
    def output(self, environment: Environment, tree: Tree | None, path: str) -> bytes:
        """Build an image that no task uses, and read one file from it: a lock file, say."""


@dataclass(frozen=True)
class TestPlan:
    """How the tests run: in `bash`, in /app, with no network, by the driver's own commands.

    A unit is the path of a file or folder of tests that the driver can run by itself.
    """

    __test__ = False

    near: Sequence[str] = (".",)
    """The units that may hold tests which the fix is for."""
    rest: Sequence[str] = ()
    """The other units of the project's suite, the closest to the change first."""
    units_a_part: int = 12
    """How many of `rest` share one start of the runner."""
    command: str = ""
    """The user's own, which runs in place of the driver's."""
    build: str = ""
    """Compiles `near` without running it, once for all the rounds of a grading."""
    compile_seconds: int = 0
    """Processor time allowed for compiling what the reference fix did not have to."""
    rebuilt: Sequence[str] = ()
    """Expressions for the absolute paths of build output, which may be removed between rounds."""
    tolerated: Sequence[str] = ()
    """The same for a tool's records, which may change in a round and have to stay."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Also set for a command from config.yaml. A value may use $REPORTS and $HELPERS."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """JSON for the driver."""

    def run_by(self, command: str | None) -> "TestPlan":
        """With the command from config.yaml, if there is one, as all of the suite."""
        return replace(self, command=command, rest=(), build="") if command else self


@dataclass(frozen=True)
class Grammar:
    """A tree-sitter grammar: `module.function()` returns it."""

    name: str
    module: str
    function: str = "language"
    unreadable: str = ""
    """An expression for text within a line that the grammar cannot parse, and that is left out."""


@dataclass(frozen=True)
class GitHubSearch:
    """How `curator collect` chooses repositories in a language."""

    name: str
    """As GitHub spells it."""
    root_file: str = ""
    """An expression for a build file's name. A repository needs one at its top."""
    filters: Mapping[str, float] = field(default_factory=dict)
    """Where the ecosystem needs other figures than the defaults. These beat config.yaml."""
    tests_inside_source: bool = False
    """Whether a change to source files alone may hold tests."""


@dataclass(frozen=True)
class Conventions:
    """How a language marks its tests and its interface, which an instruction has to know."""

    test: str
    """An expression for the head of a function that is a test, attributes included."""
    public: str | None
    """An expression for `NAME SIGNATURE` of a declaration that is marked as interface."""
    untyped: tuple[str, ...] = ()
    """Suffixes of files in which a missing name fails only the test that uses it."""
    front_modules: tuple[str, ...] = ()
    """Stems of the files that gather a package's exports."""
    headers: tuple[str, ...] = ()
    """Suffixes of files whose signatures are preferred to those of the definitions."""
    stubs: tuple[str, ...] = ()
    """Suffixes of files that only repeat signatures."""


class Language(Protocol):
    """All that we know of a language. It lives in one package, with these beside the subclass:

    - `verifier/`, which is copied whole into each task. It has `driver.py`, and may have
      `helpers/`, whose files the test command finds in $HELPERS.
    - `expectations.py`, whose `STYLE` says how its tests state what they expect.
    - `cheats.sh`, which tells the gate's cheating agents how to write the language.

    `environment` and `test_plan` raise `Dropped` for a pull request that they cannot serve.
    """

    name: str
    folder: str
    """The name of its pool."""
    package: str
    """The import name of the package that holds its `verifier/` and `cheats.sh`."""
    suffixes: tuple[str, ...]
    grammars: Mapping[str, Grammar]
    """By a file's suffix."""
    compiled_suffixes: tuple[str, ...]
    """Of the files built from one source file, where the gate looks for a compiled fix."""
    paths: Paths
    github: GitHubSearch
    conventions: Conventions

    @property
    def home(self) -> Path:
        """The folder of `package`."""
        return Path(str(files(self.package)))

    def environment(self, change: Change, workshop: Workshop) -> Environment: ...

    def test_plan(self, change: Change) -> TestPlan: ...

    def toolchain(self, change: Change, workshop: Workshop) -> Environment:
        """What install commands from config.yaml start from."""
        return replace(self.environment(change, workshop), layers=(), install=(), notes=())

    def weight(self, tree: Tree) -> int:
        """How much of a tree is in this language. The heaviest one makes the task."""
        return sum(path.endswith(self.suffixes) for path in tree.paths)

    def split(self, path: str, base: Tree, head: Tree) -> tuple[bytes, bytes] | None:
        """If tests in a source or build file changed: (it, fixed, with the old tests; the new)."""
        return None
