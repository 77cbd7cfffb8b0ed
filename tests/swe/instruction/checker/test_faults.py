"""Each check, failing on an instruction that is broken on purpose."""

import json

import pytest

from curator.contract import BadInput
from curator.swe.instruction import instruction_faults
from tests.swe.instruction.folders import (
    CALC,
    FIX,
    PROBLEM,
    TESTS,
    diff,
    task,
    tidy,
    write,
    written,
)

COMMIT = "1234567" + "a" * 33
SCRIPT = f"#!/bin/bash\ncat > /app/calc.py <<'END'\n{tidy(FIX)['calc.py']}END\n"
PATCH_SCRIPT = f"patch -p1 <<END\n{diff(CALC, tidy(FIX))}END\n"


def kinds(folder, text):
    write(folder, {"instruction.md": text, "task.toml": f'[metadata]\ncommit = "{COMMIT}"\n'})
    return {fault.kind for fault in instruction_faults(folder)}


@pytest.fixture(params=["ours", "no archive", "a script", "a patch in a script"])
def folder(request, tmp_path):
    """The same task as we write it, and as other tools and people do."""
    if request.param in ("ours", "no archive"):
        return task(tmp_path, archive=request.param == "ours")
    script = SCRIPT if request.param == "a script" else PATCH_SCRIPT
    files = {"environment/calc.py": CALC["calc.py"], "solution/solve.sh": script}
    return write(tmp_path, files | TESTS)


@pytest.mark.parametrize(
    "addition",
    [
        "",
        "It runs `return value if value < high else low` today.",
        "The colour `#123456` and the digest `deadbeef01` are data. See https://example.com/spec.",
    ],
)
def test_a_fair_instruction_has_no_fault(folder, addition):
    assert kinds(folder, f"\ufeff{PROBLEM}\r\n\r\n{addition}\r\n") == set()


@pytest.mark.parametrize(
    "leak",
    [
        "```\n+    inner_value = max(low, value)\n```",
        "Just return value<=high there.",
        "Start from `max(low, value)`.",
        "A function such as _is_inside would help.",
        "Change `<` to `<=` in `clamp`.",
    ],
)
def test_text_that_only_the_fix_has_is_refused(folder, leak):
    assert kinds(folder, f"{PROBLEM}\n\n{leak}") == {"leak"}


@pytest.mark.parametrize(
    "pointer",
    [
        "See #7.",
        "As in PR 7.",
        "Done in acme/calc#7.",
        "`https://github.com/acme/calc/pull/7/files`",
        "https://example.com/acme/calc/commit/9fceb02",
        "Since 9fceb02d0ae5.",
        "`git show 1234567`",
    ],
)
def test_a_pointer_to_the_pull_request_or_a_commit_is_refused(tmp_path, pointer):
    assert kinds(task(tmp_path), f"{PROBLEM} {pointer}") == {"pointer"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Fix the bug in `clamp` so that the tests pass.",
        "clamp clamps clamping " * 50,
        f"<!-- {PROBLEM} -->\nFix it.",
    ],
)
def test_too_little_to_work_from_is_refused(tmp_path, text):
    assert "thin" in kinds(task(tmp_path), text)


def test_a_script_without_spaces_is_not_thin(tmp_path):
    assert "thin" not in kinds(task(tmp_path), "当数值等于上限时函数错误地返回了下限")


def test_what_a_sed_command_writes_is_the_fix(tmp_path):
    script = "sed -i 's/value if value < high else low/min(high, value)/' calc.py\n"
    write(tmp_path, {"environment/calc.py": CALC["calc.py"], "solution/solve.sh": script})
    assert kinds(tmp_path, f"{PROBLEM} Use min(high, value).") == {"leak"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [("solution/fix.patch", "not a valid patch"), ("environment/tree.tar.gz", "not a readable")],
)
def test_a_damaged_task_is_an_error_and_not_a_pass(tmp_path, path, cause):
    write(task(tmp_path), {path: "--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n-a\n"})
    with pytest.raises(BadInput, match=f"{path}: {cause}"):
        kinds(tmp_path, PROBLEM)


def test_a_public_interface_may_be_asked_for_though_no_test_uses_it(tmp_path):
    added = "type Build struct {\n\tPostCmd []string\n}\nfunc runHooks() {}\n"
    task(tmp_path, {"a.go": "package a\n"}, {"a.go": f"package a\n{added}"}, {"a_test.go": "//\n"})
    assert kinds(tmp_path, f"## Issue 1\n{PROBLEM} Offer `PostCmd []string`.") == set()
    assert kinds(tmp_path, f"{PROBLEM} Write `runHooks`.") == {"leak"}


@pytest.mark.parametrize("line", ["if not items:", "raise ValueError('no items')"])
def test_a_short_line_or_one_that_another_file_has_too(tmp_path, line):
    body = "    if not items:\n        raise ValueError('no items')\n"
    base = {"a.py": "def f(items):\n    pass\n", "b.py": f"def g(items):\n{body}"}
    task(tmp_path, base, {"a.py": f"def f(items):\n{body}"})
    assert kinds(tmp_path, f"{PROBLEM}\n\n    {line}\n") == {"leak"}


@pytest.mark.parametrize("form", ["# {}", "{}", "# {0}\n\n{0}."])
def test_a_bare_title_is_refused(folder, form):
    assert kinds(folder, form.format("Keep the top value of a `clamp` range inside")) == {"thin"}


@pytest.mark.parametrize(
    "remedy",
    [
        "The fix is to take the inner value first.",
        "Replace the guard with a bounds check.",
        "Compute an inner value, and check that it is inside.",
    ],
)
def test_the_fix_in_plain_words_is_refused(folder, remedy):
    assert kinds(folder, f"{PROBLEM} {remedy}") == {"remedy"}


@pytest.mark.parametrize(
    "honest", ["Call `clamp` with 9, 0 and 9 to see it.", "Values inside the range are right."]
)
def test_an_order_or_a_shared_word_alone_is_no_remedy(folder, honest):
    assert kinds(folder, f"{PROBLEM} {honest}") == set()


@pytest.mark.parametrize(
    "debris",
    ["- Apply ruff format", "</parameter>", "Signed-off-by: A <a@example.com>", "- | A note."],
)
def test_debris_is_refused(folder, debris):
    assert kinds(folder, f"{PROBLEM}\n\n{debris}\n") == {"debris"}


def test_a_target_of_which_nothing_is_said_is_refused(tmp_path):
    more = "\ndef test_swapped_limits_are_sorted():\n    assert calc.clamp(1, 5, 2) == 2\n"
    task(tmp_path, tests={path: text + more for path, text in TESTS.items()})
    assert kinds(tmp_path, PROBLEM) == {"uncovered"}
    assert kinds(tmp_path, f"{PROBLEM} Limits that are swapped count as sorted.") == set()
    assert kinds(tmp_path, f"{PROBLEM}\n\n    assert calc.clamp(1, 5, 2) == 2") == set()


def test_a_task_with_our_verifier_has_to_state_its_rules(tmp_path):
    spec = {"format": 2, "held": {}, "fail_to_pass": ["tests/test_calc.py::test_top"]}
    write(task(tmp_path), {"tests/spec.json": json.dumps(spec)})
    text = written(tmp_path)
    assert kinds(tmp_path, text) == set()
    for rule in ("existing tests must keep passing", "source files are taken", "test runner"):
        assert kinds(tmp_path, text.replace(rule, "")) == {"untold"}
