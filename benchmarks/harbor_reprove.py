"""`--harbor-only=new` on 1,000 listed tasks of which 10 changed, against a pool of those 10."""

import os
import tempfile
import time
from pathlib import Path

from benchmarks.harbor_jobs import proving
from benchmarks.timing import command_seconds, ratio, run
from curator.pool.decisions import Decision
from curator.pool.digest import SETTLED_NANOSECONDS, digest_path
from curator.pool.manifest import Pool
from tests.harbor.tasks import write_task

CHANGED = 10
# As large as the archived tree of a small repository, and in as many files as a created task.
FILES = {"environment/tree.tar.gz": bytes(400_000), "environment/.dockerignore": "tree.tar.gz"}
FILES |= {f"tests/verifier/part{number}.py": "pass\n" for number in range(16)}


def listed_pool(root, size):
    """Listed without being run: only the tasks that change are ever run here."""
    pool = root / "py-cc"
    tasks = [write_task(pool / f"task{number}", FILES) for number in range(size)]
    time.sleep(SETTLED_NANOSECONDS / 1e9)
    with Pool(pool).editing() as listings:
        for task in tasks:
            listings.decide(task.name, Decision(True, digest_path(task), {"baselines": 1}))
    return pool


def reprove_seconds(pool):
    for number in range(CHANGED):
        (pool / f"task{number}/instruction.md").write_text(f"Write 42 to answer. {time.time()}")
    return command_seconds(proving(pool, "--harbor-gate=baselines", "--harbor-only=new"))


def main():
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_CACHE_HOME"] = f"{name}/cache"
        small, large = (listed_pool(Path(name, str(size)), size) for size in (CHANGED, 1000))
        run(proving(small, "-k", "test_nop and task0"))  # Builds the image.
        rounds = [(reprove_seconds(large), reprove_seconds(small)) for _ in range(2)]
        best = map(min, zip(*rounds, strict=True))
        ratio("10 changed of 1,000 / those 10 alone", *best, at_most=1.2)


if __name__ == "__main__":
    main()
