"""Runs the benchmarks that need no outside input, or those that are named."""

import subprocess
import sys

PLAIN = ("startup", "curriculum", "answers", "report", "merge", "calibration")
WITH_DOCKER = ("harbor_reprove", "create")
WITH_HARBOR = ("harbor_speed",)

failed = []
for name in sys.argv[1:] or (*PLAIN, *WITH_DOCKER, *WITH_HARBOR):
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"could not be run: {', '.join(failed)}" if failed else 0)
