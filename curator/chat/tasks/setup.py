"""The `setup` of a task file: a seeded background, and the overlays laid on it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, with_config

from curator.files import Strict

MAX_POSTS = 20_000
MAX_POST_LENGTH = 16_383
MAX_HEADER_LENGTH = 1_024
NO_NUL = r"^[^\x00]*$"

Split = Literal["train", "test"]
Username = Annotated[str, Field(pattern=r"^[a-z][a-z0-9._-]{2,21}$")]
ChannelName = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,62}[a-z0-9]$")]
Header = Annotated[str, Field(max_length=MAX_HEADER_LENGTH, pattern=NO_NUL)]

closed = with_config(ConfigDict(extra="forbid"))


@closed
@dataclass(slots=True)
class PostMessage:
    """A post, which `pin_message` also pins. With `root_marker` it is a reply."""

    op: Literal["post_message", "pin_message"]
    channel: str
    text: Annotated[str, Field(max_length=MAX_POST_LENGTH, pattern=NO_NUL)]
    user: str = "diana"
    marker: str | None = None
    root_marker: str | None = None


@closed
@dataclass(slots=True)
class SetHeader:
    op: Literal["set_channel_header"]
    channel: str
    header: Header
    user: str | None = None
    marker: str | None = None


@closed
@dataclass(slots=True)
class ChannelOverlay:
    """A public channel with the agent in it. With no `members`, all the usual people are too."""

    op: Literal["create_channel"]
    channel: ChannelName
    display_name: Annotated[str, Field(max_length=64)] | None = None
    header: Header = ""
    members: list[str] | None = None


Overlay = Annotated[PostMessage | SetHeader | ChannelOverlay, Field(discriminator="op")]


class Setup(Strict):
    world_seed: int
    n_history: int = Field(60, ge=0, le=MAX_POSTS, description="Small talk before the overlays.")
    n_chatter: int = Field(0, ge=0, le=MAX_POSTS, description="Small talk among the overlays.")
    split: Split | None = Field(None, description="Which half of the wording is used.")
    extra_users: list[Username] = Field([], max_length=30, description="In no usual channel.")
    overlays: list[Overlay] = Field([], max_length=MAX_POSTS)

    @property
    def texts(self) -> list[str]:
        """Of the task's own posts, without the small talk."""
        return [each.text for each in self.overlays if isinstance(each, PostMessage)]

    def without_small_talk(self) -> "Setup":
        return self.model_copy(update={"n_history": 0, "n_chatter": 0})
