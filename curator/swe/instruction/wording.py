"""Which words of a text carry meaning."""

import re

import snowballstemmer

_EMPTY = """a about after all also an and any are as at be been before being below both bug bugs but
by can case change changed changes code correct correctly could did do does failing feat feature fix
fixed fixes fixing for from get has have here how i if implement improve in into is issue issues it
its make makes may minor more must need needed needs new no now of on one only or other our pass
passes passing please problem project properly repo repository see should small so some something
source task test tests than that the their them then there these they this those to too update
updated up us use was we were what when where which while will with work works would you your add
added adds broken chore wrong"""
EMPTY_WORDS = frozenset(re.findall(r"\w+", _EMPTY))


def content_words(text: str) -> set[str]:
    """Distinct stems. In a script with no spaces, every two characters count as a word."""
    words = re.findall(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+", text.lower())
    return set(snowballstemmer.stemmer("english").stemWords(set(words) - EMPTY_WORDS))
