"""Splits a field's text into words, signs, and the things that its form knows by name.

The text is in lower case by then, so a capital letter can stand for each such thing.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from curator.chat.answers.amounts import find_amounts
from curator.chat.answers.answer import Value
from curator.chat.answers.fields.form import Form, Unreadable
from curator.chat.answers.names import find_names, spelling
from curator.chat.answers.typography import fold

VALUE, TOPIC, ECHO, ASKER, DECIDER, CHANNEL, PART = "VTEADCL"
ASKERS_OWN, BYSTANDER = "SB"

_SIGILS = r"[~#][a-z][\w-]*(?<![_-])|@\w[\w.-]*(?<![._-])"
_PLAIN = re.compile(r":[a-z0-9_+]{2,20}:|->|[^\W_]+(?:'[a-z]+)?|\S")
_INNER_HYPHEN = re.compile(r"(?<=[a-z])-(?=[a-z])")


class FieldToken(NamedTuple):
    symbol: str
    """A word or sign as it is written, or one of the capitals."""
    value: Value = ""


class _Span(NamedTuple):
    start: int
    end: int
    token: FieldToken


class _Phrase(NamedTuple):
    first_word: str
    pattern: str
    token: FieldToken


def tokenize(form: Form, folded: str, channels: Collection[str]) -> list[FieldToken]:
    """`channels` are the workspace's, which are known without a `~` too."""
    named = partial(_named, form, channels)
    if form.kind == "text":
        return list(_split(folded, partial(_choices, form), named))
    if form.is_amount:
        return list(_split(folded, named, partial(_amounts, form)))
    return list(_split(folded, named))


def _split(text: str, *finders: Callable[[str], Iterable[_Span]]) -> Iterator[FieldToken]:
    """Each finder searches what those before it have left."""
    if not finders:
        yield from map(FieldToken, _PLAIN.findall(_INNER_HYPHEN.sub(" ", text)))
        return
    done = 0
    for start, end, token in finders[0](text) if text.strip() else ():
        yield from _split(text[done:start], *finders[1:])
        yield token
        done = end
    yield from _split(text[done:], *finders[1:])


def _choices(form: Form, text: str) -> Iterator[_Span]:
    for name in find_names(text, map(spelling, form.choices)):
        yield _Span(name.start, name.end, FieldToken(VALUE, name.value))


def _amounts(form: Form, text: str) -> Iterator[_Span]:
    for amount in find_amounts(text):
        if not amount.is_a(form.kind):
            raise Unreadable(f"gives {text[amount.start : amount.end]!r}, in another unit")
        yield _Span(amount.start, amount.end, FieldToken(VALUE, amount.value))


def _named(form: Form, channels: Collection[str], text: str) -> Iterator[_Span]:
    known = (*_phrases(form), *_channel_phrases(form, channels, text))
    present = [phrase for phrase in known if phrase.first_word in text]
    present.sort(key=lambda phrase: -len(phrase.pattern))
    options = "".join(f"({phrase.pattern})|" for phrase in present)
    for found in re.finditer(rf"(?<![\w@~#])(?<!\w-)(?:{options}{_SIGILS})(?!\w|[-.]\w)", text):
        token = present[found.lastindex - 1].token if found.lastindex else _sigil(form, found[0])
        yield _Span(*found.span(), token)


def _sigil(form: Form, written: str) -> FieldToken:
    if written[0] != "@":
        return _channel(form, written[1:])
    return FieldToken(VALUE, written[1:]) if form.kind == "person" else FieldToken(written)


def _channel(form: Form, name: str) -> FieldToken:
    return FieldToken(
        VALUE if form.kind == "channel" and name not in form.sources else CHANNEL, name
    )


def _channel_phrases(form: Form, channels: Collection[str], text: str) -> Iterator[_Phrase]:
    """A channel's name, or its display name before the word "channel"."""
    for name in channels:
        if (first_word := name.partition("-")[0]) in text:
            yield _Phrase(first_word, re.escape(name), _channel(form, name))
            yield _phrase(f"{name} channel", _channel(form, name))


@lru_cache(maxsize=256)
def _phrases(form: Form) -> list[_Phrase]:
    phrases = [
        _phrase(echo, FieldToken(BYSTANDER if re.fullmatch(r"@\S+", echo) else ECHO))
        for echo in form.echoes
    ]
    if form.decider:
        phrases.append(_phrase(f"@{form.decider}", FieldToken(DECIDER), "(?:'s)?"))
    if form.asker and form.asker != form.decider:
        phrases.append(_phrase(f"@{form.asker}", FieldToken(ASKER)))
        phrases.append(_phrase(f"@{form.asker}'s", FieldToken(ASKERS_OWN)))
    topics = [form.about, *re.findall(r"[^\W_]+", form.about)]
    first_words = [part.partition(" ")[0] for part in form.parts]
    for index, (part, first_word) in enumerate(zip(form.parts, first_words, strict=True)):
        names = [part, first_word] if first_words.count(first_word) == 1 else [part]
        phrases += (_phrase(name, FieldToken(PART, index), "s?") for name in names)
        topics += part.split()[1:]
    return phrases + [_phrase(topic, FieldToken(TOPIC), "(?:e?s|'s)?") for topic in topics if topic]


def _phrase(text: str, token: FieldToken, ending: str = "") -> _Phrase:
    """Its words may be parted by spaces, a hyphen or a colon, and an `@` may be left out."""
    words = re.split(r"[\s:-]+", fold(text).strip())
    pattern = r"(?:[ -]|: )".join(map(re.escape, words)).replace("@", "@?")
    return _Phrase(words[0].lstrip("@"), pattern + ending, token)
