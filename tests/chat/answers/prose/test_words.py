from collections import Counter

from curator.chat.answers.prose.words import TAGS


def test_a_word_has_one_tag():
    counts = Counter(entry for entries in TAGS.values() for entry in entries.split())
    assert [entry for entry, count in counts.items() if count > 1] == []
