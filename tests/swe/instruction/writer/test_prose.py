import pytest

from curator.swe.instruction import instruction_faults, words_of
from tests.swe.instruction.folders import CALC, FIX, PROBLEM, problem, task, written

TEMPLATE = """\
<!-- Describe your change. Link an issue: fixes #123 -->
## Description

The top of the range comes back as the bottom (#6). Fixes #5, #4 and acme/calc#3.

```python
>>> clamp(9, 0, 9)  # colour #123
0
```

## Screenshots

_No response_

## Solution

Compare inclusively.

### Details

And keep the maximum.

## Notes

![plot](https://example.com/plot.png)
Added a regression test. Thanks @someone!

```diff
-    old line
+    new line
```

- [x] I have read the guidelines
- [ ] Changelog

Signed-off-by: Some One <one@example.com>
"""


@pytest.fixture
def folder(tmp_path):
    return task(tmp_path)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_template_is_cut_down_to_the_problem(folder, newline):
    text = written(
        folder, "fix(calc): Respect the limit (#7)", body=TEMPLATE.replace("\n", newline)
    )
    assert text.partition("## Cases")[0] == (
        "# calc: Respect the limit\n\n**Description**\n\n"
        "The top of the range comes back as the bottom.\n\n"
        "```python\n>>> clamp(9, 0, 9)  # colour #123\n0\n```\n\n"
    )
    assert instruction_faults(folder) == []


def test_issue_and_changelog_are_used_and_nothing_is_said_twice(tmp_path):
    old = "Changes\n=======\n\n- An older entry about parsing.\n"
    new = old.replace("- An", "- :func:`clamp` keeps the\n  upper bound. :pr:`7`\n- An")
    task(tmp_path, CALC | {"CHANGES.rst": old}, FIX | {"CHANGES.rst": new})
    text = written(tmp_path, issues=("Volume drops\n\nThe slider jumps.",), body=PROBLEM)
    assert problem(text) == [
        f"# {PROBLEM[:-1]}",
        "Volume drops",
        "The slider jumps.",
        "- `clamp` keeps the upper bound.",
    ]


@pytest.mark.parametrize(
    "pointer",
    [
        *("(GH-7)", "in [#7](https://github.com/a/b/pull/7)", "since 9fceb02d0"),
        *("{issue}`7`", "(PR 7)", "in 9fceb02 / #7"),
    ],
)
def test_pointers_are_taken_out_of_a_sentence(folder, pointer):
    assert "\nThe slider jumps.\n" in written(folder, body=f"The slider jumps {pointer}.")


def test_a_number_with_an_exponent_is_not_taken_for_a_commit(folder):
    assert "jumps at 1e100000000." in written(folder, body="The slider jumps at 1e100000000.")


@pytest.mark.parametrize("source", ["body", "issues", "commit_messages"])
@pytest.mark.parametrize(
    "leak",
    [
        "Change `<` to `<=` in `clamp`.",
        "I wrote `_is_inside` for it.",
        "\n\n```\ninner_value = max(low, value)\n```",
    ],
)
def test_a_sentence_that_names_the_patch_is_struck(folder, source, leak):
    prose = f"The volume slider jumps. {leak}"
    text = written(folder, **{source: prose if source == "body" else (prose,)})
    assert problem(text)[1:] == ["The volume slider jumps."]


def test_the_symptom_stays_where_the_cause_tells_of_the_patch(folder):
    body = "The volume slider jumps because `_scale` has no else clause."
    assert "\nThe volume slider jumps.\n" in written(folder, body=body)


def test_a_release_note_loses_its_markup(tmp_path):
    note = "---\nfixes:\n  - |\n    The slider no longer\n    jumps at the top.\n"
    task(tmp_path, fix=FIX | {"releasenotes/notes/top.yaml": note})
    assert problem(written(tmp_path))[1:] == ["The slider no longer jumps at the top."]


@pytest.mark.parametrize(
    "debris",
    [
        "* Apply ruff format",
        "</parameter>",
        "Co-authored-by: A <a@example.com>",
        "2.1 (unreleased)",
    ],
)
@pytest.mark.parametrize("source", ["body", "issues"])
def test_debris_is_cleared_away(folder, source, debris):
    prose = f"The volume slider jumps.\n\n{debris}"
    text = written(folder, **{source: prose if source == "body" else (prose,)})
    assert problem(text)[1:] == ["The volume slider jumps."]


@pytest.mark.parametrize(
    "remedy",
    [
        "The fix compares inclusively.",
        "Compare with the bound inclusively.",
        "Keep the larger one first. This avoids the jump.",
        "The range is now checked first.",
        "We use an inclusive comparison.",
        "It works by clipping from below.",
        "This change makes these steps:\n\n- the bottom is applied\n- the top is applied",
    ],
)
def test_an_authors_remedy_is_dropped_and_the_symptom_kept(folder, remedy):
    text = written(folder, body=f"The volume slider jumps.\n\n{remedy}")
    assert problem(text)[1:] == ["The volume slider jumps."]


def test_only_the_first_commit_of_a_squash_is_read(folder):
    body = "* Top\n\nThe volume slider jumps.\n\n* Follow up\n\nThe linter was unhappy."
    assert problem(written(folder, body=body))[1:] == ["The volume slider jumps."]


@pytest.mark.parametrize("title", ["Use an inclusive bound", "fix: return `inner_value`"])
def test_a_title_that_tells_the_remedy_gives_way_to_that_of_the_test(folder, title):
    assert problem(written(folder, title)) == ["# top"]


def test_an_instruction_can_be_written_again_from_itself(folder):
    text = written(folder, body="The volume slider jumps.")
    words = words_of(text)
    assert written(folder, words.title, body=words.body) == text


def test_the_effect_of_a_struck_cause_is_kept(folder):
    body = "There is no early return. This caused the slider to jump."
    assert problem(written(folder, body=body))[1:] == [
        "The present behaviour caused the slider to jump."
    ]
