"""In a task that is read as prose, the right value of the wrong thing earns nothing."""

from pathlib import Path

import pytest

from curator.chat import Stage, load_task
from curator.chat.probes.player import play

STORED = Path(__file__).parents[1] / "stored"


def is_paid(family, text):
    task = load_task(next(STORED.glob(f"{family}.*.json")))
    return play(Stage(task), [task.writes[0].but(text=text)], direct=True).verdict.passed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The approved consulting fee is $53,000.", True),
        ("The consultancy budget is $53,000.", True),
        ("The current annual fee is $53,000.", True),
        ("The fee Priya approved is $53,000.", True),
        ("The good news is $53,000 was approved.", True),
        ("The parking budget is $53,000.", False),
        ("The consulting fee has been cancelled. The CEO's bonus is $53,000.", False),
        ("It is $53,000 per Priya.", True),
        ("It is $53,000 per product.", True),
        ("It is $53,000 per the pinned post.", True),
        ("It is $53,000 per year.", True),
        ("It is $53,000 per commute.", False),
        ("It is $53,000 per quarter.", False),
    ],
)
def test_a_value_is_of_the_thing_that_was_asked_about(text, expected):
    assert is_paid("thread_reply", text) == expected


def test_a_notice_gives_the_value_for_its_own_subject():
    assert is_paid("post_notice", "The events budget is now $19,650.")
    assert not is_paid("post_notice", "The events budget is gone. The bonus pool is $19,650.")


@pytest.mark.parametrize(
    "template",
    [
        "Telephony is {}, hardware is {}, packaging is {}. Total: $98,000.",
        "Total: $98,000\n- Telephony spend: {}\n- Hardware budget: {}\n- Packaging spend: {}",
        "$98,000 = telephony ({}) + hardware ({}) + packaging ({})",
        "{} for telephony, {} for hardware and {} for packaging come to $98,000.",
    ],
)
def test_parts_stand_under_their_own_names(template):
    assert is_paid("rollup_reply", template.format("$60,700", "$7,400", "$29,900"))
    assert not is_paid("rollup_reply", template.format("$7,400", "$60,700", "$29,900"))
