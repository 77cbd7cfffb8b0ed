"""Tells a total from the working that is shown with it, by the shape of the sum alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from curator.chat.answers.fields.form import Unreadable
from curator.chat.answers.fields.tokens import PART, VALUE, FieldToken

_SIGNS = {"+": "+", "plus": "+", "=": "=", "equals": "=", "->": "=", "-": "-", PART: "L"}
_SIGNS |= dict.fromkeys(("total", "totals", "sum", "combined", "altogether", "overall"), "=")
_SIGNS |= dict.fromkeys(("comes", "come", "adds", "add", "makes", "gives"), "=")
# T is the total, p a part, L a part's name, and = whatever announces a total.
_NOT_ARITHMETIC = re.compile(r"(?<=L)\+(?=L)|(?<=L)=(?=p)|(?<!p)-|-(?!p)")
_SUM = re.compile(r"=*T=*(?:p(?:\+?p)+(?:=+T=*)?|T=*)?|(?:=*p(?:\+p)+|p(?:\+?p)+)(?:=+T=*|T=+)")


class Addend(NamedTuple):
    amount: float
    part: int | None
    """Which of the form's parts it is said to be, where the working names them."""


class Sum(NamedTuple):
    total: float
    terms: Sequence[Addend]


def read_sum(tokens: Sequence[FieldToken], part_count: int) -> Sum:
    """The total is the largest amount, and has to stand where a total does."""
    amounts = [float(token.value) for token in tokens if token.symbol == VALUE]
    total = max(amounts)
    shape = "".join(
        "pT"[token.value == total] if token.symbol == VALUE else _SIGNS.get(token.symbol, "")
        for token in tokens
    )
    if not _SUM.fullmatch(_NOT_ARITHMETIC.sub("", shape).replace("L", "")):
        raise Unreadable("is neither a total nor a sum with its total")
    names = [int(token.value) for token in tokens if token.symbol == PART]
    lists = [names[start : start + part_count] for start in range(0, len(names), part_count)]
    if any(len(set(each)) != part_count for each in lists):
        raise Unreadable("names some of the parts and not all")
    shown = [amount for amount in amounts if amount != total]
    before, _, rest = shape.partition("p")
    if "L" not in rest.rpartition("p")[0]:
        return Sum(total, [Addend(amount, None) for amount in shown])
    if len(shown) != part_count:
        raise Unreadable("does not give one amount for each part that it names")
    return Sum(total, list(map(Addend, shown, lists[before.count("L") // part_count])))
