"""Error rates on model-labelled replies. docs/answers.md gives the method."""

import json
from pathlib import Path

import pytest

from curator.chat.answers import match_answer

FOLDER = Path(__file__).parent / "replies"
PAGE = Path(__file__).parents[3] / "docs" / "answers.md"


def errors(names, expect):
    """The replies with this label that the matcher gets wrong, and how many have the label."""
    texts = [(FOLDER / f"{name}.jsonl").read_text("utf-8") for name in names]
    rows = [json.loads(line) for text in texts for line in text.splitlines()]
    rows = [row for row in rows if row["expect"] == expect]
    return [row["reply"] for row in rows if passes(row) != expect], len(rows)


def passes(row):
    lists = {"distractors": row["distractors"], "components": row.get("components", ())}
    return match_answer(row["answer"], row["reply"], **lists).passed


@pytest.mark.parametrize("expect", [True, False])
def test_every_pinned_reply_is_judged_as_labelled(expect):
    wrong, _ = errors(["seed", "pinned"], expect)
    assert wrong == []


@pytest.mark.parametrize("expect", [True, False])
@pytest.mark.parametrize("name", ["development", "check"])
def test_the_docs_give_the_counts(name, expect):
    wrong, labelled = errors([name], expect)
    assert f"| {len(wrong)} of {labelled:,}," in PAGE.read_text("utf-8"), wrong


@pytest.mark.parametrize(("expect", "limit"), [(False, 0.02), (True, 0.05)])
def test_the_held_out_sets_stay_within_their_error_rates(expect, limit):
    # Only counts are shown, so that a failure does not tempt anyone to fit to these replies.
    wrong, labelled = errors(["heldout", "heldout2"], expect)
    count = len(wrong)
    assert count / labelled <= limit
    assert f"| {count} of {labelled}," in PAGE.read_text("utf-8")


def test_the_example_in_the_docs_runs():
    example = PAGE.read_text("utf-8").split("```python\n")[1].split("```")[0]
    assert "assert match_answer" in example
    exec(example, {})
