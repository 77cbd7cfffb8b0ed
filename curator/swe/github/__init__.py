"""GitHub as a source of pull requests."""

from curator.swe.github.candidates import repository_named
from curator.swe.github.source import GitHubSource

__all__ = ["GitHubSource", "repository_named"]
