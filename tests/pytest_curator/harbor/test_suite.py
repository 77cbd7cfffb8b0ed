"""Whole runs of `pytest --harbor-lang` on hand-written pools."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

import pytest

from curator.harbor.sandbox import build_image, engine, remove_image
from tests.harbor.proxy import EngineProxy
from tests.harbor.tasks import (
    DOCKERFILE,
    REWARD,
    SEPARATE,
    rewarding,
    wait_until,
    write_code_task,
    write_task,
)

BASELINES = "--harbor-gate=baselines"


@pytest.fixture
def pool(pytester):
    return pytester.path / "mes tâches/py-cc"


@pytest.fixture
def prove(pytester, pool):
    def run(*options, language="Python"):
        root = f"--harbor-root={pool.parent}"
        return pytester.runpytest_subprocess(f"--harbor-lang={language}", root, "-ra", *options)

    return run


def listed(pool):
    manifest = pool / "verifiable_tasks.txt"
    return manifest.read_text().split() if manifest.exists() else []


@pytest.mark.docker
def test_only_the_sound_task_is_listed(pool, prove):
    write_task(pool / "sound")
    write_task(pool / "already-passes", test=rewarding("true"))
    write_task(pool / "never-passes", test=rewarding("false"))
    write_task(pool / "no-test-run", test="echo collected 0 items")
    broken = {"environment/Dockerfile": DOCKERFILE + "RUN echo no such $((6 * 7)) && false\n"}
    write_task(pool / "broken-build", broken)
    write_task(pool / "half-written", {"tests/test.sh": None})
    write_task(pool / ".draft")
    result = prove(BASELINES, "-n2", "--junitxml=report.xml")
    result.assert_outcomes(passed=4, failed=4, errors=4)
    assert listed(pool) == ["sound"]
    for line in (
        "no such 42",
        "collected 0 items",
        "*2  could not be run (broken-build, no-test-run)",
        "*1  doing nothing is rewarded (already-passes)",
        "*1  not a usable task folder (half-written)",
        "*1  the reference solution is not rewarded (never-passes)",
    ):
        result.stdout.fnmatch_lines([line])
    assert 'name="observed_reward" value="1.0"' in Path("report.xml").read_text()


@pytest.mark.docker
def test_an_edit_voids_a_listing_until_it_is_proven_again(pool, prove):
    write_task(pool / "kept")
    write_task(pool / "edited")
    prove(BASELINES).assert_outcomes(passed=4)
    nothing = prove(BASELINES, "--harbor-only=new", language="all")
    assert nothing.ret == 0 and "nothing to prove" in nothing.stdout.str()
    write_task(pool / "edited", solve="echo 41 > answer")
    prove(BASELINES, "--harbor-only=new", language="py").assert_outcomes(passed=1, failed=1)
    assert listed(pool) == ["kept"]
    prove(BASELINES, "--harbor-only=listed").assert_outcomes(passed=2)


@pytest.mark.docker
def test_a_weak_task_is_listed_with_its_strength_unless_more_is_asked(pool, prove):
    tree = {"sum.txt": "-1\n", "unchecked.txt": "wrong\n", "README.md": "old\n"}
    fix = {"sum.txt": "5\n", "unchecked.txt": "right\n", "README.md": "new\n"}
    write_code_task(pool / "weak", tree, fix, test=rewarding("grep -qx 5 sum.txt"), toml=SEPARATE)
    pool.rename(pool := pool.with_name("chat-cc"))
    result = prove(language="chat")
    result.assert_outcomes(passed=17, xfailed=2)
    result.stdout.fnmatch_lines(["XFAIL*test_partial_fix[[]weak-unchecked.txt@1]*"])
    assert listed(pool) == ["weak"]
    assert json.loads((pool / "listings.json").read_text())["tasks"]["weak"]["strength"] == 0.5
    result = prove("--harbor-min-strength=0.6", "-k", "strength", language="chat")
    result.assert_outcomes(failed=1)
    assert listed(pool) == []


@pytest.fixture
def fake_harbor(pytester, monkeypatch):
    """A `harbor` that writes a job's result files, with the next of the given rewards."""

    def install(*rewards):
        program = pytester.mkdir("bin") / "harbor"
        Path("rewards").write_text("".join(f"{each}\n" for each in rewards))
        program.write_text(
            '#!/bin/bash\necho "$@" >> calls\n'
            'while [ "$1" != --jobs-dir ]; do shift; done; mkdir -p "$2/job/trial"\n'
            'head -1 rewards > "$2/job/trial/result.json"; sed -i.old 1d rewards\n'
        )
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)

    return install


def result_with(reward, exception=None):
    failure = exception and {"exception_type": exception, "exception_message": "too slow"}
    rewards = {"rewards": {"reward": reward}}
    return json.dumps({"verifier_result": rewards, "exception_info": failure})


