"""A state machine over a pool: no reader gets an unproven pair, and no task is lost.

The model knows only what each run of pytest reported. Exports are listed in `chat-cc` by hand,
in place of the Harbor gate, which needs an engine.
"""

import json
import os
import shutil
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from curator import BadInput
from curator.chat import Stage, listed_tasks
from curator.chat.authoring.registry import source_of
from curator.pool.manifest import Pool
from tests.pool.test_merging import decide
from tests.pytest_curator.projects import run_curator

EXAMPLES = int(os.environ.get("CURATOR_POOL_EXAMPLES", "10"))
IDS = ["room.L1.0001", "room.L1.0004"]  # One in each of two shards.

FAMILY = """
from curator import chat

class Params(chat.Strict):
    name: str

class Room(chat.Family):
    params_model, levels, knobs = Params, ("L1",), {{}}

    def build(self, scene):
        return ["north"]

    def ask(self, scene, name):
        return chat.Case(f"Open a channel named {{name}}.", Params(name=name), [chat.create(name)])

    def grade(self, params, audit):
        audit.require("made", audit.claim("channel", params.name) or {pays_for_nothing}, "no")

    def mutants(self, task, params):
        return [chat.Mutant(each, "made", [chat.create(each)]) for each in ("aa", "bb", "cc")]

# Edition {edition}
"""
STRICT = "def test_is_kept(chat_task): assert chat_task.category != 'doubtful'"


class Killed(BaseException):
    pass


@contextmanager
def killed_after(renames):
    """Every change to a pool ends in a rename, so none that follows the kill takes effect."""
    left = [float("inf") if renames is None else renames]

    def counted(real):
        def rename(*arguments, **options):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return real(*arguments, **options)

        return rename

    patches = {name: counted(getattr(os, name)) for name in ("rename", "replace")}
    with mock.patch.multiple(os, **patches), suppress(Killed, BadInput):
        yield


class Reports:
    """The tasks for which a run reported a failure, and those for which it reported a pass."""

    def __init__(self):
        self.failed, self.passed = set(), set()

    def pytest_runtest_logreport(self, report):
        if report.when == "call":
            tasks = {each for each in IDS if each in report.nodeid}
            (self.passed if report.passed else self.failed).update(tasks)


kills = st.one_of(st.none(), st.none(), st.integers(0, 8))


