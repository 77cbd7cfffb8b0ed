"""Rust, with Cargo. Tests inside source files are parted from the fix and grafted back."""

import re
import shlex
from dataclasses import replace
from datetime import UTC
from typing import Any

import tomlkit

from curator.swe.languages.build_files import split_build_file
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
from curator.swe.languages.rust import cargo
from curator.swe.languages.rust.verifier.items import graft, tests_of
from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier.build_files import as_bytes, as_text

IMAGE = "rust:1.95-bookworm"
SKELETON = "/opt/env/skeleton"
NEIGHBOURS = 3
VARIABLES = {
    "CARGO_TARGET_DIR": "/opt/env/target",
    "CARGO_PROFILE_DEV_DEBUG": "0",
    "CARGO_PROFILE_TEST_DEBUG": "0",
    # A newer compiler's warnings would break a crate that denies them.
    "CARGO_BUILD_RUSTFLAGS": "--cap-lints=allow",
}
RUNNERS = {
    f"CARGO_TARGET_{machine}_UNKNOWN_LINUX_GNU_RUNNER": "bash $HELPERS/libtest.sh"
    for machine in ("X86_64", "AARCH64")
}
FEATURE = re.compile(r'(?<!not\()\bfeature\s*=\s*"([\w-]+)"')
NEEDS_NIGHTLY = re.compile("nightly|unstable|bench")
TEST_TABLE = re.compile(r"\[(\[test\]|.*\bdev-dependencies\b.*)\]")


class Rust(Language):
    name = "rust"
    folder = "rust-cc"
    package = __name__
    compiled_suffixes = (".o",)
    github = GitHubSearch(
        "Rust",
        r"Cargo\.(toml|lock)",
        {
            "min_stars": 10,
            "min_merged_prs": 3,
            "min_language_percentage": 0.35,
            "max_files_changed": 30,
        },
        tests_inside_source=True,
    )
    suffixes = (".rs",)
    grammars = {".rs": Grammar("rust", "tree_sitter_rust")}
    conventions = Conventions(
        test=r"#\[[\w:]*(test|quickcheck)",
        public=r"\bpub |^([A-Z]\w*) \1\b",
        front_modules=("lib", "mod"),
    )
    paths = Paths(
        ignored=["/target/"],
        tests=["tests/", "test*data/", "*.snap"],
        likely_tests=["tests.rs", "test.rs", "*_test.rs", "*_tests.rs"],
        imports=[r"^(?<!\(test\)\]\n)[ \t]*(pub(\(\w+\))? )?mod NAME;"],
        config=[".cargo/", "rust-toolchain", "rust-toolchain.toml", "benches/", "/fuzz/"],
        build=[cargo.MANIFEST, cargo.LOCK, "build.rs", "!**/src/**/build.rs"],
    )

    def split(self, path: str, base: Tree, head: Tree) -> tuple[bytes, bytes] | None:
        if path.endswith(cargo.MANIFEST):
            return split_build_file(path, base, head, _in_test_table)
        if not path.endswith(".rs") or path not in head:
            return None
        old, new = as_text(base.read(path)), as_text(head.read(path))
        held = tests_of(new)
        if held.split() == tests_of(old).split():
            return None
        return as_bytes(graft(new, old)), as_bytes(held)

    def toolchain(self, change: Change, workshop: Workshop) -> Environment:
        return Environment(IMAGE, variables=VARIABLES, memory_mb=4096)

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        lock = _lock(change.base, change, workshop)
        names = sorted({package.name for package in cargo.packages(change.base)})
        # The skeleton's empty crates would pass for the real ones, whose files are older.
        forget = f"for name in {shlex.join(names)}; do cargo clean -qp $name || true; done"
        layers = [
            Layer(
                f"cargo fetch; cargo test --no-run || true; {forget}",
                {**cargo.skeleton(change.base), cargo.LOCK: lock},
                SKELETON,
            )
        ]
        notes = [
            f"The tests expect a module in the new file `{path}`."
            for path in change.tests
            if path not in change.base and self.paths.role(path) == "source"
        ]
        if cargo.requirements(change.head) != cargo.requirements(change.base):
            added = cargo.locked(_lock(change.head, change, workshop)) - cargo.locked(lock)
            if crates := sorted(added):
                layers.append(_fetch(crates))
                listed = ", ".join(f"{name} {version}" for name, version in crates)
                notes.append(f"With `cargo --offline`, these crates can be added: {listed}.")
        install = [f"cp {SKELETON}/{cargo.LOCK} .", "cargo fetch", "cargo test --no-run || true"]
        return replace(
            self.toolchain(change, workshop), layers=layers, install=install, notes=notes
        )

    def test_plan(self, change: Change) -> TestPlan:
        changed: dict[str, list[str]] = {}
        packages = cargo.packages(change.head)
        for path in change.tests:
            for package in packages:
                inside = not package.folder or path.startswith(f"{package.folder}/")
                if inside and self.paths.role(package.path(cargo.MANIFEST)) != "tests":
                    changed.setdefault(package.folder, []).append(path)
                    break

        near: list[str] = []
        commands: dict[str, list[str]] = {}
        files: list[str] = []
        own = [p for p in packages if self.paths.role(p.path(cargo.MANIFEST)) == "build"]
        for package in sorted(own, key=lambda each: each.folder not in changed):
            touched = changed.get(package.folder, [])
            features = _features(package, touched)
            folders = (f"{package.path('src')}/", f"{package.path('tests')}/")
            files += (path for path in change.head.paths if path.startswith(folders))
            manifest = package.path(cargo.MANIFEST)
            start = ["cargo", "test", "--offline", "--manifest-path", manifest]
            for target in package.targets():
                wanted = ",".join(sorted({*features, *target.features}))
                options = ["--features", wanted] if wanted else []
                commands[target.root] = [*start, *target.flags, *options]
                if target.kind == "lib":
                    commands[manifest] = [*start, "--doc", *options]
            near += [each.root for each in _targets(package, touched)] if touched else []
        if not near:
            raise Dropped("no test to run", "no Cargo target holds the changed tests")
        sources = [path for path in files if path.endswith(".rs")]
        return TestPlan(
            near=near,
            rest=[unit for unit in commands if unit not in near],
            units_a_part=4,
            build="\n".join(shlex.join([*commands[unit], "--no-run"]) for unit in near),
            compile_seconds=180,
            rebuilt=["^/opt/env/target/", r"/\.(global|package)-cache"],
            variables=RUNNERS,
            settings={"commands": commands, **self._settings(change.head, sources)},
        )

    def _settings(self, head: Tree, files: list[str]) -> dict[str, Any]:
        """Unchanged source files get their tests back too, since the solver may edit those."""
        tests = [path for path in files if self.paths.role(path) == "tests"]
        sources = head.read_all(sorted(set(files) - set(tests))).items()
        own = {path: tests_of(as_text(text)) if b"test" in text else "" for path, text in sources}
        return {"own_tests": own, "test_files": tests}


