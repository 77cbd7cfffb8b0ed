"""Go modules, tested with `go test -json`."""

import posixpath
import re
import shlex
from collections.abc import Iterable
from dataclasses import replace

from curator.swe.languages.folders import nearest, relative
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
from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import Dropped

CLOCK = "/opt/env/clock"
MANIFESTS = ("go.mod", "go.sum", "go.work", "go.work.sum")
# Most of any cold build. In layers of their own, every repository shares them.
SLOW_TO_COMPILE = ("testing", "net/http")
# Fills the build cache, and carries on past a package that is for another platform.
COMPILE = "go list -e -export -deps"
# Or Go would empty the cache of all that this run does not use, once the image is five days old.
KEEP_CACHE = 'stat -c %Y "$HELPERS" >"$(go env GOCACHE)/trim.txt"'
# On a copy of go.mod, because the lines that `go get` adds are part of the fix.
FETCH = (
    "export GOWORK=off GOFLAGS=-modfile=/tmp/copy.mod && cp go.mod /tmp/copy.mod"
    " && go get {} && go mod download && rm /tmp/copy.*"
)

MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
REQUIREMENT = re.compile(r"^(?:require)?[ \t]+([\w.~/-]+)[ \t]+(v\S+)(.*)", re.MULTILINE)
IMPORTS = re.compile(rb'^import\s*(\([^)]*\)|[\w.]*\s*"[^"]*")', re.MULTILINE)
IMPORT_PATH = re.compile(rb'"([a-z][\w.~/-]*)"')


class Go(Language):
    name = "go"
    folder = "go-cc"
    package = __name__
    compiled_suffixes = (".o",)
    github = GitHubSearch("Go", r"go\.(mod|sum)|Gopkg\..*", {"max_files_changed": 30})
    suffixes = (".go",)
    grammars = {".go": Grammar("go", "tree_sitter_go")}
    conventions = Conventions(test=r"^func (\(.*?\) )?(Test|Example|Fuzz)", public=r"^[A-Z]")
    paths = Paths(
        tests=(
            *("*_test.go", "testdata/", "test/", "tests/"),
            # Packages that hold the tests' assertions.
            *("testutil/", "testutils/", "testhelper/", "testhelpers/"),
            *("**/internal/assert/", "**/internal/require/"),
        ),
        config=MANIFESTS,
        build=("vendor/", "Makefile"),
    )

    def toolchain(self, change: Change, workshop: Workshop) -> Environment:
        overlay = {"overlay.sh": (self.home / "clock.sh").read_bytes()}
        return Environment(
            image="golang:1.26-bookworm",
            variables={"GOTOOLCHAIN": "auto", "GOFLAGS": f"-overlay={CLOCK}/overlay.json"},
            layers=[Layer("bash -e overlay.sh", overlay, CLOCK)],
        )

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        base = change.base
        manifests = base.read_all(p for p in base.paths if posixpath.basename(p) in MANIFESTS)
        modules = packages_to_test(change)
        imports = {module: outside_imports(base, module) for module in modules}
        slow = [p for p in SLOW_TO_COMPILE if p == "testing" or p in set().union(*imports.values())]
        toolchain = self.toolchain(change, workshop)
        layers = [*toolchain.layers, *(Layer(f"go build {package}") for package in slow)]
        install, notes = [], []
        for module, packages in modules.items():
            enter = f"cd {shlex.quote(posixpath.join('/app', module))}"
            install.append(f"{enter} && {COMPILE} -test {shlex.join(packages)} >/dev/null")
            if posixpath.join(module, "vendor/modules.txt") in base:
                continue
            layers.append(Layer(f"{enter} && go mod download", manifests))
            layers.append(Layer(f"{enter} && {COMPILE} {shlex.join(imports[module])} >/dev/null"))
            if added := new_requirements(change, module):
                layers.append(Layer(f"{enter} && {FETCH.format(shlex.join(added))}"))
                notes += [f"`{each}` is in the module cache." for each in added if added[each]]
        return replace(toolchain, layers=layers, install=install, notes=notes)

    def test_plan(self, change: Change) -> TestPlan:
        chosen = packages_to_test(change)
        near = [posixpath.normpath(posixpath.join(m, each)) for m in chosen for each in chosen[m]]
        modules = modules_of(change.head)
        # Only these modules' dependencies are in the image.
        rest = [
            folder or "."
            for folder in sorted(tested_folders(change.head))
            if nearest(posixpath.join(folder, "go.mod"), set(modules.values())) in chosen
        ]
        builds = [
            f"(cd {shlex.quote(f'./{module}')} && {COMPILE} -test {shlex.join(each)}) >/dev/null"
            for module, each in chosen.items()
        ]
        return TestPlan(
            near=near,
            rest=[folder for folder in rest if folder not in near],
            build="\n".join([KEEP_CACHE, *builds]),
            compile_seconds=120,
            rebuilt=["/go-build/", "/go/telemetry/"],
            settings={"modules": modules},
        )


