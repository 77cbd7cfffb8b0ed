"""Word classes, called cues, as one index. A word or phrase belongs to one class.

In the lists an underscore joins a phrase, and `stem*` stands for the stem's regular forms.
"""

from curator.chat.answers.normalise import ITEM, VALUE
from curator.chat.answers.words import affirming, dismissing, doubting, grammar

CLASSES = grammar.CLASSES | doubting.CLASSES | dismissing.CLASSES | affirming.CLASSES
_ENDINGS = ("", "e", "s", "es", "ed", "ing", "ly", "led")


def _index() -> tuple[dict[str, str], dict[tuple[str, ...], str]]:
    words = {"\n": "stop", VALUE: "value", ITEM: "item"}
    phrases = {}
    for cue, entries in CLASSES.items():
        for entry in entries.split():
            if "_" in entry:
                phrases[tuple(entry.split("_"))] = cue
            elif entry.endswith("*"):
                for ending in _ENDINGS:
                    words.setdefault(entry[:-1] + ending, cue)
            else:
                words[entry] = cue
    return words, phrases


CUES, PHRASES = _index()
PHRASE_OPENINGS = {phrase[:2] for phrase in PHRASES}
LONGEST_PHRASE = max(map(len, PHRASES))
