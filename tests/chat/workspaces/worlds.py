"""Episodes in hand-built worlds, with no task to solve."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from curator.chat.episode import Episode
from curator.chat.stray_text import Asked
from curator.chat.tasks.stage import Stage
from curator.chat.workspaces.workspace import AGENT, Channel, Post
from curator.chat.workspaces.world import World

DATA = Path(__file__).with_name("data")
USERS = frozenset((AGENT, "alice", "bob", "carol"))

live = pytest.mark.skipif(
    not os.environ.get("CURATOR_MATTERMOST_URL"), reason="CURATOR_MATTERMOST_URL is not set"
)
BOTH_WORKSPACES = ["embedded", pytest.param("mattermost", marks=live)]


class FreePlay(Stage):
    """The grader asks for nothing, so every change is in its verdict."""

    def __init__(self, world):
        self.world, self.params = world, None
        self.task = SimpleNamespace(prompt="Do as you like.", asked=Asked("", []))
        self.family = SimpleNamespace(grade=lambda params, audit: None)


def play(world, workspace="embedded"):
    return Episode(FreePlay(world), workspace)


def make_world(channels, posts):
    built_in = [
        Channel("town-square", "Town Square", "", USERS),
        Channel("off-topic", "Off-Topic", "", USERS),
    ]
    return World(USERS, {channel.name: channel for channel in (*built_in, *channels)}, list(posts))


def small_world():
    return make_world(
        [
            Channel("finance", "Finance", "Money matters", frozenset((AGENT, "alice", "bob"))),
            Channel("ops", "Operations", "", frozenset((AGENT, "alice"))),
        ],
        [
            Post("ask", "finance", "alice", "What is the travel budget?"),
            Post("deploy", "ops", "alice", "Deployed the budgeting service"),
            Post("answer", "finance", "bob", "Budget approved: $48,500", "ask", pinned=True),
        ],
    )


def read_data(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def observed_world(steps):
    """What the agent is left with after the set-up steps of an observed case.

    Worlds have only open, public channels. A private channel that the agent is in becomes one; a
    private channel that it is not in, or an archived one, is out of its reach and so left out.
    """
    channels, posts = {}, {}
    for step in steps:
        match step:
            case {"op": "channel", "name": name, "members": members}:
                if AGENT in members or not step["private"]:
                    looks = step["display_name"], step["header"]
                    channels[name] = Channel(name, *looks, frozenset(members))
            case {"op": "archive", "channel": name}:
                del channels[name]
            case {"op": "header", "channel": name, "text": text}:
                channels[name] = channels[name]._replace(header=text)
            case {"op": "post", "id": post_id, "text": text}:
                posts[post_id] = _post(step, post_id, text)
            case {"op": "fill", "prefix": prefix, "text": text}:
                for n in range(1, step["count"] + 1):
                    posts[f"{prefix}{n}"] = _post(step, f"{prefix}{n}", f"{text} {n}")
            case {"op": "pin", "post": post_id}:
                posts[post_id] = posts[post_id]._replace(pinned=True)
            case {"op": "edit", "post": post_id, "text": text}:
                posts[post_id] = posts[post_id]._replace(text=text)
            case {"op": "delete", "post": post_id}:
                posts = {key: p for key, p in posts.items() if post_id not in (p.id, p.root_id)}
            case _:
                assert step["op"] == "react", step
    return make_world(channels.values(), (p for p in posts.values() if p.channel in channels))


def _post(step, post_id, text):
    return Post(post_id, step["channel"], step["user"], text, step["root"] or "")