class PoolLife(RuleBasedStateMachine):
    def __init__(self, pytester):
        super().__init__()
        self.pytester, self.home = pytester, Path(mkdtemp(dir=pytester.path))
        os.chdir(self.home)
        self.passed = set()
        """Each pair of a task's content and its family's source that some run has passed."""
        self.refused = set()
        """Those that a run has refused, in a way that the pool itself was told of."""
        self.merged = {}
        self.ever_withdrawn = set()

    def pair(self, task_id, folder="tasks"):
        content = json.loads(Path(folder, f"{task_id}.json").read_text())
        return content["category"], content["grader"]["params"]["name"], self.family

    @initialize()
    def begin(self):
        Path("config.yaml").touch()
        Path("families").mkdir()
        self.edit_grader(0, False)
        for task_id in IDS:
            self.generate(task_id, None)
        self.prove(False, None)
        self.export(None)
        self.merge(None)

    @rule(task_id=st.sampled_from(IDS), kill=kills)
    def generate(self, task_id, kill):
        with killed_after(kill):
            options = ("--family=room", "--count=1", f"--seed={int(task_id[-4:])}", "--force")
            run_curator("generate", "--out=tasks", *options)

    @rule(task_id=st.sampled_from(IDS), edit=st.sampled_from(["harmless", "doubtful", "broken"]))
    def edit_task(self, task_id, edit):
        path = Path("tasks", f"{task_id}.json")
        content = json.loads(path.read_text()) | {"category": edit}
        content["grader"]["params"]["name"] = "south" if edit == "broken" else "north"
        path.write_text(json.dumps(content))

    @rule(edition=st.integers(0, 1), pays_for_nothing=st.booleans())
    def edit_grader(self, edition, pays_for_nothing):
        self.family = FAMILY.format(edition=edition, pays_for_nothing=pays_for_nothing)
        Path("families/room.py").write_text(self.family)

    def run_gate(self, folder, strong, *options):
        """Run pytest, with the user's check if `strong`, and return the pairs that it refused."""
        shutil.rmtree("checks", ignore_errors=True)
        if strong:
            Path("checks").mkdir()
            Path("checks/test_strict.py").write_text(STRICT)
        reports = Reports()
        quick = ("--curriculum-random=0", "--assert=plain", "--tb=no", "-p", "no:cacheprovider")
        try:
            self.pytester.inline_run(
                f"--curriculum-dir={folder}", *quick, *options, plugins=[reports]
            )
        finally:
            self.passed |= {(i, self.pair(i, folder)) for i in reports.passed - reports.failed}
        return {(each, self.pair(each, folder)) for each in reports.failed}

    def take_refusals(self, refused):
        # A pool remembers one version of a task, so only the latest refusal binds it.
        self.refused |= refused
        self.refused = {(i, pair) for i, pair in self.refused if pair == self.pair(i)}

    @rule(strong=st.booleans(), kill=kills)
    def prove(self, strong, kill):
        self.take_refusals(set())
        with killed_after(kill):
            refused = self.run_gate("tasks", strong)
            self.take_refusals(set() if kill is not None else refused)
            sound = [each for each in IDS if self.pair(each)[0] in ("general", "harmless")]
            if kill is None and "or False" in self.family:
                assert set(sound) <= {task.task_id for task in listed_tasks("tasks")}

    @rule(strong=st.booleans(), with_record=st.booleans(), kill=kills)
    def shard_and_combine(self, strong, with_record, kill):
        refused = set()
        for shard in ("1", "2"):
            shutil.rmtree(shard, ignore_errors=True)
            leaving = () if with_record else ("listings.json", "verifiable_tasks.txt")
            shutil.copytree("tasks", shard, ignore=shutil.ignore_patterns(*leaving))
            refused |= self.run_gate(shard, strong, f"--shard={shard}/2")
        self.take_refusals(set())
        with killed_after(kill):
            run_curator("combine", "tasks", "1", "2")
            self.take_refusals(refused)

    @rule(kill=kills)
    def export(self, kill):
        with killed_after(kill):
            run_curator("export", "--tasks=tasks", "--output=out", "--force")
            for task_id in Pool(Path("tasks")).read().ids:
                decide(Path("out/chat-cc", task_id))

    @rule(task_id=st.sampled_from(IDS))
    def delete_an_export_to_save_disk(self, task_id):
        shutil.rmtree(Path("out/chat-cc", task_id), ignore_errors=True)

    @rule(kill=kills)
    def merge(self, kill):
        with killed_after(kill):
            run_curator("merge", "--root=out", "--output=merged")
            for task_id in Pool(Path("merged")).read().ids:
                assert task_id in Pool(Path("tasks")).read().ids
                self.merged[task_id] = self.exported_pair(Path("merged", task_id))
                self.ever_withdrawn.discard(task_id)

    @rule()
    def merge_an_empty_root(self):
        Path("empty").mkdir(exist_ok=True)
        run_curator("merge", "--root=empty", "--output=merged")

    @staticmethod
    def exported_pair(folder):
        category, name, _ = PoolLife.pair(mock.Mock(), "task", folder / "tests")
        return category, name, (folder / "tests/families/room.py").read_text()

    @invariant()
    def no_reader_gets_an_unproven_pair(self):
        with suppress(BadInput):
            for task in listed_tasks("tasks"):
                family = source_of(Stage(task).family).decode()
                pair = task.task_id, (task.category, task.grader.params["name"], family)
                assert pair in self.passed and pair not in self.refused
        for pool in (Path("out/chat-cc"), Path("merged")):
            for task_id in Pool(pool).read().ids:
                if pool.name == "merged" or (pool / task_id).exists():
                    assert (task_id, self.exported_pair(pool / task_id)) in self.passed

    @invariant()
    def no_unwithdrawn_task_is_lost(self):
        assert all(Path("tasks", f"{task_id}.json").exists() for task_id in IDS)
        source, exports = Pool(Path("tasks")).read(), Pool(Path("out/chat-cc"))
        for task_id in self.merged:
            was_replaced = exports.read().decisions[task_id].revision
            is_stale = task_id not in source.ids or task_id in exports.withdrawn_at_source()
            is_unlisted = task_id not in exports.read().ids
            if is_stale or is_unlisted or was_replaced:
                self.ever_withdrawn.add(task_id)
            if task_id not in self.ever_withdrawn:
                assert task_id in Pool(Path("merged")).read().ids
                assert self.exported_pair(Path("merged", task_id)) == self.merged[task_id]


@pytest.mark.filterwarnings("ignore")
def test_the_life_of_a_pool(pytester):
    run_state_machine_as_test(
        lambda: PoolLife(pytester),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=14,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
