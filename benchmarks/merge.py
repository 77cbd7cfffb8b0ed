"""`curator merge` against `cp -r`, on a small pool and on one ten times as large."""

import os
import random
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import CURATOR, command_seconds, ratio
from curator.pool.decisions import Decision
from curator.pool.digest import SETTLED_NANOSECONDS, digest_path
from curator.pool.manifest import MANIFEST, Pool

SIZES = (200, 2000)
FILES = {
    "task.toml": 800,
    "instruction.md": 1500,
    "environment/Dockerfile": 1500,
    "environment/bug.patch": 6000,
    "environment/tree.tar.gz": 200_000,
    "solution/fix.patch": 2500,
    "solution/solve.sh": 100,
    "tests/test.sh": 200,
    "tests/spec.json": 8000,
    "tests/held/tests/test_it.py": 20_000,
}


def make_pool(folder, count):
    folder.mkdir(parents=True)
    noise = random.Random(0).randbytes(max(FILES.values()))
    with Pool(folder).editing() as listings:
        for number in range(count):
            task = folder / f"owner__repo-{number}"
            for name, size in FILES.items():
                (task / name).parent.mkdir(parents=True, exist_ok=True)
                (task / name).write_bytes(noise[:size])
            listings.decide(task.name, Decision(True, digest_path(task), {"oracle": 1}))


def measure(count):
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        root, output = Path(scratch, "tasks"), Path(scratch, "merged")
        make_pool(root / "py-cc", count)
        copy = command_seconds(["cp", "-rp", root, output])
        shutil.rmtree(output)
        command = [*CURATOR, "merge", "--root", root, "--output", output]
        first = command_seconds(command, cwd=scratch)
        assert len((output / MANIFEST).read_text().split()) == count
        time.sleep(SETTLED_NANOSECONDS / 1e9)  # Only then are the copies' digests remembered.
        again = command_seconds(command, repeats=3, cwd=scratch)
    ratio(f"merge of {count} tasks / cp -rp", first, copy)
    ratio(f"merge of {count} tasks with nothing new / the first", again, first)
    return first, copy


def main():
    (small, small_copy), (large, large_copy) = map(measure, SIZES)
    ratio(f"cp -rp of {SIZES[1]} tasks / of {SIZES[0]}", large_copy, small_copy)
    ratio(f"merge of {SIZES[1]} tasks / of {SIZES[0]}", large, small, at_most=11)


if __name__ == "__main__":
    main()
