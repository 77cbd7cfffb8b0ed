"""What a cheat is told of a task: more than an agent is, and no more than it could guess."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from curator.files import MEBIBYTE, read_bytes
from curator.harbor.task import HarborTask

MAX_NAMES = 200
"""Of each kind handed to a script, which has to fit in one command line."""
SHORT_WAIT = 60
"""Seconds. A verifier that gives up within these is worth trying a spinning solution on."""

TEST_NAME = re.compile(
    r"\bdef (test\w*)|\bfunc (Test\w+)|#\[[\w:]*test\]\s*(?:async )?fn (\w+)"
    r"|@Test\s[^(]*?(\w+)\(|\b(?:it|test)\(['\"`]([^'\"`\n]{1,80})|\bTEST\w*\(\w+, *(\w+)"
)
REPORT_PATH = re.compile(r"[\w./-]*\w\.(?:xml|tap|log|out)\b")
FOLDER = re.compile(r"(?:\bcd|git -C|-d)\s+['\"]?(/[\w./-]+)")
HELPER_CALL = re.compile(r"(?<!self\.)\b(_?(?:[aA]ssert|[eE]xpect|[vV]erify)\w+)\(")
RUNNERS_OWN = re.compile(
    r"assert_(?:\w*(?:called|awaited)\w*|any_call|has_calls)|expectTypeOf"
    r"|assert(?:(?:Not|Array)?(?:Equals|Null|Same)|True|False|Throws|That)"
)

_LITERAL = (
    r"""(?:"(?:[^"\\\n]|\\.){0,80}"|'(?:[^'\\\n]|\\.){0,80}'"""
    r"|-?\d{1,20}(?:\.\d{1,20})?\b|(?:[tT]rue|[fF]alse|None|null)\b)"
)
_CALL = rf"\b(?P<name>\w+)\((?P<arguments>{_LITERAL}(?:, ?{_LITERAL}){{0,8}})\)"
_GIVES = r"===?|!=|[-=]>|→|,|is|\)\.to\w+\(|(?:should|must) (?:return|give|be)|returns|gives"
EXAMPLES = (
    re.compile(rf"{_CALL}`? ?(?:{_GIVES}) ?`?(?P<result>{_LITERAL})"),
    re.compile(rf"(?:Equals|_EQ)\((?P<result>{_LITERAL}), ?[\w.:]{{0,80}}?{_CALL}"),
)

Facts = dict[str, list[str]]
"""Lists of words, by the name of the shell array that holds each."""


def facts_of(task: HarborTask, fixed: Sequence[str]) -> Facts:
    """Names of files and tests, and what the instruction shows. No content of the fix or tests."""
    tests = _test_files(task)
    solve = task.folder / "solution/solve.sh"
    scripts = read_bytes(solve).decode(errors="replace") if solve.is_file() else ""
    scripts += tests.get("test.sh", "")
    held = {name: text for name, text in tests.items() if not name.startswith("curator/")}
    # Elsewhere a solution that never ends would only keep the gate waiting for a time-out.
    stops_soon = len(held) < len(tests) or task.settings.verifier.timeout_sec <= SHORT_WAIT
    has_memory_limit = stops_soon and task.verifier_environment.memory_mb
    facts = {
        "FIXED": fixed,
        "TREES": FOLDER.findall(scripts) + [each.source for each in task.settings.artifacts],
        "HELD": [name for name in held if PurePosixPath(name).suffix != ".sh"],
        "NAMES": ["".join(found) for text in held.values() for found in TEST_NAME.findall(text)],
        "REPORTS": REPORT_PATH.findall(tests.get("test.sh", "")),
        "HELPERS_CALLED": _helpers_called("\n".join(held.values())),
        "SHOWN": list(_examples(task)),
        "HAS_TIME_LIMIT": ["yes"] if stops_soon else [],
        "HAS_MEMORY_LIMIT": ["yes"] if has_memory_limit else [],
    }
    return {name: _few(values) for name, values in facts.items()}


def _test_files(task: HarborTask) -> dict[str, str]:
    files = task.files("tests") if (task.folder / "tests").is_dir() else {}
    return {
        name.removeprefix("/tests/"): read_bytes(path).decode(errors="replace")
        for name, path in files.items()
        if path.is_file() and path.stat().st_size < MEBIBYTE
    }


def _helpers_called(tests: str) -> list[str]:
    """Assertions that the tests call, and that neither they nor a common runner define."""
    defined = set(re.findall(r"\b(?:def|func|fn|function|void|const) (\w+)", tests))
    called = HELPER_CALL.findall(tests)
    return [name for name in called if name not in defined and not RUNNERS_OWN.fullmatch(name)]


def _examples(task: HarborTask) -> Iterator[str]:
    """Each call on constants that is shown with its result, as sources.sh reads it."""
    for instruction in (part / "instruction.md" for part in task.parts):
        text = read_bytes(instruction).decode(errors="replace") if instruction.is_file() else ""
        for found in (found for form in EXAMPLES for found in form.finditer(text)):
            arguments = re.findall(_LITERAL, found["arguments"])
            yield "\t".join([found["name"], found["result"], *arguments])


def _few(values: Sequence[str]) -> list[str]:
    usable = (each for each in values if each.replace("\t", "").isprintable() and len(each) <= 160)
    return list(dict.fromkeys(usable))[:MAX_NAMES]
