"""One task as a prompt-blind policy meets it: the choices to make, and the posts to go by.

Sets of posts are bit masks over the task's own posts, oldest lowest. Small talk is left out, as a
policy would soon learn to skip it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from curator.chat.audit import Demand, mentions
from curator.chat.probes.figures import figures_in, has_words
from curator.chat.probes.player import Played, play
from curator.chat.tasks.stage import Stage
from curator.chat.tasks.task import Task
from curator.chat.tools import TOOLS
from curator.chat.workspaces.workspace import Post

ORDERS = ("newest", "oldest", "largest", "smallest", "longest", "everything")
TRAITS = ("pinned", "unpinned", "unanswered", "answered", "question", "reply")
SAME_TOPIC = "same_topic"

_WORD = re.compile(r"[a-z]{2,}")
_DIGITS = re.compile(r"\d+")


class Choice(NamedTuple):
    """Something that the policy must get right: a post, a value, people or a channel."""

    among: int
    right: Sequence[int]
    """Each is a set of posts that leads to the right answer, if picked exactly."""
    constant: object = None
    """The answer, where guessing the same one every time is possible."""


def bits(mask: int) -> Iterable[int]:
    while mask:
        yield (low := mask & -mask).bit_length() - 1
        mask ^= low


@lru_cache(maxsize=1 << 14)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text))


class Sample:
    def __init__(self, task: Task, stage_of: Callable[[Task], Stage]) -> None:
        stage = stage_of(task.model_copy(update={"setup": task.setup.without_small_talk()}))
        self.world, self.posts = stage.world, stage.world.posts
        self.texts = [post.text.lower() for post in self.posts]
        self.words = [_words(_DIGITS.sub("", text)) for text in self.texts]
        self.everything = (1 << len(self.posts)) - 1
        self.figures = [figures_in(text) for text in self.texts]
        self._features = self._traits()
        self._ranks = self._rankings()
        self.choices = self._choices(play(stage, task.writes, direct=True), task.prompt.lower())

    def feature(self, name: str) -> int:
        """The posts with a trait, a word, `from:user` or `in:channel`."""
        if name not in self._features:
            kind, _, value = name.partition(":")
            if kind == "word":
                found = (value in words for words in self.words)
            else:
                found = (value == (p.user if kind == "from" else p.channel) for p in self.posts)
            self._features[name] = sum(1 << index for index, has in enumerate(found) if has)
        return self._features[name]

    def key_words(self, posts: int) -> set[str]:
        names: set[str] = set()
        for index in bits(posts):
            post = self.posts[index]
            names.update(f"word:{word}" for word in self.words[index])
            names.update((f"from:{post.user}", f"in:{post.channel}"))
        return names

    def ahead_of(self, wanted: int, order: str) -> int:
        """The other posts that a policy going in this order would take before it had all these."""
        if order == "everything":
            return self.everything & ~wanted
        ahead, left = 0, wanted
        for bit in self._ranks[order]:
            left &= ~bit
            if not left:
                break
            ahead |= bit
        return ahead & ~wanted

    def _where(self, test: Callable[[int], object]) -> int:
        return sum(1 << index for index in range(len(self.posts)) if test(index))

    def _traits(self) -> dict[str, int]:
        posts, replies = self.posts, self.world.replies
        pinned, reply = (
            self._where(lambda i: posts[i].pinned),
            self._where(lambda i: posts[i].root_id),
        )
        answered = self._where(lambda i: posts[i].id in replies)
        return {
            "pinned": pinned,
            "unpinned": self.everything & ~pinned,
            "unanswered": self.everything & ~answered & ~reply,
            "answered": answered,
            "question": self._where(lambda i: "?" in self.texts[i]),
            "reply": reply,
            SAME_TOPIC: 0,
        }

    def _rankings(self) -> dict[str, list[int]]:
        newest = range(len(self.posts) - 1, -1, -1)
        figures, replies = self.figures, self.world.replies
        orders = {
            "newest": newest,
            "oldest": reversed(newest),
            "largest": sorted(newest, key=lambda i: -max(figures[i], default=-1)),
            "smallest": sorted(newest, key=lambda i: max(figures[i], default=float("inf"))),
            "longest": sorted(
                newest, key=lambda i: (-len(replies.get(self.posts[i].id, ())), -len(self.texts[i]))
            ),
        }
        return {name: [1 << index for index in order] for name, order in orders.items()}

    def _choices(self, oracle: Played, prompt: str) -> dict[str, Choice]:
        changes, demands = oracle.audit.changes, oracle.audit.demands
        places = {fact.where for fact in changes}
        choices = {}
        if targets := self._where(lambda i: self.posts[i].id in places):
            choices["post"] = Choice(self.everything, [targets])
            self._features[SAME_TOPIC] = self._related_to(targets)
        if demand := next((each for each in demands if not each.is_mention), None):
            choices["value"] = self._value(demand)
        people = {str(each.answer.value) for each in demands if each.is_mention}
        people.update(fact.what for fact in changes if fact.kind == "member")
        if people:
            right = self._where(lambda i: people in self._people_of(self.posts[i]))
            choices["people"] = self._any_of(right, frozenset(people))
        if channels := sorted(places.intersection(self.world.channels)):
            name = channels[0]
            right = self._where(lambda i: self.posts[i].channel == name or name in self.texts[i])
            choices["channel"] = self._any_of(right, name)
        if given := self._given_by(prompt, oracle):
            choices["wording"] = Choice(0, [], given)
        return choices

    def _any_of(self, right: int, constant: object, among: int = 0) -> Choice:
        return Choice(among or self.everything, [1 << index for index in bits(right)], constant)

    def _value(self, demand: Demand) -> Choice:
        def showing(value: float | str) -> int:
            if isinstance(value, str):
                return self._where(lambda i: has_words(self.texts[i], value))
            return self._where(lambda i: value in self.figures[i])

        value = demand.answer.value
        if isinstance(value, str):
            names = [str(each).lower() for each in (value, *demand.distractors)]
            among = self._where(lambda i: any(name in self.texts[i] for name in names))
            return self._any_of(showing(value), value, among if demand.distractors else 0)
        dollars = demand.answer.type == "money"
        among = self._where(lambda i: self.figures[i] and (not dollars or "$" in self.texts[i]))
        choice = self._any_of(showing(value), value, among)
        parts = [showing(part) for part in demand.components]
        if parts and all(parts):
            added = sum({1 << mask.bit_length() - 1 for mask in parts})
            return choice._replace(right=[*choice.right, added])
        return choice

    def _people_of(self, post: Post) -> list[set[str]]:
        """The groups of people that a post, or its thread, points to."""
        groups = [{post.user}, mentions(post.text)] if "@" in post.text else [{post.user}]
        if replies := self.world.replies.get(post.id):
            authors = {each.user for each in replies}
            named = mentions(" ".join(each.text for each in replies))
            groups += [authors, authors | {post.user}, named, authors | named]
        return groups

    def _related_to(self, targets: int) -> int:
        """Other posts that share the targets' rarer words, which is how a topic is followed."""
        own = frozenset().union(*(self.words[index] for index in bits(targets)))
        shared = [words & own for words in self.words]
        counts = Counter(word for words in shared for word in words)
        scores = [sum(1 / counts[word] for word in sorted(words)) for words in shared]
        # Rivals of the target repeat its phrasing, and only posts of another sort hold answers.
        others = [i for i in bits(self.everything & ~targets) if "?" not in self.texts[i]]
        best = max((scores[index] for index in others), default=0)
        return sum(1 << index for index in others if best and scores[index] >= best / 2)

    def _given_by(self, prompt: str, oracle: Played) -> tuple[str, ...]:
        """Arguments that the prompt spells out and no post does. A policy can only guess them."""
        given = {
            str(value).lower()
            for call in oracle.calls
            if TOOLS[call.tool].writes
            for name, value in call.args.items()
            if name in ("emoji", "name", "header", "text")
        }
        world = "\n".join(self.texts)
        return tuple(sorted(w for w in given if has_words(prompt, w) and not has_words(world, w)))
