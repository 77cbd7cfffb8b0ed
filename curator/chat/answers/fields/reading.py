"""Reads a field whole. Nothing here is told the answer, so a text has at most one reading."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from typing import NamedTuple

from curator.chat.answers.answer import Value
from curator.chat.answers.disguises import disguise
from curator.chat.answers.fields.form import Form, Unreadable
from curator.chat.answers.fields.phrases import FORMER, first_other_word, misleading
from curator.chat.answers.fields.tokens import CHANNEL, VALUE, FieldToken, tokenize
from curator.chat.answers.fields.working import Addend, read_sum
from curator.chat.answers.markdown import Rendered, render
from curator.chat.answers.typography import fold

LONGEST_FIELD = 300
ROOM_FOR_A_PART = 100
MOST_REPEATS = 6
REPEATS_FOR_A_PART = 3

_FORMER_VALUE = "F"
_LINE_END = " ¶ "
_FENCE_LABEL = re.compile(r"(?:```|~~~) *(?!(?:text|txt|plain|latex|math)\b)([^\s`~]+)\s*[\r\n]")


class FieldReading(NamedTuple):
    """All that a field says."""

    value: Value | None
    """A text value is given by its `spelling`. Only a label has none."""
    sources: Sequence[str] = ()
    former: Sequence[Value] = ()
    working: Sequence[Addend] = ()


def read_field(form: Form, text: str, channels: Collection[str] = ()) -> FieldReading:
    """What `text` says, or `Unreadable` if any of it is not in the form."""
    longest = LONGEST_FIELD + ROOM_FOR_A_PART * len(form.parts)
    if len(text) > longest:
        raise Unreadable(f"is longer than {longest} characters")
    post = render(text)
    hidden = [*post.hidden, *_FENCE_LABEL.findall(text), *filter(None, [disguise(post)])]
    if unread := [*post.struck, *post.links, *post.images, *hidden]:
        raise Unreadable(f"holds {unread[0][:40]!r}, which is struck, linked or hidden")
    tokens = tokenize(form, fold(_displayed(post)), channels)
    if form.former is not None:
        tokens = _with_former_marked(tokens)
    _refuse_other_words(form, tokens)
    if effect := misleading(form, _symbols(tokens)):
        raise Unreadable(effect)

    def values_of(symbol: str) -> list[Value]:
        return [token.value for token in tokens if token.symbol == symbol]

    values, working = values_of(VALUE), list[Addend]()
    if form.parts and values:
        total, terms = read_sum(tokens, len(form.parts))
        values, working = [total], list(terms)
    if len(set(values)) > 1 or len(values) > 2:
        raise Unreadable("gives more than one value")
    if not values and form.kind != "label":
        raise Unreadable("gives no value")
    if form.kind == "person" and values[0] not in post.mentions:
        raise Unreadable(f"does not notify {values[0]}")
    sources = list(map(str, values_of(CHANNEL)))
    return FieldReading(values[0] if values else None, sources, values_of(_FORMER_VALUE), working)


def _displayed(post: Rendered) -> str:
    """The text without its bullets. A number that does not count the lines is no bullet."""
    numbers, lines = count(1), []
    for line in post.lines:
        number = line.marker[:-1]
        is_bullet = not number or (line.text and int(number) == next(numbers))
        lines.append(line.text if is_bullet else f"{line.marker} {line.text}")
    return _LINE_END.join(lines)


def _symbols(tokens: Sequence[FieldToken]) -> str:
    return "".join(f"{token.symbol} " for token in tokens)


def _with_former_marked(tokens: Sequence[FieldToken]) -> list[FieldToken]:
    symbols = _symbols(tokens)
    former = {symbols.count(" ", 0, found.end()) for found in FORMER.finditer(symbols)}
    return [
        token._replace(symbol=_FORMER_VALUE) if index in former else token
        for index, token in enumerate(tokens)
    ]


def _refuse_other_words(form: Form, tokens: Sequence[FieldToken]) -> None:
    if (index := first_other_word(form, _symbols(tokens))) is not None:
        token = tokens[index]
        word = token.symbol if token.symbol == token.symbol.lower() else token.value
        raise Unreadable(f"holds {word or 'a name'!r}, which was not asked for")
    words = Counter(token.symbol for token in tokens if not token.symbol.isupper())
    if max(words.values(), default=0) > MOST_REPEATS + REPEATS_FOR_A_PART * len(form.parts):
        raise Unreadable(f"keeps repeating {words.most_common(1)[0][0]!r}")
