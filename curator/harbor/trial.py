"""One trial of a task in fresh containers, step by step as Harbor runs it."""

import copy
import math
import re
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from curator.contract import CouldNotRun
from curator.files import MEBIBYTE, read_bytes
from curator.harbor import artifacts
from curator.harbor.clock import ClockShift
from curator.harbor.outcome import Agent, Conditions, NoReward, Trial, read_reward
from curator.harbor.sandbox import CommandResult, Container, Limits, build_image, ensure_image, tail
from curator.harbor.sandbox.archives import Files, add_files
from curator.harbor.settings import EnvironmentSettings, Healthcheck, NetworkMode
from curator.harbor.task import HarborTask, resolve_variables

AGENT_SECONDS = 3600
"""For a task that sets no limit, where Harbor would wait for ever."""

LOG_FOLDERS: Files = dict.fromkeys(["/logs/agent", "/logs/verifier", "/logs/artifacts"])
AGENT_LOG = "/logs/agent/oracle.txt"
VERIFIER_LOG = "/logs/verifier/test-stdout.txt"
MEMORY_EVENTS = "cd /sys/fs/cgroup && cat memory.events memory/memory.oom_control memory/*.failcnt"
KILLED = re.compile(r"^oom_kill [1-9]", re.MULTILINE)
AT_OWN_LIMIT = re.compile(r"^(oom )?[1-9]\d*$", re.MULTILINE)
# `cpus` is only a quota: a container sees every core of its host, and the next host may have fewer.
KEEP_TO_CORES = """
allowed=$(taskset -cp $$) && for span in $(tr , ' ' <<< "${allowed##* }"); do
    seq "${span%%-*}" "${span#*-}"
done | shuf -n %d | paste -sd, | xargs -I{} taskset -cp {} $$
"""


