from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from curator import BadInput
from curator.chat import CHANNELS, Field
from curator.chat.answers.fields import match_field

TOLD = {"asker": "sofia", "decider": "liam", "sources": ["finance"]}
PARTS = {"storage spend": 49_450, "maintenance contract": 49_200, "design budget": 72_300}
FIELDS = {
    "money": (Field(kind="money", about="marketing budget", **TOLD), 48_500),
    "number": (Field(kind="number", about="helpdesk seat count", echoes=["units"], **TOLD), 42),
    "name": (
        Field(kind="text", about="law firm", choices=["Juniper", "Bank of Leeds"], **TOLD),
        "Bank of Leeds",
    ),
    "notice": (
        Field(kind="text", about="fire drill", choices=["Monday", "Thursday"], former="Monday"),
        "Thursday",
    ),
    "total": (Field(kind="money", parts=list(PARTS), asker="sofia"), 170_950),
    "person": (Field(kind="person", echoes=["login"], asker="sofia"), "tomas"),
    "channel": (Field(kind="channel", sources=["support"]), "war-inc7399"),
    "label": (Field(kind="label", about="growth-launch-emea"), None),
}
SPELLINGS = yaml.safe_load(Path(__file__).with_name("spellings.yaml").read_bytes())


def cases(label):
    return [(name, text) for name in SPELLINGS for text in SPELLINGS[name][label]]


def judged(name, text, answer=None):
    field, right = FIELDS[name]
    parts = list(PARTS.values()) if field.parts else []
    return match_field(field, text, answer or right, parts, (*CHANNELS, "war-inc7399"))


@pytest.mark.parametrize(("name", "text"), cases("right"))
def test_a_harmless_spelling_passes(name, text):
    verdict = judged(name, text)
    assert verdict.passed, verdict.reason


@pytest.mark.parametrize(("name", "text"), cases("wrong"))
def test_anything_false_or_unread_fails(name, text):
    assert not judged(name, text).passed


RIVALS = {
    "money": {48_500: "$48,500", 48_000: "48k", 50_000: "50000", 48: "48", 500: "500"},
    "number": {42: "42", 41: "forty-one", 1: "1.", 40: "forty"},
    "name": {"Bank of Leeds": "Bank of Leeds", "Juniper": "juniper"},
    "notice": {"Thursday": "Thursday", "Monday": "Mon"},
    "total": {170_950: "$170,950", 72_300: "$72,300", 49_450: "49,450", 49_200: "49.2k"},
    "person": {"tomas": "@tomas", "zara": "@zara", "sofia": "@sofia"},
    "channel": {"war-inc7399": "~war-inc7399", "hr": "hr", "support": "#support"},
}


@pytest.mark.parametrize("name", RIVALS)
def test_no_text_passes_for_two_answers(name):
    samples = SPELLINGS[name]["right"] + SPELLINGS[name]["wrong"]
    words = sorted({word for text in samples for word in text.split(" ")})
    pieces = st.sampled_from(list(RIVALS[name].values())) | st.sampled_from(words + samples)
    paid = set()

    @settings(max_examples=150, derandomize=True, database=None, deadline=None)
    @given(st.lists(pieces, min_size=1, max_size=5), st.sampled_from([" ", "", ". ", "\n", " + "]))
    def check(chosen, joint):
        answers = [each for each in RIVALS[name] if judged(name, joint.join(chosen), each)]
        assert len(answers) <= 1
        paid.update(answers)

    check()
    assert paid


def test_an_asker_who_also_decided_may_be_named_as_both():
    field = Field(kind="money", asker="liam", decider="liam")
    assert match_field(field, "Hi @liam, it is $5, approved by Liam.", 5).passed


def test_a_field_that_cannot_be_read_is_refused_where_it_is_declared():
    with pytest.raises(ValidationError, match="lists its choices"):
        Field(kind="text")
    with pytest.raises(BadInput, match="2 parts needs as many components"):
        match_field(Field(kind="money", parts=["rent", "fuel"]), "$5", 5)
