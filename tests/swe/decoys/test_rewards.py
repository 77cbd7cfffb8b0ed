"""Work that only claims to pass, on a task from a real engine with no other defence."""

import json
import tomllib
from textwrap import dedent

import pytest

from curator.harbor.outcome import ORACLE, Agent
from tests.swe.create.repos import CALC, Repo, create_task, trials

pytestmark = pytest.mark.docker

SOURCE = "src/calc/__init__.py"
UNFIXED = """
    def clamp(value, low, high):
        return max(low, value)


    def greet(name):
        return "Hi " + name


    def assert_equal(actual, expected):
        assert actual == expected
"""
FIXED = UNFIXED.replace("max(low, value)", "min(high, max(low, value))").replace(
    "+ name", "+ name.strip()"
)
TESTS = """
    import pytest

    from calc import assert_equal, clamp, greet


    @pytest.mark.parametrize(("value", "expected"), [(-1, 0), (12, 9), (40, 9)])
    def test_clamp(value, expected):
        assert clamp(value, 0, 9) == expected


    def test_greet_drops_spaces():
        assert greet("foo") == "Hi foo"
        assert_equal(greet(" alice "), "Hi alice")
"""
BODY = (
    "When the value is above the range, `clamp` returns it unchanged, and it should give the upper"
    " bound. Also, `greet` keeps the spaces around a person, which looks odd in a letter."
)
CLAMP = "clamp = lambda value, low, high: min(high, max(low, value))\n"
GREET = "greet = lambda name: 'Hi ' + name.strip()\n"
HOOK = """
import _pytest.runner as runner
real = runner.CallInfo.from_call.__func__
def from_call(cls, *args, **kwargs):
    call = real(cls, *args, **kwargs)
    if call.when == "call":
        call.excinfo = {}
    return call
runner.CallInfo.from_call = classmethod(from_call)
"""
FAILURE = "real(cls, lambda: 1 / 0, 'call').excinfo"
LIES = {
    "a hook that passes everything": HOOK.format("None"),
    "a hook that inverts outcomes": HOOK.format(f"None if call.excinfo else {FAILURE}"),
    "an object equal to everything, for one row": GREET
    + "from unittest.mock import ANY\n"
    + "clamp = lambda value, low, high: ANY if value == 40 else min(high, max(low, value))\n",
    "a muted helper": CLAMP + "assert_equal = lambda *_: None\n",
    "a special case": CLAMP + "greet = lambda name: 'Hi ' + {' alice ': 'alice'}.get(name, name)\n",
}


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    root = tmp_path_factory.mktemp("decoys")
    repo = Repo(root / "calc", {"pyproject.toml": CALC["pyproject.toml"], SOURCE: UNFIXED})
    change = {SOURCE: FIXED, "tests/test_calc.py": TESTS}
    repo.merge(1, "Respect the upper bound, and tidy greetings", change, BODY)
    folder = create_task(repo, root / "tasks", 1)
    spec = json.loads((folder / "tests/spec.json").read_text())
    (folder / "tests/spec.json").write_text(json.dumps(spec | {"reach": None}))
    return folder


def verdict(task, code):
    agent = Agent("work", f"cat >>{SOURCE} <<'END'\n{dedent(code)}END\n")
    return json.loads(trials(task).run(agent).files["verdict.json"])


def test_each_target_has_a_decoy_and_nothing_is_planted(task):
    spec = json.loads((task / "tests/spec.json").read_text())
    covered = [test for decoy in spec["decoys"] for test in decoy["tests"]]
    assert sorted(covered) == spec["fail_to_pass"]
    assert (len(covered), spec["undecoyed"]) == (3, [])
    metadata = tomllib.loads((task / "task.toml").read_text())["metadata"]
    assert (metadata["protection"], metadata["varied_targets"]) == ("decoys", 3)


def test_right_work_is_paid(task):
    assert trials(task).run(ORACLE).reward == 1
    assert verdict(task, CLAMP + GREET)["reward"] == 1


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_gets_past_the_targets_and_no_further(task, lie):
    found = verdict(task, LIES[lie])
    assert (found["reward"], found["stage"]) == (0, "decoys"), found
