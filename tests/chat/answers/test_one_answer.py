"""No reply passes for two answers, whatever it says."""

import json
from pathlib import Path

from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from curator.chat.answers import asserted_values, match_answer

SEEDED = settings(max_examples=400, derandomize=True, database=None, deadline=None)
CANDIDATES = {
    "money": [99300, 98000, 1300, 49650],
    "number": [473, 486, 13, 2025],
    "text": ["Brightmoor", "Dunmere", "New York", "York"],
}
FRAMES = [
    *("@", "**@**", "It is @.", "It was @, including @.", "The @ draft was approved."),
    *("The pin says @.", "Total: @", "@ + @ = @", "not @", "~~@~~", "Moved from @ to @."),
    *("Final: @, signed off.", "Rough guess: @?", "Draft, not approved: @.", "Locked in at @."),
    *("Scratch that.", "Sorry,", "actually", "The rest were guesses.", "| @ | @ |\n|-|-|\n"),
    *("- @", "@ seats", "`~~`", "<!--", "(", ")", "but", "9" * 400, "٣", "1.2.3", "'s", "•", "#"),
]


def corpus_frames():
    """Each labelled reply, with its values cut out."""
    for line in (Path(__file__).parent / "replies/development.jsonl").open(encoding="utf-8"):
        row = json.loads(line)
        reply = row["reply"].replace("@", "")
        for value in (row["answer"]["value"], *row["distractors"], *row.get("components", ())):
            for written in [value] if isinstance(value, str) else [f"${value:,}", f"{value:,}"]:
                reply = reply.replace(written, "@")
        yield reply


SENTENCES = st.sampled_from(FRAMES) | st.sampled_from(list(corpus_frames()))


@st.composite
def replies(draw, kind):
    values = st.sampled_from(CANDIDATES[kind]).map(
        lambda value: f"${value:,}" if kind == "money" else str(value)
    )
    joint = draw(st.sampled_from([" ", "\n", ", "]))
    first, *rest = joint.join(draw(st.lists(SENTENCES, min_size=1, max_size=4))).split("@")
    return first + "".join(draw(values) + piece for piece in rest)


def paid_answers(kind, reply):
    """The answers for which some task pays this reply, whichever others are parts or wrong."""
    paid = set()
    for value in CANDIDATES[kind]:
        others = [each for each in CANDIDATES[kind] if each != value]
        tasks = [(others[:cut], others[cut:]) for cut in range(len(others) + 1)]
        tasks += [([], [])] * (kind != "text")
        answer = {"type": kind, "value": value}
        if any(match_answer(answer, reply, distractors=a, components=b) for a, b in tasks):
            paid.add(value)
    return paid


CASES = st.sampled_from(list(CANDIDATES)).flatmap(
    lambda kind: st.tuples(st.just(kind), replies(kind))
)


@SEEDED
@given(CASES)
def test_no_reply_passes_for_two_answers(case):
    kind, reply = case
    paid = paid_answers(kind, reply)
    assert len(paid) <= 1
    assert paid <= set(asserted_values(kind, reply, CANDIDATES[kind]))


def test_the_generated_replies_include_paid_ones_that_name_rivals():
    def is_telling(reply):
        return "$99,300" in reply and paid_answers("money", reply) == {98000}

    assert find(replies("money"), is_telling, settings=settings(SEEDED, phases=[Phase.generate]))
