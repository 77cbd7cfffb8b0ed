"""The baselines on 8 tasks with warm images: `pytest -n 2` against one Harbor job with `-n 2`.

Give a pool's folder to time its first 8 tasks in place of 8 small ones.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.harbor_jobs import copy_for_harbor, copy_pool, harbor_job, proving, tasks_in
from benchmarks.timing import command_seconds, ratio, run, seconds
from tests.harbor.tasks import DOCKERFILE, write_task


def small_task(folder):
    return write_task(folder, {"environment/Dockerfile": f"{DOCKERFILE}ENV NAME={folder.name}\n"})


def harbor_seconds(tasks, root, *, tuned):
    pool = copy_for_harbor(tasks, root, tuned=tuned)
    rewards = {}
    taken = seconds(lambda: rewards.update(harbor_job(pool)))
    if list(dict(sorted(rewards.items())).values()) != [0, 1] * len(tasks):
        raise SystemExit(f"Harbor did not give 0 and 1: {rewards}")
    return taken


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch, real = Path(name), sys.argv[1:]
        small = (small_task(scratch / f"small/task{number}") for number in range(8))
        tasks = tasks_in(real[0])[:8] if real else list(small)
        command = proving(copy_pool(tasks, scratch / "ours"), "-n2", "--harbor-gate=baselines")
        run(command)  # Builds the layers, which Harbor's builds then find too.
        ours = command_seconds(command)
        for tuned, target in ((True, 4), (False, 15)):
            theirs = harbor_seconds(tasks, scratch / f"harbor-{tuned}", tuned=tuned)
            label = f"{len(tasks)} {'real' if real else 'small'} tasks"
            kind = "tuned" if tuned else "untuned"
            ratio(
                f"{kind} Harbor / pytest, {label}", theirs, ours, at_least=None if real else target
            )


if __name__ == "__main__":
    main()
