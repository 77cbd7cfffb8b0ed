"""`curator report` with its page, against a program that only parses the same JSON lines."""

import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.timing import CURATOR, PYTEST, command_seconds, ratio
from curator.calibration.results import LoggedCall, Rollout, Turn, appending

PARSE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
POST = {"post_id": "a" * 26, "channel": "finance", "user": "diana", "message": "Some words. " * 6}
READ = LoggedCall(tool="read_channel", args={"channel": "finance"}, result={"posts": [POST] * 15})


def write_results(path, count):
    """Four rollouts a task, over twelve families, each with a transcript of 10 kB."""
    random = Random(0)
    with appending(path) as append:
        for number in range(count):
            task, passed = number // 4, random.random() < 0.4
            rollout = Rollout(
                task_id=f"task.{task}",
                template=f"family_{task % 12}",
                difficulty=f"L{task % 4 + 1}",
                backend="ollama:model",
                passed=passed,
                unmet=() if passed else (random.choice(["answer", "one_reply"]),),
                patterns=() if passed else ("false completion",),
                knobs={"history": 40},
                id=str(number),
                transcript=[Turn(calls=[READ])] * 4,
            )
            append(rollout)


def main():
    with TemporaryDirectory() as folder:
        times = {}
        for count in (20, 2_000, 20_000):
            path = Path(folder, f"{count}.jsonl")
            write_results(path, count)
            command = [*CURATOR, "report", path, "--html", Path(folder, "report.html")]
            times[count] = command_seconds(command, 3, cwd=folder)
        Path(folder, "test_empty.py").write_text("def test_empty(): pass\n")
        empty = command_seconds(PYTEST, 3, cwd=folder)
        parsing = command_seconds([sys.executable, "-c", PARSE, path], 3)
    ratio("report: 20 rollouts, to an empty pytest run", times[20], empty)
    ratio("report: 20,000 rollouts, to parsing their JSON", times[20_000], parsing)
    ratio("report: 20,000 rollouts, to 2,000", times[20_000], times[2_000], at_most=11)


if __name__ == "__main__":
    main()
