"""The files of an exported task, and writing them into a pool."""

import json
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

from curator.chat.authoring.registry import Families
from curator.chat.briefing import BRIEFING
from curator.chat.export.runtime import HOME, LOG, PYTHON, dockerfile, runtime_archive
from curator.chat.export.server import dump_world
from curator.chat.probes.player import play
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.task import Task
from curator.chat.tools import tool_specs
from curator.contract import BadInput
from curator.llm.text import describe_tool
from curator.pool.digest import digest_path
from curator.pool.manifest import Pool

POOL = "chat-cc"

# With no log, which only a workspace that started makes, there is no reward rather than a 0.
_TEST = f"""\
#!/bin/bash
cd {HOME} && {PYTHON} -m curator.chat.export.verifier /tests {HOME}/episode.jsonl \\
    /logs/verifier/reward.txt
"""


def export_tasks(tasks: Iterable[Task], pool: Path, base_image: str, *, force: bool) -> int:
    """Write each task's folder whole, and return how many are new or changed."""
    pool.mkdir(parents=True, exist_ok=True)
    families, written = Families(), 0
    for task in tasks:
        target = pool / task.task_id
        with TemporaryDirectory(dir=pool, prefix=".export-") as scratch:
            draft = Path(scratch, "new")
            _write(draft, task_files(Stage(task, families), base_image))
            if target.exists():
                if digest_path(target) == digest_path(draft):
                    continue
                if not force:
                    raise BadInput(f"{target}: holds other content; --force replaces it")
                with Pool(pool).editing() as listings:
                    listings.withdraw_changed({task.task_id: None})
                shutil.move(target, Path(scratch, "old"))
            draft.rename(target)
            written += 1
    return written


def _write(folder: Path, files: dict[str, str | bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(0o755 if path.suffix == ".sh" else 0o644)


def task_files(stage: Stage, base_image: str) -> dict[str, str | bytes]:
    family = Path(stage.family.file)
    return {
        "instruction.md": _instruction(stage.task),
        "task.toml": _settings(stage.task),
        "environment/Dockerfile": dockerfile(base_image),
        "environment/runtime.tar.gz": runtime_archive(),
        "environment/world.json": dump_world(stage.world),
        "solution/solve.sh": _solution(stage),
        "tests/test.sh": _TEST,
        "tests/task.json": stage.task.to_json(),
        f"tests/families/{family.name}": family.read_bytes(),
    }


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


def _settings(task: Task) -> str:
    metadata = {
        "language": "chat",
        "family": task.template_id,
        "difficulty": task.difficulty,
        "category": task.category,
        "knobs": task.knobs or {},
    }
    ready = {"command": "chat list_channels", "interval_sec": 0.5, "retries": 60}
    settings = {
        "schema_version": "1.4",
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
    return tomlkit.dumps(settings)


def _solution(stage: Stage) -> str:
    """The oracle's calls as it made them. Ids are the same in every embedded workspace."""
    calls = play(stage, stage.task.oracle_solution).calls
    lines = [shlex.join(["chat", each.tool, json.dumps(each.args)]) for each in calls]
    return "\n".join(["#!/bin/bash", "set -e", *lines, ""])
