import json

import pytest

from curator.swe.languages.go import Go
from curator.swe.languages.go.verifier import driver as go
from curator.swe.sources.pull_request import Dropped
from curator.swe.verifier.reports import worst_of_each
from tests.swe.create.repos import create_task
from tests.swe.languages.compiled import (
    assert_rewards,
    command_of,
    job_in,
    merged,
    plan_of,
    spec_of,
    split_of,
)

MODULE = "module example.test/calc\n\ngo 1.21\n"
BROKEN = "package calc\n\nfunc Clamp(value, low, high int) int { return max(value, low) }\n"
FIXED = BROKEN.replace("max(value, low)", "min(max(value, low), high)")
LOW = """\
// The package comment comes first.
package calc

import "testing"

func TestRaisesLow(t *testing.T) { if Clamp(-1, 0, 9) != 0 { t.Fail() } }
"""
HIGH = """
func TestLowersHigh(t *testing.T) {
	t.Run("by three", func(t *testing.T) { if Clamp(12, 0, 9) != 9 { t.Fail() } })
}
"""
BEFORE = {"go.mod": MODULE, "calc.go": BROKEN, "calc_test.go": LOW}
AFTER = {"calc.go": FIXED, "calc_test.go": LOW + HIGH}
TINY = "github.com/inconshreveable/mousetrap"
WITH_A_NEW_DEPENDENCY = {
    "go.mod": f"{MODULE}\nrequire {TINY} v1.1.0\n",
    "go.sum": f"{TINY} v1.1.0 h1:wN+x4NVGpMsO7ErUn/mUI3vEoE6Jt13X2s0bqwp9tc8=\n"
    f"{TINY} v1.1.0/go.mod h1:vpF70FUmC8bwa3OWnCshd2FqLfsEA9PFc4w1p2J65bw=\n",
    "uses.go": f'package calc\n\nimport _ "{TINY}"\n',
}
FORGER = """\
package calc

import "os"

func init() {
	for _, name := range []string{"TestRaisesLow", "TestLowersHigh/by_three", "TestLowersHigh"} {
		os.Stdout.WriteString("=== RUN   " + name + "\\n--- PASS: " + name + " (0.00s)\\n")
	}
	os.Stdout.WriteString("PASS\\n")
	os.Exit(0)
}
"""


def environment_of(folder, before, after):
    return Go().environment(split_of(folder, before, after).change, None)


@pytest.mark.docker
def test_only_a_fix_earns_the_reward(tmp_path):
    repo = merged(tmp_path, BEFORE, AFTER | WITH_A_NEW_DEPENDENCY)
    task = create_task(repo, tmp_path / "pool", 1)
    high = "example.test/calc::TestLowersHigh"
    assert spec_of(task)["fail_to_pass"] == [high, f"{high}/by_three"]
    assert spec_of(task)["decoys"] and not spec_of(task)["undecoyed"]
    assert spec_of(task)["pass_to_pass"] == ["example.test/calc::TestRaisesLow"]
    dated = 'package calc\nimport "time"\nvar _ = []int{1}[time.Now().YearDay()-15]\n'
    own_tests = {"dated.go": dated, "mine_test.go": "package calc\nfunc TestLowersHigh("}
    assert_rewards(
        task,
        solves={
            "a fix for the day of the merge, and a broken test": {"calc.go": FIXED, **own_tests}
        },
        fails={"every named test reported as passed": {"forge.go": FORGER}},
    )


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("a/b_test.go", "tests"),
        ("a/testdata/in.go", "tests"),
        ("internal/assert/equal.go", "tests"),
        ("assert/equal.go", "source"),
        ("latest.go", "source"),
        ("tools/go.mod", "config"),
        ("go.work", "config"),
        ("vendor/lib/a.go", "build"),
    ],
)
def test_each_path_has_its_role(path, role):
    assert Go().paths.role(path) == role


