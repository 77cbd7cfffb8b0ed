"""What every part of config.yaml has in common."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from curator.files import Strict, unknown

LANGUAGES = ("python", "javascript", "typescript", "go", "rust", "java", "c", "cpp")
LANGUAGE_GROUP = "curator.languages"
"""The entry points through which any further language is added."""
_SPELLINGS = {"py": "python", "js": "javascript", "ts": "typescript", "golang": "go", "c++": "cpp"}


class Section(Strict):
    """A key with nothing after it, as when its lines are commented out, keeps its default."""

    @model_validator(mode="before")
    @classmethod
    def _skip_empty_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError("expected `key: value` lines")
        known = cls.__pydantic_fields__
        return {key: value for key, value in data.items() if value is not None or key not in known}


def language_names() -> tuple[str, ...]:
    """Ours, and those that installed packages add. No language is imported."""
    from importlib.metadata import entry_points

    return (*LANGUAGES, *sorted(entry_points(group=LANGUAGE_GROUP).names))


def _language(text: object) -> str:
    name = str(text).strip().lower()
    name = _SPELLINGS.get(name, name)
    if name not in LANGUAGES and name not in language_names():
        raise ValueError(unknown("language", text, language_names()))
    return name


def _listed(value: object) -> object:
    if not isinstance(value, str):
        return value
    return language_names() if value.strip().lower() == "all" else value.replace(",", " ").split()


def _forward_slashes(value: object) -> object:
    return Path(value.replace("\\", "/")).expanduser() if isinstance(value, str) else value


Language = Annotated[str, BeforeValidator(_language)]
Languages = Annotated[tuple[Language, ...], BeforeValidator(_listed)]
Folder = Annotated[Path, BeforeValidator(_forward_slashes)]
