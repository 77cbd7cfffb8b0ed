"""The chat suite against empty tests, in parallel and at scale; then generation and episodes."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from hypothesis import given, settings, strategies

from benchmarks.timing import CURATOR, PYTEST, command_seconds, ratio, run, seconds
from curator.chat import Episode, Stage
from curator.chat.authoring.generation import plan_recipes
from curator.chat.probes.bench import Bench
from curator.chat.probes.noise import play_noise
from curator.chat.probes.player import play

RECIPES = plan_recipes()
EMPTY = "import pytest\n\n@pytest.mark.parametrize('n', range({}))\ndef test_empty(n):\n    pass\n"


def count_for(tasks):
    return -(-tasks // len(RECIPES))


def suite(folder, tasks, *options):
    """Seconds, items, and the process's peak memory in GB."""
    command = [*PYTEST, "--curriculum", f"--curriculum-count={count_for(tasks)}", *options]
    with tempfile.TemporaryFile("w+") as output:
        ended = []

        def prove():
            ended.extend(os.wait4(subprocess.Popen(command, cwd=folder, stdout=output).pid, 0))

        elapsed = seconds(prove)
        output.seek(0)
        text = output.read()
    if ended[1]:
        raise SystemExit(text[-3000:])
    return elapsed, int(re.search(r"(\d+) passed", text)[1]), ended[2].ru_maxrss / 1e6


def whole_runs(folder):
    quiet = "--curriculum-random=0"
    serial, items, _ = min(suite(folder, 1_000, quiet) for _ in range(2))
    (folder / "test_empty.py").write_text(EMPTY.format(items))
    empty = command_seconds([*PYTEST, "test_empty.py"], 2, cwd=folder)
    ratio(f"1,000 tasks / {items} empty tests", serial, empty, at_most=2)
    one, two = (min(suite(folder, 1_000, *n) for _ in range(2)) for n in ([], ["-n2"]))
    ratio("serial / -n 2", one[0], two[0], at_least=1.3)
    large, _, memory = suite(folder, 10_000, quiet)
    ratio("10,000 tasks / 1,000 tasks", large, serial, at_most=11)
    ratio("peak memory for 10,000 tasks / 2 GB", memory, 2, at_most=1)


def random_agents(examples=10):
    benches = [Bench(Stage(recipe.generate(seed))) for recipe in RECIPES for seed in range(20)]
    for bench in benches:
        assert bench.oracle.verdict.passed

    @settings(max_examples=examples, database=None, deadline=None)
    @given(strategies.integers())
    def empty(number):
        pass

    ours = seconds(lambda: [play_noise(bench, examples) for bench in benches], 3)
    floor = seconds(lambda: [empty() for _ in benches], 3)
    ratio(f"random example / empty example, {examples} a test", ours, floor, at_most=2.5)


def generation(folder):
    times = {}
    for tasks in (100, 1_000, 10_000):
        command = ["generate", "--out", folder / str(tasks), "--count", count_for(tasks)]
        times[tasks] = seconds(lambda command=command: run([*CURATOR, *command], cwd=folder))
        print(f"curator generate, {tasks} tasks: {times[tasks]:.2f} s")
    ratio("generate 10,000 / 1,000", times[10_000], times[1_000], at_most=11)


def episodes():
    for name, recipes in (("plain", RECIPES), ("hard", plan_recipes(hard=True))):
        tasks = [recipe.generate(seed) for recipe in recipes for seed in range(20)]
        scripts = [play(Stage(task), task.oracle_solution).calls for task in tasks]
        for start, given_as in (("Task", tasks), ("Stage", list(map(Stage, tasks)))):

            def replay(given_as=given_as, scripts=scripts):
                for task, calls in zip(given_as, scripts, strict=True):
                    with Episode(task) as episode:
                        for tool, arguments, _ in calls:
                            episode.call(tool, arguments)
                        assert episode.grade().passed

            rate = len(tasks) / seconds(replay, 3)
            print(f"solved episodes a second, {name}, from a {start}: {rate:.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        whole_runs(Path(scratch))
        random_agents()
        random_agents(100)
        generation(Path(scratch))
        episodes()
