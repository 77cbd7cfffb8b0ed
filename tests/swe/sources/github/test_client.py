import os
import time
from pathlib import Path

import graphql
import pytest

from curator.config import load_config
from curator.contract import BadInput, CouldNotRun
from curator.swe.sources.github import queries
from curator.swe.sources.github.client import GitHub, PageSize, find_tokens
from tests.swe.sources.github import server
from tests.swe.sources.github.server import TOKEN, Repository

SECONDARY = {"message": "You have exceeded a secondary rate limit."}
PRIMARY = {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}


def spent(seconds):
    return {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + seconds}


@pytest.fixture
def ask(github):
    github.repositories.append(Repository("acme/calc"))

    def ask(*tokens):
        client = GitHub(list(tokens or [TOKEN]), lambda message: None)
        found = queries.look_up_page(
            client, queries.RECENTLY_UPDATED, PageSize(100), "acme/calc", {"after": None}
        )
        return len(found["pullRequests"]["nodes"])

    return ask


def test_every_query_is_valid_by_the_published_schema():
    if not server.SCHEMA_FILE:
        assert not os.environ.get("CI"), "CI has to set CURATOR_GITHUB_SCHEMA"
        pytest.skip("CURATOR_GITHUB_SCHEMA does not name GitHub's schema.graphql")

    class Recorder:
        def query(self, document, variables):
            documents.append(document)
            return {}

    documents = [queries.SEARCH]
    for lookup in vars(queries).values():
        if isinstance(lookup, queries.Lookup):
            queries.look_up(Recorder(), lookup, [("a/b", {}), ("c/d", {})])

    assert len(documents) == 7
    for document in documents:
        assert graphql.validate(server.schema(), graphql.parse(document)) == []
    misspelt = graphql.parse(queries.SEARCH.replace("stargazerCount", "stars"))
    assert graphql.validate(server.schema(), misspelt)


@pytest.mark.parametrize("status", [200, 403, 429])
def test_the_primary_limit_is_waited_out(github, ask, waits, status):
    github.fail_with((status, spent(900), PRIMARY))
    assert ask() == 5
    assert waits == [pytest.approx(901, abs=3)]


def test_a_spent_token_gives_way_to_the_next(github, ask, waits):
    github.fail_with((200, spent(900), PRIMARY))
    assert ask("one", "two") == 5
    assert [token for token, _ in github.queries] == ["Bearer one", "Bearer two"]
    assert not waits


@pytest.mark.parametrize("status", [200, 403, 429])
def test_retry_after_is_obeyed(github, ask, waits, status):
    github.fail_with((status, {"retry-after": 7}, SECONDARY))
    assert ask() == 5
    assert waits == [7]


def test_a_secondary_limit_gets_growing_waits_and_an_end(github, ask, waits):
    github.intercept = lambda variables: (403, {}, SECONDARY)
    with pytest.raises(CouldNotRun, match="still over the rate limit"):
        ask()
    assert waits[:3] == [60, 120, 240]
    assert len(github.queries) < 10


@pytest.mark.parametrize(
    "failure",
    [
        (502, {}, "Bad gateway"),
        (504, {}, {"message": "We couldn't respond to your request in time."}),
        (200, {}, {"errors": [{"message": "Something went wrong while executing your query."}]}),
        (200, {}, {"data": {"r0": None}, "errors": [{"type": "RESOURCE_LIMITS_EXCEEDED"}]}),
        "hang up",
    ],
)
def test_a_query_that_is_too_heavy_is_asked_again_smaller(github, ask, failure):
    github.fail_with(failure, failure)
    assert ask() == 5
    assert [variables["r0_first"] for _, variables in github.queries] == [100, 50, 25]


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ((401, {}, {"message": f"Bad credentials {TOKEN}"}), "the token was refused"),
        ((200, {}, {"errors": [{"message": "Field 'x' doesn't exist"}]}), "Field 'x'"),
        ((403, {}, {"message": "Your account is suspended"}), "suspended"),
        ((200, {}, "<html>"), "check GITHUB_API_URL"),
    ],
)
def test_a_refusal_is_reported_at_once_and_without_the_token(github, ask, failure, cause):
    github.fail_with(failure)
    with pytest.raises(CouldNotRun, match=cause) as caught:
        ask()
    assert TOKEN not in str(caught.value)
    assert len(github.queries) == 1


def test_one_revoked_token_of_several_is_dropped(github, ask):
    github.fail_with((401, {}, {"message": "Bad credentials"}))
    assert ask("revoked", "good") == 5


def test_enterprise_is_reached_through_its_rest_address(github, ask, monkeypatch):
    github.api_path = "/api/graphql"
    monkeypatch.setenv("GITHUB_API_URL", f"{github.address}/api/v3/")
    assert ask() == 5


def test_netrc_does_not_replace_the_token(github, ask, monkeypatch):
    Path("netrc").write_text("machine 127.0.0.1 login someone password else\n")
    monkeypatch.setenv("NETRC", "netrc")
    ask()
    assert github.queries[0][0] == f"Bearer {TOKEN}"


def test_tokens_come_from_the_environment_and_the_file(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKENS", "a, b,")
    Path("gh_token.txt").write_bytes(b"\xef\xbb\xbf# mine\r\nc\r\n\r\na\r\n")
    assert find_tokens(load_config(), Path()) == ["a", "b", TOKEN, "c"]
    Path("config.yaml").write_text("pr_collection: {token_limit: 2}")
    assert find_tokens(load_config(), Path()) == ["a", "b"]


def test_no_token_is_an_error_that_says_where_to_put_one(monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    with pytest.raises(BadInput, match="set GITHUB_TOKEN"):
        find_tokens(load_config(), Path())