def _in_test_table(hunk: str, above: str) -> bool:
    header = r"(?m)^\s*(\[.*\])"
    tables = re.findall(header, hunk) or re.findall(header, above)[-1:]
    return any(map(TEST_TABLE.fullmatch, tables))


def _lock(tree: Tree, change: Change, workshop: Workshop) -> bytes:
    """The repository's own lock file, or one of the versions that existed at the merge."""
    if cargo.LOCK in tree:
        return tree.read(cargo.LOCK)
    date = change.pull.merged_at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    dated = f"RUSTC_BOOTSTRAP=1 cargo generate-lockfile -Zunstable-options --publish-time {date}"
    layer = Layer(f"{dated} || cargo generate-lockfile", cargo.skeleton(tree), SKELETON)
    return workshop.output(Environment(IMAGE, layers=[layer]), None, f"{SKELETON}/{cargo.LOCK}")


def _fetch(crates: list[tuple[str, str]]) -> Layer:
    """Download crates for the fix, through a manifest that holds nothing of the fix's own."""
    dependencies = {
        f"crate{index}": {"package": name, "version": f"={version}", "default-features": False}
        for index, (name, version) in enumerate(crates)
    }
    manifest = {"package": {"name": "spare", "version": "0.0.0"}, "dependencies": dependencies}
    files = {cargo.MANIFEST: tomlkit.dumps(manifest).encode(), "src/lib.rs": b""}
    return Layer("cargo fetch", files, "/opt/env/spare")


def _targets(package: cargo.CargoPackage, changed: list[str]) -> list[cargo.CargoTarget]:
    """The unit tests, the integration tests that changed, and a few of their neighbours."""
    targets = package.targets()
    roots = {target.root for target in targets}
    # A changed helper or fixture might belong to any of them.
    if any(path.startswith(f"{package.path('tests')}/") and path not in roots for path in changed):
        return targets
    others = [each for each in targets if each.kind == "test" and each.root not in changed]
    return [target for target in targets if target not in others[NEIGHBOURS:]]


def _features(package: cargo.CargoPackage, changed: list[str]) -> set[str]:
    """The optional features which the changed tests ask for."""
    declared = {*package.manifest.get("features", ()), *package.manifest.get("dependencies", ())}
    sources = [(path, package.tree.text(path)) for path in changed if path.endswith(".rs")]
    tests = (text if Rust.paths.role(path) == "tests" else tests_of(text) for path, text in sources)
    asked = {name for text in tests for name in FEATURE.findall(text)}
    return {name for name in asked & declared if not NEEDS_NIGHTLY.search(name)}


LANGUAGES = [Rust()]