class DockerTrials:
    """Runs agents on one task through the Docker SDK."""

    def __init__(self, task: HarborTask, build_network: str | None = None) -> None:
        self.task = task
        self._build_network = build_network
        self._conditions = Conditions()
        self._shift: ClockShift | None = None

    def under(self, conditions: Conditions) -> "DockerTrials":
        """The same trials on another kind of machine. A shifted clock starts to run now."""
        trials = copy.copy(self)
        trials._conditions = conditions
        trials._shift = ClockShift.to(conditions.clock) if conditions.clock else None
        return trials

    @cached_property
    def image(self) -> str:
        """The agent's image."""
        return self._image_of(self.task.settings.environment, "environment")

    @cached_property
    def _verifier_image(self) -> str:
        if not self.task.tests_are_in_image:
            return self.image
        own = self.task.settings.verifier.environment
        return self._image_of(own or EnvironmentSettings(), "tests")

    def _image_of(self, environment: EnvironmentSettings, context: str) -> str:
        if environment.docker_image:
            ensure_image(environment.docker_image)
            return environment.docker_image
        timeout = self.task.settings.environment.build_timeout_sec
        return build_image(self.task.folder / context, network=self._build_network, timeout=timeout)

    def run(self, agent: Agent) -> Trial:
        """Let the agent act, and then the verifier."""
        if agent.conditions not in (self._conditions, Conditions()):
            return self.under(agent.conditions).run(agent)
        if self.task.settings.verifier.separate:
            return self._run_separate(agent)
        # Each call to the engine costs as much as a small test, so files travel together.
        idle = not (agent.solves or agent.script or self.task.settings.verifier.collect)
        with self.agent_container(self._tests() if idle else self.solution(agent)) as container:
            acted = self._act_and_collect(container, agent)
            if not idle:
                container.put(self._tests())
            return self._verify(container, acted)

    def _run_separate(self, agent: Agent) -> Trial:
        with tempfile.SpooledTemporaryFile(32 * MEBIBYTE) as spool:
            with (
                self.agent_container(self.solution(agent)) as container,
                tarfile.open(fileobj=spool, mode="w") as bundle,
            ):
                acted = self._act_and_collect(container, agent)
                make_room = artifacts.collect(container, self.task.settings.artifacts, bundle)
                add_files(bundle, self._tests())
            spool.seek(0)
            with self._verifier_container(make_room) as container:
                container.put_archive(spool)
                return self._verify(container, acted)

    def verify(self, files: Files) -> Trial:
        """A separate verifier alone, with `files` in place of what an agent would leave."""
        with self._verifier_container([]) as container:
            container.put({**files, **self._tests()})
            return self._verify(container, CommandResult(0, ""))

    def solution(self, agent: Agent) -> Files:
        """The files that an agent needs in its container."""
        if not agent.solves:
            return {}
        replaced = {f"/solution/{name}": content for name, content in agent.replaced.items()}
        return {**self._with_script("solution", "solve.sh"), **replaced}

    def _tests(self) -> Files:
        return {} if self.task.tests_are_in_image else self._with_script("tests", "test.sh")

    @contextmanager
    def agent_container(self, files: Files | None = None) -> Iterator[Container]:
        """The container as an agent finds it."""
        environment, network = self.task.settings.environment, self.task.agent_network
        with self._container(self.image, environment, network, files or {}) as container:
            self._upload_environment(container)
            if environment.healthcheck:
                _await_health(container, environment.healthcheck)
            yield container

    @contextmanager
    def _verifier_container(self, make_room: list[str]) -> Iterator[Container]:
        environment, network = self.task.verifier_environment, self.task.verifier_network
        commands = [artifacts.emptying("/logs/verifier"), *make_room]
        with self._container(self._verifier_image, environment, network, {}) as container:
            if self.task.tests_are_in_image:
                commands.append("{ chmod +x /tests/test.sh || true; }")
            else:
                self._upload_environment(container)
            _must(container.run(" && ".join(commands), user="root"), "prepare the verifier")
            yield container

    def _act_and_collect(self, container: Container, agent: Agent) -> CommandResult:
        acted = self.act(container, agent)
        for hook in self.task.settings.verifier.collect:
            container.run(hook.command, user=hook.user, timeout=hook.timeout_sec)
        return acted

    def _upload_environment(self, container: Container) -> None:
        """With a named image and no Dockerfile, environment/ goes into the working directory."""
        folder = self.task.folder / "environment"
        if folder.is_dir() and not (folder / "Dockerfile").exists():
            workdir = _must(container.run("pwd"), "find the working directory").strip()
            container.put({f"{workdir}/{path.name}": path for path in folder.iterdir()})

    def act(self, container: Container, agent: Agent) -> CommandResult:
        settings = self.task.settings
        env = {"DEBIAN_FRONTEND": "noninteractive"}
        if agent.solves:
            env |= resolve_variables(settings.solution.env)
            command = (
                f"(/solution/solve.sh) > {AGENT_LOG} 2>&1; code=$?; "
                f"tail -c 65536 {AGENT_LOG}; exit $code"
            )
        elif agent.script is not None:
            command = agent.command
        else:
            return CommandResult(0, "")
        acted = container.run(
            command,
            user=settings.agent.user,
            env=env,
            timeout=(settings.agent.timeout_sec or AGENT_SECONDS) * self._slowdown,
            log_file=AGENT_LOG,
        )
        if acted.stopped:
            log = acted.text or _log_so_far(container, AGENT_LOG)
            raise CouldNotRun(f"the {agent.name} agent {acted.stopped}\n{tail(log)}".rstrip())
        return acted

    def _with_script(self, part: str, script: str) -> dict[str, Path | bytes]:
        files: dict[str, Path | bytes] = dict(self.task.files(part))
        if (path := f"/{part}/{script}") not in files:
            raise CouldNotRun(f"{self.task.folder}{path} is excluded by .harborignore")
        files[path] = content = read_bytes(self.task.folder / part / script)
        if re.match(rb"#!.*\r\n", content):
            raise CouldNotRun(f"{self.task.folder}{path} cannot start: it has CRLF line endings")
        return files

    def _verify(self, container: Container, acted: CommandResult) -> Trial:
        verifier = self.task.settings.verifier
        cores = math.ceil(self.task.verifier_environment.cpus or 1)
        pin = f"{{ {KEEP_TO_CORES % cores} }} > /dev/null 2>&1; " if self._conditions.slow else ""
        seconds = min(verifier.timeout_sec, self._conditions.verifier_seconds or math.inf)
        started = time.monotonic()
        ran = container.run(
            f"{pin}rm -f /logs/verifier/reward.{{txt,json}} || exit 97; "
            f"(/tests/test.sh) > {VERIFIER_LOG} 2>&1; {MEMORY_EVENTS} 2>/dev/null",
            user=verifier.user,
            env=resolve_variables(verifier.env),
            timeout=seconds * self._slowdown,
            log_file=VERIFIER_LOG,
        )
        took = time.monotonic() - started
        if ran.stopped:
            raise NoReward(f"the verifier {ran.stopped}", _log_so_far(container, VERIFIER_LOG))
        if ran.exit_code == 97:
            raise NoReward("an earlier reward file could not be removed", ran.text)
        logs = container.read_folder("/logs/verifier")
        log = logs.get("test-stdout.txt", ran.text.encode())[-MEBIBYTE:].decode(errors="replace")
        reward = read_reward(logs, log)
        killed = bool(KILLED.search(ran.text))
        if reward < 1 and killed and not AT_OWN_LIMIT.search(ran.text):
            raise CouldNotRun(f"the machine ran out of memory, and killed a process\n{tail(log)}")
        return Trial(reward, log, acted.text, acted.exit_code or 0, logs, killed, took)

    @property
    def _slowdown(self) -> int:
        return 2 if self._conditions.slow else 1

    @contextmanager
    def _container(
        self, image: str, environment: EnvironmentSettings, network: NetworkMode, files: Files
    ) -> Iterator[Container]:
        cpus = (environment.cpus or 1) / 2 if self._conditions.slow else environment.cpus
        with Container(
            image,
            Limits(cpus, environment.memory_mb, network == "public"),
            files={**LOG_FOLDERS, **files, **(self._shift.files(image) if self._shift else {})},
            env=resolve_variables(environment.env),
            workdir=environment.workdir,
        ) as container:
            if self._shift:
                self._shift.confirm(container)
            yield container


def _must(output: CommandResult, doing: str) -> str:
    if output.exit_code != 0:
        raise CouldNotRun(f"could not {doing}: {output.stopped or tail(output.text)}")
    return output.text


def _log_so_far(container: Container, path: str) -> str:
    return container.run(f"tail -c 8000 {path}", user="root", timeout=5).text


def _await_health(container: Container, check: Healthcheck) -> None:
    lenient_until = time.monotonic() + check.start_period_sec
    failures = 0
    while True:
        starting = time.monotonic() < lenient_until
        output = container.run(check.command, timeout=check.timeout_sec)
        if output.exit_code == 0:
            return
        failures += not starting
        if failures >= max(check.retries, 1):
            _must(output, "pass the healthcheck")
        time.sleep(check.start_interval_sec if starting else check.interval_sec)
