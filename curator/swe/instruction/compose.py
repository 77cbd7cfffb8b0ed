"""From people's words and a task's folder to its instruction.md.

The fix is consulted twice, and both times outside the writer: to find the declarations that the
held tests need, and to strike the sentences that would give it away.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from curator.llm import Backend
from curator.swe.instruction import writer
from curator.swe.instruction.brief import Brief, Words
from curator.swe.instruction.evidence import read_evidence
from curator.swe.instruction.faults import faults_of
from curator.swe.instruction.leaks import Secrets
from curator.swe.instruction.needs import find_needs
from curator.swe.instruction.prose import clean
from curator.swe.instruction.rewrite import restate
from curator.swe.instruction.usage import described_cases
from curator.swe.instruction.wording import content_words, tells_of_the_patch

PROBLEM_LIMIT = 12_000
ENOUGH_WORDS = 35
"""Past this, commit messages add more noise than meaning."""
BARE_WORDS = 20
"""Below this, and for a new interface, what the tests say of themselves is added."""
MOST_CASES = 12

_LONGEST_TITLE = 150
_NOT_PROSE = ("**", "```", "~~~")
_COMMIT_TYPE = re.compile(
    r"^(- )?(?:fix|feat|chore|refactor|perf|bug|bugfix)(?:\(([^()]*)\))?!?: *", re.IGNORECASE
)


def add_instruction(folder: Path, words: Words, backend: Backend | None = None) -> None:
    """Write instruction.md, given the folder's archive, bug.patch and fix.patch."""
    evidence = read_evidence(folder)
    needs = find_needs(evidence)
    secrets = Secrets(evidence, needs)
    draft = _Draft(secrets)
    draft.add_title(words.title, *(issue.partition("\n")[0] for issue in words.issues))
    for issue in words.issues:
        draft.add(issue, may_hint=True)
    draft.add(words.body)
    for entry in evidence.changelog:
        draft.add(entry, may_hint=True)
    if draft.words < ENOUGH_WORDS:
        for message in words.commit_messages:
            draft.add(message, fewest_words=3)
    is_bare = draft.words < (2 * ENOUGH_WORDS if needs.names else BARE_WORDS)
    cases = draft.cases(described_cases(evidence.tests)) if is_bare else ()
    brief = Brief(draft.title, tuple(draft.passages), cases, needs)
    # A model could only pad a text that is too thin, and so get it past the check.
    if backend and not faults_of(writer.instruction(brief), needs, secrets, []):
        brief = _restated(brief, backend, secrets) or brief
    (folder / "instruction.md").write_bytes(writer.instruction(brief).encode(errors="replace"))


def _restated(brief: Brief, backend: Backend, secrets: Secrets) -> Brief | None:
    """A model's text is cleaned and checked like anyone's, and has to stay on the subject."""
    title, body = restate(brief, backend)
    draft = _Draft(secrets)
    draft.add_title(title, brief.title)
    draft.add(body)
    result = replace(brief, title=draft.title, passages=tuple(draft.passages))
    before = content_words(" ".join([brief.title, *brief.passages]))
    kept = before & content_words(" ".join(result.passages))
    is_faithful = len(kept) >= min(len(before) / 3, ENOUGH_WORDS)
    is_sound = not faults_of(writer.instruction(result), brief.needs, secrets, [])
    return result if is_faithful and is_sound else None


class _Draft:
    """Gathers cleaned prose, leaving out what has been said already."""

    def __init__(self, secrets: Secrets) -> None:
        self.title = ""
        self.passages: list[str] = []
        self._secrets = secrets
        self._said: list[set[str]] = []
        self._room = PROBLEM_LIMIT

    @property
    def words(self) -> int:
        return len(set().union(*self._said))

    def add_title(self, *choices: str) -> None:
        for choice in choices:
            for block in clean(choice, self._leaks)[:1]:
                title = _without_commit_type(block).removeprefix("- ").strip("*")
                if not self.title and len(title) <= _LONGEST_TITLE and self._is_news(title, 1):
                    self.title = title

    def add(self, text: str, *, may_hint: bool = False, fewest_words: int = 1) -> None:
        """Issues and changelogs speak for users, so only an outright leak is struck there."""
        text = _without_commit_type(text)
        for block in clean(text, self._leaks if may_hint else self._hints):
            block = _without_commit_type(block)
            if len(block) <= self._room and self._is_news(block, fewest_words):
                self.passages.append(block)
                self._room -= len(block)

    def cases(self, remarks: Iterable[str]) -> tuple[str, ...]:
        cases: list[str] = []
        for remark in remarks:
            case = " ".join(clean(remark, self._hints)).removeprefix("- ")
            if len(cases) < MOST_CASES and "\n" not in case and self._is_news(case, 3):
                cases.append(case)
        return tuple(cases)

    def _is_news(self, block: str, fewest_words: int) -> bool:
        meaning = content_words(block)
        if block.startswith(_NOT_PROSE):
            is_new = block not in self.passages
        else:
            is_new = len(meaning) >= fewest_words and not any(meaning <= old for old in self._said)
        if is_new:
            self._said.append(meaning)
        return is_new

    def _leaks(self, text: str) -> bool:
        return any(self._secrets.found_in(text))

    def _hints(self, text: str) -> bool:
        return self._leaks(text) or self._secrets.names_internals(text) or tells_of_the_patch(text)


def _without_commit_type(text: str) -> str:
    """`fix(parser): text` becomes `parser: text`."""
    return _COMMIT_TYPE.sub(lambda m: (m[1] or "") + (f"{m[2]}: " if m[2] else ""), text)