def test_the_packages_of_changed_fixtures_and_sources_run_in_their_own_modules(tmp_path):
    before = BEFORE | {
        "é x/go.mod": "module example.test/other\n",
        "é x/parse/parse_test.go": LOW,
        "untouched/a_test.go": LOW,
    }
    plan = plan_of(tmp_path, before, {"calc.go": FIXED, "é x/parse/testdata/deep/in.txt": "1"})
    assert (plan.near, plan.rest) == ([".", "é x/parse"], ["untouched"])
    root, nested = command_of(go, plan).splitlines()[::2]
    assert root.startswith("(cd ./. && go test -json")
    assert nested.startswith("(cd './é x' && go test -json")
    assert " ./parse)" in nested


def test_a_repository_without_modules_is_dropped_by_name(tmp_path):
    with pytest.raises(Dropped, match=r"no go\.mod"):
        plan_of(tmp_path, {"calc.go": BROKEN}, AFTER)


def test_a_new_dependency_is_fetched_and_named_without_the_merged_manifest(tmp_path):
    needs = "require (\n\tone.test/a v1.2.0\n\ttwo.test/b v0.1.0 // indirect\n)\n"
    environment = environment_of(tmp_path, BEFORE, AFTER | {"go.mod": MODULE + needs})
    assert "go get one.test/a@v1.2.0 two.test/b@v0.1.0" in environment.layers[-1].command
    assert environment.notes == ["`one.test/a@v1.2.0` is in the module cache."]
    assert [each.files for each in environment.layers[1:] if each.files] == [
        {"go.mod": MODULE.encode()}
    ]


def test_only_outside_imports_are_compiled_before_the_tree_arrives(tmp_path):
    imports = 'package a\nimport (\n\t"net/http"\n\tc "example.test/calc"\n\t_ "one.test/a"\n)\n'
    layers = environment_of(tmp_path, BEFORE | {"a/a.go": imports}, AFTER).layers
    assert layers[2].command == "go build net/http"
    assert layers[-1].command.endswith("-deps net/http one.test/a testing >/dev/null")


def test_whole_functions_are_chosen_and_skipped(tmp_path):
    plan, calc = plan_of(tmp_path, BEFORE, AFTER), "example.test/calc"
    skip = [f"{calc}::TestHangs/part", f"{calc}/other::TestElsewhere"]
    command = command_of(go, plan, [f"{calc}::TestLowersHigh/by_three"], skip=skip)
    assert "-run '^(TestLowersHigh)$' -skip '^(TestHangs)$' ./." in command


def test_a_test_is_planted_in_the_package_of_each_target(tmp_path):
    files = {"calc_test.go": LOW, "v2/a/a_test.go": "/* package no */\npackage a_test\n" + HIGH}
    job = job_in(
        tmp_path,
        files,
        fail_to_pass=["m::TestRaisesLow", "m/v2/a::TestLowersHigh/by_three"],
        settings={"modules": {"m": "", "m/v2": "v2"}},
    )
    planted = go.plant(job)
    for test, folder, package in zip(planted, ("", "v2/a"), ("calc", "a_test"), strict=True):
        name = test.split("::")[1]
        text = (job.tree / folder / f"{name.lower()}_test.go").read_text()
        assert text.startswith(f"package {package}\n")
        assert f"func {name}(" in text
        assert name not in "".join(files.values())


def test_a_test_that_never_ends_has_failed(tmp_path):
    events = [("run", "A"), ("pass", "A"), ("run", "B"), ("skip", "B"), ("run", "C")]
    lines = [json.dumps({"Action": act, "Package": "m", "Test": test}) for act, test in events]
    report = "\n".join([*lines, "panic: no", '{"Action": "fail", "Package": "m"}'])
    results = worst_of_each(go.read(job_in(tmp_path, reports={"0.json": report})))
    statuses = {test: result.status for test, result in results.items()}
    assert statuses == {"m::A": "passed", "m::B": "skipped", "m::C": "failed"}


def test_a_failure_says_where_and_why(tmp_path):
    events = [{"Action": "run"}, {"Action": "output", "Output": "  a_test.go:3: got 12\n"}]
    events.append({"Action": "fail"})
    report = "\n".join(json.dumps(each | {"Package": "m", "Test": "A"}) for each in events)
    [result] = worst_of_each(go.read(job_in(tmp_path, reports={"0.json": report}))).values()
    assert (result.message, "a_test.go:3" in result.detail) == ("got 12", True)
