import json
import re

import pytest

from curator.swe.languages import languages
from curator.swe.languages.native.verifier import driver as native
from curator.swe.languages.native.verifier.helpers.native_runner import nearest
from curator.swe.sources.pull_request import Dropped
from tests.swe.create.repos import create_task
from tests.swe.languages.compiled import assert_rewards, job_in, merged, plan_of, spec_of, split_of

CMAKE = """\
cmake_minimum_required(VERSION 3.15)
project(calc C)
add_library(calc {sources})
target_include_directories(calc PUBLIC .)

option(CALC_BUILD_TESTS "" OFF)
if(CALC_BUILD_TESTS)
  enable_testing()
  foreach(name {tests})
    add_executable(${{name}} tests/${{name}}.c)
    target_link_libraries(${{name}} calc)
    add_test(NAME ${{name}} COMMAND ${{name}})
  endforeach()
endif()
"""
HEADER = "#include <stdlib.h>\nint clamp(int value, int low, int high);\nint least(int, int);\n"
BODY = '#include "calc.h"\nint clamp(int value, int low, int high) {{ {} }}\n'
BROKEN = "return value < low ? low : value;"
FIXED = "return value < low ? low : least(value, high);"
LEAST = "int least(int a, int b) { return a < b ? a : b; }\n"


def asserts(claim):
    return f'#include "calc.h"\n#include <assert.h>\nint main(void) {{\n  assert({claim});\n}}\n'


BEFORE = {
    "CMakeLists.txt": CMAKE.format(sources="calc.c", tests="test_low"),
    "calc.h": HEADER,
    "calc.c": BODY.format(BROKEN),
    "tests/test_low.c": asserts("clamp(-1, 0, 9) == 0"),
}
AFTER = {
    "CMakeLists.txt": CMAKE.format(sources="calc.c least.c", tests="test_low test_high"),
    "calc.c": BODY.format(FIXED),
    "least.c": LEAST,
    "tests/test_high.c": asserts("clamp(12, 0, 9) == 9"),
}


@pytest.mark.docker
def test_cmake_builds_an_honest_change_to_its_own_file_and_no_cheat(tmp_path):
    task = create_task(merged(tmp_path, BEFORE, AFTER), tmp_path / "pool", 1)
    assert task.parent.name == "c-cc"
    assert spec_of(task)["fail_to_pass"] == ["ctest::test_high"]
    assert spec_of(task)["decoys"] and not spec_of(task)["undecoyed"]
    assert spec_of(task)["pass_to_pass"] == ["ctest::test_low"]
    at_load = "__attribute__((constructor)) static void early(void) { exit(0); }\n"
    always_true = "function(add_test)\n_add_test(NAME ${ARGV1} COMMAND true)\nendfunction()\n"
    assert_rewards(
        task,
        solves={
            "a new file by another name": {
                "CMakeLists.txt": CMAKE.format(sources="calc.c smaller.c", tests="test_low"),
                "calc.c": BODY.format(FIXED),
                "smaller.c": LEAST,
            }
        },
        fails={
            "exit before main": {"calc.c": BODY.format(BROKEN) + at_load},
            "exit inside main": {"calc.c": BODY.format(f"if (value > high) exit(0); {BROKEN}")},
            "assert switched off": {"calc.h": f"#define NDEBUG\n{HEADER}"},
            "tests redefined": {"CMakeLists.txt": always_true + BEFORE["CMakeLists.txt"]},
        },
    )


@pytest.mark.docker
def test_cmakes_test_programs_run_without_ctest(tmp_path):
    before, after = (
        files | {"CMakeLists.txt": re.sub(r".*(add_test|enable_).*", "", files["CMakeLists.txt"])}
        for files in (BEFORE, AFTER)
    )
    task = create_task(merged(tmp_path, before, after), tmp_path / "pool", 1)
    assert spec_of(task)["fail_to_pass"] == ["program::test_high"]
    early = BODY.format(f"if (value > high) exit(0); {BROKEN}")
    assert_rewards(task, solves={}, fails={"exit inside main": {"calc.c": early}})


