"""config.yaml as models. Every key is optional, and so is the file."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from curator.config.pipeline import Collection, MetaInfo, RuntimeInfo
from curator.config.reading import read_yaml
from curator.config.section import LANGUAGES, Language, Section
from curator.contract import BadInput
from curator.files import validate

__all__ = [
    "LANGUAGES",
    "CalibrationConfig",
    "Config",
    "CurriculumConfig",
    "DockerConfig",
    "RepositoryConfig",
    "has_our_config",
    "load_config",
    "project_folder",
    "read_yaml",
    "tasks_root",
]

# Windows and macOS take these for one name. Listing each folder would slow every episode.
_CONFIG_FILES = ("config.yaml", "Config.yaml", "config.YAML", "CONFIG.YAML")

Commands = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class DockerConfig(Section):
    build_network: str | None = None
    base_images: dict[Language, str] = Field(default_factory=dict)

    @field_validator("build_network")
    @classmethod
    def _spell_builtin_networks(cls, name: str) -> str:
        return name.lower() if name.lower() in ("host", "bridge", "none", "default") else name


class RepositoryConfig(Section):
    """Replaces what `curator create` would work out for one repository."""

    language: Language | None = None
    install: Commands | None = None
    test: str | None = None


class CurriculumConfig(Section):
    count: int = Field(5, ge=1)
    random_examples: int = Field(10, ge=0)


class CalibrationConfig(Section):
    band: tuple[float, float] = (0.1, 0.6)

    @field_validator("band")
    @classmethod
    def _is_a_range(cls, band: tuple[float, float]) -> tuple[float, float]:
        if not 0 <= band[0] < band[1] <= 1:
            raise ValueError("expected [low, high] with 0 <= low < high <= 1")
        return band


class Config(Section):
    docker: DockerConfig = DockerConfig()
    repositories: dict[str, RepositoryConfig] = Field(default_factory=dict)
    curriculum: CurriculumConfig = CurriculumConfig()
    calibration: CalibrationConfig = CalibrationConfig()
    pr_collection: Collection | None = None
    meta_info: MetaInfo = MetaInfo()
    runtime_info: RuntimeInfo = RuntimeInfo()

    @model_validator(mode="after")
    def _has_one_collection(self) -> Self:
        if self.pr_collection and self.runtime_info.input.pr_collection:
            raise ValueError("pr_collection is at the top and under runtime_info.input; keep one")
        return self

    @property
    def collection(self) -> Collection:
        return self.pr_collection or self.runtime_info.input.pr_collection or Collection()


def _config_in(folder: Path) -> Path | None:
    return next(filter(Path.is_file, map(folder.joinpath, _CONFIG_FILES)), None)


def has_our_config(folder: Path) -> bool:
    """Whether the folder has a config.yaml that is not plainly another tool's."""
    if (path := _config_in(folder)) is None:
        return False
    with suppress(BadInput):
        content = read_yaml(path)
        return (
            not isinstance(content, dict)
            or not content
            or any(key in Config.model_fields for key in content)
        )
    return True


def project_folder(start: Path | None = None) -> Path:
    """The nearest folder at or above `start` with a config.yaml, or else `start` itself."""
    start = (start or Path.cwd()).absolute()
    return next(filter(_config_in, (start, *start.parents)), start)


def load_config(start: Path | None = None) -> Config:
    path = _config_in(project_folder(start))
    return validate(Config, read_yaml(path) or {}, path) if path else Config()


def tasks_root(start: Path | None = None) -> Path:
    """The folder that holds py-cc/, go-cc/ and so on, where no option names it."""
    return project_folder(start) / load_config(start).runtime_info.output.swe_tasks_dir.path
