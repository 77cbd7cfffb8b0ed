"""Listed tasks, and the calls that solve them."""

from curator.chat import Stage, generate_task, load_families
from curator.chat.probes.player import play
from curator.pool.digest import digest_path
from curator.pool.manifest import Decision, Pool


def task_of(family, seed=1):
    family = load_families()[family]
    return generate_task(family, family.levels[0], seed)


def list_tasks(folder, tasks):
    folder.mkdir(parents=True)
    with Pool(folder).editing() as listings:
        for task in tasks:
            path = folder / f"{task.task_id}.json"
            path.write_bytes(task.to_json().encode())
            listings.decide(task.task_id, Decision(True, digest_path(path), {}))
    return folder


def solving(task):
    """The oracle's calls, each as (tool, arguments). The last is `finish`."""
    return [(call.tool, call.args) for call in play(Stage(task), task.oracle_solution).calls]
