"""Grading in a container that the agent never touched, by making its writes again."""

import json
import sys
from pathlib import Path

from curator.chat.authoring.registry import Families
from curator.chat.episode import Episode
from curator.chat.tasks.stage import Stage, parse_task
from curator.contract import CouldNotRun, Verdict


def verify(tests: Path, log: Path) -> Verdict:
    task = parse_task((tests / "task.json").read_bytes(), "task.json")
    with Episode(Stage(task, Families(tests))) as episode:
        for line in log.read_bytes().splitlines():
            result = episode.call(*json.loads(line))
            if "error" in result:
                raise CouldNotRun(f"a write of the agent's did not replay: {result['error']}")
        return episode.grade()


if __name__ == "__main__":
    tests_folder, log_file, reward_file = map(Path, sys.argv[1:])
    verdict = verify(tests_folder, log_file)
    print(verdict.reason)
    reward_file.write_text(f"{verdict.reward:g}\n")