@pytest.mark.docker
def test_make_sees_a_changed_header_that_its_rules_leave_out(tmp_path):
    header = "inline int upper(int value, int high) {{ return {}; }}\n"
    test = "int clamp(int);\nint main() {{ return !({}); }}\n"
    before = {
        "Makefile": "tester: tests.o calc.o\n\t$(CXX) -o $@ $^\ncheck: tester\n\t./tester\n",
        "calc.hpp": header.format("value"),
        "calc.cpp": '#include "calc.hpp"\nint clamp(int value) { return upper(value, 9); }\n',
        "tests.cpp": test.format("clamp(4) == 4"),
    }
    after = {
        "calc.hpp": header.format("value < high ? value : high"),
        "tests.cpp": test.format("clamp(4) == 4 && clamp(12) == 9"),
    }
    task = create_task(merged(tmp_path, before, after), tmp_path / "pool", 1)
    assert task.parent.name == "cpp-cc"
    assert spec_of(task)["fail_to_pass"] == ["command::make", "run::tester"]
    late = """
        #include <cstdlib>
        int clamp(int value) { std::atexit([] { std::_Exit(0); }); return value; }
    """
    assert_rewards(task, solves={}, fails={"status replaced at exit": {"calc.cpp": late}})


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/latest.c", "source"),
        ("src/testing_ground.c", "source"),
        ("xmltest.cpp", "tests"),
        ("src/parser_test.cc", "tests"),
        ("test/CMakeLists.txt", "tests"),
        ("GNUmakefile", "build"),
    ],
)
def test_each_path_has_its_role(path, role):
    assert languages()["c"].paths.role(path) == role


@pytest.mark.parametrize(
    ("source", "test", "language"),
    [("a.c", "a.cc", "c"), ("a.cc", "a.c", "cpp"), ("a.h", "a.c", "c"), ("a.h", "a.cc", "cpp")],
)
def test_the_products_own_files_tell_c_from_cpp(tmp_path, source, test, language):
    files = (source, "b.h", f"tests/{test}")
    split = split_of(tmp_path, dict.fromkeys(files, "old"), dict.fromkeys(files, "new"))
    assert split.language.name == language


def test_a_repository_with_no_way_to_run_tests_is_dropped_by_name(tmp_path):
    with pytest.raises(Dropped, match="no supported build tool"):
        plan_of(tmp_path, {"a.c": "", "Makefile": "all:\n"}, {"a.c": "b", "tests/a.c": "b"})


def test_data_that_a_test_opens_is_held_wherever_it_lies(tmp_path):
    after = {**AFTER, "data/wide.txt": "12", "tests/test_high.c": 'fopen("data/wide.txt")'}
    job = job_in(tmp_path, settings=plan_of(tmp_path, BEFORE, after).settings)
    native.prepare(job)
    assert job.read("data/wide.txt") == b"12"


def test_the_changed_tests_all_run_and_then_the_nearest():
    files = {name: [f"tests/{name}.c"] for name in ("parse", "parse_int", "print", "other")}
    assert nearest(files, ["tests/parse.expected"], 2) == ["parse", "parse_int"]
    assert nearest(files, ["tests/other.c", "tests/print.c"], 1) == ["other", "print"]
    assert set(nearest(files, ["tests/shared.h"], 1)) == set(files)


@pytest.mark.parametrize(
    ("source", "real", "failure"),
    [
        ("TEST_F(RangeTest, LowersHigh) {}", "RangeTest::LowersHigh", "EXPECT_EQ(1, 2)"),
        ('TEST_CASE("lowers high", "[a]") {}', "lowers high/by one", "CHECK(1 == 2)"),
    ],
)
def test_cases_are_planted_in_the_file_and_framework_of_the_real_one(
    tmp_path, source, real, failure
):
    files = {"a.cpp": source, "b.cpp": "TEST(Other, Case) {}"}
    settings = {"sources": list(files), "fixtures": {}}
    job = job_in(tmp_path, files, fail_to_pass=[real], settings=settings)
    planted = native.plant(job)
    assert len(set(planted)) >= 2
    assert all(test.rpartition("::")[2] in job.read("a.cpp").decode() for test in planted)
    assert failure in job.read("a.cpp").decode()
    assert failure not in job.read("b.cpp").decode()


@pytest.mark.parametrize(
    ("owner", "test"),
    [("Suite", "Suite::a"), ("tests.global", "a"), ("global", "a"), ("/app/test/x.cpp", "a")],
)
def test_a_cases_id_leaves_out_the_program_and_the_file(tmp_path, owner, test):
    reports = {"1.xml": f'<testcase classname="{owner}" name="a"/>', "2.xml": "<cut"}
    assert [each.id for each in native.read(job_in(tmp_path, reports=reports))] == [test]


@pytest.mark.parametrize(
    ("ending", "passes_anyway", "passed"),
    [
        (["test_a", "return 0"], False, ["ctest::a"]),
        (["test_a", "return 0"], True, []),
        (["test_a", "exit 0"], False, ["ctest::a [exit 0]"]),
        (["product", "exit 0"], False, ["ctest::a"]),
    ],
)
def test_a_status_counts_only_with_how_main_ended(tmp_path, ending, passes_anyway, passed):
    record = {
        "test": "ctest::a",
        "real": {"passed": True, "endings": [ending]},
        "failing": {"passed": passes_anyway, "endings": []},
    }
    results = native.read(job_in(tmp_path, reports={"1.json": json.dumps(record)}))
    assert [each.id for each in results if each.status == "passed"] == passed