def test_harbor_env_hands_over_the_runs_and_an_exception_voids_a_reward(pool, prove, fake_harbor):
    write_task(pool / "slow")
    fake_harbor(result_with(0), result_with(1, "AgentTimeoutError"))
    prove(BASELINES, "--harbor-env=daytona").assert_outcomes(passed=1, errors=1)
    nop, oracle = Path("calls").read_text().splitlines()
    assert "--env daytona" in nop and "--agent nop" in nop and "--agent oracle" in oracle
    assert listed(pool) == []


@pytest.mark.docker
def test_a_flaky_task_that_got_past_the_baselines_is_withdrawn(pytester, pool, prove, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p luck", prepend=" ")
    pytester.makepyfile(
        luck="""
        import os

        def pytest_runtest_setup(item):
            luck = "bad" if "oracle-year" in item.name else "good"
            os.environ.update(CURATOR_PASS_ENV="LUCK", LUCK=luck)
    """
    )
    toml = '[verifier]\nenv = {LUCK = "${LUCK}"}'
    write_task(pool / "moody", toml=toml, test=rewarding("[ -e answer -a $LUCK = good ]"))
    prove(BASELINES)
    assert listed(pool) == ["moody"]
    result = prove("-k", "oracle-leap or oracle-year")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["flaky*: oracle earned 1, and on * 0", "*1  flaky* (moody)"])
    prove(BASELINES).assert_outcomes(passed=2)
    assert listed(pool) == []
    assert json.loads((pool / "listings.json").read_text())["tasks"]["moody"]["gate"]["flaky"]


@pytest.mark.docker
def test_a_failed_download_is_no_valid_zero(pool, prove):
    test = f"cat answer || echo Could not resolve host; grep -c 42 answer > {REWARD}"
    write_task(pool / "online", toml="", test=f"{test} || echo 0 > {REWARD}")
    prove(BASELINES).assert_outcomes(passed=1, errors=1)


@pytest.mark.docker
def test_a_feature_of_harbors_is_refused_by_name_without_harbor(pool, prove, monkeypatch):
    write_task(pool / "gpu", toml="[environment]\ngpus = 1")
    monkeypatch.setenv("PATH", "")
    result = prove(BASELINES)
    result.assert_outcomes(errors=2)
    result.stdout.fnmatch_lines(["gpus or a tpu needs Harbor itself*"])


@pytest.mark.docker
def test_an_engine_that_dies_lists_nothing_and_withdraws_nothing(pool, prove, monkeypatch):
    write_task(pool / "old")
    prove(BASELINES)
    write_task(pool / "new")
    # A socket's path has to be short.
    with tempfile.TemporaryDirectory() as folder, monkeypatch.context() as patch:
        proxy = EngineProxy(f"{folder}/engine", dies_at=b"(/solution/solve.sh)")
        patch.setenv("DOCKER_HOST", proxy.address)
        prove(BASELINES).assert_outcomes(passed=1, errors=3)
    assert listed(pool) == ["old"]
    prove(BASELINES, "--harbor-only=new").assert_outcomes(passed=2)
    assert listed(pool) == ["new", "old"]


@pytest.mark.docker
def test_remote_workers_prove_and_the_controller_lists(pool, prove, socket_workers):
    write_task(pool / "sound")
    write_task(pool / "already-passes", test=rewarding("true"))
    prove(BASELINES, *socket_workers).assert_outcomes(passed=3, failed=1)
    assert listed(pool) == ["sound"]


@pytest.mark.docker
def test_ctrl_c_leaves_no_container_and_lists_nothing(pool):
    mark = f"interrupted={uuid4().hex}"
    for name in ("one", "two"):
        files = {"environment/Dockerfile": f"{DOCKERFILE}LABEL {mark}\n"}
        write_task(pool / name, files, test="sleep 600")
    command = [sys.executable, "-m", "pytest", "-n2", "--harbor-lang=py", BASELINES]
    with subprocess.Popen(
        [*command, f"--harbor-root={pool.parent}"],
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            wait_until(lambda: len(engine().containers(filters={"label": mark})) == 2)
        finally:
            os.killpg(run.pid, signal.SIGINT)
    wait_until(lambda: not engine().containers(all=True, filters={"label": mark}))
    assert run.returncode != 0 and listed(pool) == []
    assert remove_image(build_image(pool / "one/environment"))


def test_no_engine_is_one_clear_message(pool, prove, monkeypatch):
    write_task(pool / "task")
    monkeypatch.setenv("DOCKER_HOST", f"unix://{pool}/no-socket")
    result = prove("-n2")
    assert result.ret != 0
    assert (result.stdout.str() + result.stderr.str()).count("no Docker engine answers") == 1


@pytest.mark.parametrize(
    ("language", "message"),
    [("pyton", "did you mean 'python'"), ("go", "no folder go-cc"), ("py", "no tasks in")],
)
def test_a_pool_that_is_not_there_is_no_pass(pool, prove, language, message):
    pool.mkdir(parents=True)
    result = prove(language=language)
    assert result.ret != 0 and message in result.stderr.str()
