"""Whether the oracle earns each step, or walks to where nothing has sent it."""

from collections.abc import Iterator

from curator.chat.probes.bench import Bench
from curator.chat.probes.cues import channels_named, has_name, phrases_in, words_in
from curator.chat.probes.player import Call
from curator.chat.tasks.steps import Found, Step
from curator.chat.tasks.task import Task
from curator.chat.workspaces.query import parse_query
from curator.chat.workspaces.workspace import Post


def unearned_steps(bench: Bench) -> list[str]:
    """Each channel, name and word that the oracle went by before anything had given it."""
    gaps = _in_own_reads(bench) if bench.task.own_reads else _in_derived_reads(bench)
    return list(dict.fromkeys(gaps))


class _Leads:
    """What the prompt and the results so far give an agent to go by."""

    def __init__(self, bench: Bench) -> None:
        self._task = bench.task
        self._world = bench.stage.world
        self._texts = {self._task.prompt.lower(): None}
        self._authors: set[str] = set()
        self._channels = channels_named(self._task.prompt, self._world.channels.values())

    def learn(self, call: Call) -> None:
        """Listing the channels earns none of them, since it does not say which to read."""
        if call.tool == "create_channel":
            self._channels.add(call.args["name"])
        for post in call.posts:
            self._texts[post["message"].lower()] = None
            self._authors.add(post["user"])
            self._channels.add(post["channel"])

    def gaps(self, step: Step) -> Iterator[str]:
        for name, value in step.args.items():
            if isinstance(value, Found):
                yield from self._in_query(value.query or "")
                yield from self._channel(value.channel)
                yield from self._person(value.user) if value.user else ()
                yield from self._words(value.must_contain)
            elif name == "query":
                yield from self._in_query(str(value))
            elif name == "channel":
                yield from self._channel(str(value))
            elif name == "username":
                yield from self._person(str(value))
            # A new channel's name may be worked out from its parts, which is evidence's concern.
            elif name == "emoji" or (name == "name" and not self._task.computed):
                yield from () if self._names(str(value)) else [f"the {name} {value!r}"]

    def _in_query(self, text: str) -> Iterator[str]:
        query = parse_query(text)
        yield from self._words(" ".join(query.words))
        for name, value, _ in query.filters:
            yield from self._channel(value) if name == "in" else self._person(value)

    def _channel(self, name: str) -> Iterator[str]:
        is_linked = (has_name(text, sigil + name) for text in self._texts for sigil in "~#")
        if name not in self._channels and not any(is_linked):
            yield f"the channel ~{name}"

    def _person(self, name: str) -> Iterator[str]:
        if name not in self._authors and not self._names(name):
            yield f"the person {name}"

    def _words(self, words: str) -> Iterator[str]:
        if words.lower() not in self._texts:
            missing = words_in(words).difference(*map(words_in, self._texts))
            yield from (f"the word {word!r}" for word in sorted(missing))

    def _names(self, name: str) -> bool:
        return any(has_name(text, name) for text in self._texts)


def _in_own_reads(bench: Bench) -> Iterator[str]:
    leads, calls = _Leads(bench), bench.oracle.calls
    for number, step in enumerate(bench.task.oracle_solution):
        yield from leads.gaps(step)
        for call in calls:
            if call.step == number:
                leads.learn(call)


def _in_derived_reads(bench: Bench) -> Iterator[str]:
    """Such an oracle may read any listed channel, and quotes the posts that it looks for.

    So only its ends can be checked: that the prompt leads to the posts and channels it writes to.
    """
    task, world = bench.task, bench.stage.world
    own = set(task.setup.texts)
    calls = bench.oracle.calls
    shown = {post["post_id"] for call in calls for post in call.posts}
    read = [post for post in world.posts if post.id in shown and post.text in own]
    named = channels_named(task.prompt, world.channels.values())
    reached = _reached(task.prompt, named, read)
    places = {fact.where for fact in bench.oracle.audit.changes}
    written = places & world.channels.keys()
    for post in read:
        if post.id in places:
            written.add(post.channel)
            if post not in reached:
                yield f"a word, author or channel of {post.user}'s post {post.text[:60]!r}"
            yield from _other_topics(task, post)
    unnamed = sorted(written - named - _channels_of(reached, bench))
    visited = {call.args.get("channel") for call in calls} | written
    used = visited | {each.channel for each in task.setup.overlays}
    idle = sorted(name for name in named - used if f"~{name}" in words_in(task.prompt))
    if unnamed and idle:
        yield f"the channel ~{unnamed[0]} (the prompt names ~{idle[0]}, where nothing happens)"


def _other_topics(task: Task, post: Post) -> Iterator[str]:
    """The oracle answers this post on the travel budget, and the prompt asks for the legal budget.

    A topic is a phrase that the answer repeats from the post.
    """
    written = " | ".join(text for step in task.writes for text in step.texts.values())
    topics = dict(each.split() for each in sorted(phrases_in(written) & phrases_in(post.text)))
    for asked in sorted(phrases_in(task.prompt) if topics else ()):
        other, noun = asked.split()
        for word in (word for word in topics if topics[word] == noun and noun not in topics):
            known = words_in(" ".join([written, *task.setup.texts]))
            if not words_in(word) & words_in(task.prompt) and not words_in(other) & known:
                yield f"the {word} {noun} (the prompt asks for the {asked})"


def _reached(prompt: str, channels: set[str], posts: list[Post]) -> list[Post]:
    """Those that the prompt leads to, itself or by way of one another."""
    words, reached, left = set(words_in(prompt)), list[Post](), posts
    words.update(f"~{name}" for name in channels)
    while found := [p for p in left if words & words_in(f"{p.user} ~{p.channel} {p.text}")]:
        words.update(*(words_in(f"{post.user} {post.text}") for post in found))
        reached += found
        left = [post for post in left if post not in found]
    return reached


def _channels_of(posts: list[Post], bench: Bench) -> set[str]:
    """Those that these posts link to."""
    words = words_in(" ".join(post.text for post in posts))
    return {name for name in bench.stage.world.channels if f"~{name}" in words}
