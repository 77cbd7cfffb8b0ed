"""The files of an exported task, and writing them into a pool."""

import json
import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from curator.chat.authoring.fingerprint import FAMILY
from curator.chat.authoring.registry import source_of
from curator.chat.briefing import BRIEFING
from curator.chat.export.runtime import HOME, LOG, PYTHON, dockerfile, runtime_archive
from curator.chat.export.server import dump_world
from curator.chat.probes.player import play
from curator.chat.tasks.curriculum import Curriculum
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.task import Task
from curator.chat.tools import tool_specs
from curator.contract import BadInput
from curator.harbor.folder import TaskContent
from curator.llm.text import describe_tool
from curator.pool.decisions import Version
from curator.pool.digest import digest_path
from curator.pool.manifest import LEDGER, ExportSource, Pool
from curator.pool.publishing import drafting, publish

POOL = "chat-cc"

# With no log, which only a workspace that started makes, there is no reward rather than a 0.
_TEST = f"""\
#!/bin/bash
cd {HOME} && {PYTHON} -m curator.chat.export.verifier /tests {HOME}/episode.jsonl \\
    /logs/verifier/reward.txt
"""


class Exported(NamedTuple):
    written: int
    unchanged: int
    withdrawn: list[str]


def export_curriculum(folder: Path, pool: Path, base_image: str, *, force: bool) -> Exported:
    """Write each listed task of `folder` into `pool`, and withdraw what it no longer lists."""
    curriculum = Curriculum(folder)
    withdrawn = _withdraw_stale(folder, pool)
    tasks, decisions = curriculum.listed(), Pool(folder).read().decisions
    drafts, sources = {}, {}
    with drafting(pool) as scratch:
        for task in tasks:
            draft, target = scratch / task.task_id, pool / task.task_id
            task_content(Stage(task, curriculum.families), base_image).write(draft)
            sources[task.task_id] = _source(folder, pool, decisions[task.task_id].version)
            if not target.exists():
                drafts[task.task_id] = draft
            elif digest_path(target) != digest_path(draft):
                if not force:
                    raise BadInput(f"{target}: holds other content; --force replaces it")
                drafts[task.task_id] = draft
        publish(pool, drafts)
    Pool(pool).record_sources(sources)
    return Exported(written=len(drafts), unchanged=len(tasks) - len(drafts), withdrawn=withdrawn)


def _withdraw_stale(folder: Path, pool: Path) -> list[str]:
    """Take out of the manifest each export whose source is withdrawn, or is another by now."""
    exports = Pool(pool)
    if not exports.manifest.exists():
        return []
    source, recorded = Pool(folder).read(), exports.sources()
    unknown = {
        task_id: _source(folder, pool, decision.version)
        for task_id, decision in source.decisions.items()
        if task_id not in recorded and task_id not in source.ids and (pool / task_id).is_dir()
    }
    moved = {
        task_id: replace(old, pool=_way_to(folder, pool))
        for task_id, old in recorded.items()
        if task_id in source.decisions and not (pool / old.pool / LEDGER).exists()
    }
    exports.record_sources(unknown | moved)
    with exports.editing() as listings:
        return sorted(exports.withdrawn_at_source() & listings.ids.keys())


def _way_to(folder: Path, pool: Path) -> str:
    return os.path.relpath(folder.resolve(), pool.resolve())


def _source(folder: Path, pool: Path, version: Version) -> ExportSource:
    # An export carries the library that it was made with, so a later one does not outdate it.
    family = {part: digest for part, digest in version.grader.items() if part == FAMILY}
    return ExportSource(_way_to(folder, pool), version.digest, family)


def task_content(stage: Stage, base_image: str) -> TaskContent:
    return TaskContent(
        instruction=_instruction(stage.task),
        settings=_settings(stage.task),
        environment={
            "Dockerfile": dockerfile(base_image),
            "runtime.tar.gz": runtime_archive(),
            "world.json": dump_world(stage.world),
        },
        solution={"solve.sh": _solution(stage)},
        tests={
            "test.sh": _TEST,
            "task.json": stage.task.to_json(),
            f"families/{stage.family.file.name}": source_of(stage.family),
        },
    )


def _instruction(task: Task) -> str:
    tools = "\n".join(map(describe_tool, tool_specs()))
    return f"""\
{BRIEFING}

## Task

{task.prompt}

## Tools

Run `chat TOOL 'JSON'`, for example `chat read_channel '{{"channel": "random"}}'`.
With `-` in place of the JSON, it is read from standard input. `?` marks an optional argument.

{tools}
"""


def _settings(task: Task) -> dict[str, Any]:
    metadata = {
        "language": "chat",
        "family": task.template_id,
        "difficulty": task.difficulty,
        "category": task.category,
        "knobs": task.knobs or {},
    }
    ready = {"command": "chat list_channels", "interval_sec": 0.5, "retries": 60}
    return {
        "artifacts": [f"{HOME}/episode.jsonl"],
        "metadata": metadata,
        "agent": {"user": "agent", "timeout_sec": 900},
        "verifier": {
            "environment_mode": "separate",
            "user": "root",
            "timeout_sec": 120,
            "collect": [{"command": f"cp {LOG} {HOME}/episode.jsonl", "user": "root"}],
        },
        "environment": {
            "cpus": 1,
            "memory_mb": 1024,
            "network_mode": "no-network",
            "healthcheck": ready,
        },
    }


def _solution(stage: Stage) -> str:
    """The oracle's calls as it made them. Ids are the same in every embedded workspace."""
    calls = play(stage, stage.task.oracle_solution).calls
    lines = [shlex.join(["chat", each.tool, json.dumps(each.args)]) for each in calls]
    return "\n".join(["#!/bin/bash", "set -e", *lines, ""])
