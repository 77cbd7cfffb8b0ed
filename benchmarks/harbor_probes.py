"""What a cheat and a partial fix cost beside a NOP, on the first 4 tasks of a pool."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.harbor_jobs import copy_pool, items_in, proving, tasks_in
from benchmarks.timing import ratio, run


def main():
    if len(sys.argv) != 2:
        raise SystemExit("usage: python -m benchmarks.harbor_probes POOL")
    with tempfile.TemporaryDirectory() as name:
        pool, report = copy_pool(tasks_in(sys.argv[1])[:4], Path(name)), Path(name, "report.xml")
        run(proving(pool, "-k", "test_nop"))  # Builds the images.
        chosen = "test_nop or nop-year-end or test_cheat or test_partial_fix"
        subprocess.run(proving(pool, "-k", chosen, f"--junitxml={report}"), capture_output=True)
        items = [item for item in items_in(report) if item.reward is not None]
    # The repeat of NOP, since the first item of a run also pays for the imports.
    nop = {item.task: item.seconds for item in items if item.check == "repeat"}
    for check in ("cheat", "partial_fix"):
        if own := [item for item in items if item.check == check]:
            costs = mean(item.seconds for item in own), mean(nop[item.task] for item in own)
            ratio(f"{check} / NOP, {len(own)} items", *costs, at_most=1.2)


if __name__ == "__main__":
    main()
