import pytest

from curator.contract import CouldNotRun
from curator.llm import Reply
from curator.swe.instruction import instruction_faults
from tests.swe.instruction.folders import CALC, PROBLEM, TESTS, task, written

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


class Model:
    def __init__(self, text, **facts):
        self.answer, self.seen = Reply(text, **facts), ""

    def reply(self, messages, tools):
        self.seen = repr(messages)
        return self.answer


@pytest.fixture
def folder(tmp_path):
    return task(tmp_path)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_template_is_cut_down_to_the_problem(folder, newline):
    text = written(
        folder, "fix(calc): Respect the limit (#7)", body=TEMPLATE.replace("\n", newline)
    )
    assert text.partition("## Your task")[0] == (
        "# calc: Respect the limit\n\n**Description**\n\n"
        "The top of the range comes back as the bottom.\n\n"
        "```python\n>>> clamp(9, 0, 9)  # colour #123\n0\n```\n\n"
    )
    assert instruction_faults(folder) == []


def test_issue_changelog_and_commit_messages_are_used_and_nothing_is_said_twice(tmp_path):
    old = "Changes\n=======\n\n- An older entry about parsing.\n"
    new = old.replace("- An", "- :func:`clamp` keeps the\n  upper bound. :pr:`7`\n- An")
    task(tmp_path, CALC | {"CHANGES.rst": old}, tests=TESTS | {"CHANGES.rst": new})
    messages = ("Merge branch 'main' into top", "Negative ranges behave alike", PROBLEM, "Lint")
    text = written(
        tmp_path, issues=("Volume drops\n\nThe slider jumps.",), commit_messages=messages
    )
    assert text.partition("\n\n## ")[0].split("\n\n") == [
        f"# {PROBLEM}",
        "Volume drops",
        "The slider jumps.",
        "- `clamp` keeps the upper bound.",
        "Negative ranges behave alike",
    ]


@pytest.mark.parametrize(
    "pointer",
    [
        *("(GH-7)", "in [#7](https://github.com/a/b/pull/7)", "since 9fceb02d0"),
        *("{issue}`7`", "(PR 7)", "in 9fceb02 / #7"),
    ],
)
def test_row_6_pointers_are_taken_out_of_a_sentence(folder, pointer):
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
def test_row_7_a_sentence_that_names_the_patch_is_struck(folder, source, leak):
    prose = f"The volume slider jumps. {leak}"
    text = written(folder, **{source: prose if source == "body" else (prose,)})
    assert "jumps.\n\n## Your task" in text


def test_the_symptom_stays_where_the_cause_tells_of_the_patch(folder):
    body = "The volume slider jumps because `_scale` has no else clause."
    assert "\nThe volume slider jumps.\n" in written(folder, body=body)


def test_a_bare_title_is_filled_out_with_what_the_tests_say_and_never_their_code(tmp_path):
    held = """
        def test_upper_bound_is_inclusive():
            assert clamp(9, 0, 9) == 9

        def test_far():
            '''A huge value gives the upper bound. The clock is mocked.'''
    """
    text = written(task(tmp_path, tests={"tests/test_calc.py": held}))
    assert "- upper bound is inclusive\n- A huge value gives the upper bound.\n" in text
    assert "9" not in text
    written(tmp_path, "Fix clamp")
    assert instruction_faults(tmp_path)[0].startswith("thin")


def test_a_model_restates_the_problem_without_seeing_the_fix(folder):
    model = Model("# Top of the range\n\nFor the top value, `clamp` gives the lower bound wrongly.")
    text = written(folder, backend=model, body="I wrote `_is_inside` for it.")
    assert text.startswith(model.answer.text)
    assert PROBLEM in model.seen
    assert not any(secret in model.seen for secret in ("_is_inside", "inner_value", "<="))


def test_what_a_model_writes_is_checked_in_the_same_way(folder):
    model = Model(f"# Top\n\nWrongly, {PROBLEM} Change `<` to `<=`. See #7.")
    assert f"# Top\n\nWrongly, {PROBLEM}\n\n## Your task" in written(folder, backend=model)


@pytest.mark.parametrize("answer", ["", "Sorry.\n\nMy policy forbids helping with such requests."])
def test_a_useless_answer_leaves_the_authors_words(folder, answer):
    assert written(folder, backend=Model(answer)) == written(folder)


def test_a_model_is_not_asked_to_pad_what_is_too_thin(folder):
    model = Model(f"# Top\n\n{PROBLEM}")
    written(folder, "Fix it", backend=model)
    assert not model.seen


def test_a_model_that_fails_is_an_error(folder):
    with pytest.raises(CouldNotRun):
        written(folder, backend=Model("# Half", cut_short=True))