def tested_folders(tree: Tree) -> set[str]:
    tests = (path for path in tree.paths if path.endswith("_test.go") and is_built(path))
    return set(map(posixpath.dirname, tests))


def modules_of(tree: Tree) -> dict[str, str]:
    """The folder of each module, by its import path."""
    files = tree.read_all(path for path in tree.paths if posixpath.basename(path) == "go.mod")
    names = {path: MODULE.search(text.decode(errors="replace")) for path, text in files.items()}
    return {name[1]: posixpath.dirname(path) for path, name in names.items() if name}


def packages_to_test(change: Change) -> dict[str, list[str]]:
    """By module folder: the tested packages nearest to each changed test, fixture and source."""
    tested = tested_folders(change.head)
    modules = set(modules_of(change.base).values()) & set(modules_of(change.head).values())
    if not modules:
        raise Dropped("no supported build tool", "there is no go.mod")
    chosen: dict[str, list[str]] = {}
    folders = {nearest(path, tested) for path in (*change.tests, *change.sources)}
    for folder in sorted(each for each in folders if each is not None):
        if (module := nearest(posixpath.join(folder, "go.mod"), modules)) is not None:
            chosen.setdefault(module, []).append(f"./{relative(folder, module)}")
    if not chosen:
        raise Dropped("no test to run", "no changed file is in or below a package with tests")
    return chosen


def is_built(path: str) -> bool:
    parts = path.split("/")
    return not any(part in ("testdata", "vendor") or part[0] in "._" for part in parts)


def outside_imports(tree: Tree, module: str) -> list[str]:
    """What a module imports from the standard library and from its dependencies."""
    modules = modules_of(tree)
    folders = set(modules.values())
    files = (p for p in tree.paths if p.endswith(".go") and is_built(p))
    imports = {
        path.decode()
        for text in tree.read_all(p for p in files if nearest(p, folders) == module).values()
        for block in IMPORTS.findall(text)
        for path in IMPORT_PATH.findall(block)
    }
    return sorted({"testing"} | {each for each in imports if not is_within(each, modules)})


def is_within(package: str, modules: Iterable[str]) -> bool:
    return any(f"{package}/".startswith(f"{module}/") for module in modules)


def new_requirements(change: Change, module: str) -> dict[str, bool]:
    """Each `path@version` that only the merged go.mod has, and whether it is imported directly."""
    manifest, own = posixpath.join(module, "go.mod"), modules_of(change.head)
    before, after = (
        {
            f"{name}@{version}": "indirect" not in rest
            for name, version, rest in REQUIREMENT.findall(tree.text(manifest))
            if "=>" not in rest and name not in own
        }
        for tree in (change.base, change.head)
    )
    return {each: direct for each, direct in after.items() if each not in before}


LANGUAGES = [Go()]
