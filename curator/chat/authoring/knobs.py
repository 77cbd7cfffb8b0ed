"""Knob settings: a family's defaults, then knobs.yaml or the hard ones, then the user's own."""

from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from pydantic import RootModel

from curator.chat.authoring.registry import AnyFamily, Families
from curator.chat.tasks.task import Level
from curator.config import project_folder, read_yaml
from curator.contract import BadInput
from curator.files import read_text, unknown, validate, write_atomically

KNOBS_FILE = "knobs.yaml"

Saved = dict[str, dict[Level, dict[str, int]]]
"""By family, then level."""


def resolve_knobs(
    family: AnyFamily, chosen: Mapping[str, int], *, hard: bool = False
) -> dict[str, int]:
    """A value for every knob of the family."""
    for name, value in chosen.items():
        knob = family.knobs.get(name)
        if knob is None:
            raise BadInput(f"{family.name}: {unknown('knob', name, family.knobs)}")
        if not knob.low <= value <= knob.high:
            raise BadInput(f"{family.name}: {name} is {knob.low} to {knob.high}, not {value}")
    return {
        name: chosen.get(name, knob.hard if hard else knob.default)
        for name, knob in family.knobs.items()
    }


def read_saved_knobs(start: Path | None = None) -> Saved:
    path = project_folder(start) / KNOBS_FILE
    if not path.exists():
        return {}
    saved = validate(RootModel[Saved], read_yaml(path) or {}, path).root
    families = Families(start)
    try:
        for name, levels in saved.items():
            for level, chosen in levels.items():
                resolve_knobs(families[name], chosen)
                if level not in families[name].levels:
                    raise BadInput(f"{name}: {unknown('level', level, families[name].levels)}")
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return saved


def save_knobs(
    family: str, level: Level, knobs: Mapping[str, int], start: Path | None = None
) -> Path:
    """Record one family's setting in knobs.yaml, keeping the others and every comment."""
    from ruamel.yaml import YAML

    read_saved_knobs(start)  # A file with a fault is refused, and left as it is.
    path, editor, text = project_folder(start) / KNOBS_FILE, YAML(), StringIO()
    document = editor.load(path) if path.exists() else None
    if document is None:
        # The editor keeps comments only beside values, and this file has none.
        text.write(f"{read_text(path).rstrip()}\n".lstrip() if path.exists() else "")
        document = {}
    document.setdefault(family, {}).setdefault(level, {}).update(knobs)
    editor.dump(document, text)
    write_atomically(path, text.getvalue())
    return path
