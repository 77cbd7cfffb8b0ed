import re
from pathlib import Path

import pytest

from curator.contract import BadInput, CouldNotRun
from curator.swe.sources.github import repositories as search
from curator.swe.sources.github.client import GitHub
from tests.swe.sources.github.commands import curator
from tests.swe.sources.github.server import TOKEN, Repository, connection, issue, pull

LIST = Path("artifacts/collected_prs/python_pr_ids.txt")
REFUSED = (401, {}, {"message": "Bad credentials"})


def collect(*options, language="python"):
    return curator("collect", "--languages", language, *options)


def listed():
    return LIST.read_text().splitlines()


def repositories():
    return {line.partition(":")[0] for line in listed()}


def configure(text):
    Path("config.yaml").write_text(text)


def test_candidates_are_listed_in_githubs_case_with_the_funnel(github):
    github.repositories.append(Repository("Acme/Calc"))
    printed = collect("--max_prs_per_repo", 2)
    assert LIST.read_bytes() == b"Acme/Calc:pr-5\nAcme/Calc:pr-4\n"
    assert "repositories: 1 examined, 1 kept" in printed
    assert "pull requests: 5 examined, 2 kept" in printed


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"name": "acme/Awesome-calc"}, "named like"),
        ({"name": "acme/calc-demo"}, "named like"),
        ({"pushed": "2015-01-01T00:00:00Z"}, "no recent push"),
        ({"pushed": None}, "no recent push"),
        ({"pulls": [pull(n) for n in range(1, 5)]}, "too few merged"),
        ({"sizes": {"Python": 39, "C": 31, "Go": 30}}, "too little of the language"),
        ({"root": ("README.md",)}, "no build file"),
    ],
)
def test_stage_1_drops_a_repository_before_reading_its_pull_requests(github, facts, reason):
    github.repositories.append(Repository(**{"name": "acme/calc", **facts}))
    assert re.search(rf"1  {reason}", collect())
    assert (listed(), len(github.queries)) == ([], 1)


@pytest.mark.parametrize(
    ("candidate", "reason"),
    [
        (pull(9, title="Bump requests from 2 to 3"), "a version bump"),
        (pull(9, title='Revert "Correct the sum"'), "a version bump or a revert"),
        (pull(9, [f"tests/test_{n}.py" for n in range(25)] + ["a.py"]), "too many files"),
        (pull(9, additions=1000, deletions=501), "too many lines"),
        (pull(9, ["latest.py", "contest/a.py"]), "changes no test"),
        (pull(9, ["tests/test_calc.py"]), "changes only tests"),
        (pull(9, issues=[], body="A long description. " * 9), "no linked issue"),
        (pull(9, issues=[issue(), issue()]), "closes several issues"),
        (pull(9, issues=[issue(closed=False)]), "issue still open"),
        (pull(9, issues=[issue("  short    ")]), "issue too short"),
        (pull(9, files=None), "GitHub will not list its files"),
        (pull(9, changedFiles=3), "GitHub will not list its files"),
        (None, "GitHub will not show it"),
    ],
)
def test_stage_2_drops_a_pull_request_and_says_why(github, candidate, reason):
    github.repositories.append(Repository("acme/calc"))
    github.repositories[0].pulls.append(candidate)
    assert re.search(rf"1  {reason}", collect())
    assert len(listed()) == 5


def test_bounds_are_inclusive(github):
    paths = [f"tests/test_{n}.py" for n in range(24)] + ["a.py"]
    pulls = [pull(n, paths, [issue("0123456789")], additions=1499) for n in range(1, 6)]
    sizes = {"Python": 40, "C": 30, "Go": 30}
    github.repositories.append(Repository("acme/calc", pulls, stars=30, sizes=sizes))
    collect()
    assert len(listed()) == 5


def test_the_issue_can_be_waived(github):
    github.repositories.append(Repository("a/b", [pull(n, issues=[]) for n in range(1, 6)]))
    collect()
    assert listed() == []
    collect("--no-require-issue")
    assert len(listed()) == 5


def test_an_override_beats_the_config_and_is_shown(github):
    configure("runtime_info: {input: {pr_collection: {filters: {min_stars: 200}}}}")
    pulls = [pull(n, ["calc.c", "tests/test_calc.c"]) for n in range(1, 4)]
    github.repositories += [
        Repository("acme/native", pulls, stars=12, sizes={"C": 1}),
        Repository("acme/calc", stars=199),
    ]
    printed = collect(language="C, py")
    assert "override for c: min_stars is 10, not 200" in printed
    assert "override for python" not in printed
    assert LIST.with_name("c_pr_ids.txt").read_text().count("\n") == 3
    assert listed() == []


def test_a_filter_can_come_from_the_environment(github, monkeypatch):
    github.repositories.append(Repository("acme/calc"))
    monkeypatch.setenv("LEGOFLOW_CURATOR_PR_MAX_LINES_CHANGED", "5")
    assert "5  too many lines" in collect()
    monkeypatch.setenv("LEGOFLOW_CURATOR_PR_MAX_LINES_CHANGED", "many")
    with pytest.raises(BadInput, match="LEGOFLOW_CURATOR_PR_MAX_LINES_CHANGED"):
        collect()


