"""A reply cut into clauses, each written as tags: `It's not $5` becomes `IT IS NOT #`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from curator.chat.answers.answer import Value
from curator.chat.answers.markdown import Rendered
from curator.chat.answers.prose.words import tag_at
from curator.chat.answers.typography import fold

_BREAKS = {"COMMA", "COLON", "DASH", "BUT", "AND", "SO", "BECAUSE", "INSTEAD", "NEXT"}
_WIDEST_HEADING = 6
_WORD = re.compile(
    r"https?://\S*\w|\d+ may\b|may \d+|[^\W_]+(?:-[^\W\d_]+)*"
    r"|'s\b|->|[\n.!;?,():|—&/+=~<>±≤≥×÷^•-]"
)
_PAST = re.compile(r"\w\w+[^e]ed|agreed|said|saw|seen|told|wrote|went|came|chose|gave|took|got|did")
_REWRITES = [
    (trigger, re.compile(pattern), replacement)
    for trigger, pattern, replacement in [
        ("n't", r"\b(?:can|won|ain|couldn|wouldn)'t\b", "do not"),
        ("n't", r"n't\b", " not"),
        ("not", r"\b(?:can|could )not\b", "do not"),
        ("'", r"\b(it|that|there|here|what|who|he|she)'s\b|'(?:m|re)\b", r"\1 is"),
        ("'s", r"'s(?= \$?\d)", " is"),
        ("a ", r"\ba (?=\$\d)", ""),
        ("($", r"(?<=[a-z] )(?<!dollars )\(((?:(?: and | )?\$[\d,.]++k?)+)\)", r"\1"),
        ("later ", r"\blater (?=\w+(?:ed|wn)\b|cut\b)", ""),
        ("'", r"'(?:ve|ll)\b", " do"),
        ("'d", r"'d(?= \w+ed\b)", " had"),
        ("'d", r"'d\b", " would"),
        ("<", r"</?(?:b|i|u|em|strong|code|p|br)/?>", " "),
        ("~", r"~(?=[a-z])", ""),
        ("under", r"\bunder (?=[a-z]+[-\d])", "as "),
        (":", r":(?:x|-1|thumbsdown):", " wrong "),
        (":", r"(?<!\w):(?:(shrug|thinking)\w*|[a-z+][\w+-]*):", r" \1 "),
        ("/", r"(?<![\d/])\d\d?/\d\d?/\d+|\b20\d\d/\d\d\b", "date"),
        ("%", r"\b\d\d ?% (?:sure|certain|confident)", "probably"),
        (" x ", r"(?<=[\dk] )x(?= \$?\d)", "×"),
        ("*", r"(?<=[\dk]) ?\* ?(?=\$?\d)", " × "),
        ("% of", r"(?<=% )of(?= \$?\d)", "×"),
        ("...", r"\.{3,}", " — "),
        (".", r"\b(approx|est|vs|incl|excl|mr|ms|mrs|dr)\.", r"\1 "),
    ]
]
_SYMBOLS = str.maketrans(
    dict.fromkeys("❌✗✘🚫👎", " wrong ")
    | dict.fromkeys("🤷🤔", " (unsure) ")
    | {"≠": " not ", "≈": "~", "·": ";"}
)


@dataclass(slots=True)
class FoundValue:
    """One place where a reply names a value."""

    start: int
    end: int
    value: Value
    fits: bool = True
    """False for an amount in another unit than the one asked for."""
    minor: bool = False
    """Probably counts or names something else: `3 queues`, `in 2025`."""
    noun: str = ""
    """What a bare number counts."""


@dataclass(slots=True)
class Clause:
    opener: str
    """The tag that began it: a break such as `BUT`, `ITEM` in a list, or `STOP`."""
    sentence: int
    lead: str = ""
    """The tags of a label or list heading that introduces it."""
    tags: list[str] = field(default_factory=list)
    """A value is `#`, or `N` if it is minor."""
    values: dict[int, FoundValue] = field(default_factory=dict)
    """By their places in `tags`."""
    is_label: bool = False
    """It leads what follows, and says nothing of what came before."""
    is_past: bool = False
    is_asked: bool = False


def plain_text(post: Rendered) -> str:
    """The folded text, with `•` before each list item and row, and headings before cells."""
    lines: list[str] = []
    headings: list[str] = []
    numbered = [line for line in post.lines if line.marker[:-1]]
    for line in post.lines:
        if line.cells and line.is_heading:
            headings = [_telling_part(cell) for cell in line.cells]
            lines += [line.text] if re.search(r"\d{3}", line.text) else []
        elif line.cells:
            cells = zip(headings, line.cells, strict=False)
            lines.append("• " + " | ".join(f"{a} {b}" for a, b in cells if b.strip("-–— ")))
        elif line.marker == "+" and line.text[:1] in "$0123456789":
            lines.append(f"+ {line.text}")
        elif line.marker[:-1] and len(numbered) == 1:
            lines.append(f"{line.marker} {line.text}")  # "46. That is all" is no list.
        else:
            lines.append("• " * bool(line.marker) + line.text + ":" * line.is_heading)
    return plain_words("\n".join(lines))


def plain_words(text: str) -> str:
    """Folded, with contractions, emoji and signs written out."""
    text = fold(text if text.isascii() else text.translate(_SYMBOLS))
    for trigger, pattern, replacement in _REWRITES:
        if trigger in text:
            text = pattern.sub(replacement, text)
    return text


def _telling_part(heading: str) -> str:
    """A column's heading, if it bears on a stance: `Earlier draft` does, and `Status` does not."""
    words = heading.lower().split()[:_WIDEST_HEADING]
    tags = {tag_at(words, place)[0] for place in range(len(words))}
    return " ".join(words) if tags & {"OLD", "WRONG", "MAYBE", "TRUE", "NOW", "FROM"} else ""


