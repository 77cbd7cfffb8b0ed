"""Trials that Harbor itself runs: on its cloud sandboxes, or for features that we do not run."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from curator.contract import CouldNotRun
from curator.files import parse_json, read_bytes, read_text
from curator.harbor.outcome import Agent, NoReward, Trial, single_reward
from curator.harbor.sandbox import tail
from curator.harbor.task import HOST_VARIABLE, HarborTask, resolve_variables

QUIET = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}


def find_harbor(needed_for: str) -> str:
    if program := shutil.which("harbor"):
        return program
    raise CouldNotRun(
        f"{needed_for} needs Harbor itself, and no `harbor` is on PATH: `uv tool install harbor`"
    )


class HarborTrials:
    """Runs agents on one task with `harbor run`. Any agent but NOP stands in for the oracle."""

    def __init__(
        self, task: HarborTask, environment: str = "docker", build_network: str | None = None
    ) -> None:
        self.task = task
        self._environment = environment
        self._build_network = build_network

    def run(self, agent: Agent) -> Trial:
        features = ", ".join(self.task.features_for_harbor()) or "--harbor-env"
        command = [find_harbor(features), "run", "--env", self._environment, "--quiet", "--yes"]
        # --yes also hands the task any host variable that it names, so those are vetted first.
        for match in HOST_VARIABLE.finditer(read_text(self.task.folder / "task.toml")):
            if match.string[match.start() - 1] in "\"'":
                resolve_variables({"": match[0]})
        with tempfile.TemporaryDirectory(prefix="curator-harbor-") as name:
            scratch = Path(name)
            acts = agent.solves or agent.script is not None
            command += ["--agent", "oracle" if acts else "nop"]
            command += ["--path", str(self._copy_for(agent, scratch))]
            command += ["--jobs-dir", str(scratch / "jobs"), "--job-name", "job"]
            if self._environment == "docker":
                command += ["--extra-docker-compose", str(self._write_overlay(scratch))]
            output = _run_to_its_end(command)
            results = list(scratch.glob("jobs/job/*/result.json"))
            if len(results) != 1:
                raise CouldNotRun(f"Harbor ran no trial of {self.task.folder}\n{tail(output)}")
            return read_trial(results[0].parent)

    def _copy_for(self, agent: Agent, scratch: Path) -> Path:
        if agent.script is None and not agent.replaced:
            return self.task.folder.absolute()
        copy = shutil.copytree(self.task.folder, scratch / "task" / self.task.folder.name, True)
        files = {copy / "solution" / name: content for name, content in agent.replaced.items()}
        if agent.script is not None:
            for solution in [copy / "solution", *copy.glob("steps/*/solution")]:
                if solution.is_symlink():
                    solution.unlink()
                shutil.rmtree(solution, ignore_errors=True)
            script = os.fsencode(f"#!/bin/bash\n{agent.command}\n")
            for part in self.task.parts:
                files[copy / part.relative_to(self.task.folder) / "solution/solve.sh"] = script
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            path.write_bytes(content)
            path.chmod(0o755)
        return copy

    def _write_overlay(self, scratch: Path) -> Path:
        """Without it Harbor waits ten seconds for each container to stop."""
        main: dict[str, object] = {"stop_grace_period": "0s"}
        if self._build_network and (self.task.folder / "environment/Dockerfile").is_file():
            main["build"] = {"network": self._build_network}
        overlay = scratch / "overlay.yaml"
        overlay.write_text(json.dumps({"services": {"main": main}}))
        return overlay


def _run_to_its_end(command: list[str]) -> str:
    with subprocess.Popen(
        command,
        env={**QUIET, **os.environ},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            return process.communicate()[0].decode(errors="replace")
        except BaseException:
            # One interrupt makes Harbor remove its sandboxes; a kill would leave them running.
            process.send_signal(signal.SIGINT)
            process.communicate()
            raise


def read_trial(folder: Path) -> Trial:
    """A trial folder of a Harbor job. A reward that comes with an exception does not count."""

    def text(name: str) -> str:
        path = folder / name
        return read_bytes(path).decode(errors="replace") if path.is_file() else ""

    result = parse_json(text("result.json"), folder / "result.json")
    log = text("verifier/test-stdout.txt")
    if failure := result.get("exception_info"):
        cause = f"{failure['exception_type']}: {tail(failure['exception_message'])}"
        raise CouldNotRun(f"Harbor reports {cause}\n{tail(log)}".rstrip())
    rewards = (result.get("verifier_result") or {}).get("rewards")
    try:
        reward = single_reward(rewards)
    except ValueError as error:
        raise NoReward(f"Harbor reports {rewards!r}: {error}", log) from None
    return Trial(reward, log, text("agent/oracle.txt"), int(text("agent/exit-code.txt") or 0))
