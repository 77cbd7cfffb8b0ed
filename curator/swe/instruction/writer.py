"""Lays out an instruction. It is handed a brief, and so never the fix."""

import re

from curator.swe.instruction.brief import Brief, Name

UNTITLED = "Change the behaviour described below"
CASES = "## Cases to get right"
NAMES = "## Interface\n\nThe tests rely on these, which the code does not offer in this form yet:"
TEXTS = "## Wording\n\nThe tests look for these in results, output or errors:"
CLOSING = (
    "## Your task\n\n"
    "The repository in your working directory does not behave as described above yet, even where "
    "the text speaks as if it did. Change its source code so that it does, and keep its other "
    "behaviour as it is. Tests that you cannot see will judge the result; changes to tests or to "
    "their configuration do not count."
)


def instruction(brief: Brief) -> str:
    needs = brief.needs
    wording = dict.fromkeys([*needs.errors, *(text.example for text in needs.texts)])
    sections = {
        CASES: brief.cases,
        NAMES: tuple(map(_describe, needs.names)),
        TEXTS: tuple(map(_code, wording)),
    }
    problem = "\n\n".join([f"# {brief.title or UNTITLED}", *brief.passages])
    parts = [re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", problem)]
    for heading, items in sections.items():
        if items:
            parts += [heading, "\n".join(f"- {item}" for item in items)]
    return "\n\n".join([*parts, CLOSING]) + "\n"


def problem_of(text: str, *, with_cases: bool = True) -> str:
    """An instruction without what `instruction` adds to any problem."""
    for heading in (NAMES, TEXTS) if with_cases else (NAMES, TEXTS, CASES):
        text = re.sub(rf"{re.escape(heading)}\n\n(- .*\n)*", "", text)
    return text.partition(CLOSING)[0].replace(UNTITLED, "").replace(CASES, "")


def _describe(name: Name) -> str:
    if not name.signature:
        return f"a new file, {_code(name.path)}"
    owner = f" of {_code(name.owner)}" if name.owner else ""
    return f"{_code(name.signature)}{owner}, in {_code(name.path)}"


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
