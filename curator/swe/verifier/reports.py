"""Test results, and the reward that they earn."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

PASSED, SKIPPED, FAILED = "passed", "skipped", "failed"
BEST_FIRST = (PASSED, SKIPPED, FAILED)


class Result(NamedTuple):
    id: str
    status: str
    seconds: float = 0.0


def worst_of_each(results: Iterable[Result]) -> dict[str, Result]:
    """One result an id: the worst status, and all the time spent."""
    merged: dict[str, Result] = {}
    for result in results:
        earlier = merged.get(result.id, Result(result.id, PASSED))
        status = max(earlier.status, result.status, key=BEST_FIRST.index)
        merged[result.id] = Result(result.id, status, earlier.seconds + result.seconds)
    return merged


def faults(results: Mapping[str, Result], named: list[str], planted: list[str]) -> list[str]:
    """Why the reward is 0. Empty when every named test passed and every planted one failed."""
    if not named or not planted:
        return ["no test was named and planted"]
    wanted = dict.fromkeys(named, PASSED) | dict.fromkeys(planted, FAILED)
    seen = {test: results[test].status if test in results else "not run" for test in wanted}
    return [
        f"{test}: {seen[test]}" + (", but it was planted to fail" if status == FAILED else "")
        for test, status in wanted.items()
        if seen[test] != status
    ]


def read_junit(report: bytes) -> Iterator[Result]:
    """Ids are `classname::name`, or the name alone where there is no class."""
    from xml.etree import ElementTree

    for case in ElementTree.fromstring(report).iter("testcase"):
        marks = {child.tag for child in case}
        status = PASSED
        if marks & {"failure", "error"} or case.get("status") == "fail":
            status = FAILED
        elif "skipped" in marks or case.get("status") in ("notrun", "disabled"):
            status = SKIPPED
        test = "::".join(filter(None, (case.get("classname"), case.get("name"))))
        yield Result(test, status, float((case.get("time") or "0").replace(",", "")))
