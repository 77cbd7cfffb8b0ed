"""Plays scripted steps through an episode's tools, as an agent would."""

import json
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from curator.chat.audit import Audit
from curator.chat.authoring.registry import blaming
from curator.chat.episode import Episode
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.steps import Found, Marked, OwnPost, Step
from curator.chat.tools import Result
from curator.contract import BadInput, Verdict

SHOWN_CALLS = 40


class Call(NamedTuple):
    tool: str
    args: dict[str, Any]
    result: Result
    step: int = 0
    """The place in its script of the step that made it. Finding a post may take several calls."""

    @property
    def posts(self) -> list[Result]:
        """Those that it showed."""
        lists = (rows for rows in self.result.values() if isinstance(rows, list))
        return [row for rows in lists for row in rows if "post_id" in row]

    def __str__(self) -> str:
        args = ", ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in self.args.items())
        lists = [len(value) for value in self.result.values() if isinstance(value, list)]
        outcome = f"{lists[0]} found" if lists else "ok"
        if "error" in self.result:
            outcome = f"error: {self.result['error']}"
        return f"{self.tool}({args}) -> {outcome}"


class Played(NamedTuple):
    verdict: Verdict
    audit: Audit
    calls: Sequence[Call]

    @property
    def errors(self) -> list[str]:
        return [call.result["error"] for call in self.calls if "error" in call.result]


def transcript(calls: Sequence[Call]) -> str:
    earlier = len(calls) - SHOWN_CALLS
    lines = [f"({earlier} earlier calls)"] * (earlier > 0) + list(map(str, calls[-SHOWN_CALLS:]))
    return "calls:" + ("".join(f"\n  {line}" for line in lines) or " none")


def play(
    stage: Stage, steps: Sequence[Step], workspace: str = "embedded", *, direct: bool = False
) -> Played:
    """`direct` takes posts from their markers: for probes that test the grader, not the route."""
    with Episode(stage, workspace) as episode:
        player = _Player(stage, episode, direct)
        try:
            for step in steps:
                player.take(step)
        except BadInput as error:
            error.add_note(transcript(player.calls))
            raise
        with blaming(stage.family.file):
            audit = episode.audit()
    return Played(audit.verdict(), audit, player.calls)


class _Player:
    def __init__(self, stage: Stage, episode: Episode, direct: bool) -> None:
        self.world = stage.world
        self.episode = episode
        self.direct = direct
        self.calls: list[Call] = []
        self.steps_taken = 0
        self.pages: dict[tuple[str, int], list[Result]] = {}
        self.own_posts: dict[str, str] = {}

    def take(self, step: Step) -> None:
        args = {
            name: value if isinstance(value, str | int) else self.resolve(value)
            for name, value in step.args.items()
        }
        result = self.call(step.tool, args)
        self.steps_taken += 1
        if "post_id" in result:
            self.pages.clear()
            if step.tool == "send_message":
                self.own_posts[str(args["channel"])] = result["post_id"]

    def call(self, tool: str, args: dict[str, Any]) -> Result:
        result = self.episode.call(tool, args)
        self.calls.append(Call(tool, args, result, self.steps_taken))
        return result

    def resolve(self, target: Found | OwnPost | Marked) -> str:
        if isinstance(target, Marked):
            return self.world.marked(target.marker).id
        if isinstance(target, OwnPost):
            if target.channel not in self.own_posts:
                raise BadInput(f"own_post: no earlier step posted in {target.channel}")
            return self.own_posts[target.channel]
        if self.direct and target.expect_marker and target.resolve != "search_hit":
            return self.world.marked(target.expect_marker).id
        return self.find(target)

    def find(self, target: Found) -> str:
        needle = target.must_contain.lower()
        for post in self.candidates(target):
            if target.user in (None, post["user"]) and needle in post["message"].lower():
                break
        else:
            raise BadInput(
                f"{target.resolve} found no post in {target.channel} with {target.must_contain!r}"
            )
        if target.expect_marker:
            marked = self.world.marked(target.expect_marker)
            if marked.id != post["post_id"]:
                raise BadInput(
                    f"{target.resolve} found the wrong post: {post['user']}'s {post['message']!r}, "
                    f"where the marker {target.expect_marker!r} is {marked.user}'s {marked.text!r}"
                )
        return str(post["post_id"])

    def candidates(self, target: Found) -> Iterator[Result]:
        channel = target.channel
        if target.resolve == "pinned_post":
            yield from self.read("get_pinned_messages", "pinned", channel=channel)
        elif target.resolve == "shown_post":
            shown = (post for call in self.calls for post in call.posts)
            yield from (post for post in shown if post["channel"] == channel)
        elif target.resolve == "search_hit":
            hits = self.read("search_messages", "results", query=target.query)
            yield from (hit for hit in hits if hit["channel"] == channel)
        else:
            for page in count():
                if (channel, page) not in self.pages:
                    posts = self.read("read_channel", "posts", channel=channel, page=page)
                    self.pages[channel, page] = posts
                if not self.pages[channel, page]:
                    return
                yield from self.pages[channel, page]

    def read(self, tool: str, key: str, **args: object) -> list[Result]:
        result = self.call(tool, args)
        if "error" in result:
            raise BadInput(f"{tool} failed: {result['error']}")
        posts: list[Result] = result[key]
        return posts
