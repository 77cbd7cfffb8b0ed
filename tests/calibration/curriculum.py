"""Listed tasks, and the calls that solve them."""

from curator.chat import Stage, generate_task, load_families
from curator.chat.probes.player import play
from curator.chat.tasks.curriculum import Curriculum
from curator.pool.decisions import Decision
from curator.pool.manifest import Pool


def task_of(family, seed=1):
    family = load_families()[family]
    return generate_task(family, family.levels[0], seed)


def list_tasks(folder, tasks):
    folder.mkdir(parents=True)
    for task in tasks:
        (folder / f"{task.task_id}.json").write_bytes(task.to_json().encode())
        decide(folder, task.task_id)
    return folder


def decide(folder, task_id, listed=True):
    digest, grader = Curriculum(folder).version(task_id)
    with Pool(folder).editing() as listings:
        listings.decide(task_id, Decision(listed, digest, {"oracle": 1}, grader=grader))


def solving(task):
    """The oracle's calls, each as (tool, arguments). The last is `finish`."""
    return [(call.tool, call.args) for call in play(Stage(task), task.oracle_solution).calls]
