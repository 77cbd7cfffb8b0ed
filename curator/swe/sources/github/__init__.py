"""GitHub as a source of pull requests."""

from curator.swe.sources.github.candidates import repository_named
from curator.swe.sources.github.source import GitHubSource

__all__ = ["GitHubSource", "repository_named"]
