"""Gathers the prose of an instruction from several texts."""

import re

from curator.swe.instruction.wording import content_words, is_of_other_work
from curator.swe.instruction.writer.prose import TEXT_LIMIT, Judge, blocks, clean

PROBLEM_LIMIT = 12_000
OPENING_PARAGRAPHS = 2

_LONGEST_TITLE = 150
_NOT_PROSE = ("**", "```", "~~~")
_AND_TESTS = re.compile(r",? (?:and|with|\+) (?:add )?(?:unit |regression )?(?:tests?|docs)$")
_COMMIT_TYPE = re.compile(
    r"^(- )?(?:fix|feat|chore|refactor|perf|bug|bugfix)(?:\(([^()]*)\))?!?: *", re.IGNORECASE
)


class Draft:
    """Cleaned prose, without what has been said already."""

    def __init__(self) -> None:
        self.title = ""
        self.passages: list[str] = []
        self._said: list[set[str]] = []
        self._room = PROBLEM_LIMIT

    def offer_title(self, text: str, gives_away: Judge) -> None:
        """The first that is fit becomes the title."""
        for block in clean(_without_commit_type(_AND_TESTS.sub("", text)), gives_away)[:1]:
            title = block.removeprefix("- ").strip("*").removesuffix(".")
            if not self.title and len(title) <= _LONGEST_TITLE and self._is_news(title, 1):
                self.title = title

    def add(self, text: str, gives_away: Judge, is_wanted: Judge = bool) -> None:
        for block in clean(_without_commit_type(text), gives_away, is_wanted):
            block = _without_commit_type(block)
            if len(block) <= self._room and self._is_news(block, 2):
                self.passages.append(block)
                self._room -= len(block)

    def add_opening(self, text: str, gives_away: Judge, is_wanted: Judge) -> None:
        """A fix's author gives the symptom first, and goes on to the cure and its history."""
        text = text.replace("\r\n", "\n")
        if is_squashed := bool(re.match(r"\* .*(\n\n|\n?\Z)", text)):
            text = re.split(r"\n\n\* ", text[2:], maxsplit=1)[0]
        if is_of_other_work(text):
            return
        text = text.partition("\n")[2] if is_squashed else text
        if not re.search(r"^(#+ |\*\*)", text, re.MULTILINE):
            text = _first_paragraphs(text)
        self.add(text, gives_away, is_wanted)

    def _is_news(self, block: str, fewest_words: int) -> bool:
        meaning = content_words(block)
        if block.startswith(_NOT_PROSE):
            is_new = block not in self.passages
        else:
            is_new = len(meaning) >= fewest_words and not any(meaning <= old for old in self._said)
        if is_new:
            self._said.append(meaning)
        return is_new


def _first_paragraphs(text: str) -> str:
    """With the listings and lists among them."""
    kept = []
    left = OPENING_PARAGRAPHS
    for block, is_code in blocks(text[:TEXT_LIMIT]):
        left -= not is_code and block.endswith((".", ":")) and not block.startswith(("- ", "* "))
        if left < 0:
            break
        kept.append(block)
    return "\n\n".join(kept)


def _without_commit_type(text: str) -> str:
    """`fix(parser): text` becomes `parser: text`."""
    return _COMMIT_TYPE.sub(lambda m: (m[1] or "") + (f"{m[2]}: " if m[2] else ""), text)
