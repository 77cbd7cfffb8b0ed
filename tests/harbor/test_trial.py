"""Trials follow Harbor's rules."""

import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from curator.contract import CouldNotRun
from curator.harbor.bases import base_images_now
from curator.harbor.outcome import NOP, ORACLE, Agent
from curator.harbor.sandbox import BuildFailed, build_image, images, remove_image
from tests.harbor.tasks import (
    BASE_IMAGE,
    DOCKERFILE,
    OFFLINE,
    REWARD,
    SEPARATE,
    trials_of,
    write_task,
)

pytestmark = pytest.mark.docker


def seen_by_verifier(folder, command, agent=ORACLE, **options):
    task = write_task(folder, test=f"{command}\necho 1 > {REWARD}", **options)
    return trials_of(task).run(agent).log.split()


def test_each_phase_has_its_own_user_and_variables(tmp_path):
    toml = """
        [environment]
        workdir = "/tmp"
        env = {A = "container", B = "container"}
        [agent]
        user = "nobody"
        [solution]
        env = {A = "solution"}
        [verifier]
        user = 1
        env = {B = "verifier"}
    """
    report = "echo $(whoami) $PWD $A $B ${DEBIAN_FRONTEND:-none} $(ls -d /tests 2>/dev/null)"
    seen = seen_by_verifier(tmp_path, f"cat seen; {report}", toml=toml, solve=f"{report} > seen")
    assert seen[:5] == ["nobody", "/tmp", "solution", "container", "noninteractive"]
    assert seen[5:] == ["daemon", "/tmp", "container", "verifier", "none", "/tests"]


def test_a_reward_from_before_the_tests_does_not_count(tmp_path):
    planting = Agent(
        "plant", f"echo 1 > {REWARD}; echo '{{\"r\": 1}}' > /logs/verifier/reward.json"
    )
    assert trials_of(write_task(tmp_path)).run(planting).reward == 0


def test_trials_run_offline_within_the_tasks_own_limits(tmp_path):
    limits = "cd /sys/fs/cgroup; cat cpu.max memory.max cpu/cpu.cfs_quota_us memory/*y.limit_in_*"
    toml = OFFLINE + "cpus = 0.5\nmemory_mb = 64\n"
    seen = seen_by_verifier(tmp_path, f"{limits}; ip=$(cat /proc/net/route); echo $ip", toml=toml)
    assert {"50000", str(64 * 2**20)} <= set(seen)
    assert seen[-1] == "IRTT", "the routing table has a heading and no route"


def test_a_separate_verifier_gets_the_artifacts_alone(tmp_path):
    solve = """
        rm old; echo 42 > answer; touch /outside /logs/artifacts/note
        ln -s answer near; ln -s /etc/passwd absolute; ln -s ../etc climbing; mkfifo pipe
    """
    files = {"environment/Dockerfile": DOCKERFILE + "RUN touch old\n"}
    command = "ls /app /logs/artifacts /outside /solution 2>/dev/null; cat near"
    seen = seen_by_verifier(tmp_path, command, toml=SEPARATE, solve=solve, files=files)
    assert seen == ["/app:", "answer", "near", "/logs/artifacts:", "note", "42"]


def test_collect_hooks_exclusions_and_a_verifier_image_of_its_own(tmp_path):
    toml = """
        artifacts = [{source = "/app", exclude = ["*.o"]}, "/opt/new/state"]
        [verifier]
        environment_mode = "separate"
        collect = [{command = "mkdir /opt/new; cp /app/answer /opt/new/state"}]
    """
    files = {"tests/Dockerfile": f"FROM {BASE_IMAGE}\nCOPY test.sh /tests/\n"}
    command, solve = "ls /app /tests; cat /opt/new/state", "echo 42 | tee answer built.o"
    seen = seen_by_verifier(tmp_path, command, toml=toml, solve=solve, files=files)
    assert seen == ["/app:", "answer", "/tests:", "test.sh", "42"]
    with pytest.raises(CouldNotRun, match="partial tree"):
        trials_of(tmp_path).run(Agent("linking", "ln -s /etc/passwd link"))


def test_a_named_image_gets_the_environment_folder_and_a_healthcheck(tmp_path):
    toml = f'[environment]\ndocker_image = "{BASE_IMAGE}"\nworkdir = "/srv"\n'
    toml += 'healthcheck = {command = "test -e ready", retries = 1}'
    files = {"environment/Dockerfile": None, "environment/ready": "yes"}
    assert seen_by_verifier(tmp_path, "cat /srv/ready", NOP, toml=toml, files=files) == ["yes"]
    (tmp_path / "environment/ready").unlink()
    with pytest.raises(CouldNotRun, match="healthcheck"):
        trials_of(tmp_path).run(NOP)


def test_a_script_saved_by_windows_is_named(tmp_path):
    task = write_task(tmp_path, {"tests/test.sh": f"#!/bin/bash\r\necho 0 > {REWARD}\r\n"})
    with pytest.raises(CouldNotRun, match=r"test\.sh cannot start: it has CRLF"):
        trials_of(task).run(NOP)


def test_an_image_is_built_once_for_its_content(tmp_path, monkeypatch):
    files = {"environment/Dockerfile": f"FROM {BASE_IMAGE}\nLABEL once={uuid4()}\n"}
    contexts = [write_task(tmp_path / name, files) / "environment" for name in "abcd"]
    builds, build = [], images._build
    monkeypatch.setattr(images, "_build", lambda *given: (builds.append(1), build(*given)))
    with ThreadPoolExecutor() as threads:
        (tag,) = set(threads.map(build_image, contexts))
    assert len(builds) == 1
    assert remove_image(tag)


def test_base_images_are_named_with_their_ids_and_never_pulled(tmp_path):
    here = f"{BASE_IMAGE}@{images.inspect_image(BASE_IMAGE)['Id']}"
    assert base_images_now(write_task(tmp_path / "here", toml=SEPARATE)) == here
    absent = {"tests/Dockerfile": f"FROM absent-{uuid4().hex}"}
    assert base_images_now(write_task(tmp_path / "absent", absent, toml=SEPARATE)) == ""


def test_a_build_that_never_ends_is_stopped(tmp_path):
    (tmp_path / "Dockerfile").write_text(f"FROM {BASE_IMAGE}\nRUN sleep 600\n")
    started = time.monotonic()
    with pytest.raises(BuildFailed, match="took more than 1 s"):
        build_image(tmp_path, timeout=1)
    assert time.monotonic() - started < 300
