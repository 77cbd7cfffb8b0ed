"""Choosing from a suite that is too long to run whole, by what the submitted patch touches."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import PurePosixPath

from curator.swe.verifier.job import Job
from curator.swe.verifier.spec import Part
from curator.swe.verifier.work import FileEdit

SUITE_SECONDS = 60
"""What a passing solution spends on the suite, as measured with the reference fix."""
WORD = re.compile(rb"[A-Za-z_]\w{2,}")
DEFINED_WEIGHT = 4
MOST_EDITS = 200


def choose_parts(parts: Sequence[Part], edits: Sequence[FileEdit], job: Job) -> list[Part]:
    """As many as there is time for. Each touched file in turn picks the part closest to it."""
    if sum(part.cost.seconds for part in parts) <= SUITE_SECONDS:
        return list(parts)
    mentions = [_words_of(part, job) for part in parts]
    spread = Counter(word for words in mentions for word in words)

    def ranked(edit: FileEdit) -> list[int]:
        touched = _touched_words(edit)
        scores = [
            sum(weight / spread[word] for word, weight in touched.items() if word in words)
            for words in mentions
        ]
        return sorted(range(len(parts)), key=lambda index: -scores[index])

    rankings = [ranked(edit) for edit in edits[:MOST_EDITS]] or [list(range(len(parts)))]
    first_choices = {ranking[0] for ranking in rankings[:3]}
    chosen: list[Part] = []
    room = float(SUITE_SECONDS)
    for index in dict.fromkeys(index for turn in zip_longest(*rankings) for index in turn):
        if parts[index].cost.seconds <= room or index in first_choices:
            chosen.append(parts[index])
            room -= parts[index].cost.seconds
    return chosen


def _words_of(part: Part, job: Job) -> set[bytes]:
    """A unit is a file, or a folder that stands for the files in it."""
    words: set[bytes] = set()
    for unit in part.units:
        inside = [f"{unit}/{file.name}" for file in (job.tree / unit).glob("*")]
        for path in (unit, *inside):
            words |= _path_words(path) | set(WORD.findall(job.read(path)))
    return words


def _path_words(path: str) -> set[bytes]:
    place = PurePosixPath(path)
    names = f"{place.parent.name} {place.stem}".encode(errors="replace")
    return {*WORD.findall(names), *re.findall(rb"[A-Za-z]{3,}", names)}


def _touched_words(edit: FileEdit) -> dict[bytes, int]:
    """The words of changed lines. The file's name, and the definitions around them, weigh more."""
    before, after = edit.before.splitlines(), edit.content.splitlines()
    words: dict[bytes, int] = {}
    defined = _path_words(edit.path)
    for lines, others in ((before, after), (after, before)):
        for line, headings in _differing(lines, others):
            words |= dict.fromkeys(WORD.findall(line), 1)
            defined.update(word for each in headings for word in WORD.findall(each))
    return words | dict.fromkeys(defined, DEFINED_WEIGHT)


def _differing(lines: list[bytes], others: list[bytes]) -> Iterator[tuple[bytes, list[bytes]]]:
    """Each line that `others` lacks in the same block, with the less indented lines above it."""
    known = Counter((line, tuple(above)) for line, above in _outlined(others))
    for line, above in _outlined(lines):
        known[line, tuple(above)] -= 1
        if known[line, tuple(above)] < 0:
            yield line, above


def _outlined(lines: list[bytes]) -> Iterator[tuple[bytes, list[bytes]]]:
    indents: list[int] = []
    above: list[bytes] = []
    for line in filter(WORD.search, lines):
        indent = len(line) - len(line.lstrip())
        while indents and indents[-1] >= indent:
            del indents[-1], above[-1]
        yield line, above[:3]
        indents.append(indent)
        above.append(line)
