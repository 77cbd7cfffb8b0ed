"""Generated chat-workspace tasks."""
