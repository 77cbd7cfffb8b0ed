"""The manifest's rules, with and without xdist."""

import shutil
import sys
from xml.etree import ElementTree

import pytest

from tests.pytest_curator.projects import failed, run_curator

both_ways = pytest.mark.parametrize("workers", [(), ("-n2",)], ids=["serial", "xdist"])

WRONG_REWARD = [("expected_reward", 0), ("observed_reward", 1)]
SABOTAGE = """
import os, pytest
from curator import CouldNotRun

def pytest_runtest_call(item):
    if item.name == "test_null[post_notice.L1.0002]":
        {}
"""


@pytest.fixture
def ids(project):
    return project.generate("post_notice", count=3)


def sabotage(project, statement):
    project.pytester.makeconftest(SABOTAGE.format(statement))


def rename_channel(task):
    task["grader"]["params"]["channel"] = "random"


@both_ways
def test_passing_tasks_are_listed_and_one_that_fails_is_withdrawn(project, ids, workers):
    result = project.prove(*workers)
    assert result.ret == 0
    result.stdout.fnmatch_lines(["post_notice  L1 * 3 * 3 * 0 * 0 * 0", "*.txt: 3 listed"])
    assert (project.tasks / "verifiable_tasks.txt").read_bytes().decode() == "\n".join([*ids, ""])
    sabotage(project, "assert False")
    assert project.prove(*workers).ret == 1
    assert project.listed == [ids[0], ids[2]]


@both_ways
def test_could_not_run_is_an_error_that_neither_lists_nor_withdraws(project, ids, workers):
    sabotage(project, "raise CouldNotRun('server gone')")
    outcomes = project.prove(*workers, "--junitxml=r.xml").parseoutcomes()
    assert (outcomes["errors"], outcomes.get("failed")) == (1, None)
    assert len(ElementTree.parse("r.xml").findall(".//error")) == 1
    assert project.listed == [ids[0], ids[2]]
    project.prove("--noconftest")
    assert project.prove(*workers).ret == 1
    assert project.listed == ids


@both_ways
@pytest.mark.parametrize(
    "narrowing", [["-k", "not stray_pin"], ["--collect-only"], ["--setup-only"]]
)
def test_a_narrowed_run_lists_nothing(project, ids, narrowing, workers):
    assert project.prove(*narrowing, *workers).ret == 0
    assert project.listed == []


@pytest.mark.parametrize(
    ("statement", "options"),
    [("assert False", ["-x"]), ("raise KeyboardInterrupt", []), ("pytest.exit('enough')", [])],
)
def test_a_stopped_run_lists_only_what_it_finished(project, ids, statement, options):
    sabotage(project, statement)
    project.pytester.runpytest_subprocess(f"--curriculum-dir={project.tasks}", *options)
    assert project.listed == ids[:1]


@pytest.mark.parametrize("mark", ["skip", "xfail"])
def test_a_mark_cannot_get_a_failing_task_listed(project, ids, mark):
    project.edit(ids[1], rename_channel)
    project.pytester.makeconftest(f"""
        def pytest_itemcollected(item):
            if "0002" in item.name:
                item.add_marker("{mark}")
    """)
    assert project.prove().ret == 1
    assert project.listed == [ids[0], ids[2]]


def test_last_failed_runs_only_what_failed_and_lists_nothing_by_itself(project, ids):
    sabotage(project, "assert False")
    project.prove()
    project.prove("--lf", "--noconftest").assert_outcomes(passed=1)
    assert project.listed == [ids[0], ids[2]]


def test_pdb_opens_on_a_failing_probe(project, ids):
    project.edit(ids[0], rename_channel)
    command = ["-m", "pytest", "-x", "--pdb", f"--curriculum-dir={project.tasks}"]
    result = project.pytester.run(sys.executable, *command, stdin=b"p played.verdict.unmet\nq\n")
    result.stdout.fnmatch_lines(["*('one_post', 'no_stray_post')*"])


