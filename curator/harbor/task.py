"""A Harbor task folder: whether it is whole, and which of its files go into a container."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from curator.contract import BadInput, CouldNotRun
from curator.files import read_bytes
from curator.harbor.settings import EnvironmentSettings, NetworkMode, TaskSettings, read_settings
from curator.pool.digest import is_litter

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

COMPOSE_FILE = "docker-compose.yaml"
IGNORE_FILE = ".harborignore"
HOST_VARIABLE = re.compile(r"\$\{([^}:]+)(?::-(.*))?\}")
BUILDKIT_SYNTAX = re.compile(
    rb"^\s*(?:RUN\s+--(?:mount|network|security)=|(?:COPY|ADD)\s.*--(?:chmod|link|parents)\b"
    rb"|(?:RUN|COPY)\s.*(?<!<)<<-?[\"']?[A-Za-z_]\w*[\"']?(?:\s.*)?(?<![\\\r])\r?$)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class HarborTask:
    folder: Path
    settings: TaskSettings

    @classmethod
    def load(cls, folder: Path) -> "HarborTask":
        """Read a task's folder. One that Harbor could not run is `BadInput`."""
        _refuse_odd_entries(folder)
        task = cls(folder, read_settings(folder / "task.toml"))
        task._require_files()
        return task

    def _require_files(self) -> None:
        instructions = [part / "instruction.md" for part in self.parts]
        needed = [each.relative_to(self.folder).as_posix() for each in instructions]
        if not (self.settings.environment.docker_image or self._has("environment", COMPOSE_FILE)):
            needed.append("environment/Dockerfile")
        if self.settings.environment.os.lower() == "linux" and not self.settings.steps:
            needed += [] if self.tests_are_in_image else ["tests/test.sh"]
        if missing := [name for name in needed if not self._has(name)]:
            raise BadInput(f"{self.folder}: not a whole task: no {', '.join(missing)}")
        for instruction in instructions:
            if not read_bytes(instruction).strip():
                raise BadInput(f"{instruction}: empty")

    def _has(self, *parts: str) -> bool:
        return self.folder.joinpath(*parts).is_file()

    @property
    def parts(self) -> list[Path]:
        """The folders that each hold an instruction: the task's own, or one for each step."""
        return [self.folder / "steps" / step.name for step in self.settings.steps] or [self.folder]

    @property
    def has_solution(self) -> bool:
        """Whether the oracle has a script to run, in every step."""
        scripts = ("solution/solve.sh", "solution/solve.bat")
        return all(
            any((folder / each).is_file() for folder in (part, self.folder) for each in scripts)
            for part in self.parts
        )

    @property
    def verifier_environment(self) -> EnvironmentSettings:
        return self.settings.verifier.environment or self.settings.environment

    @property
    def tests_are_in_image(self) -> bool:
        """Whether a separate verifier has an image of its own, which then holds /tests."""
        verifier = self.settings.verifier
        named = verifier.environment is not None and bool(verifier.environment.docker_image)
        built = self._has("tests", "Dockerfile") or self._has("tests", COMPOSE_FILE)
        return verifier.separate and (named or built)

    @property
    def agent_network(self) -> NetworkMode:
        return self.settings.agent.network_mode or self.settings.environment.network_mode

    @property
    def verifier_network(self) -> NetworkMode:
        return self.settings.verifier.network_mode or self.verifier_environment.network_mode

    def features_for_harbor(self) -> list[str]:
        """What this task uses that only Harbor itself runs."""
        settings = self.settings
        environments = [settings.environment, self.verifier_environment]
        contexts = ["environment", "tests"] if settings.verifier.separate else ["environment"]
        dockerfiles = [self.folder / each / "Dockerfile" for each in contexts]
        networks = {self.agent_network, self.verifier_network}
        services = {each.service or "main" for each in settings.artifacts}
        services |= {hook.service for hook in settings.verifier.collect}
        used = {
            "[[steps]]": settings.steps,
            COMPOSE_FILE: any(self._has(each, COMPOSE_FILE) for each in contexts),
            "other services": services - {"main"},
            "an os other than Linux": any(each.os.lower() != "linux" for each in environments),
            "gpus or a tpu": any(each.gpus or each.tpu for each in environments),
            "mcp_servers": settings.environment.mcp_servers,
            "a network allowlist": "allowlist" in networks,
            "a network that changes between phases": len(networks) > 1
            and not settings.verifier.separate,
            "a relative artifact path": any(each.source[:1] != "/" for each in settings.artifacts),
            "BuildKit syntax": any(
                BUILDKIT_SYNTAX.search(read_bytes(each)) for each in dockerfiles if each.is_file()
            ),
        }
        return [name for name, found in used.items() if found]

    def files(self, part: str) -> dict[str, Path]:
        """The files of tests/ or solution/ that Harbor copies, by their path in the container."""
        found = _selected(self.folder / part, [])
        return {f"/{path.relative_to(self.folder).as_posix()}": path for path in found}


def _refuse_odd_entries(folder: Path) -> None:
    inside = folder.resolve()
    for path in folder.rglob("*"):
        if path.is_symlink():
            if not Path(os.path.realpath(path)).is_relative_to(inside):
                raise BadInput(f"{path}: a link that leads outside the task")
        elif not (path.is_file() or path.is_dir()):
            raise BadInput(f"{path}: a pipe, socket or device")


def _selected(folder: Path, rules: list[tuple[Path, "GitIgnoreSpec"]]) -> Iterator[Path]:
    """Files, links and empty folders, less those that an ignore file here or above names."""
    if (folder / IGNORE_FILE).is_file():
        from pathspec import GitIgnoreSpec

        lines = read_bytes(folder / IGNORE_FILE).decode(errors="replace").splitlines()
        rules = [*rules, (folder, GitIgnoreSpec.from_lines(lines))]
    for path in sorted(folder.iterdir()):
        ignored = path.name == IGNORE_FILE or is_litter(path.name)
        for root, rule in rules:
            name = path.relative_to(root).as_posix() + ("/" if path.is_dir() else "")
            if (match := rule.check_file(name).include) is not None:
                ignored = match
        if ignored:
            continue
        if path.is_dir() and not path.is_symlink() and any(path.iterdir()):
            yield from _selected(path, rules)
        else:
            yield path


def resolve_variables(table: Mapping[str, str]) -> dict[str, str]:
    """Fill in `${NAME:-default}`. A value from the host is refused: it may be a token."""
    resolved = dict(table)
    for key, value in table.items():
        if match := HOST_VARIABLE.fullmatch(value):
            name, default = match.groups()
            allowed = name in os.environ.get("CURATOR_PASS_ENV", "").replace(",", " ").split()
            if allowed and name in os.environ:
                resolved[key] = os.environ[name]
            elif default is not None and name not in os.environ:
                resolved[key] = default
            else:
                raise CouldNotRun(
                    f"the task asks for the host's variable {name}: "
                    "set it, and name it in CURATOR_PASS_ENV to hand it over"
                )
    return resolved
