"""The spellings of money and numbers, less the dates, times and ids that only look like them."""

import math
import re
from dataclasses import dataclass

from curator.chat.answers.names import MONTH
from curator.chat.answers.typography import fold

_SCALES = {"hundred": 1e2, "dozen": 12, "lakh": 1e5, "crore": 1e7, "trillion": 1e12}
_SCALES |= dict.fromkeys(["k", "thousand", "grand"], 1e3)
_SCALES |= dict.fromkeys(["m", "mm", "mn", "mil", "mio", "mln", "million"], 1e6)
_SCALES |= dict.fromkeys(["b", "bn", "billion"], 1e9)
_CODES = "usd|eur|gbp|jpy|cad|aud|nzd|chf|inr|cny|rmb|sek|nok|dkk|mxn|brl|sgd|hkd|zar|krw|pln|btc"
_SIGNS = "$€£¥₹₩₽₿¢"
_DOLLARS = re.compile(
    r"(?:us ?|usd ?)?\$|usd|(?:(?:us|u\.s\.|united states|american) )?dollars?|bucks"
)
_NUMBER_WORD = (
    "(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    "|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred|thousand|million|billion)\b"
)
_FOREIGN = r"""euros?|pounds?|quid|sterling|yen|yuan|rupees?|pesos?|francs?|kron[aeo]r?|kr|zł
    |zloty|baht|lir[ae]|rand|reais|ro?ubles?|ringgit|naira|dong|dinars?|dirhams?|shekels?
    |cents?|pence|pennies|percent|per\ cent|pct"""
_LABELS = r"""page|slide|row|line|section|step|sprint|week|phase|room|floor|version|release|rev
    |revision|ticket|invoice|order|po|ref|id|tier|level|item|round|rule|clause|ext|extension|issue
    |pr|shift|case|post|fy"""
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_INCIDENTAL = rf"""
      \d{{4}}-\d\d-\d\d | \d\d?[/.]\d\d?[/.]\d{{2,4}}\b | (?:on|of|since|by|from)\ \d\d?/\d\d?\b
    | {_DAY}\ (?:of\ )?{MONTH}\b(?!\ be\b) | {MONTH}\.?\ {_DAY}\b(?![,.]\d)
    | \d\d?:\d\d?(?::\d\d)? | \d\d?\ ?[ap]m\b | 24/7
    | \d\d?-\d\d?\ (?:vote|majority|split)
    | \d{{3}}-\d{{4}}\b | \d{{1,9}}(?:\.\d{{1,3}}){{3}}  # A telephone number, an address.
    | (?<!last\ )(?<!this\ )(?:{_LABELS})\ (?:number\ )?\d+(?:[a-d]|\.\d)?\b
      (?![,.]\d|\ (?:usd|dollars))
"""
_DIGITS = r"""(?:
      \d{1,3}(?:(?:,\d\d)*(?:,\d{3})+|(?:[\ ']\d{3})+)(?!\d)(?:\.\d+)?  # In groups.
    | \d*(?:[.,]\d+)+ | \d+
    )(?![.,]?\d)"""
_WORDS = rf"{_NUMBER_WORD}(?:(?:[\ -]|\ and\ |\ point\ |(?<=[dn]),\ ){_NUMBER_WORD}){{0,20}}"
_AMOUNT = re.compile(
    rf"""(?<!\w)(?:
      {_INCIDENTAL}
    | (?P<sign>-|minus\ |negative\ )?
      (?:(?P<prefix>(?:(?:us|{_CODES})\ ?|[a-z]{{1,2}})?[{_SIGNS}]|{_CODES}|rs\.?)\ ?)?
      (?P<inner_sign>-)?
      (?:(?P<digits>{_DIGITS})|(?P<words>{_WORDS}))
      (?P<half>\ and\ a\ half)?
      (?:\ ?(?P<scale>{"|".join(_SCALES)})s?\b)?
      (?:[\ -]?\(?(?P<suffix>(?:us)?[{_SIGNS}](?!\ ?\d)|%|(?:in\ )?(?:{_CODES}|bucks
        |(?:(?:hong\ |new\ |united\ )?[a-z]+\ |u\.s\.\ )??dollars?
        |(?:[a-z]+(?:an|ese|ish|ss)\ )?(?:{_FOREIGN}))\b))?
      (?:\ and\ (?P<cents>\d\d?|{_WORDS})\ cents)?
      (?P<rate>(?:\ ?/\ ?|\ per\ |\ an?\ |\ each\ |\ every\ )
        (?:hour|hr|day|week|wk|month|mo|person|head|seat|user|unit|employee)\b
        |\ (?:(?:for\ )?each|apiece|(?:hour|dai|week|month)ly(?!\ [a-z]))\b)?
      (?!\w)
    | [a-z\#@][a-z]*(?:[-.]?\d\w*)+ | \d\w*  # An id or an ordinal.
    )""",
    re.VERBOSE,
)
_DOTTED_GROUPS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_LONGEST_NUMBER = 30


