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
from curator.harbor.folder import Contents, write_files
from curator.harbor.sandbox import Container, build_image, ensure_image
from curator.harbor.sandbox.images import inspect_image
from curator.swe.create.archive import AGENT_ID, archive_of
from curator.swe.languages import Environment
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

    def base_record(self, environment: Environment) -> dict[str, str]:
        """The base image's name and digest: a registry's, or the id of one that was built here."""
        name = self.base_image or environment.image
        own_id = ensure_image(name)
        pulled = (inspect_image(name) or {}).get("RepoDigests") or [own_id]
        return {"base_image": name, "base_image_digest": min(pulled).rpartition("@")[2]}

    def _build(self, context: Contents) -> str:
        with TemporaryDirectory(dir=self.scratch) as folder:
            write_files(Path(folder), context)
            return build_image(Path(folder), network=self.network, timeout=BUILD_SECONDS)

    def _shared_layers(self, environment: Environment) -> dict[str, bytes]:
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
        context: dict[str, bytes] = {}
        for number, layer in enumerate(environment.layers, start=1):
            folder = shlex.quote(layer.folder)
            context |= {f"layer{number}/{path}": layer.files[path] for path in layer.files}
            if layer.files:
                places = json.dumps([f"layer{number}/", f"{layer.folder}/"])
                lines.append(f"COPY --chown=agent:agent {places}")
            enter = "" if layer.folder == "/app" else f"mkdir -p {folder}; cd {folder}; "
            lines.append(_run("bash", "-ec", enter + layer.command))
        return context | {"Dockerfile": "\n".join([*lines, "USER root", ""]).encode()}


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
