"""Folders of a tree, written from its root. The root itself is the empty string."""

import posixpath
from collections.abc import Container


def nearest(path: str, folders: Container[str]) -> str | None:
    """The innermost of `folders` that holds the file `path`, at any depth."""
    while path:
        path = posixpath.dirname(path)
        if path in folders:
            return path
    return None


def relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")
