"""Tasks as other tools and people lay them out."""

import pytest

from curator.swe.instruction import instruction_faults
from tests.swe.instruction.folders import CALC, FIX, PROBLEM, TESTS, diff, task, tidy, write


def faults(folder, files):
    return list(map(str, instruction_faults(write(folder, {"instruction.md": PROBLEM} | files))))


def test_each_step_is_checked_with_its_own_solution(tmp_path):
    files = {
        "environment/calc.py": CALC["calc.py"],
        "steps/one/instruction.md": PROBLEM,
        "steps/one/tests/test.sh": "true\n",
        "steps/two/tests/test.sh": "cd /app\n\npython3 calc.py\n",
        "steps/two/instruction.md": "Go on.",
        "steps/two/solution/calc.py": tidy(FIX)["calc.py"],
    }
    assert instruction_faults(write(tmp_path, files)) == []
    write(tmp_path, {"steps/two/instruction.md": "Write `_is_inside`."})
    [fault] = instruction_faults(tmp_path)
    assert str(fault) == "leak: step two: names _is_inside, which is private to the fix"


def test_a_task_with_no_solution_is_still_read(tmp_path):
    assert faults(tmp_path, TESTS) == []
    assert faults(tmp_path, {"instruction.md": f"{PROBLEM} See #7."})[0].startswith("pointer")


def test_a_hunk_that_parses_as_a_declaration_with_no_name(tmp_path):
    patch = (
        "--- a/a.go\n+++ b/a.go\n@@ -1 +1,2 @@\n type Hook struct {\n+\t\tlog: log,\n"
        "@@ -9 +10 @@\n-func (h *Hook) Old() *Step {\n+func (h *Hook) New() *Step {\n"
    )
    assert faults(tmp_path, {"solution/fix.patch": patch}) == []


def test_a_patch_with_text_after_its_last_hunk(tmp_path):
    patch = diff(CALC, tidy(FIX)) + " \t}\n"
    assert faults(tmp_path, {"solution/fix.patch": patch}) == []


@pytest.mark.parametrize("archive", [True, False])
@pytest.mark.parametrize("path", ["net/http/httptest", "example.com/acme/log"])
def test_an_import_path_is_no_expected_text_and_a_blank_is_no_name(tmp_path, archive, path):
    imports = f'package a\n\nimport (\n\t"{path}"\n)\n\n'
    fix = {"a.go": f"{imports}var _ = 1\n"}
    tests = {
        "a_test.go": f"{imports}func TestTop(t *testing.T) {{\n\tfor _, x := range y {{\n}}\n}}\n"
    }
    task(tmp_path, {"a.go": "package a\n"}, fix, tests, archive=archive)
    assert faults(tmp_path, {}) == []


@pytest.mark.parametrize(
    ("name", "shape", "answer"),
    [
        ("out.csv", "clip,start,end,leak_type", "intro,4.2,9.0,address"),
        ("out.json", '{"leaks found": [', '{"clip": "intro", "start": 4.2}]}'),
    ],
)
def test_an_output_format_may_be_stated_and_the_answer_may_not(tmp_path, name, shape, answer):
    script = {"solution/solve.sh": f"cat > /app/{name} <<'END'\n{shape}\n{answer}\nEND\n"}
    assert faults(tmp_path, script | {"instruction.md": f"{PROBLEM}\n\n    {shape}\n"}) == []
    [fault] = faults(tmp_path, {"instruction.md": f"{PROBLEM}\n\n    {answer}\n"})
    assert fault.startswith("leak")


def test_a_field_of_the_output_whose_values_are_laid_down(tmp_path):
    field = '"points": [0.0, 10.0],'
    files = {"solution/solve.sh": f"cat > out.json <<END\n{field}\nEND\n"}
    given = f"{PROBLEM}\n\n    {field}\n\n`points` must be `[0, 10]`."
    assert faults(tmp_path, files | {"instruction.md": given}) == []
    assert faults(tmp_path, {"instruction.md": given.replace("[0, 10]", "[1]")})


def test_a_new_program_may_be_specified_and_so_may_the_tests_that_its_solution_writes(tmp_path):
    files = {
        "solution/tool.py": "import argparse\n",
        "solution/test_tool.py": "def test_it():\n    assert add(2, 3) == 5\n",
        "instruction.md": "Write a tool that sums. Use `argparse`, so that `add(2, 3) == 5`.",
    }
    assert faults(tmp_path, files) == []


def test_a_body_that_the_tests_check_may_be_stated(tmp_path):
    files = {
        "solution/serve.py": 'send({"status": "ok"}, {"cache": "lru"})\n',
        "tests/test_serve.py": 'assert get()["status"] == "ok"\n',
        "instruction.md": f'{PROBLEM} Answer with `{{"status": "ok"}}`.',
    }
    assert faults(tmp_path, files) == []
    assert faults(tmp_path, {"instruction.md": f'{PROBLEM} Pass `{{"cache": "lru"}}`.'})
