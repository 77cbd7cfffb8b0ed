"""Both workspaces against what a plain member saw on Mattermost 5.37."""

import pytest

from curator.chat.workspaces.workspace import AGENT, Fact
from tests.chat.workspaces.worlds import BOTH_WORKSPACES, observed_world, play, read_data

OBSERVED = read_data("observed.json")
SEARCHES = read_data("search.json")

REFUSED = {"ok": False, "changes": []}
EYES = {
    "ok": True,
    "result": {},
    "changes": [{"kind": "reaction", "post": "p1", "user": AGENT, "emoji": "eyes"}],
}
NOTE = {"channel": "general", "user": "alice", "root": None, "pinned": False}
# Where the tools answer otherwise than 5.37 does, on purpose.
SETTLED = {
    # The agent is never shown a notice.
    "reply_in_thread.to_notice": REFUSED,
    "add_reaction.on_notice": REFUSED,
    "read_channel.notice_takes_a_slot": {
        "result": {
            "posts": [{"id": f"f{n}", "text": f"note {n}", **NOTE} for n in range(25, 0, -1)]
        }
    },
    # Newer servers differ.
    "create_channel.name_40_hex": REFUSED,
    "create_channel.display_name_empty": {
        "changes": [
            {"kind": "channel", "channel": "budget", "display_name": "budget"},
            {"kind": "member", "channel": "budget", "user": AGENT},
        ]
    },
    "add_reaction.made_up_name": REFUSED,
    "add_reaction.name_64": REFUSED,
    "add_reaction.upper_case": EYES,
    "add_reaction.with_colons": EYES,
}


def literal(value):
    match value:
        case {"ref": post_id}:
            return post_id
        case {"repeat": text, "times": times}:
            return text * times
        case dict():
            return {key: literal(each) for key, each in value.items()}
        case list():
            return [literal(each) for each in value]
    return value


def as_facts(changes, new_id):
    for change in changes:
        match change:
            case {"kind": "post", "root": None}:
                yield Fact("post", change["channel"], change["text"], new_id)
            case {"kind": "post", "root": root}:
                yield Fact("reply", root, change["text"], new_id)
            case {"kind": "channel" | "member" | "header" as kind, "channel": channel}:
                yield Fact(kind, channel, change.get("user") or change.get("text", ""))
            case {"kind": "pin" | "reaction" as kind, "post": post_id}:
                yield Fact(kind, post_id, change.get("emoji", ""))
            case _:
                assert change["kind"] == "notice", change


def as_shown(post):
    return {
        "post_id": post["id"],
        "channel": post["channel"],
        "user": post["user"],
        "message": post["text"],
        "root_id": post["root"] or "",
        "is_pinned": post["pinned"],
    }


def check_result(tool, result, expected, new_id):
    match expected:
        case {"posts": posts}:
            key = {"read_channel": "posts", "search_messages": "results", "get_thread": "thread"}
            assert result[key.get(tool, "pinned")] == [as_shown(post) for post in posts]
        case {"id": "new", "root": root}:
            assert (result["post_id"], result.get("root_id")) == (new_id, root)
        case _:
            assert (expected or {}).items() <= result.items()


@pytest.mark.parametrize("workspace", BOTH_WORKSPACES)
@pytest.mark.parametrize("case", OBSERVED["cases"], ids=lambda case: case["id"])
def test_observed_case(case, workspace):
    world = observed_world(OBSERVED["setup"] + case["setup"])
    tool, new_id = case["call"]["tool"], world.new_post_id(0)
    expect = literal(case["expect"] | SETTLED.get(case["id"], {}))
    earlier = [
        Fact("reaction", step["post"], step["emoji"])
        for step in case["setup"]
        if step["op"] == "react" and step["user"] == AGENT
    ]
    with play(world, workspace) as episode:
        for fact in earlier:
            episode.call("add_reaction", {"post_id": fact.where, "emoji": fact.what})
        result = episode.call(tool, literal(case["call"]["args"]))
        channels = episode.call("list_channels") if tool == "create_channel" else None
        audit = episode.audit()

    assert ("error" not in result) == expect["ok"], result
    if expect["ok"]:
        check_result(tool, result, expect["result"], new_id)
    changes = earlier + list(as_facts(expect["changes"], new_id))
    headers = {fact.where for fact in changes if fact.kind == "header"}
    kept = {fact for fact in world.facts if not (fact.kind == "header" and fact.where in headers)}
    assert audit.state == kept | {fact for fact in changes if fact.kind != "header" or fact.what}
    # Creating a channel is one change: that its creator is a member follows.
    assert audit.changes == (changes[:1] if tool == "create_channel" else changes)
    for made in (change for change in expect["changes"] if change["kind"] == "channel"):
        shown = {each["name"]: each["display_name"] for each in channels["channels"]}
        assert shown[made["channel"]] == made["display_name"]


@pytest.fixture(scope="module", params=BOTH_WORKSPACES)
def searcher(request):
    world = observed_world(SEARCHES["channels"] + SEARCHES["messages"])
    with play(world, request.param) as episode:
        yield (
            episode,
            request.param == "embedded" or request.getfixturevalue("searches_as_observed"),
        )


@pytest.mark.parametrize("search", SEARCHES["queries"], ids=lambda search: search["id"])
def test_observed_search(search, searcher):
    episode, as_observed = searcher
    if not as_observed and not search["same_in_current"]:
        pytest.skip("this version of Mattermost reads the query otherwise")
    hits = episode.call("search_messages", {"query": search["query"]})["results"]
    assert [hit["post_id"] for hit in hits] == search["results"], search["query"]
