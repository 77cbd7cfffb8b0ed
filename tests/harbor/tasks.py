"""Small Harbor tasks, written by hand."""

import os
import textwrap

BASE_IMAGE = os.environ.get("CURATOR_TEST_IMAGE", "curator-base/python:latest")

DOCKERFILE = f"FROM {BASE_IMAGE}\nWORKDIR /app\n"
OFFLINE = '[environment]\nnetwork_mode = "no-network"\n'
SEPARATE = f'artifacts = ["/app"]\n{OFFLINE}[verifier]\nenvironment_mode = "separate"\n'
REWARD = "/logs/verifier/reward.txt"


def script(body):
    return "#!/bin/bash\n" + textwrap.dedent(body).strip() + "\n"


def rewarding(condition):
    return script(f"if {condition}; then echo 1; else echo 0; fi > {REWARD}")


def write_task(folder, files=None, *, toml=OFFLINE, test=None, solve="echo 42 > answer"):
    """A task that asks for a file. `files` adds to it, and None there leaves a file out."""
    contents = {
        "task.toml": toml,
        "instruction.md": "Work out six times seven, and write it to the file /app/answer.\n",
        "environment/Dockerfile": DOCKERFILE,
        "solution/solve.sh": script(solve),
        "tests/test.sh": script(test) if test else rewarding('[ "$(cat answer)" = 42 ]'),
    } | (files or {})
    for name, content in contents.items():
        if content is not None:
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
