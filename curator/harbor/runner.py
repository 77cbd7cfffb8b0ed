"""The trials of one task: each run once, by the right runner, and only believed if it is sound."""

import re
from functools import cached_property

from curator.contract import CouldNotRun
from curator.harbor.downloads import DownloadFailed, failed_downloads
from curator.harbor.outcome import NOP, ORACLE, Agent, NoReward, Trial
from curator.harbor.sandbox import BuildFailed, tail
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials

KEPT_LOG = 16384
NOT_APPLIED = re.compile(r"patch does not apply|corrupt patch|malformed patch|Hunk #\d+ FAILED")


class TaskRunner:
    """Runs agents on a task, through the Docker SDK or through Harbor, and remembers each trial.

    A trial that shows nothing about its agent raises `CouldNotRun`.
    """

    def __init__(
        self, task: HarborTask, build_network: str | None = None, harbor_env: str | None = None
    ) -> None:
        self.task = task
        self._build_network = build_network
        self._harbor_env = harbor_env
        self._docker = DockerTrials(task, build_network)
        self._trials: dict[str, Trial] = {}
        self._blocked: CouldNotRun | None = None
        self._unrewarded: dict[str, NoReward] = {}
        self._oracle_log = ""

    @cached_property
    def delegates(self) -> bool:
        """Whether Harbor itself runs the trials."""
        return bool(self._harbor_env or self.task.features_for_harbor())

    @property
    def docker(self) -> DockerTrials:
        """The task's containers, for a look inside them. A failed build is not tried again."""
        if isinstance(self._blocked, BuildFailed):
            raise self._blocked
        return self._docker

    def earned(self, agent: Agent) -> float | None:
        """The reward of a trial that has been run. This runs nothing."""
        return self._trials[agent.name].reward if agent.name in self._trials else None

    def trial(self, agent: Agent) -> Trial:
        """The agent's trial, which is run when it is first asked for."""
        if agent.name in self._unrewarded:
            raise self._unrewarded[agent.name]
        if agent.name not in self._trials:
            if self._blocked and (isinstance(self._blocked, BuildFailed) or agent != ORACLE):
                raise self._blocked
            try:
                trial = self._run(agent)
                self._require_it_acted(agent, trial)
                self._require_its_downloads(agent, trial)
            except CouldNotRun as error:
                if agent in (NOP, ORACLE):
                    # Each further probe would only wait for the same failure.
                    self._blocked = error
                if isinstance(error, NoReward):
                    self._unrewarded[agent.name] = error
                raise
            self._trials[agent.name] = trial._replace(log=trial.log[-KEPT_LOG:], files={})
            if agent == ORACLE:
                self._oracle_log = trial.log
        return self._trials[agent.name]

    def _run(self, agent: Agent) -> Trial:
        if not self.delegates:
            return self._docker.run(agent)
        from curator.harbor.delegate import HarborTrials

        return HarborTrials(self.task, self._harbor_env or "docker", self._build_network).run(agent)

    def _require_it_acted(self, agent: Agent, trial: Trial) -> None:
        """Refuse the 0 of an agent that never did what it was meant to."""
        if agent.script is not None and trial.agent_exit_code:
            raise CouldNotRun(f"the {agent.name} agent broke off\n{tail(trial.agent_log)}")
        refusals = len(NOT_APPLIED.findall(trial.agent_log)) if agent.replaced else 0
        if refusals and refusals > len(NOT_APPLIED.findall(self.trial(ORACLE).agent_log)):
            raise CouldNotRun(f"the patch of {agent.name} did not apply\n{tail(trial.agent_log)}")

    def _require_its_downloads(self, agent: Agent, trial: Trial) -> None:
        """Refuse a 0 that may be the network's doing, unless the oracle passes in that trouble."""
        if trial.reward >= 1 or self.task.verifier_network == "no-network":
            return
        trouble = failed_downloads(trial.log)
        if trouble and agent != ORACLE and self.task.has_solution:
            oracle = self.trial(ORACLE)
            trouble -= failed_downloads(self._oracle_log) if oracle.reward >= 1 else set()
        if trouble:
            raise DownloadFailed(f"the verifier could not download something\n{tail(trial.log)}")

    def explain(self, agent: Agent, finding: str) -> str:
        """A finding, followed by the ends of the logs of the trial that showed it."""
        trial = self.trial(agent)
        parts = [finding]
        if trial.out_of_memory:
            parts.append("--- a process was killed at the task's memory limit")
        if trial.agent_exit_code:
            parts += [f"--- the agent exited with {trial.agent_exit_code}", tail(trial.agent_log)]
        if trial.log.strip():
            parts += ["--- the verifier's last lines", tail(trial.log)]
        return "\n".join(parts)
