"""Every target test gets its line and its example, in each language."""

import pytest

from curator.swe.instruction import Evidence, instruction_faults, read_evidence, unfair_targets
from tests.swe.instruction.folders import CALC, FIX, task, write, written

# A test file, the text around its tests, the form of one test, and that of a runner's id.
RUNNERS = {
    "pytest": (
        "tests/test_calc.py",
        "class TestClamp:\n%s",
        "    @slow\n    def test_NAME(self):\n        assert clamp(VALUE)\n",
        "tests/test_calc.py::TestClamp::test_NAME[0]",
    ),
    "go": (
        "calc_test.go",
        "package calc\n%s",
        "func Test_NAME(t *testing.T) {\n\tcheck(t, clamp(VALUE))\n}\n",
        "example.com/calc::Test_NAME/sub",
    ),
    "vitest": (
        "test/calc.test.ts",
        'describe("clamp", () => {\n%s})\n',
        '  it("keeps NAME", async () => {\n    expect(clamp(VALUE)).toBe(1)\n  })\n',
        "test/calc.test.ts::clamp > keeps NAME",
    ),
    "a loop of tests": (
        "test/calc.js",
        "%s",
        "for (const n of [clamp(VALUE)]) {\n  test(`NAME ${n}`, function () { ok(n) })\n}\n",
        "test/calc.js::NAME 1",
    ),
    "cargo": (
        "tests/calc.rs",
        "mod tests {\n%s}\n",
        "#[test]\nfn NAME() {\n    assert!(clamp(VALUE));\n}\n",
        "tests/calc.rs::tests::NAME",
    ),
    "junit": (
        "src/test/java/CalcTest.java",
        "class CalcTest {\n%s}\n",
        "  @Test\n  void NAME() {\n    assertTrue(clamp(VALUE));\n  }\n",
        "acme.CalcTest::NAME",
    ),
    "gtest": (
        "test/calc_test.cpp",
        "namespace {\n%s}\n",
        "TEST(Calc, NAME) {\n  EXPECT_TRUE(clamp(VALUE));\n}\n",
        "Calc.NAME",
    ),
    "catch": (
        "test/calc.cpp",
        "%s",
        'TEST_CASE("NAME") {\n  REQUIRE(clamp(VALUE));\n}\n',
        "NAME",
    ),
}
PATH = "tests/test_calc.py"


def cases(text):
    return text.partition("## Cases")[2].partition("\n## ")[0]


def changed(folder, before, after, **others):
    base = CALC | ({PATH: before} if before else {})
    return task(folder, base, tests={PATH: after} | others)


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_new_target_is_shown_and_no_other_test(tmp_path, runner):
    path, frame, test, target = RUNNERS[runner]
    old, wanted, passing = (
        test.replace("NAME", name).replace("VALUE", value)
        for name, value in (("older", "11"), ("upper_bound", "22"), ("harmless", "33"))
    )
    task(tmp_path, CALC | {path: frame % old}, tests={path: frame % (old + wanted + passing)})
    # The older test is a target too wherever a file fails as a whole.
    ids = [target.replace("NAME", name) for name in ("older", "upper_bound")]
    text = cases(written(tmp_path, targets=ids))
    assert text.count("### ") == 1
    assert "upper" in text.partition("```")[0]
    assert [f"clamp({value})" in text for value in (11, 22, 33)] == [False, True, False]


def test_the_last_of_many_targets_is_stated_too(tmp_path):
    tests = "".join(f"def test_n{n}():\n    assert clamp({n})\n" for n in range(40))
    text = written(changed(tmp_path, "", tests))
    assert all(f"assert clamp({n})" in text for n in range(40))


