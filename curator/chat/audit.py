"""What a grader works with: the episode's changes, of which it claims those that were asked for."""

import re
from collections.abc import Collection, Iterator, Sequence, Set
from typing import NamedTuple

from curator.chat.answers import Answer
from curator.chat.answers.fields import Form, match_field
from curator.chat.answers.gist import turns_away
from curator.chat.answers.markdown import render
from curator.chat.answers.matching import match_value
from curator.chat.answers.subjects import Setting, misattributions
from curator.chat.stray_text import LONGEST_HEADER, Asked, StrayText, TextScreen
from curator.chat.workspaces.workspace import AGENT, ChannelLabels, Fact, Kind
from curator.chat.workspaces.world import World
from curator.contract import Verdict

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
    field: Form | None = None
    """None where the text is read as prose."""
    channels: Collection[str] = ()
    setting: Setting | None = None
    """For prose, what the task says around the value."""

    def judge(self, text: str) -> Verdict:
        value = self.answer.value
        if self.field:
            return match_field(self.field, text, value, self.components, self.channels)
        if self.is_mention:
            is_handed = value in mentions(text) and not turns_away(text, str(value))
            return Verdict(
                is_handed, f"the text {'hands' if is_handed else 'denies'} it to {value}"
            )
        verdict = match_value(
            self.answer, text, distractors=self.distractors, components=self.components
        )
        if verdict.passed and self.setting:
            for fault in misattributions(text, self.answer, self.components, self.setting):
                return Verdict(False, f"the answer is {value!r}, and the reply {fault}")
        return verdict

    def is_met_by(self, text: str) -> bool:
        return self.judge(text).passed


def mentions(text: str) -> set[str]:
    """Whom Mattermost notifies, `all`, `channel` and `here` included. Code notifies nobody."""
    post = render(text)
    return {*post.mentions, *post.broadcasts}


def same_text(one: str, other: str) -> bool:
    """Equal, outer quotes and spacing aside."""
    return _unquoted(one) == _unquoted(other)


def _unquoted(text: str) -> list[str]:
    text = text.strip()
    return (text[1:-1] if text[:1] + text[-1:] in _QUOTES else text).split()


class Audit:
    """Denies by default: a change that the grader has not claimed fails the episode.

    So does stray text, such as a link or a broadcast, even in a change that was claimed.
    """

    def __init__(
        self,
        world: World,
        before: Set[Fact],
        after: Set[Fact],
        log: Sequence[Fact | ChannelLabels],
        asked: Asked,
    ) -> None:
        self.world = world
        self.state = after
        self.requirements: list[str] = []
        self.demands: list[Demand] = []
        self._problems: dict[str, str] = {}
        self._asked = asked
        self._screen = TextScreen(world, asked)
        self._labels = {each.channel: each for each in log if isinstance(each, ChannelLabels)}
        self._channels = (*world.channels, *self._labels)
        self._slips: list[StrayText] = []
        # The log holds what was undone; the snapshots hold what no tool reported.
        logged = [each for each in log if isinstance(each, Fact)]
        self.changes = list(logged)
        if after is not before:
            unlogged = (after ^ before) - set(logged)
            self.changes += sorted(fact for fact in unlogged if not _follows_from(fact, logged))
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

    def header(self, channel: str, *, strict: bool = False) -> str:
        """Claim a channel's header, so that correcting it is free, and return how it ended.

        With `strict`, a header that was replaced has to be a slip, and not a message of its own.
        """
        if changes := self.claim("header", channel):
            *replaced, last = (change.what for change in changes)
            if strict and replaced:
                invited = [fact.what for fact in self.changes if fact.kind == "member"]
                self._slips += self._screen.in_replaced_headers(replaced, last, invited)
            return last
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
        *,
        field: Form | None = None,
    ) -> None:
        """The text gives this value and no other: in the field's form, or else as prose."""
        components = components or answer.allow_extra
        demand = Demand(name, answer, distractors, components, False, field)
        self._demand(demand if field else demand._replace(setting=self._setting()), text)

    def require_mention(
        self,
        name: str,
        text: str,
        user: str | None,
        allowed: Collection[str] = (),
        *,
        field: Form | None = None,
    ) -> None:
        """The text @-mentions this person (None: nobody), and no one else who is not allowed."""
        found = mentions(text) & (self.world.users | _EVERYBODY)
        wanted = set() if user is None else {user}
        self.require(
            name,
            wanted <= found <= {*wanted, *allowed},
            f"should mention {user or 'nobody'}; mentions {', '.join(sorted(found)) or 'nobody'}",
        )
        if user is not None:
            answer = Answer(type="text", value=user)
            self._demand(Demand(name, answer, is_mention=True, field=field), text)

    def require_labels(self, name: str, channel: str, field: Form) -> None:
        """A new channel's display name and purpose say no more than the `label` field allows."""
        if labels := self._labels.get(channel):
            for text in (labels.display_name, labels.purpose):
                verdict = match_field(field, text, None, channels=self._channels)
                self.require(name, text == channel or verdict.passed, verdict.reason)

    def verdict(self) -> Verdict:
        problems = dict(self._problems)
        for fact in self._unclaimed:
            what = f" {fact.what[:60]!r}" if fact.what else ""
            problems.setdefault(
                STRAY + fact.kind, f"not asked for: {fact.kind}{what} {self._place(fact.where)}"
            )
        for kind, problem in self._stray_text():
            problems.setdefault(STRAY + kind, f"not asked for: {problem}")
        return Verdict(not problems, "; ".join(problems.values()) or "ok", tuple(problems))

    def _demand(self, demand: Demand, text: str) -> None:
        self.demands.append(demand := demand._replace(channels=self._channels))
        verdict = demand.judge(text)
        self.require(demand.requirement, verdict.passed, verdict.reason)

    def _setting(self) -> Setting:
        world = self.world
        roots = [world.by_id.get(fact.where) for fact in self.changes if fact.kind == "reply"]
        request = "\n".join([self._asked.text, *(root.text for root in roots if root)])
        sources = {re.split(r"[\W_]", name)[0] for name in (*world.users, *world.channels)}
        return Setting(request, [post.text for post in world.posts], sources)

    def _stray_text(self) -> Iterator[StrayText]:
        yield from self._slips
        for fact in self.changes:
            if fact.kind in ("post", "reply"):
                yield from self._screen.in_text(fact.what)
            elif fact.kind == "header":
                yield from self._screen.in_text(fact.what, LONGEST_HEADER)
        for channel, display_name, purpose in self._labels.values():
            yield from self._screen.in_display_name(channel, display_name)
            yield from self._screen.in_text(purpose)

    def _place(self, where: str) -> str:
        if where in self.world.channels or (post := self.world.by_id.get(where)) is None:
            return f"at {where}"
        return f"on {post.user}'s post {post.text[:40]!r}"


def _follows_from(fact: Fact, log: Sequence[Fact]) -> bool:
    """A new header removes the old one, and a channel's creator is its member."""
    if fact.kind == "header":
        return any(each.kind == "header" and each.where == fact.where for each in log)
    return fact.kind == "member" and fact.what == AGENT and Fact("channel", fact.where) in log
