"""config.yaml as models. Every key is optional, and so is the file."""

from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field

from curator.contract import BadInput
from curator.files import MEBIBYTE, Strict, read_bytes, validate

CONFIG_FILE = "config.yaml"

LanguageName = Literal["python", "javascript", "typescript", "go", "rust", "java", "c", "cpp"]


class DockerConfig(Strict):
    build_network: str | None = None
    base_images: dict[LanguageName, str] = {}


class RepositoryConfig(Strict):
    """Replaces what `curator create` would work out for one repository."""

    language: LanguageName | None = None
    install: list[str] | None = None
    test: str | None = None


class CurriculumConfig(Strict):
    count: int = Field(5, ge=1)
    random_examples: int = Field(10, ge=0)


class CalibrationConfig(Strict):
    band: tuple[float, float] = (0.1, 0.6)


class Config(Strict):
    docker: DockerConfig = DockerConfig()
    repositories: dict[str, RepositoryConfig] = {}
    curriculum: CurriculumConfig = CurriculumConfig()
    calibration: CalibrationConfig = CalibrationConfig()


def project_folder(start: Path | None = None) -> Path:
    """The nearest folder at or above `start` with a config.yaml, or else `start` itself."""
    start = (start or Path.cwd()).absolute()
    return next((each for each in (start, *start.parents) if (each / CONFIG_FILE).is_file()), start)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(read_bytes(path, MEBIBYTE))
    except yaml.YAMLError as error:
        raise BadInput(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None


def load_config(start: Path | None = None) -> Config:
    path = project_folder(start) / CONFIG_FILE
    return validate(Config, read_yaml(path) or {}, path) if path.is_file() else Config()
