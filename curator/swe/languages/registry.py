"""Finding the languages, and refusing one that lacks a part.

A missing part would seldom crash. More often it would leave a probe out, and the gate would list
tasks that it had not checked. The fault is not a task's, so it refuses none: it could not be run.
"""

import pkgutil
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from curator.config.section import LANGUAGE_GROUP, LANGUAGES
from curator.contract import CouldNotRun
from curator.swe.languages.protocol import Language

METHODS = ("environment", "test_plan")
FILES = (
    *("cheats.sh", "expectations.py", "mutation.py"),
    *("verifier/__init__.py", "verifier/driver.py", "verifier/reach.py"),
)
CHEAT_WORDS = (
    *("RUNNERS", "on_load", "passing_output", "trivial_test", "hook_runner"),
    *("FUNCTION", "PARAMETER", "RETURN_IF", "SPIN", "HOARD"),
)
"""What the shared cheats need from cheats.sh. Without one, a cheat would do nothing and get 0."""


@cache
def languages() -> dict[str, Language]:
    """Ours and those of installed packages, by name."""
    found: dict[str, Language] = {}
    for language in (*_ours(), *map(_added_by, entry_points(group=LANGUAGE_GROUP))):
        kind = type(language)
        if faults := list(_missing_parts(language)) or list(_clashes(language, found)):
            place = f"{kind.__module__}.{kind.__qualname__}"
            raise CouldNotRun(f"the language {place} cannot be used: {'; '.join(faults)}")
        found[language.name] = language
    return dict(sorted(found.items()))


def _ours() -> Iterator[Language]:
    for folder in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if folder.ispkg:
            for language in import_module(f"{__package__}.{folder.name}").LANGUAGES:
                if language.name not in LANGUAGES:
                    raise CouldNotRun(f"add {language.name!r} to curator.config.LANGUAGES")
                yield language


def _added_by(point: EntryPoint) -> Language:
    place = f"the entry point {LANGUAGE_GROUP}: {point.name} = {point.value}"
    try:
        language: Language = point.load()()
    except Exception as error:
        raise CouldNotRun(f"{place} cannot be loaded: {error!r}") from error
    if Language not in type(language).__mro__ or getattr(language, "name", None) != point.name:
        raise CouldNotRun(f"{place} is not a subclass of Language whose name is {point.name!r}")
    return language


def _missing_parts(language: Language) -> Iterator[str]:
    if unset := [name for name in Language.__annotations__ if not hasattr(language, name)]:
        yield f"it does not set {', '.join(unset)}"
        return
    for name in METHODS:
        if getattr(type(language), name) is getattr(Language, name):
            yield f"it does not define {name}()"
    for name in FILES:
        if not (language.home / name).is_file():
            yield f"there is no {language.home / name}"
    if (script := language.home / "cheats.sh").is_file():
        defined = re.findall(r"(?m)^(\w+)(?:=|\(\))", script.read_text())
        if undefined := [word for word in CHEAT_WORDS if word not in defined]:
            yield f"{script} does not define {', '.join(undefined)}"
    for suffix in language.suffixes:
        if suffix not in language.grammars:
            yield f"it has no grammar for {suffix}"
    if not (language.suffixes and (language.paths.tests or language.paths.likely_tests)):
        yield "it needs at least one suffix and one pattern for tests"
    if not language.folder.endswith("-cc"):
        yield "its folder has to end in -cc, or the gate would not find the pool"


def _clashes(language: Language, others: dict[str, Language]) -> Iterator[str]:
    for other in others.values():
        if language.name == other.name or language.folder == other.folder:
            yield f"{other.name} has the same name or folder"
