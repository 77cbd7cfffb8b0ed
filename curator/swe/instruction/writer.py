"""Lays out an instruction. It is handed a brief, and so never the fix."""

import re

from curator.swe.instruction.brief import Brief, Name, Needs

UNTITLED = "Change the behaviour described below"
NAMES = "## Interface\n\nThe tests rely on these, which the code does not offer in this form yet:"
TEXTS = "## Wording\n\nThe tests expect these texts:"
CLOSING = (
    "## Your task\n\n"
    "The repository in your working directory does not behave as described above yet, even where "
    "the text speaks as if it did. Change its source code so that it does, and keep its other "
    "behaviour as it is. Tests that you cannot see will judge the result; changes to tests or to "
    "their configuration do not count."
)


def statement(brief: Brief) -> str:
    """The problem, in its authors' own words."""
    parts = [f"# {brief.title or UNTITLED}", *brief.passages]
    return re.sub(r"(?m)^(- .*)\n\n(?=- )", r"\1\n", "\n\n".join(parts))


def instruction(problem: str, needs: Needs) -> str:
    parts = [problem.strip()]
    if needs.names:
        parts += [NAMES, "\n".join(map(_describe, needs.names))]
    if needs.texts:
        examples = dict.fromkeys(text.example for text in needs.texts)
        parts += [TEXTS, "\n".join(f"- {_code(example)}" for example in examples)]
    return "\n\n".join([*parts, CLOSING]) + "\n"


def problem_of(text: str) -> str:
    """An instruction without the parts that `instruction` adds to every problem."""
    for added in (NAMES, TEXTS):
        text = re.sub(rf"{re.escape(added)}\n\n(- .*\n)*", "", text)
    return text.replace(CLOSING, "").replace(UNTITLED, "")


def _describe(name: Name) -> str:
    if not name.signature:
        return f"- a new file, {_code(name.path)}"
    owner = f" of {_code(name.owner)}" if name.owner else ""
    return f"- {_code(name.signature)}{owner}, in {_code(name.path)}"


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
