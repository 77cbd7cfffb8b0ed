"""Text as PostgreSQL's English full-text index sees it, which is what Mattermost searches."""

import re
from collections.abc import Iterator
from functools import lru_cache

STOP_WORDS = frozenset(
    """a about above after again against all am an and any are as at be because been before being
    below between both but by can did do does doing don down during each few for from further had
    has have having he her here hers herself him himself his how i if in into is it its itself just
    me more most my myself no nor not now of off on once only or other our ours ourselves out over
    own s same she should so some such t than that the their theirs them themselves then there these
    they this those through to too under until up very was we were what when where which while who
    whom why will with you your yours yourself yourselves""".split()  # noqa: SIM905
)
_LONGEST_TOKEN = 2046
_LONGEST_STEMMED = 1000

# Numeric signs such as ² and ½ are not letters. Combining accents and joiners continue a word.
_NUMERIC_SIGNS = "\xb2\xb3\xb9\xbc-\xbe\u2070\u2074-\u2079\u2080-\u2089\u2150-\u215f\u2460-\u249b"
_MARK = "[\u0300-\u036f\u200b-\u200f\u20d0-\u20f0\ufe00-\ufe0f]"
_ALNUM = rf"[^\W_{_NUMERIC_SIGNS}]"
_LETTER = rf"[^\W_0-9{_NUMERIC_SIGNS}]"
_REST = rf"(?:{_ALNUM}|{_MARK})*+"
_WORD = rf"[0-9]*+{_LETTER}{_REST}"
_WORD_WITH_DIGIT = rf"(?=(?:{_LETTER}|{_MARK})*+[0-9]){_WORD}"
# Repeats are bounded where a failed match would otherwise be retried from every later token.
_LABELS = r"[A-Za-z0-9]++(?:[-_.][A-Za-z0-9]++){0,40}"
_HOST = rf"{_LABELS}\.[A-Za-z]{{2,}}+(?![0-9])"
_PORT = r"(?::[0-9]++)?"
_NAME = r"[A-Za-z0-9_][A-Za-z0-9_-]*+"
_UP = r"\.\.(?=[/\s]|\Z)"
_STEP = rf"/(?:\.\.?/|~/){{0,40}}(?:[.~]?{_NAME}|{_UP})"
_PATH = rf"(?:{_STEP}|(?<!\.)\.{_NAME})"
_EXPONENT = r"[eE][-+]?[0-9]++"
_TAG_BODY = r"""(?:[-A-Za-z0-9=_#/:.&?%~\s]|'[^']{0,999}+'|"[^"]{0,999}+")*+>"""
_TOKEN = re.compile(
    rf"""
      (?:<(?P<hidden>(?i:script|style))[\s>].*?(?:</(?i:(?P=hidden))>|\Z)
        | <!--.{{0,999}}?--> | <(?:![Dd]|\?x){_TAG_BODY}
        | <(?:/?[A-Za-z]|[:_])[-\w:.]*+(?:/?>|\s{_TAG_BODY})
        | &(?:[A-Za-z:_][-\w:.]*+|\#[0-9]++|\#[xX][0-9A-Fa-f]++);
        | [A-Za-z]++://)
    | (?P<scientific>[0-9]++{_EXPONENT})
    | (?P<email>(?:{_LABELS}|{_WORD_WITH_DIGIT})@{_HOST}{_PORT})
    | (?P<url>(?P<host>{_HOST}{_PORT})(?P<page>/[!#-;=?-\[\]_a-z~]++)?)
    | (?P<file>(?:[A-Za-z]++|{_WORD_WITH_DIGIT}|[0-9]++(?=/)|\.\.?(?=/)|~(?=/)|~{_NAME}|(?=/))
        {_PATH}++ | ~{_NAME} | {_UP})
    | (?P<compound>{_WORD}(?:-{_WORD})++)
    | (?P<word>{_WORD})
    | [-+](?=[0-9]++\.[0-9]++\.[0-9])
    | (?P<number>[0-9]++(?:\.[0-9]++){{2,}}+ | [-+]?[0-9]++(?:\.[0-9]++)?(?:{_EXPONENT})?)
    | .(?:(?!{_ALNUM})[^-+<&/])*+
    """,
    re.VERBOSE | re.DOTALL,
)
# The database lowers each letter alone, to one letter.
_ONE_LOWER_CASE = str.maketrans("İΣ", "iσ")
_DIGIT = re.compile("[0-9]")


def lexemes(text: str) -> list[str]:
    """One entry for each position in the text. A stop word holds its place as ""."""
    return list(_scan(text))


def _scan(text: str) -> Iterator[str]:
    for match in _TOKEN.finditer(text):
        kind, token = match.lastgroup, match[0].translate(_ONE_LOWER_CASE).lower()
        if kind in (None, "hidden") or len(token) > _LONGEST_TOKEN:
            continue
        yield _stem(token) if kind in ("word", "compound") else token
        if kind == "compound":
            yield from map(_stem, token.split("-"))
        elif kind == "url" and match["page"]:
            yield match["host"].lower()
            yield match["page"].lower()


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    if word in STOP_WORDS:
        return ""
    if len(word) > _LONGEST_STEMMED or _DIGIT.search(word):
        return word
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word))
