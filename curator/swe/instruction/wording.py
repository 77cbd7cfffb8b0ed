"""Which words of a text carry meaning, and which sentences tell of the patch."""

import re

import snowballstemmer

_EMPTY = """a about add added adds after all also an and any are as at be been before being below
both broken bug bugs but by can case change changed changes chore code correct correctly could did
do does failing feat feature fix fixed fixes fixing for from get has have here how i if implement
improve in into is issue issues it its make makes may minor more must need needed needs new no now
of on one only or other our pass passes passing please problem project properly repo repository see
should small so some something source task test tests than that the their them then there these
they this those to too up update updated us use was we were what when where which while will with
work works would wrong you your"""
_EMPTY_WORDS = frozenset(re.findall(r"\w+", _EMPTY))

_PATCH_TALK = re.compile(
    r"\b(?:(?:if|else|elif|except|catch)(?:-\w+)? (?:clause|branch|chain|block)|early return"
    r"|(?:the|a|new|an existing) (?:\w+ )?(?:guard|helper)|refactor\w*|mypy|stubtest|clippy"
    r"|(?:regression|unit|new|existing|added|dedicated) tests?|test_\w+|(?-i:CI|Test[A-Z]\w+))\b"
    r"|^(?:the |this |my )?(?:fix|solution) (?:is|was)|^(?-i:Fix|Solution):"
    r"|^(?:guard|extract|inline|hoist|reformat|route|swap|swapped)\b"
    r"|^(?:docs?|tests?|ci|style)(?:\([^()]*\))?: |\bchangelog\b",
    re.IGNORECASE,
)


def content_words(text: str) -> set[str]:
    """Distinct stems. In a script with no spaces, every two characters count as a word."""
    text = text.lower()
    words = set(re.findall(r"[\u3040-\u9fff]{1,2}|[^\W_\u3040-\u9fff]+", text)) - _EMPTY_WORDS
    words |= set(re.findall(r"(?<=`)[^\W_]+(?=`)|\b[^\W_]+(?=\(\))", text))
    return set(snowballstemmer.stemmer("english").stemWords(words))


def tells_of_the_patch(sentence: str) -> bool:
    return _PATCH_TALK.search(sentence) is not None
