"""The checks behind `test_instruction`."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from curator.contract import BadInput
from curator.files import MEBIBYTE, read_text
from curator.swe.instruction.checker.coverage import uncovered
from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.checker.leaks import Secrets
from curator.swe.instruction.checker.needs import find_needs
from curator.swe.instruction.checker.remedy import Remedy
from curator.swe.instruction.checker.task_folder import read_evidence
from curator.swe.instruction.checker.usage import Usage
from curator.swe.instruction.pointers import CODE, pointers_in
from curator.swe.instruction.wording import (
    DEBRIS_LINE,
    TOOL_TAG,
    content_words,
    is_housekeeping,
    sentences,
)
from curator.swe.instruction.writer.demands import HeldTests
from curator.swe.instruction.writer.layout import GRADING_RULES, problem_of
from curator.swe.instruction.writer.prose import blocks

FEWEST_WORDS = 5
LONGEST_CHORE = 5
"""In words. A longer sentence about tests or formatting may well be the task itself."""

# Saying where to look is worth one more word.
_NAMES_CODE = re.compile(r"`\w|[a-z]_[a-z]|[a-z]{2}[A-Z]|\w\(\)")
_TOOLING = re.compile(r"ruff|lint|format|review|fixup|wip|typo|changelog|mypy|prettier", re.I)

FaultKind = Literal[
    "leak", "remedy", "pointer", "unnamed", "unstated", "uncovered", "untold", "thin", "debris"
]


@dataclass(frozen=True)
class InstructionFault:
    kind: FaultKind
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def instruction_faults(task_folder: Path) -> list[InstructionFault]:
    """What is wrong with a task's instruction, or with that of each of its steps."""
    settings = task_folder / "task.toml"
    commits = re.findall(r"\b[0-9a-f]{40}\b", read_text(settings)) if settings.is_file() else []
    steps = sorted(task_folder.glob("steps/*/instruction.md"))
    if steps:
        return list(_faults_of_steps(task_folder, steps, commits))
    text = _read(task_folder / "instruction.md")
    targets = _targets_of(task_folder)
    faults = Checker(read_evidence(task_folder), targets).faults(text, commits)
    if targets is not None:
        flowed = " ".join(text.split())
        untold = (rule for rule in GRADING_RULES if rule not in flowed)
        faults += [InstructionFault("untold", f"a rule of the grader: {rule}") for rule in untold]
    return faults


def _faults_of_steps(
    folder: Path, steps: Sequence[Path], commits: Sequence[str]
) -> Iterator[InstructionFault]:
    """A step may rely on what the others said, and a short one on the steps before it."""
    whole = "\n\n".join(map(_read, steps))
    for step in steps:
        checker = Checker(read_evidence(folder, step.parent), None)
        for fault in (*checker.excess(_read(step), commits), *checker.omissions(whole)):
            yield replace(fault, detail=f"step {step.parent.name}: {fault.detail}")


def _read(path: Path) -> str:
    return read_text(path, MEBIBYTE).replace("\r\n", "\n")


def _targets_of(folder: Path) -> list[str] | None:
    """The fail-to-pass tests, where the task has our verifier."""
    path = folder / "tests/spec.json"
    try:
        spec = json.loads(read_text(path, 64 * MEBIBYTE)) if path.is_file() else None
    except ValueError as error:
        raise BadInput(f"{path}: not valid JSON: {error}") from None
    if isinstance(spec, dict) and {"format", "held", "fail_to_pass"} <= spec.keys():
        return list(spec["fail_to_pass"])
    return None


class Checker:
    """Judges texts as instructions for one task. `targets` is None where they are not known."""

    def __init__(self, evidence: Evidence, targets: Sequence[str] | None) -> None:
        self.held = HeldTests(evidence.tests, targets)
        self.needs = find_needs(evidence, Usage(evidence.tests, self.held.parts, self.held.demands))
        self.secrets = Secrets(evidence, self.needs)
        self.remedy = Remedy(evidence, self.needs)
        self._test_code = "\n".join(line for file in evidence.tests for line in file.new.code_lines)
        self._tree_is_whole = evidence.tree_is_whole

    def faults(self, text: str, commits: Sequence[str] = ()) -> list[InstructionFault]:
        return [*self.excess(text, commits), *self.omissions(text)]

    def excess(self, text: str, commits: Sequence[str]) -> Iterator[InstructionFault]:
        """What a text holds and should not."""
        for leak in self.secrets.found_in(text):
            yield InstructionFault("leak", leak)
        prose = [block for block, is_code in blocks(problem_of(text)) if not is_code]
        for pointer in pointers_in(text, commits):
            # In an example it can be the very input that is tested.
            is_data = pointer in self._test_code and pointer not in "\n".join(prose)
            if not is_data:
                detail = f"{pointer} leads to the pull request or its history"
                yield InstructionFault("pointer", detail)
        for sentence in (each for block in prose for each in sentences(block)):
            if self.remedy.is_told_by(sentence) and not any(self.secrets.found_in(sentence)):
                yield InstructionFault("remedy", f"tells how the fix works: {sentence}")
        for debris in _debris(text, prose):
            yield InstructionFault("debris", f"is left over from the pull request: {debris}")

    def omissions(self, text: str) -> Iterator[InstructionFault]:
        """What a text lacks."""
        words = set(re.findall(r"[\w$]+", text))
        names = {word: name for name in self.needs.names for word in name.required}
        for word, name in names.items():
            if word not in words:
                detail = f"the tests use {word}, which is new in {name.path}"
                yield InstructionFault("unnamed", detail)
        flowed = " ".join(text.split())
        for wanted in (words for each in self.needs.texts for words in each.required):
            if " ".join(wanted.split()) not in flowed:
                yield InstructionFault("unstated", f"the tests expect the text {wanted!r}")
        if self._tree_is_whole:
            for error in self.needs.errors:
                if error not in words:
                    yield InstructionFault("unstated", f"the tests expect the error {error}")
            for test in uncovered(text, self.held.demands):
                yield InstructionFault("uncovered", f"nothing says what {test} demands")
        yield from _thinness(re.sub(r"<!--.*?(-->|\Z)", "", text, flags=re.S))


def _debris(text: str, prose: Sequence[str]) -> Iterator[str]:
    outside_code = CODE.sub("", text)
    yield from TOOL_TAG.findall(outside_code)
    yield from re.findall(rf"^(?:{DEBRIS_LINE})$", outside_code, re.M | re.I)
    for block in prose:
        is_short = len(block.lstrip("-* ").split()) <= LONGEST_CHORE and block[0] != "#"
        is_chore = is_short and is_housekeeping(block) and _TOOLING.search(block)
        if is_chore or re.match(r"- [|>]-? ", block):
            yield block[:80]


def _thinness(text: str) -> Iterator[InstructionFault]:
    problem = problem_of(text).strip()
    count = len(content_words(problem)) + bool(_NAMES_CODE.search(problem))
    if count < FEWEST_WORDS:
        detail = f"too few words say what is wanted ({count}, not {FEWEST_WORDS} or more)"
        yield InstructionFault("thin", detail)
        return
    title, _, body = problem.partition("\n")
    is_title = title.startswith("#") or (title.isascii() and len(title) < 80 and title[-1] != ".")
    if is_title and content_words(body) <= content_words(title) and "```" not in body:
        yield InstructionFault("thin", "a title and nothing else")
