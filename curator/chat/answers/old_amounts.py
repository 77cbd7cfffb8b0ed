"""Mentions of money and numbers, less the dates, times and ids that only look like them."""

import re
from collections.abc import Collection

from curator.chat.answers.answer import Value
from curator.chat.answers.mention import Mention
from curator.chat.answers.old_names import MONTH
from curator.chat.answers.words import CUES

_SCALES = {"hundred": 1e2, "dozen": 12, "lakh": 1e5, "crore": 1e7, "trillion": 1e12}
_SCALES |= dict.fromkeys(["k", "thousand", "grand"], 1e3)
_SCALES |= dict.fromkeys(["m", "mm", "mn", "mil", "mio", "mln", "million"], 1e6)
_SCALES |= dict.fromkeys(["b", "bn", "billion"], 1e9)
_CODES = "usd|eur|gbp|jpy|cad|aud|nzd|chf|inr|cny|rmb|sek|nok|dkk|mxn|brl|sgd|hkd|zar|krw|pln|btc"
_SIGNS = "$€£¥₹₩₽₿¢"
_DOLLARS = re.compile(r"(?:us ?|usd ?)?\$|usd|(?:us |american )?dollars?|bucks")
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
        |(?:(?:hong\ |new\ )?[a-z]+\ )??dollars?|(?:[a-z]+(?:an|ese|ish|ss)\ )?(?:{_FOREIGN}))\b))?
      (?:\ and\ (?P<cents>\d\d?|{_WORDS})\ cents)?
      (?P<rate>(?:\ ?/\ ?|\ per\ |\ an?\ |\ each\ |\ every\ )
        (?:hour|hr|day|week|wk|month|mo|person|head|seat|user|unit)\b|\ (?:each|apiece)\b)?
      (?!\w)
    | [a-z\#@][a-z]*(?:[-.]?\d\w*)+ | \d\w*  # An id or an ordinal.
    )""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[ -]([a-z]+)")
# Classes whose words can describe what a number counts: "9 new hires".
_COUNTED = frozenset({"", "truth", "role", "harmless", "settles", "figure"})
_SHARE = re.compile(r" (?:in|on|for) [a-z]")  # "4 in sales"
_YEARS = range(1990, 2100)
_LONGEST_NUMBER = 30


def find_amounts(text: str, money: bool, listed: Collection[Value]) -> list[Mention]:
    """`listed` values always count. Other numbers count when they could be taken for an answer."""
    mentions: list[Mention] = []
    for found in _AMOUNT.finditer(text):
        if not (found["digits"] or found["words"]):
            continue
        start, end = found.span()
        value = _value(found)
        if found["sign"] == "-" and mentions and start - mentions[-1].end < 2:
            start += 1  # The dash of a range.
        elif found["sign"] or found["inner_sign"]:
            value = -value
        marks = [mark.removeprefix("in ") for mark in found.group("prefix", "suffix") if mark]
        foreign = [mark for mark in marks if not (money and _DOLLARS.fullmatch(mark))]
        mention = Mention(start, end, value, (foreign[0] if foreign else found["rate"] or ""))
        if not marks:
            following = _NEXT_WORD.match(text, end)
            if following and CUES.get(following[1], "") in _COUNTED:
                mention.noun = following[1]
            if money and mention.noun.endswith("s") and mention.noun not in CUES:
                mention.unit = mention.noun
        if mention.unit:
            mention.minor = not money or not marks or mention.unit in ("%", "percent")
        elif value not in listed and not marks:
            is_year = found[0].isdigit() and value in _YEARS and not mention.noun.endswith("s")
            if is_year or found[0] == "one":
                continue
            mention.minor = _is_minor(found, value, money, mention.noun)
        mentions.append(mention)
    return mentions


def _is_minor(found: re.Match[str], value: float, money: bool, noun: str) -> bool:
    """A bare number that counts or names something else: "3 queues", "day 10"."""
    before = found.string[max(found.start() - 12, 0) : found.start()]
    previous = before.rstrip(" ").rpartition(" ")[2].lstrip("([")
    is_label = previous.isalpha() and CUES.get(previous, "") in ("", "figure", "determiner")
    if money:
        is_code = is_label and found[0].isdigit() and value % 500 != 0
        return not found["scale"] and (abs(value) < 100 or is_code)
    return is_label or bool(noun or found["words"] or _SHARE.match(found.string, found.end()))


def _value(found: re.Match[str]) -> float:
    """Not a number when the digits or words make no single amount, so that it equals nothing."""
    try:
        number = _digits(found["digits"]) if found["digits"] else _words(found["words"])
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