@dataclass(slots=True)
class Amount:
    """One amount, and where it stands in folded text."""

    start: int
    end: int
    value: float
    """Not a number when the digits or words make no single amount, so that it equals nothing."""
    unit: str
    """Empty for a bare number, `$` for US dollars, or else the currency, `%` or rate as written."""

    def is_a(self, kind: str) -> bool:
        """Whether this can be a `money` or a `number` value."""
        return not self.unit or (self.unit == "$" and kind == "money")


def find_amounts(folded: str) -> list[Amount]:
    """Every amount in text that `fold` has been applied to."""
    amounts: list[Amount] = []
    for found in _AMOUNT.finditer(folded):
        if found["digits"] or found["words"]:
            amount = _amount(found)
            if found["sign"] == "-" and amounts and amount.start - amounts[-1].end < 2:
                amount.start, amount.value = amount.start + 1, -amount.value  # A range's dash.
            amounts.append(amount)
    return amounts


def whole_amount(kind: str, text: str) -> float | None:
    """The `money` or `number` value that all of `text` spells, if it spells one."""
    found = _AMOUNT.fullmatch(fold(text).strip())
    if not found or not (found["digits"] or found["words"]):
        return None
    amount = _amount(found)
    return amount.value if amount.is_a(kind) and not math.isnan(amount.value) else None


def _amount(found: re.Match[str]) -> Amount:
    marks = [mark.removeprefix("in ") for mark in found.group("prefix", "suffix") if mark]
    foreign = [mark for mark in marks if not _DOLLARS.fullmatch(mark)]
    unit = foreign[0] if foreign else found["rate"] or ("$" if marks else "")
    sign = -1 if found["sign"] or found["inner_sign"] else 1
    return Amount(*found.span(), sign * _value(found), unit)


def _value(found: re.Match[str]) -> float:
    digits = found["digits"]
    if found["suffix"] == "$" and not found["scale"] and _DOTTED_GROUPS.fullmatch(digits or ""):
        digits = digits.replace(".", "")  # Those who put the sign last also group with dots.
    try:
        number = _digits(digits) if digits else _words(found["words"])
        cents = found["cents"] or "0"
        fraction = (int(cents) if cents.isdigit() else _words(cents)) / 100
    except ValueError:
        return float("nan")
    number += 0.5 * bool(found["half"])
    number = round(number * _SCALES.get(found["scale"], 1) + fraction, 6)
    return int(number) if number.is_integer() else number


def _digits(digits: str) -> float:
    if len(digits) > _LONGEST_NUMBER:
        raise ValueError(digits)
    whole, comma, rest = digits.rpartition(",")
    if comma and len(rest) < 3:
        return float(f"{whole.replace('.', '')}.{rest}")
    if comma and len(rest.partition(".")[0]) != 3:
        raise ValueError(digits)
    return float(digits.replace(",", "").replace(" ", "").replace("'", ""))


def _words(words: str) -> float:
    from text_to_num import text2num

    whole, _, fraction = words.replace(",", "").partition(" point ")
    if not fraction:
        return float(text2num(whole, "en"))
    places = fraction.split()
    scale = _SCALES[places.pop()] if places[-1] in _SCALES else 1
    decimals = "".join(str(text2num(place, "en")) for place in places)
    return float(f"{text2num(whole, 'en')}.{decimals}") * scale