def test_a_case_has_its_tests_own_account_and_failure_but_no_other_comment(tmp_path):
    held = '''
        def test_far():
            """Tests that a huge value gives the upper bound. The fix is in a helper."""
            assert clamp(99, 0, 9) == 9  # by an inclusive comparison
    '''
    text = written(changed(tmp_path, "", held), failure="assert 0 == <Top at 0x7f3a2b1c90d0>")
    assert cases(text).endswith(
        "### 1. far\n\nA huge value gives the upper bound.\n\n"
        "```py\ndef test_far():\n    assert clamp(99, 0, 9) == 9\n```\n\n"
        "Today it ends in:\n\n```text\nassert 0 == <Top at …>\n```\n"
    )


def table(rows):
    lines = "".join(f"    {row},\n" for row in rows)
    return f"ROWS = [\n{lines}]\ndef test_rows():\n    assert all(map(check, ROWS))\n"


def test_new_rows_of_a_table_are_shown_with_the_unchanged_test_that_reads_them(tmp_path):
    old = [f"({n}, 'old')" for n in range(20)]
    changed(tmp_path, table(old), table([*old, "(None, 'new')"]))
    text = cases(written(tmp_path, targets=[f"{PATH}::test_rows"]))
    assert "ROWS = [\n    ...\n    (None, 'new'),\n]\n\ndef test_rows" in text


def test_some_of_many_like_rows_are_held_back_unless_the_fix_has_their_words(tmp_path):
    rows = [f"({n}, 'word')" for n in range(100, 108)]
    text = written(changed(tmp_path, "", table(rows)))
    assert [row for row in rows if row not in text] == [rows[2], rows[6]]
    task(tmp_path, fix={"calc.py": "LIMIT = 102\n"}, tests={PATH: table(rows)})
    assert rows[2] in written(tmp_path)


def test_white_space_in_an_expected_text_is_a_change_and_is_shown_as_it_is(tmp_path):
    before = 'class TestShow:\n    def test_it(self):\n        assert show() == """a\n    b"""\n'
    after = before.replace("a\n", "a \n\n")
    text = written(changed(tmp_path, before, after), targets=[f"{PATH}::TestShow::test_it"])
    assert '"""a \n\n    b"""' in text
    assert f"This replaces the older form in `{PATH}`." in text


def test_new_helpers_and_data_are_shown_once_with_the_first_test_that_needs_them(tmp_path):
    held = "def test_a(top):\n    load('top.txt')\ndef test_b(top):\n    load('top.txt')\n"
    others = {
        "tests/conftest.py": "def top():\n    return 9\ndef unused():\n    return 8\n",
        "tests/top.txt": "nine\n",
    }
    text = written(changed(tmp_path, "", held, **others), targets=[f"{PATH}::test_a", "test_b"])
    assert [text.count(each) for each in ("return 9", "nine", "return 8")] == [1, 1, 0]


def test_a_class_that_inherits_its_tests(tmp_path):
    held = "class TestTop(Shared):\n    limit = 9\ndef test_other():\n    assert clamp(1)\n"
    ids = [f"{PATH}::TestTop::test_shared", f"{PATH}::test_other"]
    assert "limit = 9" in written(changed(tmp_path, "", held), targets=ids)


def test_a_build_file_is_not_shown_as_data(tmp_path):
    task(tmp_path, tests={"configure.ac": "-DINCLUSIVE\n", "tests/calc.test": "clamp 9\n"})
    text = written(tmp_path)
    assert "clamp 9" in text
    assert "INCLUSIVE" not in text


def test_the_text_says_which_build_files_are_taken(tmp_path):
    assert "build files are discarded.\n" in written(task(tmp_path))
    assert "discarded, except those to `go.mod`.\n" in written(tmp_path, opened=["go.mod"])


def test_wording_is_a_template_and_holds_a_phrase_that_the_tree_has_elsewhere(tmp_path):
    before = 'DUTCH = "een week"\n'
    after = before + 'AFRIKAANS = "een week"\nBAD = f"no unit {unit} in {text}"\n'
    held = 'def test_it():\n    assert say(7) == "een week"\n    check("no unit kiwi in 3 kiwi")\n'
    text = written(task(tmp_path, {"calc.py": before}, {"calc.py": after}, {PATH: held}))
    assert "- `een week`\n- `no unit …`\n" in text
    write(tmp_path, {"instruction.md": text.replace("een week", "…")})
    assert [fault.kind for fault in instruction_faults(tmp_path)] == ["unstated"]


