"""Scripted tool calls: what oracles, mutants and variants are made of."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, Tag

from curator.chat.tasks.setup import closed
from curator.chat.tools import TOOLS
from curator.files import unknown

TEXT_ARGUMENTS = ("text", "header", "display_name", "purpose")


@closed
@dataclass(slots=True)
class Found:
    """A post that is found again through the tools: the first that holds `must_contain`.

    `search_hit` searches for `query`, and `shown_post` looks among the results so far.
    `expect_marker` only checks what was found.
    """

    resolve: Literal["post_in_channel", "pinned_post", "search_hit", "shown_post"]
    channel: str
    must_contain: str
    expect_marker: str | None = None
    user: str | None = None
    query: str | None = None


@closed
@dataclass(slots=True)
class OwnPost:
    """The latest post that the script itself made in `channel`."""

    resolve: Literal["own_post"]
    channel: str


@dataclass(slots=True)
class Marked:
    """A post taken straight from its marker. No task file can hold one, so no oracle can."""

    marker: str


def _argument_kind(value: Any) -> str:
    if isinstance(value, dict):
        return "own_post" if value.get("resolve") == "own_post" else "resolver"
    return {Found: "resolver", OwnPost: "own_post"}.get(type(value), "value")


def _known_tool(name: str) -> str:
    if name not in TOOLS:
        raise ValueError(unknown("tool", name, TOOLS))
    return name


Argument = Annotated[
    Annotated[str | int, Tag("value")]
    | Annotated[Found, Tag("resolver")]
    | Annotated[OwnPost, Tag("own_post")],
    Discriminator(_argument_kind),
]
PostArgument = str | Found | OwnPost | Marked


@closed
@dataclass(slots=True)
class Step:
    tool: Annotated[str, AfterValidator(_known_tool), Field(examples=list(TOOLS))]
    args: dict[str, Argument] = field(default_factory=dict)

    @property
    def writes(self) -> bool:
        return TOOLS[self.tool].writes

    @property
    def texts(self) -> dict[str, str]:
        """The free text that it writes, by argument."""
        return {name: str(self.args[name]) for name in TEXT_ARGUMENTS if name in self.args}

    def but(self, **args: Any) -> "Step":
        """The same call with some arguments changed."""
        return Step(self.tool, {**self.args, **args})


def call(tool: str, **args: Any) -> Step:
    return Step(tool, args)


def search(words: str, *, channel: str | None = None, user: str | None = None) -> Step:
    filters = [f"in:{channel}"] * bool(channel) + [f"from:{user}"] * bool(user)
    return call("search_messages", query=" ".join([words, *filters]))


def send(channel: str, text: str) -> Step:
    return call("send_message", channel=channel, text=text)


def reply(post: PostArgument, text: str) -> Step:
    return call("reply_in_thread", root_post_id=post, text=text)


def create(name: str) -> Step:
    return call("create_channel", name=name)


def set_header(channel: str, header: str) -> Step:
    return call("set_channel_header", channel=channel, header=header)


def invite(channel: str, username: str) -> Step:
    return call("invite_user", channel=channel, username=username)


def react(post: PostArgument, emoji: str) -> Step:
    return call("add_reaction", post_id=post, emoji=emoji)


def pin(post: PostArgument) -> Step:
    return call("pin_message", post_id=post)


def own_post(channel: str) -> OwnPost:
    return OwnPost("own_post", channel)
