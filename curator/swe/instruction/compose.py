"""Joins the two sides, from people's words and a task's evidence to its instruction.

What the checker learns from the fix reaches the writer in three forms alone: what the held tests
need, which of the tests' own words must be shown, and a yes or no for each sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from curator.llm import Backend
from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.checker.fairness import guarding_demands, unfair_demands
from curator.swe.instruction.checker.faults import Checker
from curator.swe.instruction.wording import (
    content_words,
    describes_behaviour,
    is_an_order,
    is_shop_talk,
    names_a_means,
    names_a_method,
    speaks_of_the_fix,
    split_names,
)
from curator.swe.instruction.writer.brief import Brief, TargetTest, Words
from curator.swe.instruction.writer.cases import UNNAMED, UNTITLED, CaseWriter
from curator.swe.instruction.writer.draft import Draft
from curator.swe.instruction.writer.layout import instruction, problem_of, statement
from curator.swe.instruction.writer.prose import clean
from curator.swe.instruction.writer.rewrite import restate

ENOUGH_WORDS = 35
"""A model has to keep a third of the authors' words, but no more than these."""
FEWEST_SHARED_WORDS = 2
"""With fewer of the notes' words, a model's text has left the subject."""


def unfair_targets(evidence: Evidence, targets: Sequence[str]) -> list[str]:
    """The tests among `targets` that no instruction could state fairly. Do not require them."""
    checker = Checker(evidence, targets)
    unfair = unfair_demands(checker.held, checker.needs, _telling_words(evidence))
    left_out = {target for demand in unfair for target in demand.targets}
    stated = {each for demand in checker.held.demands for each in demand.targets} - left_out
    # The other targets only fail to load, and would pay for work that does not do the task.
    return [target for target in targets if target in left_out or (left_out and not stated)]


def write_instruction(
    evidence: Evidence,
    words: Words,
    targets: Sequence[TargetTest],
    rules: Sequence[str] = (),
    backend: Backend | None = None,
    open_build_files: Sequence[str] = (),
    passing: Sequence[str] = (),
) -> str:
    """The text of a task's instruction.

    `targets` should hold no unfair one. `rules` are further sentences on the environment, and
    `passing` are the required tests that pass on the unfixed tree.
    """
    checker = Checker(evidence, [target.id for target in targets])
    sieve = _Sieve(checker)
    draft = _draft(words, evidence.changelog, sieve)
    telling = _telling_words(evidence)
    writer = CaseWriter(checker.held, targets, checker.needs, telling)
    guards = guarding_demands(checker.held, passing, telling)
    cases = tuple(writer.cases(guards, sieve.tells, sieve.may_hint))
    if len(cases) - len(guards) == 1 and cases[0].title not in (UNNAMED, UNTITLED):
        draft.offer_title(cases[0].title, sieve.tells)
    brief = Brief(
        draft.title,
        tuple(draft.passages),
        cases,
        checker.needs,
        tuple(rules),
        tuple(open_build_files),
    )
    # A model could only pad a text that is too thin, and so get it past the check.
    if backend and not checker.faults(instruction(brief)):
        restated = _restated(brief, backend, sieve)
        brief = brief if checker.faults(instruction(restated)) else restated
    return instruction(brief).encode(errors="replace").decode()


class _Sieve:
    """Says which sentences to strike. The nearer an author stood to the fix, the more go."""

    def __init__(self, checker: Checker) -> None:
        self._secrets, self._remedy = checker.secrets, checker.remedy
        tests = [each.test for each in checker.held.demands if each.test]
        self._tested = {word for test in tests for word in test.words}

    def tells(self, text: str) -> bool:
        """For an issue's author, a test's name and a model, who speak of behaviour."""
        is_proposal = speaks_of_the_fix(text)
        return is_proposal or self._remedy.is_told_by(text) or any(self._secrets.found_in(text))

    def hints(self, text: str) -> bool:
        """For a title, whose loss costs the most."""
        is_inside = self._remedy.is_hinted_by(text) or self._secrets.names_internals(text)
        return is_inside or names_a_means(text) or self.tells(text)

    def may_hint(self, text: str) -> bool:
        """For the fix's author, who explains the patch to its reviewers."""
        if text.startswith(("```", "~~~")):
            return self.tells(text)
        is_of_the_patch = names_a_method(text) or is_shop_talk(text)
        return is_of_the_patch or self._remedy.is_described_by(text) or self.hints(text)

    def is_on_behaviour(self, sentence: str) -> bool:
        """Commit subjects and orders list the steps of the work, and are left out."""
        quoted = re.findall(r"`(\w+)", sentence)
        is_telling = describes_behaviour(sentence) or not self._tested.isdisjoint(quoted)
        is_whole = sentence.endswith((".", ":", "!", "?")) or not sentence.isascii()
        return (is_telling or is_whole) and not is_an_order(sentence)


def _draft(words: Words, changelog: Sequence[str], sieve: _Sieve) -> Draft:
    draft = Draft()
    draft.offer_title(words.title, sieve.hints)
    for issue in words.issues:
        draft.offer_title(issue.partition("\n")[0], sieve.tells)
        draft.add(issue, sieve.tells)
    draft.add_opening(words.body, sieve.may_hint, sieve.is_on_behaviour)
    for entry in changelog:
        draft.add(entry, sieve.may_hint)
    for message in words.commit_messages:
        if not draft.passages:
            draft.add_opening(message, sieve.may_hint, sieve.is_on_behaviour)
    return draft


def _telling_words(evidence: Evidence) -> frozenset[str]:
    """The words of the tests that the fix has too, so that a solver may need each of them."""
    fixed = (file.new.code_lines[row] for file in evidence.fix for row in file.written_rows)
    tested = (file.after for file in evidence.tests)
    words = (frozenset(re.findall(r"\w+", " ".join(texts))) for texts in (fixed, tested))
    return frozenset.intersection(*words)


def _restated(brief: Brief, backend: Backend, sieve: _Sieve) -> Brief:
    """A model's text is cleaned like anyone's. The authors' words stay if it leaves the subject."""
    answer = restate(brief, backend)
    draft = Draft()
    draft.offer_title(answer.title, sieve.tells)
    draft.offer_title(brief.title, sieve.tells)
    draft.add(answer.body, sieve.tells)
    said = content_words(split_names(" ".join(draft.passages)))
    prose = content_words(split_names(" ".join([brief.title, *brief.passages])))
    notes = content_words(split_names(problem_of(statement(brief))))
    keeps_prose = len(prose & said) >= min(len(prose) / 3, ENOUGH_WORDS)
    if not keeps_prose or len(notes & said) < FEWEST_SHARED_WORDS:
        return brief
    rules = {number: " ".join(clean(rule, sieve.tells)) for number, rule in answer.rules.items()}
    cases = tuple(
        replace(case, remark=rules.get(number) or case.remark)
        for number, case in enumerate(brief.cases, 1)
    )
    return replace(brief, title=draft.title, passages=tuple(draft.passages), cases=cases)
