"""A task's environment/ folder: a Dockerfile whose first layers do not depend on the tree."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from curator.contract import BadInput, CouldNotRun
from curator.harbor.folder import Contents, write_files
from curator.harbor.sandbox import Container, build_image, ensure_image
from curator.harbor.sandbox.images import inspect_image
from curator.swe.create.archive import AGENT_ID, archive_of
from curator.swe.languages import Environment, Layer
from curator.swe.sources.git import GitFailed, Tree, git_text

BUILD_SECONDS = 1800
VARIABLES = {"LANG": "C.UTF-8", "TZ": "UTC"}
GRADER_NEEDS = {"git": "git", "python3": "python3", "setpriv": "util-linux"}


@dataclass(frozen=True)
class ImageBuilder:
    """Builds one candidate's images. It is also the `Workshop` that languages are given."""

    scratch: Path
    base_image: str | None
    network: str | None
    ignored: Sequence[str]
    version: str

    def context(self, environment: Environment, tree: Tree) -> dict[str, bytes]:
        """The files that an image of `tree` is built from. Its first layers are built here."""
        shared = self._shared_layers(environment)
        # Tasks that start together wait here for one build of the layers that they share.
        self._build(shared)
        arguments = [self.version, "\n".join(self.ignored), *environment.install]
        last_lines = (
            "\nCOPY collect.sh install.sh tree.tar.gz /opt/curator/\n"
            f"{_run('bash', '/opt/curator/install.sh', *arguments)}\n"
        )
        return (
            shared
            | image_scripts()
            | {
                "Dockerfile": shared["Dockerfile"] + last_lines.encode(),
                ".dockerignore": b"bug.patch\n",
                "tree.tar.gz": archive_of(tree),
            }
        )

    def output(self, environment: Environment, tree: Tree | None, path: str) -> bytes:
        context = self.context(environment, tree) if tree else self._shared_layers(environment)
        image = self._build(context)
        with Container(image) as container:
            content = container.read(path)
        if content is None:
            raise CouldNotRun(f"the build of {image} left no {path}")
        return content

    def base_of(self, environment: Environment) -> str:
        return self.base_image or environment.image

    def _build(self, context: Contents) -> str:
        with TemporaryDirectory(dir=self.scratch) as folder:
            write_files(Path(folder), context)
            return build_image(Path(folder), network=self.network, timeout=BUILD_SECONDS)

    def _shared_layers(self, environment: Environment) -> dict[str, bytes]:
        base = self.base_of(environment)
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
            *variable_lines(variables),
            "WORKDIR /app",
            "USER agent",
        ]
        steps = layer_steps(environment.layers, "layer")
        dockerfile = "\n".join([*lines, *steps.lines, "USER root", ""])
        return steps.files | {"Dockerfile": dockerfile.encode()}


class Steps(NamedTuple):
    """Lines of a Dockerfile, and the files that they copy."""

    lines: list[str]
    files: dict[str, bytes]


def variable_lines(variables: Mapping[str, str]) -> list[str]:
    return [f"ENV {name}={json.dumps(value)}" for name, value in variables.items()]


def layer_steps(layers: Sequence[Layer], prefix: str) -> Steps:
    """Each layer's files are in a folder named `prefix` and its number."""
    steps = Steps([], {})
    for number, layer in enumerate(layers, start=1):
        folder = shlex.quote(layer.folder)
        steps.files.update({f"{prefix}{number}/{path}": layer.files[path] for path in layer.files})
        if layer.files:
            places = json.dumps([f"{prefix}{number}/", f"{layer.folder}/"])
            steps.lines.append(f"COPY --chown=agent:agent {places}")
        enter = "" if layer.folder == "/app" else f"mkdir -p {folder}; cd {folder}; "
        steps.lines.append(_run("bash", "-ec", enter + layer.command))
    return steps


def base_record(name: str) -> dict[str, str]:
    """A base image's name and digest: a registry's, or the id of one that was built here."""
    own_id = ensure_image(name)
    pulled = (inspect_image(name) or {}).get("RepoDigests") or [own_id]
    return {"base_image": name, "base_image_digest": min(pulled).rpartition("@")[2]}


def image_scripts() -> dict[str, bytes]:
    """Our own scripts in a task's environment/ folder."""
    return {name: (files(__package__) / name).read_bytes() for name in ("collect.sh", "install.sh")}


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


def version_tag(tree: Tree) -> str:
    """The last tag before a commit, for builds that take their version from git."""
    with suppress(GitFailed):
        return git_text(
            tree.clone, "describe", "--tags", "--abbrev=0", "--match=*[0-9].[0-9]*", tree.commit
        )
    return ""