FAIR = "def test_fair():\n    assert calc.clamp(9, 0, 9)\n"
UNFAIR = {
    "private": "def test_odd():\n    assert calc._is_inside(9, 9)\n",
    "long": "def test_odd():\n" + "".join(f"    step_{n}(calc)\n" for n in range(2000)),
}


@pytest.mark.parametrize("kind", UNFAIR)
def test_a_target_that_cannot_be_stated_fairly_is_left_out(tmp_path, kind):
    ids = [f"{PATH}::test_fair", f"{PATH}::test_odd"]
    evidence = read_evidence(changed(tmp_path, "", FAIR + UNFAIR[kind]))
    assert unfair_targets(evidence, ids) == ids[1:]
    text = written(tmp_path, targets=ids[:1])
    assert "odd" not in text
    assert "_is_inside" not in text


def test_a_private_name_is_stated_where_no_target_can_do_without_it(tmp_path):
    ids = [f"{PATH}::test_fair", f"{PATH}::test_odd"]
    held = f"from calc import _is_inside\n{FAIR}{UNFAIR['private']}"
    assert unfair_targets(read_evidence(changed(tmp_path, "", held)), ids) == []
    assert "`def _is_inside(value, high)`" in written(tmp_path, targets=ids)


def test_targets_that_only_fail_to_load_do_not_stay_alone():
    unfixed = {"calc.py": CALC["calc.py"].encode(), PATH: FAIR.encode()}
    held = {PATH: f"{FAIR}def test_odd():\n    load('top.png')\n".encode(), "tests/top.png": b"\0"}
    evidence = Evidence.of_trees(unfixed, {"calc.py": FIX["calc.py"].encode()}, held)
    ids = [f"{PATH}::test_fair", f"{PATH}::test_odd"]
    assert unfair_targets(evidence, ids) == ids


@pytest.mark.parametrize(
    ("path", "old", "new", "name"),
    [
        ("test_calc.py", "def test_calc():\n    a(1)\n", "def test_x():\n    a(2)\n", "test_x"),
        ("calc.test.js", 'it("calc", () => a(1))\n', 'it("x", () => a(2))\n', "x"),
    ],
)
def test_a_test_named_like_its_file_is_not_taken_for_another(tmp_path, path, old, new, name):
    task(tmp_path, CALC | {path: old}, tests={path: old + new})
    ids = [f"{path}::{name}"]
    assert "a(2)" in written(tmp_path, targets=ids)


def test_a_new_test_that_passes_already_is_shown_if_it_is_required(tmp_path):
    held = "def test_low():\n    assert clamp(-1)\ndef test_lower():\n    assert clamp(-2)\n"
    changed(tmp_path, "", FAIR + held)
    text = written(tmp_path, targets=[f"{PATH}::test_fair"], passing=[f"{PATH}::test_low"])
    assert "### 2. low\n\nThis holds today, and has to stay so.\n\n```py\ndef test_low()" in text
    assert "clamp(-2)" not in text


def test_an_issues_number_leaves_a_tests_name_and_a_tested_address_stays(tmp_path):
    address = "https://github.com/a/b/pull/1"
    held = f'#[test]\nfn issue_123_keeps_top() {{\n    assert!(parse("{address}"));\n}}\n'
    text = written(task(tmp_path, tests={"tests/calc.rs": held}))
    assert "123" not in text
    assert address in text
    assert instruction_faults(tmp_path) == []


def test_where_only_an_import_changes_that_is_the_case(tmp_path):
    changed(tmp_path, f"from old import calc\n{FAIR}", f"from new import calc\n{FAIR}")
    assert "```py\nfrom new import calc\n```" in written(tmp_path, targets=[f"{PATH}::test_fair"])
