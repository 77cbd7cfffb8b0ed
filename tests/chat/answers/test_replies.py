"""Error rates on model-labelled replies. docs/answers.md gives the method."""

import json
from pathlib import Path

import pytest

from curator.chat.answers import match_answer

FOLDER = Path(__file__).parent / "replies"
PAGE = Path(__file__).parents[3] / "docs" / "answers.md"


def errors(paths, expect):
    """The replies with this label that the matcher gets wrong, and their share."""
    rows = [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    rows = [row for row in rows if row["expect"] == expect]
    wrong = [row["reply"] for row in rows if passes(row) != expect]
    return wrong, len(wrong) / len(rows)


def passes(row):
    lists = {"distractors": row["distractors"], "components": row.get("components", ())}
    return match_answer(row["answer"], row["reply"], **lists).passed


@pytest.mark.parametrize("expect", [True, False])
def test_every_seed_reply_is_judged_as_labelled(expect):
    wrong, _ = errors([FOLDER / "seed.jsonl"], expect)
    assert wrong == []


@pytest.mark.parametrize(("expect", "limit"), [(False, 0.01), (True, 0.02)])
def test_the_development_rounds_stay_within_their_error_rates(expect, limit):
    wrong, share = errors(sorted(FOLDER.glob("round*.jsonl")), expect)
    assert share <= limit, wrong


@pytest.mark.parametrize("expect", [True, False])
@pytest.mark.parametrize("name", ["heldout.jsonl", "heldout2.jsonl"])
def test_the_docs_give_the_held_out_counts(name, expect):
    path = FOLDER / name
    wrong, _ = errors([path], expect)
    labelled = path.read_text("utf-8").count(f'"expect": {json.dumps(expect)}')
    assert f"| {len(wrong)} of {labelled}" in PAGE.read_text("utf-8")


def test_the_example_in_the_docs_runs():
    example = PAGE.read_text("utf-8").split("```python\n")[1].split("```")[0]
    assert "assert match_answer" in example
    exec(example, {})
