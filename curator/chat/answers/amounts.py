"""Mentions of money and numbers, less the dates, times and ids that only look like them."""

import re
from collections.abc import Collection

from curator.chat.answers.answer import Value
from curator.chat.answers.lexicon import CONTENT, CUES
from curator.chat.answers.mention import Mention
from curator.chat.answers.names import MONTH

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
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_AMOUNT = re.compile(
    rf"""(?<![\w])(?:
      \d{{4}}-\d\d-\d\d | \d\d?[/.]\d\d?[/.]\d{{2,4}}\b | \d\d?:\d\d?(?::\d\d)? | \d\d?\ ?[ap]m\b
    | (?:on|of|since|by|from|dated)\ \d\d?/\d\d?\b | 24/7 | \d\d?-\d\d?\ (?:vote|majority|split) | \d{{3}}-\d{{4}}\b | \d{{1,9}}(?:\.\d{{1,3}}){{3}}
    | {_DAY}\ (?:of\ )?{MONTH}\b(?!\ be\b) | {MONTH}\.?\ {_DAY}\b(?![,.]\d)
    | (?:page|p\.|slide|row|line|section|step|sprint|week|phase|room|floor|version|rev|revision
        |ticket|invoice|order|po|ref|id|tier|level|item|round|rule|clause|ext|extension|issue|pr|case|post|fy)
      \ (?:number\ )?\d+[a-d]?\b(?![,.]\d|\ (?:usd|dollars))
    | (?P<sign>-|minus\ |negative\ )?
      (?P<prefix>(?:(?:us|usd|{_CODES})\ ?|[a-z]{{1,2}})?[{_SIGNS}]|{_CODES}|rs\.?)?
      (?(prefix)\ ?)(?P<inner>-)?
      (?: (?P<digits>\d{{1,3}}(?:(?:,\d\d)*,\d{{3}}(?:,\d{{3}})*|(?:[\ ']\d{{3}})+)(?!\d)(?:\.\d+)?
            | \d{{1,3}}(?:\.\d{{3}})+,\d\d | \d*(?:[.,]\d+)+ | \d+)(?![.,]?\d)
        | (?P<words>{_NUMBER_WORD}(?:(?:[\ -]|\ and\ |\ point\ |(?<=[dn]),\ ){_NUMBER_WORD}){{0,20}}) )
      (?P<half>\ and\ a\ half)?
      (?:\ ?(?P<scale>{"|".join(_SCALES)})s?\b)?
      (?:[\ -]?\(?(?P<suffix>(?:us)?[{_SIGNS}](?!\ ?\d)|%|(?:in\ )?(?:{_CODES}|bucks|(?:[a-z]+\ )??dollars?
        |(?:[a-z]+(?:an|ese|ish|ss)\ )?(?:euros?|pounds?|quid|sterling|yen|yuan|rupees?|pesos?|francs?|kron[aeo]r?|won|cents?|pence
        |kr|zł|zloty|baht|lir[ae]|rand|reais|ro?ubles?|ringgit|naira|dong|dinars?|dirhams?
        |shekels?|pennies)|percent|per\ cent|pct)\b))?
      (?:\ and\ (?P<cents>\d\d?|{_NUMBER_WORD}(?:[\ -]{_NUMBER_WORD})?)\ cents)?
      (?P<rate>(?:\ ?/\ ?|\ per\ |\ an?\ |\ each\ |\ every\ )
        (?:hour|hr|day|week|wk|month|mo|person|head|seat|user|unit)\b|\ (?:each|apiece)\b)?
      (?!\w)
    | [a-z\#@][a-z]*(?:[-.]?\d\w*)+ | \d[\w]*
    )""",
    re.VERBOSE,
)
_NEXT_WORD = re.compile(r"[ -]([a-z]+)")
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
        if found["sign"] or found["inner"]:
            if found["sign"] == "-" and mentions and start - mentions[-1].end < 2:
                start += 1  # The dash of a range.
            else:
                value = -value
        marks = [mark.removeprefix("in ") for mark in found.group("prefix", "suffix") if mark]
        foreign = [mark for mark in marks if not (money and _DOLLARS.fullmatch(mark))]
        mention = Mention(start, end, value, (foreign[0] if foreign else found["rate"] or ""))
        if not marks:
            following = _NEXT_WORD.match(text, end)
            if following and CUES.get(following[1], "") in CONTENT:
                mention.noun = following[1]
            if money and mention.noun.endswith("s") and mention.noun not in CUES:
                mention.unit = mention.noun
        if mention.unit:
            mention.minor = not money or not marks or foreign[:1] in (["%"], ["percent"])
        elif value not in listed:
            if found["words"] == "one" or (
                not marks
                and value in _YEARS
                and found[0].isdigit()
                and not mention.noun[-1:] == "s"
            ):
                continue
            small = (
                money
                and not marks
                and not found["scale"]
                and (abs(value) < 100 or (found[0].isdigit() and _is_label(text, start)))
            )
            mention.minor = small or (
                not money and (bool(mention.noun or found["words"]) or _is_label(text, start))
            )
        mentions.append(mention)
    return mentions


def _is_label(text: str, start: int) -> bool:
    """A number that names something, as in "day 10"."""
    previous = text[max(start - 12, 0) : start].rstrip(" ").rpartition(" ")[2].lstrip("([")
    return previous.isalpha() and CUES.get(previous, "") in ("", "figure", "determiner")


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
