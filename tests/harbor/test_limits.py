"""A task that misbehaves is stopped, and no container is left behind."""

import signal
import socket
import subprocess
import sys
from uuid import uuid4

import pytest

from curator.cli.clean import clean
from curator.contract import CouldNotRun
from curator.harbor import trial
from curator.harbor.outcome import NOP, ORACLE
from curator.harbor.sandbox import Container, build_image, container, engine, images, watch
from tests.harbor.tasks import BASE_IMAGE, OFFLINE, REWARD, trials_of, wait_until, write_task

pytestmark = pytest.mark.docker


def containers_named(name):
    return engine().containers(all=True, filters={"name": name})


def test_a_verifier_that_never_ends_gives_no_reward(tmp_path):
    test = f"echo 0 > {REWARD}; echo still going; sleep 600"
    task = write_task(tmp_path, toml=OFFLINE + "[verifier]\ntimeout_sec = 1", test=test)
    with pytest.raises(CouldNotRun, match=r"took more than 1 s\nstill going"):
        trials_of(task).run(NOP)


def test_exhausting_the_tasks_own_memory_keeps_the_verifiers_zero(tmp_path):
    test = f"python3 -c 'b\"x\" * 2**30'; echo 0 > {REWARD}"
    task = write_task(tmp_path, toml=OFFLINE + "memory_mb = 32", test=test)
    outcome = trials_of(task).run(NOP)
    assert outcome.reward == 0 and outcome.out_of_memory


@pytest.mark.parametrize("counters", ["oom 0\noom_kill 1", "under_oom 0\noom_kill 1\n0\n0"])
def test_a_kill_below_the_tasks_own_limit_is_the_machines_fault(tmp_path, monkeypatch, counters):
    monkeypatch.setattr(trial, "MEMORY_EVENTS", f"echo '{counters}'")
    with pytest.raises(CouldNotRun, match="the machine ran out of memory"):
        trials_of(write_task(tmp_path)).run(NOP)


def test_a_solution_that_never_ends_is_stopped(tmp_path):
    task = write_task(tmp_path, toml=OFFLINE + "[agent]\ntimeout_sec = 0.5", solve="sleep 600")
    with pytest.raises(CouldNotRun, match=r"oracle agent took more than 0\.5 s"):
        trials_of(task).run(ORACLE)


def test_a_flood_of_output_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "MAX_OUTPUT", 2**20)
    flood = "while :; do yes | head -c 1000000; sleep 0.05; done"
    with pytest.raises(CouldNotRun, match="verifier wrote more than 1 MiB"):
        trials_of(write_task(tmp_path, test=flood)).run(NOP)
    with Container(BASE_IMAGE) as box:
        assert "wrote more than 1 MiB" in box.run(flood).stopped


def test_forking_is_capped(monkeypatch):
    monkeypatch.setattr(container, "MAX_PROCESSES", 32)
    forks = "for (1..200) { my $child = fork // die qq(refused at $_); $child or sleep 9, exit }"
    with Container(BASE_IMAGE) as box:
        output = box.run(f"perl -e '{forks}' > /tmp/log 2>&1; echo $(< /tmp/log)")
    assert "refused at" in output.text


def test_a_reward_that_is_a_link_is_not_followed_on_the_host(tmp_path):
    (tmp_path / "one").write_text("1")
    task = write_task(tmp_path / "task", test=f"ln -s {tmp_path / 'one'} {REWARD}")
    with pytest.raises(CouldNotRun, match="no reward"):
        trials_of(task).run(NOP)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_container_outlives_its_process(ending):
    program = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from curator.harbor.sandbox import Container\n"
        f"with Container({BASE_IMAGE!r}) as box: print(box.name, flush=True); box.run('sleep 600')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        name = process.stdout.readline().decode().strip()
        assert len(containers_named(name)) == 1
        process.send_signal(ending)
    wait_until(lambda: not containers_named(name))


def test_clean_removes_our_images_and_strays_and_spares_a_live_run(tmp_path, monkeypatch, capsys):
    # Names of this test's own, so that whatever else the engine holds is safe.
    mark = f"curator-test-{uuid4().hex}"
    monkeypatch.setattr(images, "REPOSITORY", mark)
    monkeypatch.setattr(container, "OWNER_LABEL", mark)
    (tmp_path / "Dockerfile").write_text(f"FROM {BASE_IMAGE}\nLABEL name={mark}\n")
    tag = build_image(tmp_path)
    with subprocess.Popen(["true"]) as ended:
        owner = f"{socket.gethostname()} {ended.pid}"
    engine().create_container(tag, "true", name=mark, labels={mark: owner})
    with Container(BASE_IMAGE) as live:
        clean()
        assert live.run("true").exit_code == 0
    assert capsys.readouterr().out == "containers removed: 1\nimages removed: 1\n"
    assert not containers_named(mark)
    assert images.inspect_image(tag) is None
