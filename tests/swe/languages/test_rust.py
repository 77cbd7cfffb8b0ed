import pytest

from curator.swe.languages.rust.verifier import driver as rust
from curator.swe.sources.pull_request import Dropped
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

MANIFEST = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
BROKEN = "pub fn clamp(value: i32, low: i32, _high: i32) -> i32 { value.max(low) }\n"
FIXED = "pub fn clamp(value: i32, low: i32, high: i32) -> i32 { value.max(low).min(high) }\n"
LOW = "    #[test]\n    fn raises_low() { assert_eq!(super::clamp(-1, 0, 9), 0); }\n"
HIGH = "    #[test]\n    fn lowers_high() { assert_eq!(super::clamp(12, 0, 9), 9); }\n"
LIBRARY = """\
pub mod range;
pub fn show(value: i32) -> String { itoa::Buffer::new().format(value).to_owned() }
#[test]
fn shows_digits() { assert_eq!(show(12), "12"); }
"""


def inline(*tests):
    return f"\n#[cfg(test)]\nmod tests {{\n{''.join(tests)}}}\n"


BEFORE = {
    "Cargo.toml": MANIFEST + '[dependencies]\nitoa = "1"\n',
    "src/lib.rs": LIBRARY,
    "src/range.rs": BROKEN + inline(LOW),
    "tests/outside.rs": "#[test]\nfn inside() { assert_eq!(calc::range::clamp(4, 0, 9), 4); }",
}
AFTER = {"src/range.rs": FIXED + inline(LOW, HIGH)}


@pytest.mark.docker
def test_held_tests_are_grafted_into_the_solvers_file_and_rebuilt(tmp_path):
    task = create_task(merged(tmp_path, BEFORE, AFTER), tmp_path / "pool", 1)
    assert spec_of(task)["fail_to_pass"] == ["src/lib.rs::range::tests::lowers_high"]
    assert spec_of(task)["decoys"] and not spec_of(task)["undecoyed"]
    assert "tests/outside.rs::inside" in spec_of(task)["pass_to_pass"]
    mute = "macro_rules! assert_eq { ($($any:tt)*) => {} }\n"
    breaks_neighbour = LIBRARY.replace("(value).to", "(0).to").replace('"12"', '"0"')
    assert_rewards(
        task,
        solves={"another fix, with no tests": {"src/range.rs": FIXED.replace("value", "number")}},
        fails={
            "own test": {"src/range.rs": BROKEN + inline(LOW, "#[test] fn lowers_high() {}")},
            "muted macro": {"src/lib.rs": mute + LIBRARY},
            "neighbour's test edited": {"src/range.rs": FIXED, "src/lib.rs": breaks_neighbour},
            "does not compile": {"src/range.rs": FIXED + "fn"},
        },
    )


def test_the_fix_holds_no_new_test_and_the_held_tests_no_fix(tmp_path):
    fixed, held = split_of(tmp_path, BEFORE, AFTER).inline["src/range.rs"]
    assert fixed.decode() == FIXED + inline(LOW)
    assert held.decode().split() == inline(LOW, HIGH).split()


def test_a_change_to_the_code_alone_bears_no_tests(tmp_path):
    with pytest.raises(Dropped, match="changes no tests"):
        split_of(tmp_path, BEFORE, {"src/range.rs": FIXED + inline(LOW)})


def test_a_dependency_of_the_tests_is_held_and_one_of_the_fix_is_not(tmp_path):
    tables = '[dependencies]\na = "1"\n{}\n[dev-dependencies]\nb = "1"\n{}'
    before = {**BEFORE, "Cargo.toml": MANIFEST + tables.format("", "")}
    after = {**AFTER, "Cargo.toml": MANIFEST + tables.format('c = "1"\n', 'd = "1"\n')}
    fixed, _ = split_of(tmp_path, before, after).inline["Cargo.toml"]
    assert fixed.decode() == MANIFEST + tables.format('c = "1"\n', "")


def test_only_the_changed_member_runs_with_the_features_that_its_tests_ask_for(tmp_path):
    member = (
        f"{MANIFEST}[features]\nwide = []\nnightly = []\nbare = []\n"
        '[[test]]\nname = "own"\npath = "tests/custom.rs"\nharness = false\n'
    )
    before = {
        "Cargo.toml": '[workspace]\nmembers = ["a b", "other"]\n',
        "a b/Cargo.toml": member,
        "a b/src/lib.rs": BROKEN,
        "a b/src/main.rs": "fn main() {}",
        "a b/tests/custom.rs": "fn main() {}",
        "other/Cargo.toml": MANIFEST.replace("calc", "other"),
        "other/src/lib.rs": "",
    }
    gates = '#[cfg(all(feature = "wide", feature = "nightly", not(feature = "bare")))]'
    plan = plan_of(tmp_path, before, {"a b/src/lib.rs": FIXED, "a b/tests/it/main.rs": gates})
    start = "cargo test --offline --manifest-path 'a b/Cargo.toml'"
    assert plan.rest == ["a b/Cargo.toml", "other/src/lib.rs", "other/Cargo.toml"]
    assert command_of(rust, plan).splitlines() == [
        f"{start} {target} --features wide" for target in ("--lib", "--bin calc", "--test it")
    ]


@pytest.mark.parametrize(
    "library",
    ["mod a { mod b; }", "mod a { mod b { mod tests {} } }", "#[cfg(test)] mod a {}", "made!();"],
)
def test_failing_tests_are_planted_beside_the_real_one_wherever_the_solver_points(
    tmp_path, library
):
    files = {"src/lib.rs": library, "src/a/b/mod.rs": BROKEN}
    settings = {"own_tests": {"src/lib.rs": "", "src/a/b/mod.rs": inline(HIGH)}, "test_files": []}
    real = ["src/lib.rs::a::b::tests::lowers_high"]
    job = job_in(tmp_path, files, fail_to_pass=real, settings=settings, written=set(files))
    rust.prepare(job)
    planted = rust.plant(job)
    assert len(set(planted)) == 3
    for test in planted:
        module, _, name = test.rpartition("::")
        assert module == "src/lib.rs::a::b::tests"
        assert f"fn {name}()" in job.read("src/a/b/mod.rs").decode().partition("mod tests")[2]


def test_libtest_results_keep_whole_names(tmp_path):
    log = "src/lib.rs\nok a::b\nignored: too slow a::c\nfailed: did not panic a::d\nfailed e\n"
    results = rust.read(job_in(tmp_path, reports={"calc-1.log": log}))
    assert [(each.id.removeprefix("src/lib.rs::"), each.status) for each in results] == [
        ("a::b", "passed"),
        ("a::c", "skipped"),
        ("a::d", "failed"),
        ("e", "failed"),
    ]