def test_a_file_list_longer_than_a_page_is_read_to_its_end(github):
    configure("pr_collection: {filters: {max_files_changed: 300, min_merged_prs: 1}}")
    paths = [f"src/{n}.py" for n in range(250)] + ["tests/test_last.py"]
    github.repositories.append(Repository("acme/calc", [pull(1, paths)]))
    collect()
    assert listed() == ["acme/calc:pr-1"]


@pytest.mark.parametrize(("count", "each"), [(40, 5), (2, 230)])
def test_ten_pull_requests_cost_at_most_one_request(github, count, each):
    pulls = [pull(n, issues=[] if n % 5 else None) for n in range(1, each + 1)]
    github.repositories += [Repository(f"acme/r{n}", pulls) for n in range(count)]
    assert f"pull requests: {count * each} examined" in collect()
    assert len(listed()) == count * each // 5
    assert len(github.queries) * 10 <= count * each


def test_small_barren_repositories_share_requests_even_when_one_more_is_wanted(github):
    barren = [pull(n, issues=[]) for n in range(1, 6)]
    github.repositories += [Repository(f"acme/r{n}", barren) for n in range(21)]
    github.repositories += [Repository(f"acme/good{n}", stars=50 - n) for n in range(3)]
    assert "pull requests: 110 examined" in collect("--repo-num", 1)
    assert repositories() == {"acme/good0"}
    assert len(github.queries) <= 11


def test_search_gets_past_its_cap_by_stars_and_then_by_date(github):
    github.repositories += [Repository(f"a/s{n}", [], stars=31 + n % 7) for n in range(120)]
    github.repositories += [
        Repository(f"a/d{n}", [], stars=30, created=f"{2010 + n % 9}-01-01T00:00:00Z")
        for n in range(1010)
    ]
    client = GitHub([TOKEN], print)
    found = list(search.search_repositories(client, "python", 30, search._BEFORE_GITHUB))
    assert sorted(each["id"] for each in found) == sorted(r.id for r in github.repositories)
    assert found[0]["stargazerCount"] == 37


def test_repo_num_counts_fruitful_repositories_of_every_run(github):
    github.repositories += [Repository(f"acme/r{n}", stars=100 - n) for n in range(5)]
    github.repositories[1].pulls = [pull(n, issues=[]) for n in range(1, 6)]
    collect("--repo-num", 2)
    assert repositories() == {"acme/r0", "acme/r2"}
    assert "3  examined in an earlier run" in collect("--repo-num", 3)
    assert repositories() == {"acme/r0", "acme/r2", "acme/r3"}


def test_a_failed_run_keeps_the_list_and_the_next_goes_on(github):
    pulls = [pull(n) for n in range(1, 101)]
    github.repositories += [Repository(f"acme/r{n}", pulls) for n in range(3)]
    github.fail_with(None, None, REFUSED)
    with pytest.raises(CouldNotRun):
        collect()
    first = listed()
    assert len(first) == 50
    github.queries.clear()
    collect()
    assert listed()[:50] == first
    assert len(set(listed())) == len(listed()) == 150
    assert "r0" not in [variables.get("r0_name") for _, variables in github.queries]


def test_a_repository_that_always_times_out_is_left_for_the_next_run(github):
    github.repositories += [Repository("acme/slow", stars=200), Repository("acme/calc")]
    github.intercept = lambda variables: (502, {}, "") if "slow" in variables.values() else None
    with pytest.raises(CouldNotRun, match="kept failing on acme/slow"):
        collect()
    assert repositories() == {"acme/calc"}
    github.fail_with()
    collect()
    assert repositories() == {"acme/calc", "acme/slow"}


@pytest.mark.parametrize("options", [(), ("--force-recheck-all",)])
def test_a_renamed_repository_is_not_listed_again(github, options):
    github.repositories.append(Repository("old/name"))
    github.repositories[0].rename("new/name")
    LIST.parent.mkdir(parents=True)
    lines = [f"OLD/Name:pr-{n}" for n in range(1, 6)]
    LIST.write_bytes("\r\n".join(["\ufeff# mine", *lines]).encode())
    github.repositories[0].pulls.append(pull(6))
    collect(*options)
    added = ["new/name:pr-6"] if options else []
    assert LIST.read_text("utf-8-sig").splitlines() == ["# mine", *lines, *added]


def test_a_deleted_list_is_made_again(github):
    github.repositories.append(Repository("acme/calc"))
    collect()
    LIST.unlink()
    collect()
    assert len(listed()) == 5


def test_a_list_with_a_bad_line_is_left_alone():
    LIST.parent.mkdir(parents=True)
    LIST.write_text("a/b:pr-1\nnonsense\n")
    with pytest.raises(BadInput, match="line 2"):
        collect()
    assert listed() == ["a/b:pr-1", "nonsense"]


def test_an_issue_of_a_deleted_user_or_repository_is_no_obstacle(github):
    gone = pull(6, closingIssuesReferences=connection([None, issue(author=None)]), author=None)
    github.repositories.append(Repository("acme/calc"))
    github.repositories[0].pulls.append(gone)
    collect()
    assert "acme/calc:pr-6" in listed()


def test_a_disabled_collection_asks_nothing(github):
    configure("pr_collection: {enabled: false}")
    assert "Nothing collected" in collect()
    assert not github.queries
