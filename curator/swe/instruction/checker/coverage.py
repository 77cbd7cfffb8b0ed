"""Finds the target tests of which an instruction says nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from curator.swe.instruction.wording import content_words, split_names
from curator.swe.instruction.writer.demands import PLACEHOLDER, TargetDemand


def uncovered(text: str, demands: Sequence[TargetDemand]) -> Iterator[str]:
    """A test is covered by most of the words that set its title apart, or by a new line of it."""
    said = content_words(split_names(text))
    code = "".join(text.split()).replace("'", '"')
    tests = [each.test for each in demands if each.test and each.test.is_changed]
    titles = {
        test: content_words(split_names(PLACEHOLDER.sub(" ", " ".join(test.titles))))
        for test in tests
    }
    uses = Counter(word for words in titles.values() for word in words)
    for test, words in titles.items():
        own = {word for word in words if uses[word] == 1} or words
        if 2 * len(own & said) >= len(own):
            continue
        rows = test.source.file.new_rows.intersection(test.rows)
        lines = (test.source.code(range(row, row + 1)) for row in rows)
        if not any(line in code for line in lines if len(re.findall(r"\w+", line)) > 1):
            yield f"{test.titles[0]} in {test.source.file.path}"
