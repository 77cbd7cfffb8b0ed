"""Installing a repository's dependencies with the package manager that it uses."""

import json
import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from curator.swe.languages.node.files import INSTALL_SETTINGS, LOCKS
from curator.swe.languages.node.packages import NodePackage, NodePackages
from curator.swe.languages.protocol import Change, Environment, Layer
from curator.swe.sources.git import git_text
from curator.swe.sources.pull_request import Dropped

TOOLS = "/opt/env/tools"
PNPM_OF_LOCK = {"5": "7", "6": "8"}
FROM_THE_REGISTRY = re.compile(r"(npm:@?[\w./-]+@)?[\w\s.^~<>=*|+-]*")
# A link from a package to itself needs nothing but the manifest.
LOCAL_FOLDER = re.compile(r"(file:|link:|portal:|(?=\.))(?!\./?$).*")
VARIABLES = {
    "PATH": f"{TOOLS}/bin:$PATH",
    "npm_config_audit": "false",
    "npm_config_fund": "false",
    "npm_config_update_notifier": "false",
    "pnpm_config_verify_deps_before_run": "false",
    "YARN_NODE_LINKER": "node-modules",
    "YARN_ENABLE_TELEMETRY": "0",
    "CYPRESS_INSTALL_BINARY": "0",
    "PUPPETEER_SKIP_DOWNLOAD": "1",
}


class Manager(NamedTuple):
    """`install` and `add` run no package's scripts. `rebuild` does, and is allowed to fail."""

    tool: str | None
    install: str
    add: str
    rebuild: str = "npm rebuild"


def environment(change: Change, tested: Sequence[NodePackage]) -> Environment:
    before, after = NodePackages(change.base), NodePackages(change.head)
    touched = {
        each.folder for path in (*change.sources, *change.tests) for each in after.around(path)
    }
    layers, install, notes = [], [], []
    for folder in dict.fromkeys(after.root_of(package).folder for package in tested):
        if folder not in before:
            raise Dropped("needs a new dependency", f"{folder or '.'}/package.json is new")
        root, members = before[folder], before.members(before[folder])
        manager = manager_of(root, change)
        if manager.tool:
            layers.append(Layer(f"npm install --global --prefix {TOOLS} {manager.tool}"))
        steps = [f"{enter(root)} && {{ {manager.install}; }} && ({manager.rebuild} || true)"]
        for member in (each for each in members if each.folder in touched):
            if added := new_dependencies(member, after[member.folder]):
                specs = shlex.join(f"{name}@{version}" for name, version in added.items())
                steps.append(unrecorded(f"{enter(member)} && {manager.add} {specs}", member, root))
                needed = after[member.folder].table("dependencies")
                notes += [f"The package `{name}` is installed." for name in added if name in needed]
        if any(map(uses_local_folders, members)):
            install += steps
        else:
            layers += [Layer(steps[0], manifests(root, members)), *map(Layer, steps[1:])]
        if "postinstall" in root.table("scripts"):
            install.append(f"{enter(root)} && (npm run postinstall || true)")
    return Environment(
        "node:24-bookworm",
        variables=VARIABLES,
        layers=layers,
        install=install,
        notes=notes,
        memory_mb=4096,
    )


def enter(package: NodePackage) -> str:
    return f"cd {shlex.quote(posixpath.join('/app', package.folder))}"


def unrecorded(command: str, member: NodePackage, root: NodePackage) -> str:
    """Put the manifests back after a command, because the lines that it adds are in the fix."""
    files = [member.path("package.json"), *(root.path(name) for name in LOCKS)]
    save = f"tar -C /app -cf /tmp/saved.tar --ignore-failed-read -- {shlex.join(files)}"
    return f"{save} && {command} && tar -C /app -xf /tmp/saved.tar && rm /tmp/saved.tar"


def manager_of(root: NodePackage, change: Change) -> Manager:
    declared = re.match(r"(pnpm|yarn)@(\d+)[\w.-]*", str(root.manifest.get("packageManager")))
    name = declared[1] if declared else (root.lock or "").split("-")[0].split(".")[0]
    if name == "pnpm":
        lock = re.search(r"lockfileVersion: '?(\d)", root.tree.text(root.path("pnpm-lock.yaml")))
        version = PNPM_OF_LOCK.get(lock[1] if lock else "", "10")
        install = "pnpm install --ignore-scripts"
        return Manager(
            declared[0] if declared else f"pnpm@{version}",
            f"{install} --frozen-lockfile || {install} --no-frozen-lockfile",
            "pnpm add --ignore-scripts --ignore-workspace-root-check",
            "pnpm rebuild",
        )
    if name == "yarn":
        return yarn(root, declared[2] if declared else None)
    npm = "npm install --ignore-scripts"
    dated = f"{npm} --before={last_changed(root)}"
    exact = "npm ci --ignore-scripts" if root.lock else dated
    return Manager(
        None,
        f"({exact} || {dated} --legacy-peer-deps) && npm cache clean --force",
        f"{npm} --no-save --legacy-peer-deps --before={change.pull.merged_at.isoformat()}",
    )


def yarn(root: NodePackage, major: str | None) -> Manager:
    if major in (None, "1") and "__metadata:" not in root.tree.text(root.path("yarn.lock")):
        options = "--ignore-scripts --ignore-engines --non-interactive"
        install = f"yarn install {options} --pure-lockfile && yarn cache clean"
        return Manager("yarn@1", install, f"yarn add {options} --ignore-workspace-root-check")
    # Yarn 1 hands over to a later release that the repository carries.
    carried = "yarnPath" in root.tree.text(root.path(".yarnrc.yml"))
    return Manager(
        "yarn@1" if carried else f"@yarnpkg/cli-dist@{major or 4}",
        "yarn install --mode=skip-build",
        "yarn add --mode=skip-build",
        "yarn rebuild",
    )


def last_changed(package: NodePackage) -> str:
    """The date for versions that no lock file pins. A run of pull requests has the same one."""
    tree = package.tree
    log = ("log", "-1", "--first-parent", "--format=%cI", tree.commit)
    return git_text(tree.clone, *log, "--", f":(literal){package.path('package.json')}")


def manifests(root: NodePackage, members: Sequence[NodePackage]) -> dict[str, bytes]:
    """What an install reads, less the parts that change from release to release."""
    folders = tuple(f"{root.path(each)}/" for each in ("patches", ".yarn"))
    paths = [root.path(name) for name in (*LOCKS, *INSTALL_SETTINGS)]
    files = root.tree.read_all(paths + [p for p in root.tree.paths if p.startswith(folders)])
    unused = ("scripts",) if root.has_workspaces else ("scripts", "version")
    for member in members:
        manifest = {key: value for key, value in member.manifest.items() if key not in unused}
        files[member.path("package.json")] = json.dumps(manifest, indent=2).encode()
    return files


def uses_local_folders(package: NodePackage) -> bool:
    versions = package.table("dependencies", "devDependencies").values()
    return any(LOCAL_FOLDER.fullmatch(version) for version in versions)


def new_dependencies(before: NodePackage, after: NodePackage) -> dict[str, str]:
    """Those that are added, and those of the product whose version changes."""
    known, used = before.table("dependencies", "devDependencies"), after.table("dependencies")
    return {
        name: version
        for name, version in after.table("devDependencies", "dependencies").items()
        if (name not in known or (name in used and version != known[name]))
        and FROM_THE_REGISTRY.fullmatch(version)
    }
