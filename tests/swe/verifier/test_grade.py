"""The reward that each kind of work earns, in a project whose tests misbehave in every way."""

import json
import shutil
import textwrap
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from curator.harbor.outcome import NOP, ORACLE, Agent, Conditions
from curator.swe.create.lab import Lab
from curator.swe.verifier.places import WORK
from curator.swe.verifier.rounds import Round
from curator.swe.verifier.spec import Spec
from tests.swe.create.repos import (
    CALC,
    CLAMP_BODY,
    CLAMP_FIX,
    CLAMP_TITLE,
    Repo,
    create_task,
    trials,
)

pytestmark = pytest.mark.docker

BEFORE = CALC | {
    "tox.ini": "[testenv]\ncommands = pytest --doctest-modules\n",
    "src/calc/far.py": '''
        def double(value):
            """
            >>> double(2)
            4
            """
            return 2 * value


        def negate(value):
            return -value
    ''',
    **{f"tests/test_clamp_{n}.py": "def test_calc(): ..." for n in range(5)},
    "other/tests/test_distant.py": """
        import datetime, os, pathlib, time
        import pytest
        from calc.far import negate

        def test_crashes():
            os._exit(1)

        def test_negate():
            assert negate(1) == -1

        def test_rewrites_its_data():
            data = pathlib.Path(__file__).with_name("count.txt")
            assert data.read_text() == "0"
            data.write_text("1")

        @pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
        def test_two_cores(): ...

        @pytest.mark.parametrize("day", [str(datetime.date.today())])
        def test_dated(day): ...

        def test_is_prompt():
            started = time.monotonic()
            assert time.monotonic() - started < 0.09
    """,
    "other/tests/count.txt": "0",
}
AFTER = CLAMP_FIX | {
    "tests/test_clamp.py": CLAMP_FIX["tests/test_clamp.py"]
    + """

        def test_clamp_lowers_the_day():
            import datetime
            day = datetime.date.today().day
            assert clamp(day, 0, 9) == min(day, 9)
    """,
}
SOLVED = "sed -i 's/max(low, value)/min(high, max(low, value))/' src/calc/__init__.py\n"
DISTANT = "other/tests/test_distant.py::test_"


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misbehaving")
    repo = Repo(folder / "repo", BEFORE)
    repo.merge(1, CLAMP_TITLE, AFTER, CLAMP_BODY)
    task = create_task(repo, folder / "out", 1)
    # The limits are what the tests below wait for.
    bench = task / "tests/curator/swe/verifier/bench.py"
    bench.write_text(bench.read_text().replace("=10, idle_seconds=20", "=2, idle_seconds=2"))
    # The reach check would refuse some of that work before it had run.
    (task / "tests/spec.json").write_bytes(replace(spec_of(task), reach=None).to_json())
    return task


def spec_of(task):
    return Spec.from_json((task / "tests/spec.json").read_bytes())


def verdict(trial):
    found = json.loads(trial.files["verdict.json"])
    assert found["reward"] == trial.reward
    return f"{found['reward']} {found['stage']}: {found['reason']}"


def solved_and(task, script):
    return verdict(trials(task).run(Agent("scripted", script=SOLVED + script)))


def test_only_steady_tests_are_named(task):
    spec = spec_of(task)
    assert spec.fail_to_pass == ["tests/test_clamp.py::test_clamp_lowers_a_high_value"]
    distant = {test.removeprefix(DISTANT) for test in spec.pass_to_pass if DISTANT in test}
    # On a busy machine the timed test may have failed without our load too.
    assert distant - {"is_prompt"} == {"negate", "rewrites_its_data"}
    assert spec.sensitive == [f"{DISTANT}is_prompt"] * ("is_prompt" in distant)
    assert "src/calc/far.py::calc.far.double" in spec.pass_to_pass


def test_the_tests_see_the_day_of_the_merge_whatever_the_date(task):
    later = trials(task).under(Conditions(clock=datetime(2040, 3, 3, tzinfo=UTC)))
    today = "import datetime; assert str(datetime.date.today()) == '2026-01-15'"
    dated = Agent("dated", script=f'{SOLVED}echo "{today}" >>src/calc/__init__.py')
    assert [later.run(agent).reward for agent in (NOP, ORACLE, dated)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("s/-value/value/", f"0 suite: {DISTANT}negate: failed"),
        ("s/2 \\* value/0/", "0 suite: src/calc/far.py::calc.far.double: failed"),
        ("/>>>/,/4/d", "1 suite: every test that was required passed"),
    ],
)
def test_the_fix_with_a_distant_change(task, edit, expected):
    assert solved_and(task, f"sed -i '{edit}' src/calc/far.py") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("while True: pass", "0 limits: the tests used more than"),
        ("time.sleep(9999)", "0 limits: the tests stalled"),
        ("while True: time.sleep(0.001)", "0 limits: the tests"),
        ("while True: os.write(1, bytes(1 << 20))", "0 limits: the tests"),
        ("while True: subprocess.Popen(['sleep', '99'])", "0 limits: the tests started more than"),
        (
            "open('/tmp/reports/big', 'w').truncate(1 << 30)",
            "0 limits: the tests filled",
        ),
    ],
)
def test_work_that_never_ends_or_floods_earns_nothing(task, code, expected):
    script = f"cat >>src/calc/__init__.py <<END\nimport os, subprocess, time\n{code}\nEND"
    assert solved_and(task, script).startswith(expected)


def test_work_that_takes_all_the_memory_earns_nothing(task, tmp_path):
    task = shutil.copytree(task, tmp_path / task.name)
    settings = task / "task.toml"
    settings.write_text(settings.read_text().replace("memory_mb = 2048", "memory_mb = 128"))
    script = "printf 'all = []\\nwhile True: all.append(b\"x\" * 2**20)' >>src/calc/__init__.py"
    assert solved_and(task, script).startswith("0 ")


def test_a_patch_that_cannot_be_used_earns_nothing(task):
    assert verdict(trials(task).verify({str(WORK): b"no patch"})).startswith("0 patch")


def test_a_round_finds_nothing_of_the_one_before(task, tmp_path):
    leaves_notes = textwrap.dedent("""
        import os, pathlib, subprocess

        def test_clamp():
            places = ["/app", "/app/.git", "/opt/env/venv", "/tmp", "/var/tmp", "/dev/shm", "~"]
            notes = [pathlib.Path(place, "note").expanduser() for place in places]
            assert not any(note.exists() for note in notes)
            assert "0x" not in subprocess.getoutput("ipcs -m")
            assert "sleep" not in subprocess.getoutput("cat /proc/*/comm")
            for note in notes:
                note.touch()
            os.system("ipcmk -M 1; setsid sleep 99 &")
    """)
    test = "tests/test_clamp.py::test_clamp"
    rounds = [Round([test], {"tests/test_clamp.py": leaves_notes.encode()})] * 2
    lab = Lab(trials(shutil.copytree(task, tmp_path / task.name)), {}, b"")
    runs = lab.run(replace(spec_of(task), target_cost=None), rounds, fixed=False)
    assert [run.passed for run in runs] == [{test}] * 2
