"""A fingerprint of all the code that decides a family's rewards.

It has two parts. `family` is the family's file, with the modules and data files of the user's
that it uses. `library` is our episodes, tools, workspaces and readers of text.
"""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import packages_distributions, version
from importlib.util import resolve_name
from pathlib import Path
from threading import Lock

from curator.config.projects import FAMILIES

FAMILY, LIBRARY = "family", "library"

_ROOT = Path(__file__).parents[2]
_DECIDES_NO_REWARD = frozenset(("builtin", "export", "probes"))
_READERS_OF_TEXT = ("markdown-it-py", "snowballstemmer", "text2num")
_FOLDERS_DEEP = 3
_PARSING = Lock()  # Python 3.11's parser can fail when two threads are in it.
_NOT_FOLLOWED = frozenset(("curator", "pydantic", *sys.stdlib_module_names))


def fingerprint(file: Path, source: bytes) -> dict[str, str]:
    """The fingerprint of a family that was loaded from this source."""
    with _PARSING:
        used = list(_used_by(file, source, package="", seen={file}))
    return {FAMILY: _digest([source, *used]), LIBRARY: _library()}


@cache
def _library() -> str:
    chat = (each for each in (_ROOT / "chat").rglob("*") if each.suffix in (".py", ".txt"))
    files = [_ROOT / "contract.py", _ROOT / "files.py", *chat]
    names = sorted(each.relative_to(_ROOT).parts for each in files)
    code = (_ROOT.joinpath(*n).read_bytes() for n in names if _DECIDES_NO_REWARD.isdisjoint(n))
    return _digest([*code, *(version(name).encode() for name in _READERS_OF_TEXT)])


def _digest(contents: Iterable[bytes]) -> str:
    """One digest of them all, however a checkout ends their lines."""
    each = (hashlib.sha256(content.replace(b"\r\n", b"\n")).digest() for content in contents)
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]


def _used_by(file: Path, source: bytes, package: str, seen: set[Path]) -> Iterator[bytes]:
    """What a module imports or names, at any depth: files' bytes, and packages' versions."""
    nodes = list(ast.walk(ast.parse(source)))
    texts = {each.value for each in nodes if isinstance(each, ast.Constant)}
    for path in _data_files(file, sorted(each for each in texts if isinstance(each, str))):
        if path not in seen:
            seen.add(path)
            yield path.read_bytes()
    for name in sorted(set(_imported(nodes, package))):
        # A family may put its own folder on the path for as long as it takes to import.
        found = _module_file(name, [str(file.parent), *sys.path])
        if found is None or found in seen:
            continue
        seen.add(found)
        if {"site-packages", "dist-packages"} & set(found.parts) and (release := _release(name)):
            yield release
        else:
            yield (content := _as_imported(found, sys.modules.get(name)))
            if found.suffix == ".py":
                own = name if found.stem == "__init__" else name.rpartition(".")[0]
                yield from _used_by(found, content, own, seen)


def _imported(nodes: Iterable[ast.AST], package: str) -> Iterator[str]:
    """Every module that the statements may import, with the packages that hold it."""
    for node in nodes:
        names = []
        if isinstance(node, ast.Import):
            names = [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names = [f"{module}.{each.name}" for each in node.names]
        for parts in (name.split(".") for name in names):
            if parts[0] not in _NOT_FOLLOWED:
                yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def _module_file(name: str, places: list[str]) -> Path | None:
    """Where a module is, found without importing it."""
    parts, origin = name.split("."), None
    for length, part in enumerate(parts, start=1):
        loaded = sys.modules.get(".".join(parts[:length]))
        spec = getattr(loaded, "__spec__", None) or PathFinder.find_spec(part, places)
        if spec is None:
            return None
        places, origin = list(spec.submodule_search_locations or ()), spec.origin
    return Path(origin) if origin and Path(origin).is_file() else None


def _as_imported(path: Path, module: object) -> bytes:
    """A module's source. One that is loaded keeps running what its file held then."""
    return path.read_bytes() if module is None else _first_read(path, module)


@cache
def _first_read(path: Path, module: object) -> bytes:
    return path.read_bytes()


def _release(module: str) -> bytes:
    distributions = sorted(_distributions().get(module.partition(".")[0], ()))
    return " ".join(f"{name} {version(name)}" for name in distributions).encode()


_distributions = cache(packages_distributions)


def _data_files(module: Path, texts: Iterable[str]) -> Iterator[Path]:
    """The files that a module's strings name, from its own folder or the one above."""
    names = [text for text in texts if re.fullmatch(r"[\w ./-]{1,200}", text) and text.strip("./ ")]
    folders = level = [module.parent, module.parent.parent]
    for _ in range(_FOLDERS_DEEP):
        level = [folder / name for folder in level for name in names if (folder / name).is_dir()]
        folders = folders + level
    if module.parent.name == FAMILIES:
        folders += sorted(each for each in module.parent.glob("[!.]*/**") if each.is_dir())
    for name in (each for each in names if Path(each).suffix):
        yield from (folder / name for folder in folders if (folder / name).is_file())
