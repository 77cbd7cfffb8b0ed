"""The workspace on a real Mattermost server."""

from curator.chat.workspaces.mattermost.workspace import MattermostWorkspace

__all__ = ["MattermostWorkspace"]
