"""A task's difficulty, category, tags and licence, for the [metadata] table of its task.toml."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from curator.swe.change.patch import FilePatch
from curator.swe.change.paths import is_code, is_prose
from curator.swe.instruction import problem_of
from curator.swe.languages import Language
from curator.swe.licences import licence_of

# Each dimension's lowest and highest raw value that counts, and its weight.
_DIMENSIONS = {
    "patch_scope": (20, 260, 0.30),
    "logic_complexity": (20, 220, 0.25),
    "context_breadth": (15, 120, 0.20),
    "test_complexity": (35, 350, 0.15),
    "instruction_complexity": (1500, 12000, 0.10),
}
_DEFINES = re.compile(r"\s*(def|async def|class|function|const|let|var)\b")
_BRANCHES = re.compile(r"\b(if|elif|else|for|while|try|except|with|match|case|switch|catch)\b")

_FEATURE = re.compile(r"\b(feat|feature|add|adds|support|implement|introduce|allow|expose|new)\b")
_DEFECT = re.compile(r"\b(fix|fixe[sd]|bug|crash|regression|wrong|incorrect\w*|broken)\b")
# The class whose words the problem uses most wins; the first, in a tie.
_BUG_CLASSES = {
    "concurrency": r"race|deadlock|thread\w*|concurren\w*",
    "resource-leak": r"leak\w*|unclosed|use.after.free",
    "incomplete-validation": r"validat\w*|invalid|reject\w*|malformed",
    "boundary-condition": r"empty|zero|negative|overflow\w*|off.by.one|boundar\w*|round(ing|s|ed)?",
    "encoding-error": r"unicode|utf-?\d+|encod\w*|decod\w*|escap\w*|quot(e|es|ed|ing)",
    "type-handling-inconsistency": r"typeerror|coerc\w*|cast\w*|subclass\w*|nan|float\w*",
    "wrong-default": r"defaults?",
    "missing-fallback": r"fall\w* ?back|missing|null|nil|undefined",
    "missing-metadata-propagation": r"propagat\w*|preserv\w*|lost|los(e|es)|drop(s|ped)|metadata",
    "wrong-output": r"format\w*|render\w*|print\w*|output|display\w*|order\w*",
    "unhandled-error": r"crash\w*|panic\w*|exception|traceback|segfault|raise[sd]?|throws?",
}
_SERVER = re.compile(r"\b(express|fastify|koa|django|flask|fastapi|gin-gonic|axum|spring-boot)\b")


def difficulty(
    patch: Sequence[FilePatch], test_lines: list[int], instruction_length: int
) -> dict[str, Any]:
    """`test_lines` has the length of each held test file."""
    added = [line for file in patch for line in file.added]
    lines = len(added) + sum(len(file.removed) for file in patch)
    files, hunks = len(patch), sum(len(file.hunks) for file in patch)
    folders = len({PurePosixPath(file.path).parent for file in patch} - {PurePosixPath()})
    definitions = sum(bool(_DEFINES.match(line)) for line in added)
    branches = sum(bool(_BRANCHES.search(line)) for line in added)
    raw = {
        "patch_scope": lines + 8 * files + 3 * hunks,
        "logic_complexity": lines + 10 * definitions + 4 * branches,
        "context_breadth": 15 * folders + 4 * files + hunks,
        "test_complexity": sum(test_lines) + 10 * len(test_lines),
        "instruction_complexity": instruction_length,
    }
    scaled = {name: _scale(raw[name], low, high) for name, (low, high, _) in _DIMENSIONS.items()}
    weighted = sum(scaled[name] * weight for name, (_, _, weight) in _DIMENSIONS.items())
    score = round(1 + 2.05 * (weighted - 1), 1)
    label = "easy" if score <= 4 else "medium" if score <= 7 else "hard"
    return {"difficulty_score": score, "difficulty_label": label, **scaled}


def _scale(value: int, low: int, high: int) -> float:
    above = min(max(value, low), high) - low
    return round(1 + 4 * math.log1p(above) / math.log1p(high - low), 2)


def describe_task(
    language: Language,
    instruction: str,
    patch: Sequence[FilePatch],
    tests: Mapping[str, bytes],
    unfixed: Mapping[str, bytes],
) -> dict[str, Any]:
    """`tests` are the changed test files. Of the `unfixed` tree, only the top folder is read."""
    top = {path: text.decode(errors="replace") for path, text in unfixed.items() if "/" not in path}
    manifests = [
        text
        for path, text in top.items()
        if re.fullmatch(language.github.root_file, path) and "lock" not in path
    ]
    fix = [file for file in patch if not is_prose(file.path)]
    test_lines = [len(text.splitlines()) for text in tests.values() if b"\0" not in text]
    scoring = difficulty(patch, test_lines, len(instruction))
    problem = problem_of(instruction).lower()
    title = problem.partition("\n")[0]
    is_feature = bool(_FEATURE.search(title)) and not _DEFECT.search(title)
    kind = "missing-feature" if is_feature else _bug_class(problem)
    return {
        "difficulty": scoring["difficulty_label"],
        "category": "feature" if is_feature else "bugfix",
        "tags": [language.name, _area(fix, " ".join(manifests).lower()), _topic(fix), kind],
        "license": licence_of(top),
        "scoring": scoring,
    }


def _bug_class(problem: str) -> str:
    counts = {
        name: len(re.findall(rf"\b({words})\b", problem)) for name, words in _BUG_CLASSES.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else "unknown-defect"


def _area(fix: Sequence[FilePatch], manifests: str) -> str:
    paths = " ".join(f"/{file.path.lower()}" for file in fix)
    front = re.search(r"\.(jsx|tsx|vue|svelte|s?css|html)\b|/(frontend|components)/", paths)
    back = re.search(r"/(server|backend)[/.]", paths) or (
        _SERVER.search(manifests) and re.search(r"/(api|routes|views|controllers?)[/.]", paths)
    )
    if front or back:
        return "fullstack" if front and back else "frontend" if front else "backend"
    if re.search(r"/(cli|cmd|bin|commands|__main__)[/.]", paths):
        return "cli"
    return "framework" if re.search(r"description\W+[^\n]*framework", manifests) else "library"


def _topic(fix: Sequence[FilePatch]) -> str:
    """The module that the fix changes most."""
    if not fix:
        return "general"
    path = PurePosixPath(max(fix, key=lambda file: (is_code(file.path), len(file.added))).path)
    plain = ("__init__", "index", "mod", "lib", "main", "src", "source")
    name = next((part for part in (path.stem, *path.parts[-2::-1]) if part not in plain), "core")
    return "-".join(re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)).lower() or "general"
