"""The spellings of text values: whole words, in any case and in their usual spellings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from curator.chat.answers.markdown import render
from curator.chat.answers.typography import fold

MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAYS = {
    "monday": ["mon"],
    "tuesday": ["tue", "tues"],
    "wednesday": ["wed", "weds"],
    "thursday": ["thu", "thur", "thurs"],
    "friday": ["fri"],
    "saturday": [],
    "sunday": [],
}
_SHORT_DAYS = {short: day for day, forms in _WEEKDAYS.items() for short in forms}
_DATE = re.compile(
    rf"\b(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?({MONTH})|({MONTH}) (?:the )?(\d\d?)(?:st|nd|rd|th)?)\b"
)
_WEEKDAY = re.compile(rf"\b(?:{'|'.join(_WEEKDAYS)})\b")
_CODE = re.compile(r"\b([a-z]{2,}) ?(\d+)\b")
_JOINERS = str.maketrans("-/_", "   ")
_GLUED_BEFORE = re.compile(r"(?:\w|\w[-.])\Z")
_GLUED_AFTER = re.compile(r"\w|[-.@]\w")


@dataclass(slots=True)
class Name:
    """One text value, by its `spelling`, and where it stands in folded text."""

    start: int
    end: int
    value: str


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """What two ways of writing one name have in common."""
    plain = " ".join(fold(render(name).text).split()).translate(_JOINERS).strip().lstrip("@#~")
    if found := _DATE.fullmatch(plain):
        return _date(found)
    if found := _CODE.fullmatch(plain):
        return found[1] + found[2]
    return _SHORT_DAYS.get(plain) or plain.removeprefix("the ")


def find_names(text: str, listed: Iterable[str]) -> list[Name]:
    """The `listed` spellings in folded text, and other weekdays, dates or ids if one is listed."""
    plain = text.translate(_JOINERS)
    spans: set[tuple[int, int, str]] = set()
    shapes = set()
    for name in listed:
        shapes.add(_shape(name))
        for form in (name, *_WEEKDAYS.get(name, ())):
            start = plain.find(form)
            while start >= 0:
                spans.add((start, start + len(form), name))
                start = plain.find(form, start + len(form))
    if "date" in shapes:
        spans.update((*found.span(), _date(found)) for found in _DATE.finditer(plain))
    if "weekday" in shapes:
        spans.update((*found.span(), found[0]) for found in _WEEKDAY.finditer(plain))
    if shapes - {"date", "weekday", ""}:
        codes = (found for found in _CODE.finditer(plain) if f"{found[1]}#" in shapes)
        spans.update((*found.span(), found[1] + found[2]) for found in codes)

    starts, ends = {span[0] for span in spans}, {span[1] for span in spans}
    names: list[Name] = []
    # Longest first, so that "New York" hides the "York" inside it.
    for start, end, name in sorted(spans, key=lambda span: (span[0], -span[1])):
        if names and start < names[-1].end:
            continue
        glued_before = start - 1 not in ends and _GLUED_BEFORE.search(
            text, max(start - 2, 0), start
        )
        if not glued_before and (end + 1 in starts or not _GLUED_AFTER.match(text, end)):
            names.append(Name(start, end, name))
    return names


@lru_cache(maxsize=4096)
def _shape(name: str) -> str:
    if name in _WEEKDAYS:
        return "weekday"
    if _DATE.fullmatch(name):
        return "date"
    code = _CODE.fullmatch(name)
    return f"{code[1]}#" if code else ""


def _date(found: re.Match[str]) -> str:
    return f"{int(found[1] or found[4])} {(found[2] or found[3])[:3]}"
