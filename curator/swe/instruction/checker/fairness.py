"""Decides which of the tests' demands an instruction has room for, and can fairly state."""

import re
from collections.abc import Iterator, Sequence

from curator.swe.instruction.writer.brief import Needs
from curator.swe.instruction.writer.demands import HeldTests, TargetDemand
from curator.swe.instruction.writer.examples import listing_of, listing_of_data, new_cases

EXAMPLES_LIMIT = 24_000
"""Characters, for all the examples of an instruction."""
GUARDS_LIMIT = 8_000
"""Further characters, for the examples that hold on the unfixed tree."""


def unfair_demands(held: HeldTests, needs: Needs, telling: frozenset[str]) -> list[TargetDemand]:
    """Those with data that cannot be shown, that do not fit, or that test private helpers."""
    fair = [each for each in held.demands if not any(file.is_binary for file in each.data)]
    private = _avoidable_private_names(held, needs)
    fair = [each for each in fair if private.isdisjoint(_words(each))] or fair
    sizes = {each: dict(_sizes(each, telling)) for each in fair}
    shown: dict[object, int] = {}
    for each in sorted(fair, key=lambda each: sum(sizes[each].values())):
        if sum((shown | sizes[each]).values()) > EXAMPLES_LIMIT:
            fair.remove(each)
        else:
            shown |= sizes[each]
    return [each for each in held.demands if each not in fair]


def guarding_demands(
    held: HeldTests, passing: Sequence[str], telling: frozenset[str]
) -> list[TargetDemand]:
    """New checks that pass on the unfixed tree. A solver could break one without knowing of it."""
    found = []
    room = GUARDS_LIMIT
    for each in held.demands_that_hold(passing):
        size = sum(size for _, size in _sizes(each, telling))
        if each.test and (not each.test.earlier or new_cases(each.test)) and size <= room:
            found.append(each)
            room -= size
    return found


def _avoidable_private_names(held: HeldTests, needs: Needs) -> set[str]:
    """The fix's private names, but for those without which a whole test file fails to load."""
    names = {word for name in needs.names for word in name.required if re.match("_(?!_)", word)}
    for part in held.parts:
        if part.source.file.is_typed or not part.titles:
            names -= part.words
    return names


def _words(demand: TargetDemand) -> frozenset[str]:
    return demand.test.words if demand.test else frozenset()


def _sizes(demand: TargetDemand, telling: frozenset[str]) -> Iterator[tuple[object, int]]:
    for part in (*demand.support, *([demand.test] if demand.test else [])):
        yield part, len(listing_of(part, telling).text)
    for file in demand.data:
        yield file, len(listing_of_data(file).text)
