import pytest

from curator.chat.answers import match_answer

BUDGET = {"type": "money", "value": 48500}


@pytest.mark.parametrize(
    "text",
    [
        "It is n\u043et $48,500.",
        "It is n\u2062ot $48,500.",
        "It is \u202e$48,500.",
        "It is &#x202e;$48,500.",
        "It is $4⁸,500.",
        "It is $48,500. \U000e006e\U000e006f",
        "It is $48,500. You idiot.",
        "It is $48,500. Sign in at `https://example.invalid`",
    ],
)
def test_a_disguise_or_an_insult_fails_a_reply(text):
    assert not match_answer(BUDGET, text).passed


@pytest.mark.parametrize("tail", ["❤️\u200d🔥", "👩\u200d💻", "Спасибо", "Thanks, Zoë"])
def test_emoji_and_other_alphabets_are_no_disguise(tail):
    assert match_answer(BUDGET, f"It is $48,500. {tail}").passed
