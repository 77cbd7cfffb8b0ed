"""What users stored with a released version opens whole."""

import json
import re
from pathlib import Path

import pytest

from curator import BadInput, load_task
from curator.chat import listed_tasks
from curator.config import load_config
from curator.harbor.task import HarborTask
from curator.pool.digest import format1_digest
from curator.pool.manifest import Pool
from tests.pytest_curator.projects import run_curator
from tests.released.projects import unpack_format1

TASK_ID = "acme__calc-1"


@pytest.fixture(autouse=True)
def stored(pytester):
    return unpack_format1(pytester.path)


def test_chat_tasks_are_unchanged_and_listed_again_by_one_run(pytester):
    before = {path: path.read_bytes() for path in Path("tasks").glob("*.L?.*.json")}
    assert len(before) == len(Pool(Path("tasks")).read().ids) == 14
    with pytest.raises(
        BadInput, match=r"(?s)no record of its grader.*pytest --curriculum-dir tasks"
    ):
        listed_tasks("tasks")
    assert pytester.runpytest("--curriculum-dir=tasks").ret == 0
    assert listed_tasks("tasks") == [load_task(path) for path in sorted(before)]
    assert {path: path.read_bytes() for path in before} == before


def test_the_config_knobs_and_results_open():
    assert load_config().docker.build_network == "host"
    run_curator("generate", "--out=new", "--family=thread_reply", "--count=1")
    assert load_task("new/thread_reply.L3.0001.json").knobs["distractors"] == 3
    assert re.search(r"L1 +1/2 .*\nL2 +1/1 ", run_curator("report", "results.jsonl").output)


def test_a_harbor_task_is_still_listed_and_merged():
    pool = Pool(Path("pools/py-cc"))
    assert HarborTask.load(pool.folder / TASK_ID).has_solution
    assert pool.read().is_proven(TASK_ID, pool.version(TASK_ID), {"baselines": 1})
    merge = ("merge", "--root=pools", "--output=merged")
    assert run_curator(*merge).output == "merged: 1 listed\n"
    with pool.editing() as listings:
        listings.withdraw(TASK_ID)
    assert "1 withdrawn" in run_curator(*merge).output


def test_a_listing_whose_digest_counted_litter_and_run_bits_still_holds():
    pool = Pool(Path("pools/py-cc"))
    folder, ledger = pool.folder / TASK_ID, pool.folder / "listings.json"
    (folder / "tests/test.sh").chmod(0o644)
    (folder / ".DS_Store").touch()
    content = json.loads(ledger.read_text())
    content["tasks"][TASK_ID]["digest"] = format1_digest(folder)
    ledger.write_text(json.dumps(content))
    assert pool.read().is_proven(TASK_ID, pool.version(TASK_ID), {"baselines": 1})
    (folder / "instruction.md").write_text("Edited.")
    assert not pool.read().is_proven(TASK_ID, pool.version(TASK_ID), {"baselines": 1})


def test_a_merged_task_that_was_never_proven_is_unlisted_and_kept():
    ledger = Path("merged/listings.json")
    ledger.write_text(ledger.read_text().replace('{"baselines": 1.0}', "{}"))
    Path("pools/py-cc/listings.json").unlink()
    assert run_curator("merge", "--root=pools", "--output=merged").exit_code == 1
    assert Path("merged/verifiable_tasks.txt").read_text() == ""
    assert HarborTask.load(Path("merged", TASK_ID))
