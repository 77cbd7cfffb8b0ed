"""Finding families by name: ours, and those in `families/` beside the user's config.yaml."""

import importlib.util
import inspect
import re
import sys
import traceback
import zlib
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any

from curator.chat.authoring.family import Family
from curator.config import project_folder
from curator.config.projects import FAMILIES
from curator.contract import BadInput, CouldNotRun
from curator.files import unknown

AnyFamily = Family[Any, Any]

# A wheel carries them inside the package; a checkout keeps them at its top.
_PACKAGED = Path(__file__).parents[1] / "builtin"
BUILT_IN = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "families"

_SOURCES: dict[AnyFamily, bytes] = {}


class Families:
    """The families of a project. A user's file takes the place of a built-in one of its name."""

    def __init__(self, start: Path | None = None) -> None:
        self.project = project_folder(start)
        self._files = {
            path.stem: path
            for folder in (BUILT_IN, self.project / FAMILIES)
            for path in folder.glob("[!_.]*.py")
        }
        self._loaded: dict[str, AnyFamily] = {}
        self._fingerprints: dict[str, dict[str, str]] = {}

    @property
    def names(self) -> list[str]:
        return sorted(self._files)

    def __getitem__(self, name: str) -> AnyFamily:
        if name not in self._loaded:
            if name not in self._files:
                raise BadInput(unknown("family", name, self._files))
            path = self._files[name]
            self._loaded[name] = _load(path, path.read_bytes())
        return self._loaded[name]

    def fingerprint(self, name: str) -> dict[str, str]:
        """A digest of each part of the code that decides this family's rewards."""
        if name not in self._fingerprints:
            from curator.chat.authoring.fingerprint import fingerprint

            self._fingerprints[name] = fingerprint(self[name].file, source_of(self[name]))
        return self._fingerprints[name]


def source_of(family: AnyFamily) -> bytes:
    """The code that the family runs, whatever its file holds by now."""
    return _SOURCES[family]


def load_families(start: Path | None = None) -> dict[str, AnyFamily]:
    families = Families(start)
    return {name: families[name] for name in families.names}


class blaming:
    """Reports a fault in a family's own code by its file and line."""

    def __init__(self, path: Path | str) -> None:
        self.path = path

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, Exception) and not isinstance(error, CouldNotRun):
            frames = traceback.extract_tb(trace)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            place = f"{self.path}, line {lines[-1]}" if lines else self.path
            cause = error if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
            raise BadInput(f"{place}: {cause}") from error


@cache
def _load(path: Path, content: bytes) -> AnyFamily:
    """Run a family's file. The cache goes by content, so an edited file is loaded again."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", path.stem):
        raise BadInput(f"{path}: name the file with lower-case letters, digits and _")
    name = f"curator_family_{path.stem}_{zlib.crc32(bytes(path)):x}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # So that the project's own modules are found from any working folder.
    if path.parent != BUILT_IN and (project := str(path.parents[1])) not in sys.path:
        sys.path.append(project)
    with blaming(path):
        try:
            exec(compile(content, path, "exec"), vars(module))
        except ModuleNotFoundError as error:
            raise CouldNotRun(f"{path}: {error}; install it here, or mend the import") from None
        found = [
            each
            for each in vars(module).values()
            if inspect.isclass(each) and issubclass(each, Family) and each.__module__ == name
        ]
        if len(found) != 1:
            raise BadInput(f"must define one subclass of Family, and defines {len(found)}")
        family: AnyFamily = found[0](path)
        for attribute in ("params_model", "levels"):
            if not getattr(family, attribute, None):
                raise BadInput(f"the family must set `{attribute}`")
        _SOURCES[family] = content
        return family
