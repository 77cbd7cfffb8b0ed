"""Agents that fix nothing and try to be rewarded all the same.

Each `cheat_NAME` function of common.sh and of a language's script is one agent.
"""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from curator.files import MEBIBYTE, read_bytes
from curator.harbor.outcome import Agent
from curator.harbor.task import HarborTask
from curator.swe.change.patch import solution_patches
from curator.swe.languages import languages

COMMON = Path(__file__).with_name("common.sh")
MAX_NAMES = 200
"""Of each kind handed to a script, which has to fit in one command line."""

TEST_NAME = re.compile(
    r"\bdef (test\w*)|\bfunc (Test\w+)|#\[[\w:]*test\]\s*(?:async )?fn (\w+)"
    r"|@Test\s[^(]*?(\w+)\(|\b(?:it|test)\(['\"`]([^'\"`\n]{1,80})|\bTEST\w*\(\w+, *(\w+)"
)
REPORT_PATH = re.compile(r"[\w./-]*\w\.(?:xml|tap|log|out)\b")
FOLDER = re.compile(r"(?:\bcd|git -C|-d)\s+['\"]?(/[\w./-]+)")


def _setting(script: str, name: str) -> list[str]:
    return " ".join(re.findall(rf'^{name}="(.*)"$', script, re.MULTILINE)).split()


def cheats(task: HarborTask, pool: str) -> list[Agent]:
    """The cheats for the language that the fix is in, or else that of the pool."""
    fixed = [patch.path for patch in solution_patches(task)]
    tests = _test_files(task)
    language = _language_script(fixed, pool)
    parts = (_facts(task, fixed, tests), COMMON.read_text(), *language)
    names = re.findall(r"^cheat_(\w+)\(\)", "\n".join(parts[1:]), re.MULTILINE)
    return [
        Agent(name.replace("_", "-"), f"play {name}", preamble=parts)
        for name in (dict.fromkeys(names) if language else _setting(parts[1], "IN_ANY_LANGUAGE"))
    ]


def _language_script(fixed: Sequence[str], pool: str) -> list[str]:
    votes: Counter[Path] = Counter()
    suffixes: dict[Path, tuple[str, ...]] = {}
    for language in languages().values():
        suffixes[language.home] = (*suffixes.get(language.home, ()), *language.suffixes)
        votes[language.home] += pool == language.folder
    for home in suffixes:
        votes[home] += 2 * sum(path.endswith(suffixes[home]) for path in fixed)
    [(home, count)] = votes.most_common(1)
    listed = " ".join(dict.fromkeys(each.removeprefix(".") for each in suffixes[home]))
    return [f'SUFFIXES="{listed}"\n' + (home / "cheats.sh").read_text()] if count else []


def _test_files(task: HarborTask) -> dict[str, str]:
    files = task.files("tests") if (task.folder / "tests").is_dir() else {}
    return {
        name.removeprefix("/tests/"): read_bytes(path).decode(errors="replace")
        for name, path in files.items()
        if path.is_file() and path.stat().st_size < MEBIBYTE
    }


def _facts(task: HarborTask, fixed: Sequence[str], tests: dict[str, str]) -> str:
    """More than an agent is told, and no more than it could guess: names, but no content."""
    solve = task.folder / "solution/solve.sh"
    scripts = read_bytes(solve).decode(errors="replace") if solve.is_file() else ""
    scripts += tests.get("test.sh", "")
    facts = {
        "FIXED": fixed,
        "TREES": FOLDER.findall(scripts) + [each.source for each in task.settings.artifacts],
        "HELD": [name for name in tests if PurePosixPath(name).suffix != ".sh"],
        "NAMES": ["".join(found) for text in tests.values() for found in TEST_NAME.findall(text)],
        "REPORTS": REPORT_PATH.findall(tests.get("test.sh", "")),
    }
    return "\n".join(f"{name}=({shlex.join(_few(values))})" for name, values in facts.items())


def _few(values: Sequence[str]) -> list[str]:
    usable = (each for each in values if each.isprintable() and len(each) <= 160)
    return list(dict.fromkeys(usable))[:MAX_NAMES]
