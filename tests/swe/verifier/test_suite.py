"""When the suite is run again, and which parts of a long one run."""

from types import SimpleNamespace

import pytest

from curator.swe.verifier import suite, targets
from curator.swe.verifier.job import Job
from curator.swe.verifier.relevance import choose_parts
from curator.swe.verifier.reports import FAILED, PASSED, Result
from curator.swe.verifier.rounds import Run, WorkRefused
from curator.swe.verifier.spec import Cost, Part, Spec
from curator.swe.verifier.work import FileEdit

PART = Part(["u"], ["plain", "timed", "doc"], homes={"doc": "lib.py"})
SPEC = Spec(fail_to_pass=["timed"], undecoyed=[], parts=[PART], sensitive=["timed"])


def bench(*statuses, edited=()):
    """Each run has the next of `statuses`. After the last, every test passes."""
    left = iter(statuses)

    def run(_):
        seen = dict.fromkeys(PART.tests, PASSED) | next(left, {})
        return Run({test: Result(test, status) for test, status in seen.items() if status})

    edits = [FileEdit(path, "100644", b"") for path in edited]
    return SimpleNamespace(spec=SPEC, edits=edits, job=None, run=run)


@pytest.mark.parametrize(("test", "forgiven"), [("plain", 2), ("timed", 26)])
def test_a_passing_test_may_be_unlucky_only_so_often(test, forgiven):
    suite.check(bench(*[{test: FAILED}] * forgiven))
    with pytest.raises(WorkRefused, match=f"{test}: failed"):
        suite.check(bench(*[{test: FAILED}] * (forgiven + 1)))


def test_a_target_gets_one_run():
    with pytest.raises(WorkRefused, match="timed: failed"):
        targets.check(bench({"timed": FAILED}))


def test_a_doctest_may_go_with_an_edit_of_its_file_but_may_not_fail():
    suite.check(bench(*[{"doc": None}] * 3, edited=["lib.py"]))
    with pytest.raises(WorkRefused, match="doc: not run"):
        suite.check(bench(*[{"doc": None}] * 3, edited=["other.py"]))
    with pytest.raises(WorkRefused, match="doc: failed"):
        suite.check(bench(*[{"doc": FAILED}] * 3, edited=["lib.py"]))


@pytest.mark.parametrize("touched", ["alpha", "gamma", "omega"])
def test_a_long_suite_is_chosen_from_by_what_the_patch_touches(tmp_path, touched):
    job, names = Job(tmp_path, tmp_path), ["alpha", "beta", "gamma", "delta", "omega"]
    for number, name in enumerate(names):
        job.write(f"tests/{number}.py", f"import lib\nassert lib.{name}(value)".encode())
    parts = [Part([f"tests/{number}.py"], cost=Cost(40)) for number in range(len(names))]
    before = "".join(f"def {name}(value):\n    return value\n" for name in names)
    after = before.replace(f"{touched}(value):\n    return value", f"{touched}(value):\n    pass")
    edit = FileEdit("lib.py", "100644", after.encode(), before.encode())
    assert choose_parts(parts, [edit], job) == [parts[names.index(touched)]]
