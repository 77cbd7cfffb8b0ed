"""What a tree's Cargo manifests say: its packages, their targets and their dependencies."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import tomlkit

from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import Dropped

MANIFEST = "Cargo.toml"
LOCK = "Cargo.lock"
TARGET_TABLES = ("lib", "bin", "test", "bench", "example")
_FOUND_BY_CARGO = {"bin": "src/bin", "test": "tests"}


class CargoTarget(NamedTuple):
    kind: str
    name: str
    root: str
    features: tuple[str, ...] = ()

    @property
    def flags(self) -> list[str]:
        return ["--lib"] if self.kind == "lib" else [f"--{self.kind}", self.name]


@dataclass(frozen=True)
class CargoPackage:
    tree: Tree
    folder: str
    manifest: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.manifest["package"]["name"])

    def path(self, inside: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, inside))

    def targets(self) -> list[CargoTarget]:
        """Those that libtest runs: the library, the programs and the integration tests."""
        tables = {("lib", self.name): {"path": "src/lib.rs", **self.manifest.get("lib", {})}}
        tables["bin", self.name] = {"path": "src/main.rs"}
        for kind, folder in _FOUND_BY_CARGO.items():
            root = re.compile(re.escape(self.path(folder)) + r"/([^/]+?)(/main)?\.rs")
            found = {
                match[1]: {"path": posixpath.relpath(match[0], self.folder or ".")}
                for match in filter(None, map(root.fullmatch, self.tree.paths))
            }
            declared = self.manifest.get(kind, [])
            if self.manifest["package"].get(f"auto{kind}s", True):
                tables |= {(kind, name): table for name, table in found.items()}
            for table in declared:
                name = table.get("name", "")
                implied = found.get(name) or tables.pop((kind, name), {"path": ""})
                tables[kind, name] = implied | table
        # A declared target replaces the one that Cargo would find in the same file.
        by_root = {self.path(table["path"]): (key, table) for key, table in tables.items()}
        return [
            CargoTarget(*key, root, tuple(table.get("required-features", ())))
            for root, (key, table) in by_root.items()
            if root in self.tree and table.get("harness", True) and table.get("test", True)
        ]


def manifests(tree: Tree) -> dict[str, dict[str, Any]]:
    """By folder. One that does not parse is a fixture or a template, unless it is the root's."""
    found = {}
    paths = [path for path in tree.paths if posixpath.basename(path) == MANIFEST]
    for path, content in tree.read_all(paths).items():
        try:
            found[posixpath.dirname(path)] = tomllib.loads(content.decode("utf-8-sig"))
        except ValueError as error:
            if path == MANIFEST:
                raise Dropped("unreadable build file", f"{path}: {error}") from None
    if "" not in found:
        raise Dropped("no supported build tool", f"no {MANIFEST} at the top of the repository")
    return found


def packages(tree: Tree) -> list[CargoPackage]:
    """Deepest first, so that the first one which holds a path is its owner."""
    found = manifests(tree)
    named = (each for each in found if "name" in found[each].get("package", {}))
    return [
        CargoPackage(tree, folder, found[folder]) for folder in sorted(named, key=len, reverse=True)
    ]


def skeleton(tree: Tree) -> dict[str, bytes]:
    """The workspace without its code: enough to resolve and compile the dependencies."""
    files = tree.read_all([LOCK, "rust-toolchain", "rust-toolchain.toml"])
    for folder, manifest in manifests(tree).items():
        bare = {key: value for key, value in manifest.items() if key not in TARGET_TABLES}
        if "package" in bare:
            bare["package"] = {**bare["package"], "build": "build.rs"}
            bare["package"].pop("default-run", None)
            library = manifest.get("lib", {})
            bare["lib"] = {key: library[key] for key in ("name", "proc-macro") if key in library}
            files[posixpath.join(folder, "src/lib.rs")] = b""
            files[posixpath.join(folder, "build.rs")] = b"fn main() {}\n"
        files[posixpath.join(folder, MANIFEST)] = tomlkit.dumps(bare).encode()
    return files


def requirements(tree: Tree) -> list[Any]:
    """Everything that decides which crates get fetched."""

    def within(table: dict[str, Any]) -> Iterator[Any]:
        for key, value in table.items():
            if key.endswith("dependencies"):
                yield key, value
            elif isinstance(value, dict):
                yield from within(value)

    return [tree.entries.get(LOCK), *within(manifests(tree))]


def locked(lock: bytes) -> set[tuple[str, str]]:
    """The name and version of each crate that comes from a registry."""
    crates = tomllib.loads(lock.decode("utf-8-sig")).get("package", [])
    return {
        (crate["name"], crate["version"])
        for crate in crates
        if crate.get("source", "").startswith("registry+")
    }
