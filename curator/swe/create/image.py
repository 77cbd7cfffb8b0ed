"""A task's environment/ folder: a Dockerfile whose first layers do not depend on the tree."""

import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from curator.contract import BadInput, CouldNotRun
from curator.harbor.sandbox import Container, build_image
from curator.swe.create.archive import AGENT_ID, write_archive
from curator.swe.languages import Environment
from curator.swe.sources.git import GitFailed, Tree, git_text
from curator.swe.sources.pull_request import Dropped

BUILD_SECONDS = 1800
VARIABLES = {"LANG": "C.UTF-8", "TZ": "UTC"}
GRADER_NEEDS = {"git": "git", "python3": "python3", "setpriv": "util-linux"}


@dataclass(frozen=True)
class Builder:
    """Builds one candidate's images. It is also the `Workshop` that languages are given."""

    scratch: Path
    base_image: str | None
    network: str | None
    ignored: Sequence[str]
    version: str

    def build(
        self, environment: Environment, tree: Tree | None, context: Path, bug_patch: bytes = b""
    ) -> str:
        self._write_shared(environment, context)
        # Tasks that start together wait here for one build of the layers that they share.
        image = build_image(context, network=self.network, timeout=BUILD_SECONDS)
        if tree is None:
            return image
        write_archive(tree, context / "tree.tar.gz")
        (context / "tree.tar.gz").chmod(0o644)
        for script in ("collect.sh", "install.sh"):
            write_file(context, script, (files(__package__) / script).read_bytes())
        write_file(context, ".dockerignore", b"bug.patch\n")
        write_file(context, "bug.patch", bug_patch)
        arguments = [self.version, "\n".join(self.ignored), *environment.install]
        with (context / "Dockerfile").open("ab") as dockerfile:
            dockerfile.write(b"\nCOPY collect.sh install.sh tree.tar.gz /opt/curator/\n")
            dockerfile.write(_run("bash", "/opt/curator/install.sh", *arguments).encode() + b"\n")
        return build_image(context, network=self.network, timeout=BUILD_SECONDS)

    def output(self, environment: Environment, tree: Tree | None, path: str) -> bytes:
        with TemporaryDirectory(dir=self.scratch) as context:
            image = self.build(environment, tree, Path(context))
        with Container(image) as container:
            content = container.read(path)
        if content is None:
            raise CouldNotRun(f"the build of {image} left no {path}")
        return content

    def _write_shared(self, environment: Environment, context: Path) -> None:
        base = self.base_image or environment.image
        if not re.fullmatch(r"\w[\w./:@-]*", base):
            raise BadInput(f"config.yaml: docker.base_images: {base!r} is not an image's name")
        variables = VARIABLES | dict(environment.variables)
        lines = [
            f"FROM {base}",
            "USER root",
            _install_missing(GRADER_NEEDS | dict(environment.packages)),
            f"RUN groupadd --gid {AGENT_ID} agent"
            f" && useradd --create-home --shell /bin/bash --uid {AGENT_ID} --gid agent agent \\\n"
            "    && install -d -o agent -g agent /app /opt/env \\\n"
            "    && install -d -m 700 /opt/curator /opt/curator/out \\\n"
            "    && git config --system --add safe.directory /app",
            *(f"ENV {name}={json.dumps(value)}" for name, value in variables.items()),
            "WORKDIR /app",
            "USER agent",
        ]
        for number, layer in enumerate(environment.layers, start=1):
            folder = shlex.quote(layer.folder)
            for path, content in layer.files.items():
                write_file(context / f"layer{number}", path, content)
            if layer.files:
                places = json.dumps([f"layer{number}/", f"{layer.folder}/"])
                lines.append(f"COPY --chown=agent:agent {places}")
            enter = "" if layer.folder == "/app" else f"mkdir -p {folder}; cd {folder}; "
            lines.append(_run("bash", "-ec", enter + layer.command))
        write_file(context, "Dockerfile", "\n".join([*lines, "USER root", ""]).encode())


def _run(*command: str) -> str:
    """As JSON, so that no text from a repository can start a Dockerfile instruction."""
    return f"RUN {json.dumps(command)}"


def _install_missing(packages: dict[str, str]) -> str:
    checks = "".join(
        f'command -v {shlex.quote(program)} >/dev/null || set -- "$@" {package}; \\\n    '
        for program, package in packages.items()
    )
    return (
        f"RUN {checks}[ $# = 0 ] || {{ apt-get update \\\n"
        '    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@" \\\n'
        "    && rm -rf /var/lib/apt/lists/*; }"
    )


def write_file(folder: Path, path: str, content: bytes, *, executable: bool = False) -> None:
    """Readable by every user in a container, whatever our umask. Never a link, never outside."""
    parts = path.split("/")
    if {"", ".", ".."} & set(parts):
        raise Dropped("a path leads outside the tree", repr(path))
    for depth in range(len(parts)):
        place = folder.joinpath(*parts[:depth])
        place.mkdir(parents=True, exist_ok=True)
        place.chmod(0o755)
    (folder / path).write_bytes(content)
    (folder / path).chmod(0o755 if executable else 0o644)


def version_tag(tree: Tree) -> str:
    """The last tag before a commit, for builds that take their version from git."""
    with suppress(GitFailed):
        return git_text(
            tree.clone, "describe", "--tags", "--abbrev=0", "--match=*[0-9].[0-9]*", tree.commit
        )
    return ""