def test_a_task_that_changed_or_is_gone_is_withdrawn_even_if_it_does_not_run(project, ids):
    project.prove()
    project.edit(ids[0], lambda task: task.update(category="edited"))
    (project.tasks / f"{ids[1]}.json").unlink()
    project.prove("-k", ids[2])
    assert project.listed == [ids[2]]
    project.prove()
    assert project.listed == [ids[0], ids[2]]


def test_a_task_that_changes_during_its_proof_is_not_listed(project, ids):
    sabotage(project, f"open({str(project.tasks / ids[1])!r} + '.json', 'a').write(' ')")
    result = project.prove()
    assert result.ret == 1
    result.stdout.fnmatch_lines([f"ERROR: {ids[1]} changed during its proof*"])
    assert project.listed == [ids[0], ids[2]]


def test_a_weaker_gate_does_not_relist_what_a_stronger_one_refused(project, ids):
    sabotage(project, "assert False")
    project.prove()
    result = project.prove("--noconftest", "--curriculum-random=0")
    result.stdout.fnmatch_lines([f"not listed: {ids[1]}: * by a stronger gate (random_examples)*"])
    assert ids[1] not in project.listed
    project.prove("--noconftest")
    assert project.listed == ids


def test_a_lucky_run_does_not_relist_a_task_that_was_seen_to_be_flaky(project, ids):
    sabotage(project, f"item.user_properties += {WRONG_REWARD}; assert False")
    project.prove()
    assert project.prove("--noconftest").ret == 0
    assert ids[1] not in project.listed
    project.edit(ids[1], lambda task: task.update(category="mended"))
    project.prove("--noconftest")
    assert project.listed == ids


def test_a_refusal_is_forgotten_only_on_request(project, ids):
    sabotage(project, f"item.user_properties += {WRONG_REWARD}; assert False")
    project.prove()
    project.prove("--noconftest").stdout.fnmatch_lines(["not listed: * flaky*--forget-refusals"])
    project.prove("--noconftest", "--forget-refusals")
    assert project.listed == ids


def test_a_crashed_worker_is_an_error_and_the_other_tasks_are_listed(project, ids):
    sabotage(project, "os._exit(1)")
    assert project.prove("-n2").parseoutcomes()["errors"] == 1
    assert project.listed == [ids[0], ids[2]]


def test_under_xdist_a_plugin_still_hears_every_item_finish(project, ids):
    project.pytester.makeconftest("""
        finished = set()

        def pytest_runtest_logfinish(nodeid):
            finished.add(nodeid)

        def pytest_terminal_summary(terminalreporter):
            terminalreporter.write_line(f"heard {len(finished)}")
    """)
    result = project.prove("-n2")
    result.stdout.fnmatch_lines([f"heard {result.parseoutcomes()['passed']}"])


def test_xdist_reports_the_same_cases_and_keeps_a_task_on_one_worker(project, ids):
    project.edit(ids[1], rename_channel)
    cases = []
    for workers in ([], ["-n2"]):
        result = project.prove("-vv", "--junitxml=r.xml", *workers)
        assert len(ElementTree.parse("r.xml").findall(".//testcase")) == sum(
            result.parseoutcomes().values()
        )
        cases.append(
            {
                case.get("name"): (
                    {each.get("name"): each.get("value") for each in case.iter("property")},
                    case.find("failure") is None,
                )
                for case in ElementTree.parse("r.xml").iter("testcase")
            }
        )
    assert cases[0] == cases[1]
    assert cases[0][f"test_mutant[{ids[0]}-negated_value]"][0] == {
        "task_id": ids[0],
        "family": "post_notice",
        "level": "L1",
        "probe": "negated_value",
        "expected_reward": "0",
        "observed_reward": "0",
    }
    for task_id in ids:
        lines = [line for line in result.outlines if line.startswith("[gw") and task_id in line]
        assert len({line[:5] for line in lines}) == 1


