"""The plugin only watches pytest, so hooks and other plugins work on probes as on any test."""

import re
from pathlib import Path

import pytest

import pytest_curator
from tests.pytest_curator.test_manifest import both_ways, rename_channel, sabotage

QUICK = "--curriculum-random=0"


@pytest.fixture
def ids(project):
    return project.generate("post_notice", count=2)


def test_the_plugin_uses_nothing_private_of_pytest_or_xdist():
    for path in Path(pytest_curator.__file__).parent.rglob("*.py"):
        private = r"\b_pytest\b|(from|import) xdist|\bgc\b|TestReport\("
        assert not re.search(private, path.read_text()), path


@both_ways
def test_every_item_has_pytests_own_three_reports(project, ids, workers):
    project.pytester.makeconftest("""
        phases = {}

        def pytest_runtest_setup(item):
            assert item.module.__name__.endswith("checks") and item.cls is None
            assert item.function.__name__ == item.originalname and "bench" in item.funcargs

        def pytest_runtest_logreport(report):
            phases.setdefault(report.nodeid, []).append(report.when)

        def pytest_terminal_summary(terminalreporter):
            terminalreporter.write_line(f"heard {set(map(tuple, phases.values()))}")
    """)
    project.prove(QUICK, *workers).stdout.fnmatch_lines(["heard {('setup', 'call', 'teardown')}"])
    assert project.listed == ids


@both_ways
@pytest.mark.parametrize("order", ["tryfirst", "trylast"])
def test_a_hook_that_fails_a_report_refuses_the_task(project, ids, workers, order):
    project.prove(QUICK)
    project.pytester.makeconftest(f"""
        import pytest

        @pytest.hookimpl(wrapper=True, {order}=True)
        def pytest_runtest_makereport(item, call):
            report = yield
            if call.when == "call" and item.name == "test_oracle[{ids[0]}]":
                report.outcome, report.longrepr = "failed", "by a hook"
            return report
    """)
    assert project.prove(QUICK, *workers).parseoutcomes()["failed"] == 1
    assert project.listed == ids[1:]


def test_a_hook_that_passes_a_failure_lists_nothing(project, ids):
    project.edit(ids[0], rename_channel)
    project.pytester.makeconftest("""
        import pytest

        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_makereport():
            report = yield
            report.outcome = "passed"
            return report
    """)
    assert project.prove(QUICK).ret == 1
    assert project.listed == ids[1:]


def test_a_hook_cannot_excuse_a_probe_with_xfail(project, ids):
    sabotage(project, "pytest.xfail('never mind')")
    assert project.prove(QUICK).ret == 1
    assert project.listed == ids[:1]


@both_ways
def test_a_teardown_error_lists_nothing(project, ids, workers):
    project.pytester.makeconftest(f"""
        import pytest

        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_teardown(item):
            yield
            assert item.name != "test_null[{ids[0]}]"
    """)
    assert project.prove(QUICK, *workers).parseoutcomes()["errors"] == 1
    assert project.listed == ids[1:]


@both_ways
@pytest.mark.parametrize("fault", ["assert False", "raise CouldNotRun('gone')"])
def test_an_item_that_passes_only_on_a_rerun_lists_nothing(project, ids, fault, workers):
    sabotage(project, f"if item.execution_count == 1: {fault}")
    result = project.prove(QUICK, "--reruns=2", *workers)
    assert result.parseoutcomes()["rerun"] == 1 and "failed" not in result.parseoutcomes()
    assert result.ret == 1
    assert project.listed == ids[:1]


def test_an_item_that_crashed_its_worker_and_passed_on_a_rerun_lists_nothing(project, ids):
    sabotage(project, "if not os.path.exists('once'): open('once', 'w'); os._exit(1)")
    project.prove(QUICK, "--reruns=1", "-n1")
    assert project.listed == ids[:1]


def test_a_time_out_is_an_error(project, ids):
    project.prove(QUICK)
    sabotage(project, "__import__('time').sleep(60)")
    assert project.prove(QUICK, "--timeout=3").parseoutcomes()["errors"] == 1
    assert project.listed == ids


@both_ways
def test_the_common_plugins_work_together(project, ids, workers):
    sabotage(project, "raise CouldNotRun('gone')")
    others = ["--reruns=1", "--timeout=120", "--cov=families", "--html=r.html", "-p", "randomly"]
    options = [QUICK, f"--curriculum-dir={project.tasks}", *others, *workers]
    assert project.pytester.runpytest_subprocess(*options).parseoutcomes()["errors"] == 1
    assert f"test_null[{ids[1]}]" in Path("r.html").read_text()
    assert project.listed == ids[:1]


@pytest.mark.parametrize(
    ("dist", "scheduler"), [("loadgroup", "LoadGroup"), ("worksteal", "WorkStealing")]
)
def test_the_users_choice_of_dist_stands(project, ids, dist, scheduler):
    project.pytester.makepyfile(
        test_own="""
        import pytest

        @pytest.mark.xdist_group("together")
        @pytest.mark.parametrize("n", range(8))
        def test_own(n): pass
        """
    )
    result = project.prove(QUICK, "test_own.py", "-n2", f"--dist={dist}", "-vv")
    result.stdout.fnmatch_lines([f"scheduling tests via {scheduler}Scheduling"])
    assert project.listed == ids
    for word in ("test_own", *ids) if dist == "loadgroup" else ():
        assert (
            len({line[:5] for line in result.outlines if line[:3] == "[gw" and word in line}) == 1
        )


@both_ways
@pytest.mark.parametrize("with_options", [False, True])
def test_a_printed_node_id_can_be_passed_back(project, ids, with_options, workers):
    project.edit(ids[0], rename_channel)
    printed = re.search(r"^FAILED (.*test_oracle\[.*?\])", project.prove(QUICK).stdout.str(), re.M)
    run = project.prove if with_options else project.pytester.runpytest_subprocess
    run(printed[1], *workers).assert_outcomes(failed=1)
    assert project.listed == ids[1:]


def test_node_ids_work_from_a_subfolder_in_memory_and_for_a_whole_check(project, ids, monkeypatch):
    pytester = project.pytester
    pytester.makeini("[pytest]")
    pytester.runpytest(f"curriculum::test_null[{ids[0]}]").assert_outcomes(passed=1)
    monkeypatch.chdir(pytester.mkdir("below"))
    pytester.runpytest(f"../{project.tasks.name}::test_null").assert_outcomes(passed=2)
    result = pytester.runpytest(f"../{project.tasks.name}::test_null[no-such-task]")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
