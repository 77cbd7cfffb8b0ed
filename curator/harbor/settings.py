"""task.toml as models. As in Harbor, a key that is not known is passed over."""

import tomllib
from pathlib import Path, PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from curator.contract import BadInput
from curator.files import MEBIBYTE, read_text, validate

NetworkMode = Literal["public", "no-network", "allowlist"]
Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
MEGABYTES_IN = {"G": 1024, "M": 1, "K": 1 / 1024}


class TomlTable(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Healthcheck(TomlTable):
    command: str
    interval_sec: float = 5
    timeout_sec: float = 30
    start_period_sec: float = 0
    start_interval_sec: float = 5
    retries: int = 3


class EnvironmentSettings(TomlTable):
    build_timeout_sec: Seconds = 600
    docker_image: str | None = None
    workdir: str | None = None
    env: dict[str, str] = {}
    cpus: float | None = Field(None, gt=0, allow_inf_nan=False)
    memory_mb: int | None = None
    network_mode: NetworkMode = "public"
    allowed_hosts: list[str] = []
    healthcheck: Healthcheck | None = None
    os: str = "linux"
    gpus: int | None = None
    tpu: dict[str, Any] | None = None
    mcp_servers: list[Any] = []

    @model_validator(mode="before")
    @classmethod
    def _read_older_spellings(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        older: dict[str, Any] = {}
        if data.get("allow_internet") is False:
            older["network_mode"] = "no-network"
        if isinstance(memory := data.get("memory"), str):
            size = memory.strip().upper()
            if size[-1:] not in MEGABYTES_IN:
                raise ValueError(f"memory {memory!r} is not a size such as '2G' or '512M'")
            older["memory_mb"] = int(float(size[:-1]) * MEGABYTES_IN[size[-1]])
        return older | data


class Phase(TomlTable):
    user: str | int | None = None
    network_mode: NetworkMode | None = None
    allowed_hosts: list[str] = []


class AgentPhase(Phase):
    timeout_sec: Seconds | None = None


class Hook(TomlTable):
    command: str
    timeout_sec: Seconds = 60
    user: str | int | None = None
    service: str = "main"


class VerifierPhase(Phase):
    timeout_sec: Seconds = 600
    env: dict[str, str] = {}
    environment_mode: Literal["shared", "separate"] | None = None
    environment: EnvironmentSettings | None = None
    collect: list[Hook] = []

    @model_validator(mode="after")
    def _shared_has_no_environment(self) -> "VerifierPhase":
        if self.environment_mode == "shared" and self.environment:
            raise ValueError("a shared verifier cannot have a [verifier.environment] table")
        return self

    @property
    def separate(self) -> bool:
        return self.environment_mode == "separate" or self.environment is not None


class Solution(TomlTable):
    env: dict[str, str] = {}


class Artifact(TomlTable):
    source: str
    exclude: list[str] = []
    service: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_a_path(cls, data: Any) -> Any:
        return {"source": data} if isinstance(data, str) else data

    @field_validator("source")
    @classmethod
    def _stays_inside(cls, source: str) -> str:
        if ".." in PurePosixPath(source).parts:
            raise ValueError("must not contain '..'")
        return source


class TaskName(TomlTable):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*/[A-Za-z0-9][A-Za-z0-9._-]*$")


class StepSettings(TomlTable):
    name: str = Field(pattern=r"^[^/\\.][^/\\]*$")


class TaskSettings(TomlTable):
    task: TaskName | None = None
    metadata: dict[str, Any] = {}
    environment: EnvironmentSettings = Field(default_factory=EnvironmentSettings)
    agent: AgentPhase = Field(default_factory=AgentPhase)
    solution: Solution = Field(default_factory=Solution)
    verifier: VerifierPhase = Field(default_factory=VerifierPhase)
    artifacts: list[Artifact] = []
    steps: list[StepSettings] = []


def read_settings(path: Path) -> TaskSettings:
    try:
        return validate(TaskSettings, tomllib.loads(read_text(path, MEBIBYTE)), path)
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: not valid TOML: {error}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
