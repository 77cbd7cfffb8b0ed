"""Whether the tests need the package built first, and how."""

import posixpath
import re
import shlex

from curator.swe.languages.node.files import PATHS, SUFFIXES
from curator.swe.languages.node.packages import NodePackage, NodePackages
from curator.swe.languages.node.suites import PackageTests
from curator.swe.languages.protocol import Change
from curator.swe.sources.git import Tree

IMPORT = re.compile(
    r"""^(?![ \t]*(?://|/?\*|import type\b)).*?\b(?:from|import|require)[ (]+["']([^"'\n]+)["']""",
    re.MULTILINE,
)
# Settings that send an import of a package's own name to its source.
ALIAS = re.compile(rb"alias|moduleNameMapper|conditions|tsconfigPaths", re.IGNORECASE)


def build_commands(change: Change, suite: PackageTests) -> list[tuple[str, str]]:
    """Each folder and command. The script's own steps, or else `build` if an import needs it."""
    package, tree = suite.package, change.head
    if suite.invocation.builds:
        return [(package.folder, shlex.join(words)) for words in suite.invocation.builds]
    packages = NodePackages(tree)
    root = packages.root_of(package)
    unbuilt = {each.manifest.get("name") for each in packages.members(root) if is_unbuilt(each)}
    builders = []
    for path in suite.changed:
        for name in IMPORT.findall(tree.text(path)):
            if name.startswith("."):
                target = posixpath.normpath(posixpath.join("/", path, "..", name)).lstrip("/")
                if (
                    is_unbuilt(packages[target])
                    if target in packages
                    else not resolves(target, tree)
                ):
                    builders += [package, root]
            elif package_name(name) in unbuilt and not has_aliases(
                tree, {root.folder, package.folder}
            ):
                builders += [root, package]
    return [
        (each.folder, "npm run build") for each in builders if "build" in each.table("scripts")
    ][:1]


def package_name(imported: str) -> str:
    return "/".join(imported.split("/")[: 2 if imported.startswith("@") else 1])


def resolves(target: str, tree: Tree) -> bool:
    """TypeScript imports `a.ts` as `a.js`."""
    target = target.split("?")[0]
    stems = (target, f"{target}/index", re.sub(r"\.[cm]?jsx?$", "", target))
    endings = ("", ".json", ".d.ts", *SUFFIXES)
    return any(stem + ending in tree for stem in stems for ending in endings)


def is_unbuilt(package: NodePackage) -> bool:
    entry = package.manifest.get("main") or package.manifest.get("exports") or "index.js"
    while isinstance(entry, dict):
        entry = entry.get(".") or entry.get("default") or entry.get("import")
    return not (isinstance(entry, str) and resolves(package.path(entry), package.tree))


def has_aliases(tree: Tree, folders: set[str]) -> bool:
    settings = (
        path
        for path in tree.paths
        if posixpath.dirname(path) in folders
        and re.match(r"vite|jest|package\.json|.*babel", posixpath.basename(path))
        and PATHS.role(path) == "config"
    )
    return any(ALIAS.search(text) for text in tree.read_all(settings).values())
