"""Vetoes on prose that gives the right value for the wrong thing. They need the task's world."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from curator.chat.answers.amounts import find_amounts
from curator.chat.answers.answer import Answer, Value
from curator.chat.answers.markdown import render
from curator.chat.answers.names import find_names, spelling
from curator.chat.answers.prose.words import tag_at
from curator.chat.answers.typography import fold

_WORD = re.compile(r"[^\W\d_]{2,}")
_SEGMENT_END = re.compile(r"[.,](?!\d)|[;!?+=\n]| and ")
_SUBJECT = re.compile(r"\b(?:the|our|your) ((?:[a-z'-]+ ){2,4})is (?:now )?(?:on |in |at )?$")
_PER = re.compile(r"(?: [a-z]+)? per ([a-z]+)\b(?!')")
_NAMES_NO_THING = re.compile(
    "figure|number|amount|value|answer|name|total|sum|one|line|news|version|point|result|decision"
    "|date|day|annual|yearly|full|whole|exact|relevant|applicable|year|quarter|remaining"
)
_NO_RATE = re.compile("year|annum|policy|leadership|management|last|yesterday|usual|above|below")
_LONGEST_SUBJECT = 120


@dataclass(frozen=True)
class Setting:
    """What a task says around its answer."""

    request: str
    """The prompt, the oracle's texts, and the posts that the agent replied to."""
    posts: Sequence[str]
    sources: Set[str]
    """The people and channels that a value can be "per"."""

    def telling(self, value: Value) -> str:
        """The posts that hold a value, as one text."""
        forms = [fold(value)] if isinstance(value, str) else [f"{value:,.15g}", f"{value:.15g}"]
        holds = re.compile(rf"(?<![\w,.])(?:{'|'.join(map(re.escape, forms))})(?!\w|,\d)")
        return " ".join(post for post in map(str.casefold, self.posts) if holds.search(post))


def misattributions(
    text: str, answer: Answer, parts: Sequence[Value], setting: Setting
) -> Iterator[str]:
    """How a reply ties its values to the wrong things, worded to follow "the reply"."""
    folded = fold(render(text).text)
    for start, end in _places(folded, answer):
        subject = _SUBJECT.search(folded, max(start - _LONGEST_SUBJECT, 0), start)
        rate = _PER.match(folded, end) if answer.type != "text" else None
        if not (subject or rate):
            continue
        known = fold(f"{setting.request} {setting.telling(answer.value)}")
        if subject and _is_another_thing(_WORD.findall(subject[1]), _stems(known)):
            yield f"gives it for the {subject[1].strip()}"
        if rate and _is_a_rate(rate[1], setting) and f"per {rate[1]}" not in known:
            yield f"gives it per {rate[1]}"
    if answer.type != "text" and len(parts) > 1:
        yield from _misnamed_parts(folded, parts, setting)


def _places(folded: str, answer: Answer) -> list[tuple[int, int]]:
    """Where the answer stands. An id or a channel's name is of one thing only, so it is left."""
    if not isinstance(answer.value, str):
        return [(one.start, one.end) for one in find_amounts(folded) if one.value == answer.value]
    if re.search(r"[\d-]", answer.value):
        return []
    return [(one.start, one.end) for one in find_names(folded, [spelling(answer.value)])]


def _is_another_thing(words: Sequence[str], known: Set[str]) -> bool:
    """`parking budget` is, if nothing in the task speaks of parking."""
    if len(words) < 2 or _NAMES_NO_THING.fullmatch(words[-1]):
        return False
    tags = [tag_at([word], 0)[0] for word in words]
    is_noun = tags[-1] in (words[-1], "FIGURE", "STATE") and not words[-1].endswith("ed")
    if not is_noun or {"ME", "IT", "AT", "TO"}.intersection(tags):
        return False  # A longer phrase, whose last word is not what it names.
    telling = [word for word in words[:-1] if _is_plain(word)]
    telling = [word for word in telling if not _NAMES_NO_THING.fullmatch(word)]
    return bool(telling) and known.isdisjoint(map(_stem, telling))


def _is_a_rate(word: str, setting: Setting) -> bool:
    return _is_plain(word) and word not in setting.sources and not _NO_RATE.fullmatch(word)


def _misnamed_parts(folded: str, parts: Sequence[Value], setting: Setting) -> Iterator[str]:
    """A part's name is what the request shares with that part's posts, and with no other's."""
    shown = [
        (amounts[0].value, _stems(segment))
        for segment in _SEGMENT_END.split(folded)
        if len(amounts := find_amounts(segment)) == 1 and amounts[0].value in parts
    ]
    if not shown:
        return
    asked = {_stem(word) for word in _WORD.findall(fold(setting.request)) if _is_noun(word)}
    told = {part: _stems(setting.telling(part)) & asked for part in parts}
    for value, words in shown:
        named = [part for part in told if words & _own(part, told)]
        if told[value] and named and value not in named:
            yield f"gives {value:,} under another part's name"


def _own(part: Value, told: dict[Value, set[str]]) -> set[str]:
    return told[part].difference(*(words for other, words in told.items() if other != part))


def _is_plain(word: str) -> bool:
    return tag_at([word], 0)[0] == word


def _is_noun(word: str) -> bool:
    """Plain, or one such as `shipping` that the reader knows as a verb's form."""
    return _is_plain(word) or (word.endswith("ing") and tag_at([word], 0)[0] == "STATE")


def _stems(text: str) -> set[str]:

    return set(map(_stem, _WORD.findall(text)))


def _stem(word: str) -> str:
    return word.removesuffix("s")[:6]
