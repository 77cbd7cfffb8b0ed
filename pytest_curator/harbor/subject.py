"""One task under test, with the trials that its checks share."""

import re
from functools import cached_property
from pathlib import Path

import pytest

from curator.contract import CouldNotRun
from curator.harbor.outcome import NOP, ORACLE, Agent, Trial
from curator.harbor.sandbox import BuildFailed, tail
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from pytest_curator.suite import Note

FAILED_DOWNLOAD = re.compile(
    r"Temporary failure (in name resolution|resolving)|Could not resolve host|EAI_AGAIN"
    r"|Network is unreachable|Failed to (fetch|download)|No matching distribution found"
)
NOT_APPLIED = re.compile(r"patch does not apply|corrupt patch|malformed patch|Hunk #\d+ FAILED")


class Subject:
    """Reads and runs nothing until a check asks, so that a task's faults are its own items'."""

    def __init__(self, folder: Path, build_network: str | None, harbor_env: str | None) -> None:
        self.folder = folder
        self._build_network = build_network
        self._harbor_env = harbor_env
        self._trials: dict[str, Trial] = {}
        self._blocked: CouldNotRun | None = None

    @cached_property
    def task(self) -> HarborTask:
        return HarborTask.load(self.folder)

    @cached_property
    def _docker(self) -> DockerTrials:
        return DockerTrials(self.task, self._build_network)

    def trial(self, agent: Agent) -> Trial:
        if agent.name not in self._trials:
            if self._blocked and (isinstance(self._blocked, BuildFailed) or agent != ORACLE):
                raise self._blocked
            try:
                trial = self._run(agent)
            except CouldNotRun as error:
                # Each further probe would only wait for the same failure.
                self._blocked = error if agent in (NOP, ORACLE) else None
                raise
            self._require_it_acted(agent, trial)
            # A large pool runs many trials, so only a log that may be looked at is kept.
            expected = agent.solves and not agent.replaced
            if trial.reward == expected and agent not in (NOP, ORACLE):
                trial = Trial(trial.reward, "")
            self._trials[agent.name] = trial._replace(log=trial.log[-16384:], files={})
        return self._trials[agent.name]

    def _run(self, agent: Agent) -> Trial:
        if not (self._harbor_env or self.task.features_for_harbor()):
            return self._docker.run(agent)
        from curator.harbor.delegate import HarborTrials

        return HarborTrials(self.task, self._harbor_env or "docker", self._build_network).run(agent)

    def _require_it_acted(self, agent: Agent, trial: Trial) -> None:
        """A 0 shows nothing about an agent that never did what it was meant to."""
        if agent.script is not None and trial.agent_exit_code:
            raise CouldNotRun(f"the {agent.name} agent broke off\n{tail(trial.agent_log)}")
        refusals = len(NOT_APPLIED.findall(trial.agent_log)) if agent.replaced else 0
        if refusals and refusals > len(NOT_APPLIED.findall(self.trial(ORACLE).agent_log)):
            raise CouldNotRun(
                f"the fix without {agent.name} did not apply\n{tail(trial.agent_log)}"
            )

    def reward(self, agent: Agent, expected: float, note: Note) -> float:
        note("expected_reward", expected)
        reward = self.trial(agent).reward
        note("observed_reward", reward)
        return reward

    def skip_unless(self, baseline: Agent, *, earned: float) -> None:
        """A baseline that failed in this run has refused the task, and leaves nothing to learn."""
        if baseline.name in self._trials and self._trials[baseline.name].reward != earned:
            pytest.skip(f"test_{baseline.name} failed")

    def explain(self, agent: Agent, finding: str) -> str:
        trial = self.trial(agent)
        parts = [finding]
        if trial.agent_exit_code:
            parts += [f"--- the agent exited with {trial.agent_exit_code}", tail(trial.agent_log)]
        if trial.log.strip():
            parts += ["--- the verifier's last lines", tail(trial.log)]
        return "\n".join(parts)

    def rule_out_a_failed_download(self) -> None:
        """Online, NOP's 0 may be the network's doing, unless the oracle meets the same trouble."""
        log = self.trial(NOP).log
        online = self.task.verifier_network != "no-network"
        if online and (trouble := FAILED_DOWNLOAD.search(log)):
            oracle = self.trial(ORACLE)
            if oracle.reward < 1 or trouble[0] not in oracle.log:
                raise CouldNotRun(f"the verifier could not download something\n{tail(log)}")

    @cached_property
    def cheats(self) -> list[Agent]:
        from curator.swe.probes.cheats import cheats

        return cheats(self.task, self.folder.parent.name)

    @cached_property
    def partial_fixes(self) -> list[Agent] | None:
        from curator.swe.probes.partial import partial_fixes

        return partial_fixes(self.task)

    def strength(self) -> float | None:
        """The share of partial fixes that earn less than 1. Of a one-hunk fix, that is NOP."""
        if self.partial_fixes is None:
            return None
        agents = self.partial_fixes or [NOP]
        return sum(self.trial(agent).reward < 1 for agent in agents) / len(agents)

    def leaks(self) -> list[str]:
        from curator.swe.probes.boundary import find_leaks

        if isinstance(self._blocked, BuildFailed):
            raise self._blocked
        return [str(leak) for leak in find_leaks(self._docker)]

    def instruction_faults(self) -> list[str]:
        from curator.swe.instruction import instruction_faults

        return instruction_faults(self.task.folder)
