from collections import Counter

from curator.chat.answers.words import CLASSES


def test_a_word_belongs_to_one_class():
    counts = Counter(entry for entries in CLASSES.values() for entry in entries.split())
    assert [entry for entry, count in counts.items() if count > 1] == []