def test_socket_workers_prove_and_only_the_controller_writes(project, ids, socket_workers):
    project.pytester.makeconftest("""
        from curator.pool.manifest import Pool

        def pytest_configure(config):
            if hasattr(config, "workerinput"):
                Pool.editing = None
    """)
    result = project.prove(*socket_workers, "-v")
    assert result.ret == 0
    assert project.listed == ids


def test_shards_cover_the_pool_once_and_their_listings_combine(project):
    ids, pool = project.generate("post_notice", count=12), project.tasks
    project.prove()
    project.edit(ids[0], rename_channel)
    project.edit(ids[1], lambda task: task.update(category="edited"))
    shards, passes = [pool.with_name(f"shard{number}") for number in (1, 2, 3)], 0
    for number, project.tasks in enumerate(shards, start=1):
        shutil.copytree(pool, project.tasks)
        passes += project.prove(f"--shard={number}/3", "-k", "null").parseoutcomes()["passed"]
        project.prove(f"--shard={number}/3")
    assert passes == len(ids)
    project.tasks = pool
    for shard in (*shards, *shards[::-1]):
        run_curator("combine", pool, shard)
    assert project.listed == ids[1:]


def test_a_malformed_file_is_one_failing_item_and_the_others_still_run(project, ids):
    project.edit(ids[1], lambda task: task["setup"].update(world_seed="abc"))
    result = project.prove()
    assert result.parseoutcomes()["failed"] == 1
    result.stdout.fnmatch_lines([f"*{ids[1]}.json: setup.world_seed: *"])
    assert project.listed == [ids[0], ids[2]]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda task: task["grader"].update(module="nope"), "unknown family 'nope'"),
        (lambda task: task["knobs"].update(sibling=1), "unknown knob 'sibling'"),
        (lambda task: task.update(meta={}), "post_notice.py, line *: KeyError: 'sibling'"),
    ],
)
def test_an_unknown_family_or_knob_fails_its_task(project, ids, damage, words):
    project.edit(ids[0], damage)
    result = project.prove()
    assert failed(result) == {"test_load"}
    result.stdout.fnmatch_lines([f"*{ids[0]}.json: *{words}*"])


def test_a_duplicate_id_names_both_files(project, ids):
    shutil.copy(project.tasks / f"{ids[0]}.json", project.tasks / "copy.json")
    result = project.prove()
    assert result.ret == 1
    result.stdout.fnmatch_lines([f"*copy.json: task_id: duplicate of *{ids[0]}.json"])


@both_ways
@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--curriculum-dir=missing", "no such folder"),
        ("--curriculum-dir=my tâsks", "holds no task"),
        ("--curriculum-count=0", "at least 1"),
        ("--curriculum-family=nope", "unknown family"),
        ("--shard=3/2", "I from 1 to N"),
    ],
)
def test_a_gate_that_would_check_nothing_is_never_green(project, option, words, workers):
    result = project.pytester.runpytest("--curriculum", option, *workers)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert words in result.stderr.str()


def test_the_flag_collects_the_suite_alone_unless_a_path_is_given(project, ids):
    project.pytester.makepyfile(test_own="def test_own(): pass")
    assert project.prove("-k", "test_own").ret == pytest.ExitCode.NO_TESTS_COLLECTED
    project.prove("test_own.py", "-k", "test_own or test_null").assert_outcomes(passed=4)


def test_without_a_flag_the_plugin_imports_nothing(project):
    project.pytester.makepyfile("""
        import sys

        def test_idle():
            ours = {name for name in sys.modules if "curator" in name}
            assert ours == {"pytest_curator", "pytest_curator.plugin", "pytest_curator.hookspec"}
    """)
    project.pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_optimised_python_is_refused(project, ids):
    result = project.pytester.run(sys.executable, "-O", "-m", "pytest", "--curriculum")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
