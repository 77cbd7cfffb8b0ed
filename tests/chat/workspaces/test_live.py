"""What only a running server can show."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from curator.chat.workspaces.mattermost.admin import addresses
from curator.chat.workspaces.mattermost.api import ServerRefusal
from curator.chat.workspaces.mattermost.leftovers import sweep_server
from curator.chat.workspaces.mattermost.server import Server
from curator.chat.workspaces.mattermost.team import Team
from curator.chat.workspaces.workspace import AGENT, Channel, Post
from curator.contract import CouldNotRun
from tests.chat.workspaces.worlds import USERS, live, make_world, play, small_world

pytestmark = live

KILLED_RUN = """
import os, signal
from curator.chat.workspaces.mattermost.admin import addresses
from curator.chat.workspaces.mattermost.server import Server
server = Server(addresses()[0])
seat = server.take_seat()
server.agent(seat)
print(seat.team_id, flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.fixture
def server():
    server = Server(addresses()[0])
    yield server
    server.tidy_up()


def team_ids(server):
    return {team["id"] for team in server.admin.listing("/teams")}


def test_the_server_itself_keeps_a_plain_member_inside_its_team(server):
    world = small_world()
    ours, theirs = Team(server, world), Team(server, world)
    agent = ours.agent.api
    assert agent.get("/users/me")["roles"] == "system_user"
    assert [(each["team_id"], each["roles"]) for each in agent.get("/users/me/teams/members")] == [
        (ours.id, "team_user")
    ]
    assert agent.get(f"/channels/{ours.channel_id('ops')}/members/me")["roles"] == "channel_user"
    with pytest.raises(ServerRefusal, match="403"):
        agent.get(f"/posts/{theirs.server_id(world.posts[0])}/thread")


def test_a_closed_episode_leaves_no_team_and_no_post(server):
    world = small_world()
    team = Team(server, world)
    post_id = team.server_id(world.posts[0])
    assert team.id in team_ids(server)
    team.remove()
    assert team.id not in team_ids(server)
    with pytest.raises(ServerRefusal, match="404"):
        server.admin.get(f"/posts/{post_id}")


def test_a_channel_removed_from_under_an_episode_is_no_verdict(server):
    team = Team(server, small_world())
    server.admin.call("DELETE", f"/channels/{team.channel_id('ops')}")
    with pytest.raises(CouldNotRun, match="was removed"):
        team.facts()


def test_episodes_on_threads_see_only_their_own_posts():
    def visit(number):
        with play(small_world(), "mattermost") as episode:
            episode.call("send_message", {"channel": "ops", "text": f"giraffe {number}"})
            hits = episode.call("search_messages", {"query": "giraffe"})["results"]
            return [hit["message"] for hit in hits]

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(visit, range(18))) == [[f"giraffe {n}"] for n in range(18)]


def test_listings_longer_than_a_page_and_searches_past_the_cap_are_whole():
    thread = [Post(f"r{n}", "busy", "bob", f"note {n}", "root") for n in range(210)]
    world = make_world(
        [Channel(name, name, "", USERS) for name in ("busy", "quiet")],
        [Post("root", "busy", "alice", "note"), *thread, Post("last", "quiet", AGENT, "note")],
    )
    calls = [
        # Seeded first, so the newest post of the world is the oldest on the server.
        ("read_channel", {"channel": "quiet"}),
        ("search_messages", {"query": "note"}),
        ("search_messages", {"query": "note -from:alice -in:quiet"}),
        ("get_thread", {"post_id": "r3"}),
        ("pin_message", {"post_id": "root"}),
        *[("read_channel", {"channel": "busy", "page": page}) for page in (7, 8, 9, 10**30)],
    ]
    with play(world) as embedded, play(world, "mattermost") as real:
        for call in calls:
            assert real.call(*call) == embedded.call(*call)
        assert real.audit().state == embedded.audit().state


def test_sweep_clears_a_killed_run_and_spares_a_running_one(server):
    running = server.take_seat().team_id
    root = Path(__file__).parents[3]
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN], cwd=root, capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    left = killed.stdout.decode().strip()
    assert left in team_ids(server)
    assert sweep_server(addresses()[0]).tokens >= 1
    assert team_ids(server) & {left, running} == {running}
