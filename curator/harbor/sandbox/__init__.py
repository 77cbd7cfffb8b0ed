"""Images built once by content, and limited containers that never outlive their process."""

from curator.harbor.sandbox.container import CommandResult, Container, Limits, wait_for_removals
from curator.harbor.sandbox.engine import engine, tail
from curator.harbor.sandbox.images import BuildFailed, build_image, ensure_image, remove_image

__all__ = [
    "BuildFailed",
    "CommandResult",
    "Container",
    "Limits",
    "build_image",
    "engine",
    "ensure_image",
    "remove_image",
    "tail",
    "wait_for_removals",
]
