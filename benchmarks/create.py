"""How long `curator create` takes for a repository's first task and for its later ones.

    python -m benchmarks.create [CLONE]

With no clone it builds a small repository. Base images come from config.yaml. The base image is
given a new label first, so that the engine's cache holds no layer of the first task.
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from benchmarks.timing import ratio, seconds
from curator.config import DockerConfig, load_config
from curator.harbor.outcome import NOP, ORACLE
from curator.harbor.sandbox import build_image
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.swe.create import Options, create_tasks
from curator.swe.sources.history import merged_pull_requests
from tests.swe.create.repos import calc_repo

LATER = 3


def small_clone(folder):
    repo = calc_repo(folder)
    for number in range(2, LATER + 2):
        files = {
            f"src/calc/part{number}.py": f"SIZE = {number}\n",
            f"tests/test_part{number}.py": f"def test_part():\n    import calc.part{number}\n",
        }
        repo.squash(number, f"Add part {number}", files)
    return folder


def with_cold_cache(config, context):
    base = config.docker.base_images.get("python", "python:3.13-bookworm")
    context.mkdir()
    (context / "Dockerfile").write_text(f"FROM {base}\nLABEL benchmark={uuid4().hex}\n")
    docker = DockerConfig(
        build_network=config.docker.build_network, base_images={"python": build_image(context)}
    )
    return config.model_copy(update={"docker": docker})


def main(scratch):
    clone = Path(sys.argv[1]) if sys.argv[1:] else small_clone(scratch / "repo")
    config = with_cold_cache(load_config(), scratch / "base")
    options = Options(scratch / "out", workers=1)

    def create(limit):
        funnel = create_tasks(merged_pull_requests(clone), replace(options, limit=limit), config)
        if len(funnel.ids("created", "kept")) != limit:
            raise SystemExit("\n".join(["a candidate made no task:", *funnel.lines()]))

    first = seconds(lambda: create(1))
    later = seconds(lambda: create(1 + LATER)) / LATER
    task = HarborTask.load(min(options.output.glob("py-cc/*")))
    trials = DockerTrials(task, config.docker.build_network)
    baselines = seconds(lambda: [trials.run(agent) for agent in (NOP, ORACLE)], repeats=2)
    ratio("first task / a later task", first, later)
    ratio("a later task / NOP and Oracle on a finished task", later, baselines)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
