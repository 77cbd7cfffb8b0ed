"""The agent's 13 tools. Each models its arguments, and its docstring is its description."""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from curator.chat.tasks.setup import MAX_HEADER_LENGTH, MAX_POST_LENGTH, NO_NUL, ChannelName
from curator.chat.workspaces.names import known_emoji, stored_display_name, unreserved_channel
from curator.chat.workspaces.query import DATE_FILTERS, parse_query
from curator.chat.workspaces.workspace import ChannelLabels, Fact, Post, Refused, Workspace, posted

PAGE_SIZE = 25

Result = dict[str, Any]
Log = list[Fact | ChannelLabels]


ChannelArgument = Annotated[
    str, StringConstraints(to_lower=True), Field(description="The channel's name, without ~ or #.")
]
PostId = Annotated[str, Field(description="A post_id that another tool returned.")]
Text = Annotated[str, Field(max_length=MAX_POST_LENGTH, pattern=NO_NUL)]
Emoji = Annotated[
    str,
    Field(max_length=66, description="An emoji's name, such as eyes."),
    AfterValidator(known_emoji),
]


def _shown(posts: Iterable[Post]) -> list[Result]:
    return [
        {
            "post_id": post_id,
            "channel": channel,
            "user": user,
            "message": text,
            "root_id": root_id,
            "is_pinned": pinned,
        }
        for post_id, channel, user, text, root_id, pinned in posts
    ]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    writes: ClassVar[bool] = False

    def run(self, workspace: Workspace, log: Log) -> Result:
        """Act, and append to `log` what was changed."""
        raise NotImplementedError


class WritingTool(Tool):
    writes: ClassVar[bool] = True


class ListChannels(Tool):
    """List the public channels, with their names and headers."""

    def run(self, workspace: Workspace, log: Log) -> Result:
        channels = sorted(workspace.channels(), key=lambda c: (c.display_name.lower(), c.name))
        return {
            "channels": [
                {"name": c.name, "display_name": c.display_name, "header": c.header, "type": "O"}
                for c in channels
            ]
        }


class ReadChannel(Tool):
    """Read a channel, newest first, 25 posts a page. Raise the page for older posts."""

    channel: ChannelArgument
    page: int = Field(0, description="Counts from 0.")

    def run(self, workspace: Workspace, log: Log) -> Result:
        page = max(self.page, 0)
        posts = workspace.history(self.channel, page * PAGE_SIZE, PAGE_SIZE)
        return {"page": page, "posts": _shown(posts)}


class SearchMessages(Tool):
    """Find the newest 25 posts that hold every word. in:channel and from:user narrow it."""

    query: Annotated[Text, Field(min_length=1)]

    def run(self, workspace: Workspace, log: Log) -> Result:
        for name, _, _ in parse_query(self.query).filters:
            if name in DATE_FILTERS:
                raise Refused(f"posts have no dates here; search without {name}:")
        return {"results": _shown(workspace.search(self.query, PAGE_SIZE))}


class GetThread(Tool):
    """Read the whole thread that a post belongs to, oldest first."""

    post_id: PostId

    def run(self, workspace: Workspace, log: Log) -> Result:
        return {"thread": _shown(workspace.thread(self.post_id))}


class GetPinnedMessages(Tool):
    """List a channel's pinned posts."""

    channel: ChannelArgument

    def run(self, workspace: Workspace, log: Log) -> Result:
        return {"pinned": _shown(workspace.pinned(self.channel))}


class SendMessage(WritingTool):
    """Add a top-level post to a channel. A post cannot be edited or deleted."""

    channel: ChannelArgument
    text: Text

    def run(self, workspace: Workspace, log: Log) -> Result:
        post = workspace.post(self.channel, self.text)
        log.append(posted(post))
        return {"ok": True, "post_id": post.id}


class ReplyInThread(WritingTool):
    """Reply in a post's thread. A reply cannot be edited or deleted."""

    root_post_id: PostId
    text: Text

    def run(self, workspace: Workspace, log: Log) -> Result:
        post = workspace.reply(self.root_post_id, self.text)
        log.append(posted(post))
        return {"ok": True, "post_id": post.id, "root_id": post.root_id}


class CreateChannel(WritingTool):
    """Create a public channel, with you as its only member."""

    name: Annotated[ChannelName, AfterValidator(unreserved_channel)] = Field(
        description="2 to 64 lower-case letters, digits, - and _."
    )
    display_name: str | None = Field(None, max_length=64, pattern=NO_NUL)
    purpose: str | None = Field(None, max_length=250, pattern=NO_NUL)

    def run(self, workspace: Workspace, log: Log) -> Result:
        shown = stored_display_name(self.display_name or "") or self.name
        workspace.create_channel(self.name, shown, self.purpose or "")
        log += Fact("channel", self.name), ChannelLabels(self.name, shown, self.purpose or "")
        return {"ok": True, "channel": self.name}


class SetChannelHeader(WritingTool):
    """Replace a channel's header."""

    channel: ChannelArgument
    header: str = Field(max_length=MAX_HEADER_LENGTH, pattern=NO_NUL)

    def run(self, workspace: Workspace, log: Log) -> Result:
        if workspace.set_header(self.channel, self.header):
            log.append(Fact("header", self.channel, self.header))
        return {"ok": True}


class InviteUser(WritingTool):
    """Add a person to a channel."""

    channel: ChannelArgument
    username: str = Field(description="Without @.")

    def run(self, workspace: Workspace, log: Log) -> Result:
        if workspace.invite(self.channel, self.username):
            log.append(Fact("member", self.channel, self.username))
        return {"ok": True}


class AddReaction(WritingTool):
    """React to a post with an emoji."""

    post_id: PostId
    emoji: Emoji

    def run(self, workspace: Workspace, log: Log) -> Result:
        if workspace.react(self.post_id, self.emoji):
            log.append(Fact("reaction", self.post_id, self.emoji))
        return {"ok": True}


class PinMessage(WritingTool):
    """Pin a post to its channel."""

    post_id: PostId

    def run(self, workspace: Workspace, log: Log) -> Result:
        if workspace.pin(self.post_id):
            log.append(Fact("pin", self.post_id))
        return {"ok": True}


class Finish(Tool):
    """End the task. Nothing can be changed afterwards."""

    summary: str | None = None

    def run(self, workspace: Workspace, log: Log) -> Result:
        return {"done": True}


TOOLS: dict[str, type[Tool]] = {
    "list_channels": ListChannels,
    "read_channel": ReadChannel,
    "search_messages": SearchMessages,
    "get_thread": GetThread,
    "get_pinned_messages": GetPinnedMessages,
    "send_message": SendMessage,
    "reply_in_thread": ReplyInThread,
    "create_channel": CreateChannel,
    "set_channel_header": SetChannelHeader,
    "invite_user": InviteUser,
    "add_reaction": AddReaction,
    "pin_message": PinMessage,
    "finish": Finish,
}


@cache
def tool_specs() -> list[Result]:
    """`name`, `description` and JSON-schema `parameters` of each tool."""
    specs = []
    for name, tool in TOOLS.items():
        schema = tool.model_json_schema()
        for part in (schema, *schema["properties"].values()):
            del part["title"]
        specs.append({"name": name, "description": schema.pop("description"), "parameters": schema})
    return specs
