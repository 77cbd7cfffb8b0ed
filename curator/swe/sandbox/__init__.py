"""Images built once by content, and limited containers that never outlive their process."""

from curator.swe.sandbox.container import Container, Limits, Output, wait_for_removals
from curator.swe.sandbox.engine import engine, tail
from curator.swe.sandbox.images import BuildFailed, build_image, ensure_image, remove_image

__all__ = [
    "BuildFailed",
    "Container",
    "Limits",
    "Output",
    "build_image",
    "engine",
    "ensure_image",
    "remove_image",
    "tail",
    "wait_for_removals",
]
