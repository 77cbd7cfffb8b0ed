"""What goes into a trial and what comes out, whoever runs it."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from curator.contract import CouldNotRun
from curator.harbor.sandbox import tail


@dataclass(frozen=True)
class Conditions:
    """How the machine of a trial differs from an ordinary one. No reward should depend on it."""

    clock: datetime | None = None
    """The date and time at which the trial seems to start."""
    slow: bool = False
    """Only as many cores as the task asks for, at half their speed, for twice the time."""
    verifier_seconds: float | None = None
    """Stops the verifier earlier than the task would."""


@dataclass(frozen=True)
class Agent:
    """Runs `script` through bash as the task's agent user, or else the task's own solution.

    `replaced` swaps files of solution/, by their path from that folder.
    """

    name: str
    script: str | None = None
    solves: bool = False
    replaced: Mapping[str, bytes] = field(default_factory=dict)
    preamble: tuple[str, ...] = ()
    """Comes before `script`. In parts, so that the agents of a large pool can share them."""
    conditions: Conditions = Conditions()

    @property
    def command(self) -> str:
        return "\n".join([*self.preamble, self.script or ""])


NOP = Agent("nop")
ORACLE = Agent("oracle", solves=True)


class Trial(NamedTuple):
    """One agent's reward on one task, with the logs."""

    reward: float
    log: str
    """What the verifier printed."""
    agent_log: str = ""
    agent_exit_code: int = 0
    files: Mapping[str, bytes] = {}
    """What the verifier left in /logs/verifier."""
    out_of_memory: bool = False
    """Whether a process was killed at the task's own memory limit."""
    seconds: float = 0
    """How long the verifier took, where that is known."""


class NoReward(CouldNotRun):
    """The verifier ran, and ended or was stopped without a usable reward."""

    def __init__(self, cause: str, log: str = "") -> None:
        super().__init__(f"no reward: {cause}\n{tail(log)}".rstrip())


def read_reward(logs: Mapping[str, bytes], log: str) -> float:
    """The reward in the files of /logs/verifier. reward.json wins over reward.txt."""
    name = next((each for each in ("reward.json", "reward.txt") if each in logs), None)
    if name is None:
        raise NoReward("the verifier wrote neither reward.txt nor reward.json", log)
    try:
        text = logs[name].decode()
        return single_reward(json.loads(text) if name == "reward.json" else {"reward": float(text)})
    except (ValueError, OverflowError, RecursionError) as error:
        raise NoReward(f"{name} holds {logs[name][:80]!r}: {str(error)[:200]}", log) from None


def single_reward(rewards: object) -> float:
    if not isinstance(rewards, dict):
        raise ValueError("not an object of numbers")
    if not all(isinstance(each, int | float) and math.isfinite(each) for each in rewards.values()):
        raise ValueError("not a finite number")
    if "reward" not in rewards and len(rewards) != 1:
        raise ValueError("no key named 'reward'")
    return float(rewards.get("reward", next(iter(rewards.values()))))
