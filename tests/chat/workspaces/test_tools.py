"""Rules beyond the observed cases."""

import pytest

from curator.chat.workspaces import names
from curator.chat.workspaces.lexemes import lexemes
from tests.chat.workspaces.worlds import BOTH_WORKSPACES, play, read_data, small_world


@pytest.fixture(params=BOTH_WORKSPACES)
def episode(request):
    with play(small_world(), request.param) as episode:
        yield episode


@pytest.mark.parametrize(("text", "positions"), read_data("lexemes.json").items())
def test_text_is_split_and_stemmed_as_postgresql_15_did(text, positions):
    found = {}
    for position, lexeme in enumerate(lexemes(text), 1):
        if lexeme:
            found.setdefault(lexeme, []).append(position)
    assert found == positions


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("travel|approved", ["answer", "ask"]),
        ("budget&!travel", ["answer", "deploy"]),
        ("the -travel", ["answer", "deploy"]),
        ("budget -from:Alice", ["answer"]),
        ("budget -from:nobody -in:nowhere ext:pdf", ["answer", "deploy", "ask"]),
        ("ext:pdf", []),
        ("in:@bob", []),
    ],
)
def test_search_operators(episode, query, hits):
    found = episode.call("search_messages", {"query": query})["results"]
    assert [post["post_id"] for post in found] == hits


def test_a_date_filter_is_refused_since_seeded_posts_are_all_from_today(episode):
    assert (
        "without after:"
        in episode.call("search_messages", {"query": "x After:2027-01-01"})["error"]
    )


def test_a_channel_cannot_be_named_like_a_direct_one(episode):
    assert (
        "reserved" in episode.call("create_channel", {"name": "g" * 26 + "__" + "h" * 26})["error"]
    )


def test_a_display_name_loses_what_the_server_drops(episode):
    episode.call("create_channel", {"name": "trips", "display_name": "\ufeff Tri\u202eps "})
    assert episode.call("list_channels")["channels"][-1]["display_name"] == "Trips"


def test_a_post_takes_fifty_different_emoji(episode):
    emoji = sorted(names._emoji_names())[:51]
    results = [episode.call("add_reaction", {"post_id": "ask", "emoji": e}) for e in emoji * 2]
    assert [n for n, result in enumerate(results) if "error" in result] == [50, 101]
