"""Input past a limit is refused, and input at one is handled, within a cap on memory and time."""

import json
import resource
import subprocess
import sys

import pytest

from curator.chat.tasks.setup import MAX_POSTS
from tests.chat import foreign

GIBIBYTE = 1 << 30
DEEP = 100_000
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def calling(module, call):
    return ["-c", f"from pathlib import Path; from {module} import *; {call}"]


SHOW = ["-m", "curator.cli", "show", "task.json"]
GENERATE = ["-m", "curator.cli", "generate", "--out", "out"]
COMBINE = ["-m", "curator.cli", "combine", ".", "."]
REPORT = ["-m", "curator.cli", "report", "results.jsonl"]
READ_IDS = calling(
    "curator.swe.sources.github.candidates", "list(read_candidates(Path('ids.txt')))"
)
HARBOR = calling("curator.harbor.task", "HarborTask.load(Path())")

HUGE = None
PAST_A_LIMIT = [
    (SHOW, "task.json", HUGE, "limit"),
    (SHOW, "task.json", '{"a":' * DEEP, "nested"),
    (GENERATE, "config.yaml", HUGE, "limit"),
    (GENERATE, "config.yaml", "[" * DEEP, "nested"),
    (GENERATE, "config.yaml", ALIASES, "values"),
    (GENERATE, "knobs.yaml", ALIASES, "values"),
    (COMBINE, "listings.json", HUGE, "limit"),
    (COMBINE, "listings.json", "[" * DEEP, "nested"),
    (REPORT, "results.jsonl", HUGE, "MiB"),
    (REPORT, "results.jsonl", "[" * DEEP + "\n", "recursion limit"),
    (READ_IDS, "ids.txt", HUGE, "limit"),
    (HARBOR, "task.toml", HUGE, "limit"),
    (HARBOR, "task.toml", "a = " + "[" * DEEP, "nested"),
]


def capped(folder, arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (GIBIBYTE, GIBIBYTE))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=cap)


@pytest.mark.parametrize(
    ("command", "name", "content", "cause"),
    PAST_A_LIMIT,
    ids=[f"{name}-{cause}" for _, name, _, cause in PAST_A_LIMIT],
)
def test_input_past_a_limit_is_refused_by_name(command, name, content, cause, tmp_path):
    with (tmp_path / name).open("w") as file:
        if content is HUGE:
            file.truncate(4 * GIBIBYTE)
        else:
            file.write(content)
    done = capped(tmp_path, command)
    assert done.returncode in (1, 2)
    message = done.stderr.splitlines()[-1]
    assert name in message
    assert cause in message


def test_the_largest_world_is_proven(tmp_path):
    task = foreign.thread_reply()
    task["setup"].update(n_history=MAX_POSTS, n_chatter=MAX_POSTS)
    (tmp_path / f"{task['task_id']}.json").write_text(json.dumps(task))
    done = capped(tmp_path, ["-m", "pytest", "--curriculum-dir=."])
    assert done.returncode == 0, done.stdout
