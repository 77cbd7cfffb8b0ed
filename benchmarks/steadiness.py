"""How often the reference fix earns 1 when many gradings share the machine.

python -m benchmarks.steadiness GRADINGS AT_ONCE TASK...
"""

import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from curator.contract import CouldNotRun
from curator.swe.verifier.places import WORK
from tests.swe.create.repos import trials


def outcome(runner):
    folder = runner.task.folder
    try:
        trial = runner.verify({str(WORK): (folder / "solution/fix.patch").read_bytes()})
    except CouldNotRun as error:
        return f"{folder.name}: no reward: {error}"
    reason = json.loads(trial.files["verdict.json"])["reason"]
    return f"{folder.name}: " + ("1" if trial.reward else f"0: {reason}")


def main():
    gradings, at_once, *tasks = sys.argv[1:]
    runners = [trials(Path(task)) for task in tasks]
    with ThreadPoolExecutor(int(at_once)) as pool:
        outcomes = Counter(pool.map(outcome, islice(cycle(runners), int(gradings))))
    for text, count in sorted(outcomes.items()):
        print(f"{count:5} {text}")


if __name__ == "__main__":
    main()
