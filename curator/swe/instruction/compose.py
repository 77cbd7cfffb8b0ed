"""From people's words and a task's folder to its instruction.md.

The fix is consulted twice, and both times outside the writer: to find the declarations that the
held tests need, and to strike the sentences that would give it away.
"""

import re
from collections.abc import Callable
from pathlib import Path

from curator.swe.instruction import writer
from curator.swe.instruction.brief import Brief, Needs, Words
from curator.swe.instruction.evidence import read_evidence
from curator.swe.instruction.leaks import Secrets
from curator.swe.instruction.needs import find_needs
from curator.swe.instruction.prose import clean
from curator.swe.instruction.wording import content_words

PROBLEM_LIMIT = 12_000
_COMMIT_TYPE = re.compile(r"^(- )?(fix|feat|chore|refactor|perf|bug|bugfix)!?: *", re.IGNORECASE)


def add_instruction(folder: Path, words: Words, backend: object = None) -> None:
    """Write instruction.md, given the folder's archive, bug.patch and fix.patch."""
    evidence = read_evidence(folder)
    needs = find_needs(evidence)
    secrets = Secrets(evidence, needs)
    brief = _brief(words, evidence.changelog, needs, lambda text: any(secrets.found_in(text)))
    text = writer.instruction(writer.statement(brief), needs)
    (folder / "instruction.md").write_bytes(text.encode(errors="replace"))


def _brief(
    words: Words, changelog: list[str], needs: Needs, gives_away: Callable[[str], bool]
) -> Brief:
    sources = [*words.issues, words.title, words.body, *changelog, *words.commit_messages]
    passages: list[str] = []
    said: list[set[str]] = []
    room = PROBLEM_LIMIT
    for source in sources:
        for block in clean(source, gives_away):
            block = _COMMIT_TYPE.sub(r"\1", block)
            meaning = content_words(block)
            is_prose = not block.startswith(("**", "```", "~~~"))
            repeats = any(meaning <= each for each in said) if is_prose else block in passages
            if meaning and not repeats and len(block) <= room:
                passages.append(block)
                said.append(meaning)
                room -= len(block)
    title = ""
    if passages and len(passages[0]) <= 150 and not passages[0].startswith(("**", "```", "~~~")):
        title = passages.pop(0).removeprefix("- ")
    return Brief(title, tuple(passages), needs)
