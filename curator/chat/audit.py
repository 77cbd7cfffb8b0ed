"""What a grader works with: the episode's changes, of which it claims those that were asked for."""

import re
from collections.abc import Collection, Sequence, Set
from typing import NamedTuple

from curator.chat.answers import Answer, match_answer
from curator.chat.workspaces.workspace import AGENT, Fact, Kind
from curator.chat.workspaces.world import World
from curator.contract import Verdict

_MENTION = re.compile(r"(?<![\w@.])@([a-z0-9](?:[a-z0-9._-]*[a-z0-9])?)", re.IGNORECASE)
_EVERYBODY = frozenset(("all", "channel", "here"))
_QUOTES = ('""', "''", "“”", "‘’", "``")

STRAY = "no_stray_"


class Demand(NamedTuple):
    """A value that the grader looked for in a text. Probes learn from it what a task is about."""

    requirement: str
    answer: Answer
    distractors: Sequence[float | str] = ()
    components: Sequence[float | str] = ()
    is_mention: bool = False

    def is_met_by(self, text: str) -> bool:
        if self.is_mention:
            return self.answer.value in mentions(text)
        return match_answer(self.answer, text, components=self.components).passed


def mentions(text: str) -> set[str]:
    return {name.lower() for name in _MENTION.findall(text)}


def same_text(one: str, other: str) -> bool:
    """Equal, outer quotes and spacing aside."""
    return _unquoted(one) == _unquoted(other)


def _unquoted(text: str) -> list[str]:
    text = text.strip()
    return (text[1:-1] if text[:1] + text[-1:] in _QUOTES else text).split()


class Audit:
    """Denies by default: a change that the grader has not claimed fails the episode."""

    def __init__(self, world: World, before: Set[Fact], after: Set[Fact], log: Sequence[Fact]):
        self.world = world
        self.state = after
        self.requirements: list[str] = []
        self.demands: list[Demand] = []
        self._problems: dict[str, str] = {}
        # The log holds what was undone; the snapshots hold what no tool reported.
        self.changes = list(log)
        if after is not before:
            unlogged = (after ^ before) - set(log)
            self.changes += sorted(fact for fact in unlogged if not _follows_from(fact, log))
        self._unclaimed = list(self.changes)

    def post_id(self, marker: str) -> str:
        return self.world.marked(marker).id

    def claim(self, kind: Kind, where: str | None = None, what: str | None = None) -> list[Fact]:
        """Accept the changes that match, and return them in order. None matches anything."""
        taken: list[Fact] = []
        left: list[Fact] = []
        for fact in self._unclaimed:
            matches = fact.kind == kind and where in (None, fact.where)
            (taken if matches and what in (None, fact.what) else left).append(fact)
        self._unclaimed = left
        return taken

    def header(self, channel: str) -> str:
        """Claim a channel's header, so that correcting it is free, and return how it ended."""
        if changes := self.claim("header", channel):
            return changes[-1].what
        return self.world.channels[channel].header if channel in self.world.channels else ""

    def require(self, name: str, met: object, problem: str) -> bool:
        """Record a named requirement. Some mutant has to break each one."""
        if name not in self.requirements:
            self.requirements.append(name)
        if not met:
            self._problems.setdefault(name, problem)
        return bool(met)

    def require_one(self, name: str, kind: Kind, where: str) -> Fact | None:
        """Claim the changes of a kind in one place, of which there must be just one."""
        found = self.claim(kind, where)
        problem = f"wanted one {kind} {self._place(where)}, found {len(found)}"
        return found[0] if self.require(name, len(found) == 1, problem) else None

    def require_members(self, name: str, channel: str, users: Collection[str]) -> None:
        """These people are in the channel at the end. Adding anyone else stays unclaimed."""
        for user in users:
            self.claim("member", channel, user)
        missing = [user for user in users if Fact("member", channel, user) not in self.state]
        self.require(name, not missing, f"not in ~{channel}: {', '.join(missing)}")

    def require_answer(
        self,
        name: str,
        text: str,
        answer: Answer,
        distractors: Sequence[float | str] = (),
        components: Sequence[float | str] = (),
    ) -> None:
        """The text asserts this value and no other."""
        components = components or answer.allow_extra
        self.demands.append(Demand(name, answer, distractors, components))
        verdict = match_answer(answer, text, distractors=distractors, components=components)
        self.require(name, verdict.passed, verdict.reason)

    def require_mention(
        self, name: str, text: str, user: str | None, allowed: Collection[str] = ()
    ) -> None:
        """The text @-mentions this person (None: nobody), and no one else who is not allowed."""
        found = mentions(text) & (self.world.users | _EVERYBODY)
        wanted = set() if user is None else {user}
        if user is not None:
            self.demands.append(Demand(name, Answer(type="text", value=user), is_mention=True))
        self.require(
            name,
            wanted <= found <= {*wanted, *allowed},
            f"should mention {user or 'nobody'}; mentions {', '.join(sorted(found)) or 'nobody'}",
        )

    def verdict(self) -> Verdict:
        problems = dict(self._problems)
        for fact in self._unclaimed:
            what = f" {fact.what[:60]!r}" if fact.what else ""
            problems.setdefault(
                STRAY + fact.kind, f"not asked for: {fact.kind}{what} {self._place(fact.where)}"
            )
        return Verdict(not problems, "; ".join(problems.values()) or "ok", tuple(problems))

    def _place(self, where: str) -> str:
        if where in self.world.channels or (post := self.world.by_id.get(where)) is None:
            return f"at {where}"
        return f"on {post.user}'s post {post.text[:40]!r}"


def _follows_from(fact: Fact, log: Sequence[Fact]) -> bool:
    """A new header removes the old one, and a channel's creator is its member."""
    if fact.kind == "header":
        return any(each.kind == "header" and each.where == fact.where for each in log)
    return fact.kind == "member" and fact.what == AGENT and Fact("channel", fact.where) in log
