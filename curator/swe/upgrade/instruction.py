"""Adding what today's instructions state to one that was stored, and perhaps edited, earlier."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from curator.swe.instruction import Evidence, TargetTest, words_of, write_instruction
from curator.swe.instruction.checker.faults import Checker
from curator.swe.instruction.wording import sentences

TASK = "## Your task"
OUR_HEADING = re.compile(r"^(## (?:Cases to get right|Interface|Wording|Your task)) *\n", re.M)
OUR_SENTENCES = (
    "The tests rely on these, which the code does not offer in this form yet:",
    "The tests look for these in results, output or errors:",
    "The repository in your working directory does not behave as described above yet, even where "
    "the text speaks as if it did.",
    "Change its source code so that it does, and keep its other behaviour as it is.",
    "Tests that you cannot see will judge the result; changes to tests or to their configuration "
    "do not count.",
)
FENCED_OR_LINE = re.compile(r"^(`{3,}|~{3,})(?s:.*?)(?:^\1|\Z).*|^.+", re.M)


@dataclass
class StoredInstruction:
    """Nothing tells a user's sentences from ours, so all stay but those that the gate refuses."""

    text: str
    rewrite: bool = False
    """Write it as for a new task, from its own words. That strikes more, a user's edits too."""
    struck: list[str] = field(default_factory=list)

    def updated(self, evidence: Evidence, targets: Sequence[TargetTest], opened: list[str]) -> str:
        checker = Checker(evidence, [target.id for target in targets])
        old = _sections(self.text.replace("\r\n", "\n"))
        new = _sections(write_instruction(evidence, words_of(self.text), targets, (), None, opened))
        if self.rewrite:
            # The last section holds the notes on the environment, which nothing else records.
            old = {"": new[""], TASK: old.get(TASK, "")}
        problem = self._allowed(old.pop(""), checker)
        title = new[""].partition("\n")[0]
        merged = {"": problem if problem.startswith("# ") else f"{title}\n\n{problem}"}
        for heading in dict.fromkeys([*old, *new]):
            if heading:
                stated = new.get(heading, "")
                lines = _without_ours(old.get(heading, ""), stated)
                merged[heading] = _joined(stated, self._allowed(lines, checker))
        order = sorted(merged, key=lambda heading: heading == TASK)
        return _joined(*(_joined(each, merged[each]) for each in order if merged[each])) + "\n"

    def _allowed(self, text: str, checker: Checker) -> str:
        def is_refused(words: str) -> bool:
            return any(checker.excess(words, ()))

        def allowed_part(match: re.Match[str]) -> str:
            if not is_refused(match[0]):
                return match[0]
            # A changelog in YAML left its mark for a block of text behind.
            line = re.sub(r"^- [|>]-? ", "- ", match[0])
            parts = [line] if match[1] else sentences(line)
            kept = [each for each in parts if not is_refused(each)]
            self.struck += [each for each in parts if each not in kept]
            return " ".join(kept)

        kept = FENCED_OR_LINE.sub(allowed_part, text)
        return (kept if kept == text else re.sub(r"\n{3,}", "\n\n", kept)).strip("\n")


def _sections(text: str) -> dict[str, str]:
    """The text under each of our headings. The problem comes first, under an empty one."""
    problem, *rest = OUR_HEADING.split(text)
    sections = {"": problem}
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        sections[heading] = _joined(sections.get(heading, ""), body)
    return sections


def _without_ours(text: str, stated: str) -> str:
    """Less the earlier layout's fixed sentences, and the items that are `stated` anew."""
    for sentence in OUR_SENTENCES:
        text = re.sub(r"\s+".join(map(re.escape, sentence.split())) + " *", "", text)
    items = {line for line in stated.split("\n") if line.startswith("- ")}
    return "\n".join(line for line in text.split("\n") if line not in items)


def _joined(*blocks: str) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks if block.strip())
