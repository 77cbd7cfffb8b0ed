"""The Mattermost workspace against exchanges recorded from a real server.

To record them again, run this file alone with CURATOR_RECORD_FROM set to the URL of a loopback
server that has no account yet and has its default settings.
"""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from typer.testing import CliRunner

from curator.chat.workspaces.mattermost.admin import (
    TOKEN_VARIABLE,
    URL_VARIABLE,
    Address,
    administrator,
)
from curator.chat.workspaces.mattermost.server import disconnect
from curator.cli import build_app
from curator.contract import CouldNotRun
from tests.chat.workspaces.relay import HANG_UP, Playback, Recorder, Relay
from tests.chat.workspaces.worlds import play, small_world

RECORDINGS = Path(__file__).with_name("recordings")
RECORD_FROM = os.environ.get("CURATOR_RECORD_FROM")
WORLD = small_world()
TOUR = [
    ("send_message", {"channel": "finance", "text": "Looking into the budget"}),
    ("read_channel", {"channel": "finance"}),
    ("list_channels", {}),
    ("search_messages", {"query": "budgets"}),
    ("search_messages", {"query": "budget from:bob in:finance"}),
    ("search_messages", {"query": "budget in:@bob"}),
    ("reply_in_thread", {"root_post_id": "answer", "text": "It is $48,500"}),
    ("get_thread", {"post_id": WORLD.new_post_id(1)}),
    *[("pin_message", {"post_id": "ask"})] * 2,
    ("get_pinned_messages", {"channel": "finance"}),
    *[("add_reaction", {"post_id": "deploy", "emoji": "tada"})] * 2,
    ("create_channel", {"name": "trips", "display_name": "Trips"}),
    *[("set_channel_header", {"channel": "trips", "header": "Book early"})] * 2,
    ("set_channel_header", {"channel": "finance", "header": ""}),
    ("invite_user", {"channel": "trips", "username": "carol"}),
    ("invite_user", {"channel": "ops", "username": "alice"}),
    ("finish", {}),
]
RATE_LIMITED = [429, {"Retry-After": "0"}, b"limit exceeded\n"]
BAD_GATEWAY = [502, {}, b"<html>Bad Gateway</html>"]
FORBIDDEN = [403, {}, {"id": "api.context.permissions.app_error", "message": "No permission."}]

replays_only = pytest.mark.skipif(bool(RECORD_FROM), reason="plays another test's recording")


@pytest.fixture(scope="module")
def state_home(tmp_path_factory):
    return tmp_path_factory.mktemp("state")


@pytest.fixture
def recording(monkeypatch, state_home):
    """Point the workspace at a recording, by its name."""
    monkeypatch.setenv("XDG_STATE_HOME", str(state_home))
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)

    def start(name):
        path = RECORDINGS / f"{name}.jsonl"
        source = Recorder(RECORD_FROM) if RECORD_FROM else Playback(path)
        relay = stack.enter_context(Relay(source))
        stack.callback(relay.shutdown)
        if RECORD_FROM:
            stack.callback(lambda: path.write_text("".join(source.lines), encoding="utf-8"))
        stack.callback(disconnect)
        monkeypatch.setenv(URL_VARIABLE, relay.url)
        return relay

    with ExitStack() as stack:
        yield start


def tour(workspace):
    with play(WORLD, workspace) as episode:
        results = [episode.call(*call) for call in TOUR]
        return results, episode.grade(), episode.audit().changes, episode.audit().state


def test_a_fresh_server_agrees_with_the_embedded_workspace_on_every_tool(recording):
    relay = recording("first_start")
    assert tour("mattermost") == tour("embedded")
    assert relay.seen[-1].startswith("DELETE /teams/")
    disconnect()
    minted = sum(line.endswith("/tokens") for line in relay.seen)
    assert relay.seen.count("POST /users/tokens/revoke") == minted > 0


def test_episodes_at_once_are_kept_apart(recording):
    recording("two_episodes")
    with play(WORLD, "mattermost") as one, play(WORLD, "mattermost") as other:
        secret = one.call("send_message", {"channel": "ops", "text": "giraffe"})["post_id"]
        assert other.call("search_messages", {"query": "giraffe"}) == {"results": []}
        assert "post not found" in other.call("get_thread", {"post_id": secret})["error"]
        assert (one.grade().unmet, other.grade().unmet) == (("no_stray_post",), ())


def test_a_server_with_an_admin_needs_a_token_and_keeps_its_settings(
    recording, monkeypatch, tmp_path
):
    relay = recording("anothers_server")
    owner = administrator(Address(relay.url, ""))
    token = owner.create("/users/me/tokens", {"description": "The owner's"})["token"]
    owner.call("PUT", "/config/patch", {"ServiceSettings": {"EnableAPITeamDeletion": False}})
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    relay.seen.clear()

    with pytest.raises(CouldNotRun, match=f"already has an admin: set {TOKEN_VARIABLE}"):
        play(WORLD, "mattermost")
    monkeypatch.setenv(TOKEN_VARIABLE, token)
    with pytest.raises(CouldNotRun, match=r"turn on ServiceSettings\.EnableAPITeamDeletion on"):
        play(WORLD, "mattermost")
    assert [line for line in relay.seen if not line.startswith("GET")] == ["POST /users/login"]

    owner.call("PUT", "/config/patch", {"ServiceSettings": {"EnableAPITeamDeletion": True}})
    with play(WORLD, "mattermost") as episode:
        assert episode.grade().passed


def test_sweep_takes_only_our_teams_and_spares_other_hosts_unless_told(recording):
    relay = recording("sweep")
    owner = administrator(Address(relay.url, ""))
    owner.create("/teams", {"name": "curator-episode-7", "display_name": "Theirs", "type": "I"})
    episode = play(WORLD, "mattermost")

    def sweep(*options):
        return CliRunner().invoke(build_app(), ["sweep", *options]).output

    assert "deleted: 0; tokens revoked: 0; teams kept, as they may be in use: 1" in sweep()
    assert sweep("--all").endswith("teams deleted: 1; tokens revoked: 1\n")
    assert [team["display_name"] for team in owner.listing("/teams")] == ["Theirs"]
    with episode, pytest.raises(CouldNotRun):
        episode.grade()


@replays_only
@pytest.mark.parametrize(
    ("request_line", "answers"),
    [
        ("POST /posts", [RATE_LIMITED] * 3),
        ("GET /channels/.*/posts", [BAD_GATEWAY, HANG_UP]),
        ("POST /reactions", [HANG_UP]),
    ],
)
def test_what_is_safe_to_retry_is_retried(recording, request_line, answers):
    relay = recording("first_start")
    relay.fail_next(request_line, *answers)
    assert tour("mattermost") == tour("embedded")
    assert not relay.faults


@replays_only
@pytest.mark.parametrize(
    "answer", [HANG_UP, BAD_GATEWAY, FORBIDDEN, [503, {"Retry-After": "0"}, b""], [200, {}, b"<p>"]]
)
def test_a_failed_post_is_not_sent_again_and_earns_no_reward(recording, answer):
    relay = recording("first_start")
    relay.fail_next("POST /posts", answer)
    with play(WORLD, "mattermost") as episode:
        with pytest.raises(CouldNotRun) as failure:
            episode.call(*TOUR[0])
        with pytest.raises(CouldNotRun):
            episode.grade()
    assert relay.seen.count("POST /posts") == 1
    assert relay.seen[-1].startswith("DELETE /teams/")
    assert "token-" not in str(failure.value)
