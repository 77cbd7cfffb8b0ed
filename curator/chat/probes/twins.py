"""Whether the prompt singles out the oracle's target from those of the task's twins."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator.chat.probes.bench import Bench
from curator.chat.probes.cues import phrases_in, words_in
from curator.chat.stray_text import words_of
from curator.chat.tasks.steps import TEXT_ARGUMENTS, Found, Step
from curator.chat.tasks.task import Twin
from curator.chat.workspaces.workspace import Post
from curator.chat.workspaces.world import World

_PROPER = re.compile(r"(?<=[a-z,] )[A-Z]\w+|\b\w*\d\w*")


class _Cues(NamedTuple):
    """What a prompt could say to point to some posts or writes."""

    words: frozenset[str]
    names: frozenset[str]
    """Of people, channels and emoji, and proper names. No wording hits one by chance."""
    phrases: frozenset[str]

    @property
    def telling(self) -> frozenset[str]:
        return self.names | self.phrases

    @property
    def all(self) -> frozenset[str]:
        return self.words | self.phrases


def confusions(bench: Bench) -> list[str]:
    """Each way in which the prompt is about something else as much as about its own target.

    A prompt that picks by no word of the world, such as "the oldest question", gives none.
    """
    task, world = bench.task, bench.stage.world
    evidence = [world.markers[marker] for marker in task.evidence if marker in world.markers]
    aim, own = _of_writes(task.writes, world), _of_writes(task.writes, world, evidence)
    found, picks_by_words = [], False
    for number, twin in enumerate(task.twins, start=1):
        theirs = _of_writes([step for step in twin.solution if step.writes], world)
        picks_by_words |= bool(_said(twin.prompt) & theirs.telling - aim.all)
        if why := _confusion(task.prompt, aim, own, twin, theirs):
            found.append(f"{why} twin {number}")
    if picks_by_words and not found and (post := _better_fit(bench)):
        found.append(f"it better fits {post.user}'s post {post.text[:60]!r}")
    return found


def _confusion(prompt: str, aim: _Cues, own: _Cues, twin: Twin, theirs: _Cues) -> str | None:
    """`aim` is of the oracle's writes alone, and `own` of its evidence too."""
    if words_of(prompt) == words_of(twin.prompt):
        return "it asks for other work in the same words as"
    said, twin_said = _said(prompt), _said(twin.prompt)
    extra, only_theirs = said - twin_said, (theirs.names - own.all) | (theirs.phrases - aim.all)
    if twin_said & only_theirs and not extra & own.all:
        return "it says nothing of its own target to rule out"
    if not extra & own.telling - theirs.all:
        # A phrase may be the wording's, so any word for the prompt's own target outweighs it.
        wrong = said & only_theirs - (theirs.phrases if extra & aim.all - theirs.all else set())
        if wrong:
            return f"it names nothing of its own target, and {min(wrong)!r} points to"
    return None


def _better_fit(bench: Bench) -> Post | None:
    """A post left unopened that has all that the prompt says of any target, and a name more."""
    world, said = bench.stage.world, _said(bench.task.prompt)
    targets = [world.by_id[f.where] for f in bench.oracle.audit.changes if f.where in world.by_id]
    if not targets:
        return None
    known = said & _of_posts(targets).all
    calls = (call for call in bench.oracle.calls if call.tool == "get_thread")
    opened = {post["post_id"] for call in calls for post in call.posts}
    for post in world.markers.values():
        if not post.root_id and post.id not in opened and post not in targets:
            cues = _of_posts([post]) if known & {post.user, f"~{post.channel}"} else None
            if cues and known <= cues.all and said & cues.telling - known:
                return post
    return None


def _said(prompt: str) -> frozenset[str]:
    return words_in(prompt) | phrases_in(prompt)


def _of_writes(writes: Sequence[Step], world: World, evidence: Iterable[Post] = ()) -> _Cues:
    posts, names, texts = list(evidence), list[str](), list[str]()
    for step in writes:
        for name, value in step.args.items():
            if isinstance(value, Found):
                posts += _meant_by(value, world)
            elif isinstance(value, str):
                (texts if name in TEXT_ARGUMENTS else names).append(value)
                names += [f"~{value}"] * (name in ("channel", "name"))
    return _of_posts(posts, names, texts)


def _of_posts(posts: Sequence[Post], names: Sequence[str] = (), texts: Sequence[str] = ()) -> _Cues:
    texts = [*texts, *(text for post in posts for text in (post.text, post.channel))]
    names = [
        *names,
        *(name for post in posts for name in (post.user, f"~{post.channel}")),
        *(name.lower() for text in texts for name in _PROPER.findall(text)),
    ]
    words = frozenset().union(*map(words_in, (*names, *texts)))
    # A name counts whole: the "entry" of no_entry is an ordinary word.
    whole = words.intersection(form for name in names for form in (name, name.removesuffix("s")))
    return _Cues(words, whole, frozenset().union(*map(phrases_in, texts)))


def _meant_by(found: Found, world: World) -> list[Post]:
    if found.expect_marker and found.expect_marker in world.markers:
        return [world.markers[found.expect_marker]]
    posts = world.by_channel.get(found.channel, ())
    return [post for post in posts if found.must_contain.lower() in post.text.lower()][-1:]
