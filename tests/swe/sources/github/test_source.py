from base64 import b64encode
from pathlib import Path

import pytest

from curator.contract import BadInput
from curator.swe.sources.github import GitHubSource
from curator.swe.sources.pull_request import PullRequest
from tests.swe.sources.github.history import git, hosted, merge_pull
from tests.swe.sources.github.server import TOKEN, FakeGitHub, Repository, issue, pull

STEPS = {
    "Begin": {"calc.py": "one\n"},
    "Go on": {"calc.py": "two\n", "tests/test_calc.py": "check\n"},
    "Move": {"old.py": None, "new.py": "kept as it is\n"},
}
ONE_STEP = {"Fix": {"calc.py": "fixed\n"}}


@pytest.fixture
def calc(github, tmp_path):
    return hosted(github, tmp_path / "origin", {"calc.py": "zero\n", "old.py": "kept as it is\n"})


def source(require_issue=True):
    return GitHubSource(require_issue=require_issue, notify=print)


def from_list(*lines, **options):
    Path("ids.txt").write_text("\n".join(lines))
    return list(source(**options).listed_in(Path("ids.txt")))


def assert_whole_change(found):
    changed = git(found.clone, "diff", "--name-only", "--no-renames", found.base, found.head)
    assert changed.split() == ["calc.py", "new.py", "old.py", "tests/test_calc.py"]
    assert git(found.clone, "show", f"{found.base}:calc.py") == "zero"


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
def test_each_merge_style_gives_the_whole_change_and_no_more(calc, style):
    merged = merge_pull(calc, 7, STEPS, style)
    [found] = source().of_repository("acme/calc", [7])
    assert_whole_change(found)
    assert (found.base, found.head) == (merged["baseRefOid"], merged["mergeCommit"]["oid"])
    assert (found.task_id, found.commit_messages) == ("acme__calc-7", tuple(STEPS))


def test_a_rebase_whose_last_commit_has_the_same_counts_as_the_whole(calc):
    merge_pull(calc, 7, {"Half": {"calc.py": "one\n"}, "Rest": {"calc.py": "two\n"}}, "rebase")
    [found] = source().of_repository("acme/calc", [7])
    assert git(found.clone, "show", f"{found.base}:calc.py") == "zero"


@pytest.mark.parametrize("merge_commit", [None, "reworded", "lost"])
def test_the_branch_itself_serves_where_the_merge_commit_does_not(calc, merge_commit):
    merged = merge_pull(calc, 7, STEPS, "rebase")
    if merge_commit == "reworded":
        git(calc.folder, "commit", "-q", "--amend", "-m", "Another subject")
    oid = git(calc.folder, "rev-parse", "main") if merge_commit == "reworded" else "f" * 40
    merged["mergeCommit"] = merge_commit and {"oid": oid}
    [found] = source().of_repository("acme/calc", [7])
    assert_whole_change(found)
    assert found.head == merged["headRefOid"]


def test_commits_that_differ_from_githubs_file_list_are_refused(calc):
    merge_pull(calc, 7, STEPS, files=pull(7, ["calc.py", "other.py", "new.py"])["files"])
    [found] = source().of_repository("acme/calc", [7])
    assert found.reason == "no commits match the files that GitHub lists"


def test_a_repository_under_two_names_gives_one_task(calc):
    merge_pull(calc, 7, ONE_STEP)
    calc.rename("Bigco/Sums")
    first, second = from_list("acme/calc:pr-7", "bigco/sums:pr-7")
    assert first.repository == "Bigco/Sums"
    assert second.reason == "listed twice"


def test_an_issue_edited_after_the_merge_gives_its_title_alone(calc):
    earlier = issue("Before.", lastEditedAt="2026-02-01T00:00:00Z")
    later = issue("Solved by using plus.", lastEditedAt="2026-04-01T00:00:00Z")
    merge_pull(calc, 7, ONE_STEP, issues=[earlier, later])
    [found] = source().of_repository("acme/calc", [7])
    assert found.issues == ("Sums are wrong\n\nBefore.", "Sums are wrong\n\n")


def test_a_mentioned_issue_counts_as_linked_and_a_mentioned_pull_request_does_not(calc):
    calc.issues[3] = issue("It subtracts.")
    merge_pull(calc, 7, ONE_STEP, issues=[], body="See #3 and #99")
    merge_pull(calc, 8, STEPS, issues=[], body="After #7 <!-- such as: fixes #3 -->")
    unlinked, linked = source().of_repository("acme/calc")
    assert linked.issues == ("Sums are wrong\n\nIt subtracts.",)
    assert unlinked.reason == "no linked issue"
    assert isinstance(from_list("acme/calc#8", require_issue=False)[0], PullRequest)


def test_one_bad_candidate_never_stops_a_batch(github, calc):
    merge_pull(calc, 7, ONE_STEP)
    calc.pulls.append(pull(8, mergedAt=None))
    github.repositories += [Repository("acme/no-git"), Repository("acme/slow")]
    github.intercept = lambda variables: (502, {}, "") if "slow" in variables.values() else None
    names = ["gone#1", "calc#99", "calc#8", "no-git#1", "slow#1", "calc#7"]
    *bad, good = from_list("what?", *(f"acme/{name}" for name in names))
    assert sorted((each.reason, each.failed) for each in bad) == [
        ("GitHub failed", True),
        ("could not be fetched", True),
        ("not a pull request's id", True),
        ("not found on GitHub", False),
        ("not found on GitHub", False),
        ("not merged", False),
    ]
    assert good.task_id == "acme__calc-7"


def test_a_repository_is_cloned_once_and_fetched_only_for_what_it_lacks(github, calc):
    merge_pull(calc, 7, ONE_STEP)
    merge_pull(calc, 8, STEPS)
    for _ in range(2):
        found = list(source().of_repository("acme/calc"))
        assert [each.number for each in found] == [8, 7]
    assert len(github.fetches) == 1
    merge_pull(calc, 9, {"More": {"calc.py": "more\n"}})
    [newest] = source().of_repository("acme/calc", [9])
    assert (newest.clone, len(github.fetches)) == (found[0].clone, 2)


def test_the_token_goes_to_its_own_server_and_into_no_file(github, calc):
    merge_pull(calc, 7, ONE_STEP)
    list(source().of_repository("acme/calc"))
    login = b64encode(f"x-access-token:{TOKEN}".encode()).decode()
    assert github.fetches == [("Acme/Calc", f"Basic {login}")]
    stored = b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())
    assert TOKEN.encode() not in stored
    assert login.encode() not in stored

    elsewhere = FakeGitHub()
    elsewhere.repositories.append(calc)
    calc.url = f"{elsewhere.address}/Acme/Calc"
    merge_pull(calc, 8, STEPS)
    list(source().of_repository("acme/calc", [8]))
    elsewhere.shutdown()
    elsewhere.server_close()
    assert elsewhere.fetches == [("Acme/Calc", None)]


def test_an_unknown_repository_is_an_error():
    with pytest.raises(BadInput, match="no such repository"):
        list(source().of_repository("acme/gone"))