def split(text: str, values: Sequence[FoundValue]) -> list[Clause]:
    """The clauses of `plain_text`, in which `values` were found."""
    words, position = [], 0
    for value in values:
        words += [*_WORD.findall(text, position, value.start), "N" if value.minor else "#"]
        position = value.end
    words += _WORD.findall(text, position)

    clauses, waiting, position = [Clause("STOP", 0)], iter(values), 0
    while position < len(words):
        tag, length = tag_at(words, position)
        clause = clauses[-1]
        if tag in ("#", "N"):
            clause.values[len(clause.tags)] = next(waiting)
        if not _starts_a_clause(clauses, tag) and tag:
            clause.tags.append(tag)
            clause.is_past |= tag == "WAS" or bool(_PAST.fullmatch(words[position]))
        position += length
    _pass_on_leads(clauses)
    return [clause for clause in clauses if clause.tags]


def _starts_a_clause(clauses: list[Clause], tag: str) -> bool:
    last = clauses[-1]
    if tag in ("STOP", "ASK", "\n", "•"):
        last.is_asked = tag == "ASK"
        clauses.append(Clause({"•": "ITEM", "\n": "LINE"}.get(tag, "STOP"), last.sentence + 1))
    elif tag in _BREAKS:
        clauses.append(Clause(tag, last.sentence))
    elif tag in ("NOT", "SORRY", "SLIP") and last.tags[-1:] == ["#"]:
        clauses.append(Clause("COMMA", last.sentence, tags=[tag]))
    return clauses[-1] is not last


def _opens_a_sentence(clause: Clause) -> bool:
    """A short opening, such as `Last year,`, that has no verb to make it a clause of its own."""
    return len(clause.tags) <= 4 and {"IS", "WAS", "DO"}.isdisjoint(clause.tags)


def _pass_on_leads(clauses: list[Clause]) -> None:
    """A label leads the clause after it, and a line that ends in a colon leads a whole list."""
    heading = label = ""
    for before, clause in pairwise(clauses):
        if before.tags:
            label = " ".join(before.tags[-12:]) if {"#", "OFFER"}.isdisjoint(before.tags) else ""
        before.is_label = clause.opener == "COLON" and bool(clause.values or not clause.tags)
        if clause.opener == "LINE" and before.opener == "COLON" and not before.tags:
            heading = label
        elif clause.opener == "LINE" and clause.tags:
            heading = ""
        if clause.opener in ("ITEM", "LINE"):
            clause.lead = heading
        elif clause.opener == "COLON":
            clause.lead = f"{heading} {label}".strip()
        elif clause.opener in ("COMMA", "DASH") and _opens_a_sentence(before):
            clause.lead = label
