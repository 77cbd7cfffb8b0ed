"""The checks behind `test_instruction`."""

import re
from pathlib import Path

from curator.files import MEBIBYTE, read_text
from curator.swe.instruction.brief import Needs
from curator.swe.instruction.evidence import read_evidence
from curator.swe.instruction.leaks import Secrets
from curator.swe.instruction.needs import find_needs
from curator.swe.instruction.pointers import pointers_in
from curator.swe.instruction.wording import content_words
from curator.swe.instruction.writer import problem_of

FEWEST_WORDS = 5
FEWEST_OWN_WORDS = 4
# Saying where to look is worth one more word.
_NAMES_CODE = re.compile(r"`\w|[a-z]_[a-z]|[a-z]{2}[A-Z]|\w\(\)")


def instruction_faults(task_folder: Path) -> list[str]:
    """Each fault as `kind: detail`. The kinds: leak, pointer, unnamed, unstated and thin."""
    text = read_text(task_folder / "instruction.md", MEBIBYTE).replace("\r\n", "\n")
    settings = task_folder / "task.toml"
    commits = re.findall(r"\b[0-9a-f]{40}\b", read_text(settings)) if settings.is_file() else []
    evidence = read_evidence(task_folder)
    needs = find_needs(evidence)
    return faults_of(text, needs, Secrets(evidence, needs), commits)


def faults_of(text: str, needs: Needs, secrets: Secrets, commits: list[str]) -> list[str]:
    faults = [f"leak: {leak}" for leak in secrets.found_in(text)]
    for pointer in pointers_in(text, commits):
        faults.append(f"pointer: {pointer} leads to the pull request or its history")
    words = set(re.findall(r"[\w$]+", text))
    missing = {word: name for name in needs.names for word in name.required if word not in words}
    for word, name in missing.items():
        faults.append(f"unnamed: the tests use {word}, which is new in {name.path}")
    flowed = " ".join(text.split())
    for wanted in needs.texts:
        if " ".join(wanted.required.split()) not in flowed:
            faults.append(f"unstated: the tests expect the text {wanted.required!r}")
    return faults + _thinness(re.sub(r"<!--.*?(-->|\Z)", "", text, flags=re.S))


def _thinness(text: str) -> list[str]:
    """What the tests say of themselves can fill out a statement, but cannot stand in for one."""
    for with_cases, fewest in ((False, FEWEST_OWN_WORDS), (True, FEWEST_WORDS)):
        problem = problem_of(text, with_cases=with_cases)
        count = len(content_words(problem)) + bool(_NAMES_CODE.search(problem))
        if count < fewest:
            return [f"thin: too few words say what is wanted ({count}, not {fewest} or more)"]
    return []
