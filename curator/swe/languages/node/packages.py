"""The packages of a repository, and where each is installed from."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from curator.contract import BadInput
from curator.files import parse_json
from curator.swe.languages.folders import nearest
from curator.swe.languages.node.files import LOCKS, PATHS
from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import Dropped


@dataclass(frozen=True)
class NodePackage:
    tree: Tree
    folder: str
    manifest: dict[str, Any]

    def path(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, name))

    def has(self, name: str) -> bool:
        return self.path(name) in self.tree

    def table(self, *names: str) -> dict[str, str]:
        """The text entries of these tables of the manifest."""
        tables = [self.manifest.get(name) for name in names]
        pairs = [pair for table in tables if isinstance(table, dict) for pair in table.items()]
        return {key: value for key, value in pairs if isinstance(value, str)}

    @property
    def lock(self) -> str | None:
        return next(filter(self.has, LOCKS), None)

    @property
    def has_workspaces(self) -> bool:
        return "workspaces" in self.manifest or self.has("pnpm-workspace.yaml")


class NodePackages(dict[str, NodePackage]):
    """By folder. A package.json among the tests is a fixture, not a package."""

    def __init__(self, tree: Tree) -> None:
        paths = [path for path in tree.paths if posixpath.basename(path) == "package.json"]
        for path, content in tree.read_all(p for p in paths if PATHS.role(p) == "config").items():
            try:
                manifest = parse_json(content, path)
            except BadInput as error:
                if path == "package.json":
                    raise Dropped("unreadable manifest", str(error)) from None
                continue  # A template, such as a generator ships.
            if isinstance(manifest, dict):
                self[posixpath.dirname(path)] = NodePackage(tree, posixpath.dirname(path), manifest)

    def around(self, path: str) -> Iterator[NodePackage]:
        """The packages that hold a file, innermost first."""
        while (folder := nearest(path, self)) is not None:
            yield self[folder]
            path = folder

    def root_of(self, package: NodePackage) -> NodePackage:
        """Where its dependencies are installed."""
        around = self.around(package.path("package.json"))
        return next((each for each in around if each.lock or each.has_workspaces), package)

    def members(self, root: NodePackage) -> list[NodePackage]:
        if not root.has_workspaces:
            return [root]
        return [each for each in self.values() if self.root_of(each) is root]
