"""Whether Harbor gives the same NOP and Oracle rewards on the given pools, and lints them clean."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harbor_jobs import (
    copy_for_harbor,
    copy_pool,
    harbor,
    harbor_job,
    items_in,
    proving,
    tasks_in,
)


def main():
    tasks = [task for pool in sys.argv[1:] for task in tasks_in(pool)]
    if not tasks:
        raise SystemExit("usage: python -m benchmarks.harbor_agreement POOL...")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pool, report = copy_pool(tasks, scratch / "ours"), scratch / "report.xml"
        harbor("lint", *tasks_in(pool))
        print(f"harbor lint: clean on {len(tasks)} tasks", flush=True)
        command = proving(pool, "-n2", "--harbor-gate=baselines", f"--junitxml={report}")
        subprocess.run(command, capture_output=True)
        ours = {(item.task, item.check): item.reward for item in items_in(report)}
        theirs = harbor_job(copy_for_harbor(tasks, scratch / "harbor"))
    differing = [key for key, reward in ours.items() if reward is None or reward != theirs.get(key)]
    for key in differing:
        print(f"{' '.join(key)}: ours {ours[key]}, Harbor's {theirs.get(key)}")
    sound = sum((ours[task.name, "nop"], ours[task.name, "oracle"]) == (0, 1) for task in tasks)
    print(f"Harbor agrees on {len(ours) - len(differing)} of {len(ours)} trials")
    print(f"{sound} of {len(tasks)} tasks give 0 and 1")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
