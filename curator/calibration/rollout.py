"""One attempt by a model at one task."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event
from uuid import uuid4

from curator.calibration.patterns import patterns_of
from curator.calibration.results import Ending, LoggedCall, Rollout, Turn, Values
from curator.chat import Episode, Stage, Task
from curator.chat.briefing import BRIEFING
from curator.chat.probes.player import play
from curator.contract import CouldNotRun
from curator.llm import Backend, ContextFull, Message, Prompt, ToolResult
from curator.llm.calls import unreadable
from curator.pool.digest import digest_bytes

CUT_SHORT = "your reply passed the limit on its length, so no call in it was run"


def task_digest(task: Task) -> str:
    return digest_bytes(task.to_json().encode())


def call_budget(stage: Stage) -> int:
    """The calls that a rollout may make: more for a long task, lest length pass for difficulty."""
    return max(20, 2 * len(play(stage, stage.task.oracle_solution).calls))


@dataclass
class Player:
    """A model, and the conditions that it plays under."""

    name: str
    backend: Backend
    workspace: str = "embedded"
    max_calls: int | None = None
    conditions: Values = field(default_factory=dict)
    stopping: Event = field(default_factory=Event)

    def play(self, stage: Stage, number: int = 0) -> Rollout:
        task = stage.task
        rollout = Rollout(
            task_id=task.task_id,
            template=task.template_id,
            difficulty=task.difficulty,
            backend=self.name,
            passed=None,
            knobs={**(task.knobs or {})},
            conditions=self.conditions,
            digest=task_digest(task),
            grader=stage.fingerprint,
            rollout=number,
            id=uuid4().hex,
            prompt=task.prompt,
        )
        try:
            episode = Episode(stage, self.workspace)
            try:
                rollout.ending = self._converse(
                    episode, rollout, self.max_calls or call_budget(stage)
                )
                rollout.passed, rollout.reason, rollout.unmet = episode.grade()
                if not rollout.passed:
                    rollout.patterns = patterns_of(rollout, task, episode.audit())
            finally:
                # A verdict stands even if its workspace could not be cleared away.
                with suppress(CouldNotRun):
                    episode.close()
        except CouldNotRun as error:
            rollout.ending = "context" if isinstance(error, ContextFull) else "error"
            rollout.reason = str(error)
        return rollout

    def _converse(self, episode: Episode, rollout: Rollout, budget: int) -> Ending:
        messages: list[Message] = [Prompt("system", BRIEFING), Prompt("user", episode.prompt)]
        tools = episode.tools
        while rollout.n_calls < budget:
            if self.stopping.is_set():
                raise CouldNotRun("the run was stopped")
            reply = self.backend.reply(messages, tools)
            rollout.input_tokens += reply.input_tokens
            rollout.output_tokens += reply.output_tokens
            turn = Turn(text=reply.text)
            rollout.transcript.append(turn)
            if not reply.calls and not reply.cut_short:
                return "stopped"
            messages.append(reply)
            for call in (reply.calls or [unreadable(CUT_SHORT)])[: budget - rollout.n_calls]:
                fault = CUT_SHORT if reply.cut_short else call.fault
                result = {"error": fault} if fault else episode.call(call.name, call.arguments)
                turn.calls.append(LoggedCall(tool=call.name, args=call.arguments, result=result))
                rollout.n_calls += 1
                if episode.done:
                    return "finished"
                text = json.dumps(result, ensure_ascii=False)
                messages.append(ToolResult(call, text) if reply.calls else Prompt("user", text))
        return "budget"
