"""Small Harbor tasks, written by hand."""

import difflib
import os
import textwrap
import time

from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials

BASE_IMAGE = os.environ.get("CURATOR_TEST_IMAGE", "curator-base/python:latest")

BUILD_NETWORK = "host"

DOCKERFILE = f"FROM {BASE_IMAGE}\nWORKDIR /app\n"
OFFLINE = '[environment]\nnetwork_mode = "no-network"\n'
SEPARATE = f'artifacts = ["/app"]\n{OFFLINE}[verifier]\nenvironment_mode = "separate"\n'
REWARD = "/logs/verifier/reward.txt"


def base_image(language):
    return BASE_IMAGE if language == "python" else f"curator-base/{language}:latest"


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


def patch_between(before, after):
    """A git-style patch from one set of files to another."""
    parts = []
    for name in sorted(before.keys() | after.keys()):
        old, new = (files.get(name, "").splitlines(keepends=True) for files in (before, after))
        if old != new:
            source = f"a/{name}" if name in before else "/dev/null"
            parts.append(f"diff --git a/{name} b/{name}\n")
            parts += [] if name in before else ["new file mode 100644\n"]
            parts += difflib.unified_diff(old, new, source, f"b/{name}")
    return "".join(parts)


def write_code_task(folder, tree, fix, *, test, base=BASE_IMAGE, before="", after="", **options):
    """A task whose image holds `tree`, and whose solution patches it with the files of `fix`."""
    files = {f"environment/app/{name}": content for name, content in tree.items()}
    files["environment/Dockerfile"] = f"FROM {base}\n{before}\nWORKDIR /app\nCOPY app .\n{after}\n"
    files["solution/fix.patch"] = patch_between(tree, tree | fix)
    files["instruction.md"] = (
        "Adding two numbers gives the wrong result: the sum of 2 and 3 comes out as -1 where it "
        "should be 5. Find out why, and make addition return the sum of its two arguments.\n"
    )
    files |= options.pop("files", {})
    return write_task(folder, files, test=test, solve="git apply /solution/fix.patch", **options)


def trials_of(folder):
    return DockerTrials(HarborTask.load(folder), BUILD_NETWORK)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited two minutes in vain"
        time.sleep(0.1)
