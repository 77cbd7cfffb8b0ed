"""Test results."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

PASSED, SKIPPED, FAILED = "passed", "skipped", "failed"
BEST_FIRST = (PASSED, SKIPPED, FAILED)
UNFINISHED = "did not finish"
"""The message of a test during which its runner hung or crashed."""
DETAIL_ENDS = 2000


class Result(NamedTuple):
    id: str
    status: str
    seconds: float = 0.0
    message: str = ""
    """Why it failed, in a line."""
    detail: str = ""
    """The failure's text, with its traceback. For a doctest that passed, its examples."""
    home: str = ""
    """For a test that is part of the source, such as a doctest, the file that holds it."""


def worst_of_each(results: Iterable[Result]) -> dict[str, Result]:
    """One result an id: the first of the worst status, with all the time spent."""
    merged: dict[str, Result] = {}
    for result in results:
        if len(detail := result.detail) > 2 * DETAIL_ENDS:
            result = result._replace(detail=f"{detail[:DETAIL_ENDS]}\n{detail[-DETAIL_ENDS:]}")
        result = result._replace(message=result.message.strip().partition("\n")[0][:300])
        if earlier := merged.get(result.id):
            worst = max(earlier, result, key=lambda each: BEST_FIRST.index(each.status))
            result = worst._replace(seconds=earlier.seconds + result.seconds)
        merged[result.id] = result
    return merged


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
        failures = [child for child in case if child.tag in ("failure", "error")]
        yield Result(
            test,
            status,
            float((case.get("time") or "0").replace(",", "")),
            message=next((each.get("message", "") for each in failures), ""),
            detail="\n".join(each.text or "" for each in failures),
        )
