"""One cached bare clone a repository, shared by every run in the project."""

import os
import shutil
from base64 import b64encode
from pathlib import Path
from urllib.parse import quote, urlsplit

from filelock import FileLock

from curator.swe.sources.git import GitFailed, git
from curator.swe.sources.github.client import GitHub

_BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


def has_commit(clone: Path, commit: str) -> bool:
    found = git(clone, "cat-file", "--batch-check", stdin=f"{commit}\n".encode())
    return found.split()[1] == b"commit"


class Clone:
    def __init__(self, cache: Path, github: GitHub, repository: str, url: str) -> None:
        host = quote(urlsplit(github.endpoint).netloc.removeprefix("api."), safe="")
        self.path = cache / host / f"{repository.lower().replace('/', '__')}.git"
        self._github, self._url = github, url
        self._is_fresh = False
        self._failure: GitFailed | None = None

    def has(self, commit: str) -> bool:
        """Whether a branch or tag leads to the commit. Fetches at most once a run to find out."""
        if self._failure:
            raise self._failure
        if self.path.exists() and has_commit(self.path, commit):
            return True
        if not self._is_fresh:
            try:
                self._fetch(*_BRANCHES_AND_TAGS)
            except GitFailed as error:
                self._failure = error
                raise
            self._is_fresh = True
        return has_commit(self.path, commit)

    def fetch_pull(self, number: int, head: str) -> None:
        """After a squash or a rebase, the pull request's own commits may be on no branch."""
        if not has_commit(self.path, head):
            self._fetch(f"+refs/pull/{number}/head:refs/pull/{number}/head")

    def _fetch(self, *refs: str) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            folder = self.path if self.path.exists() else self.path.with_suffix(".draft")
            if folder != self.path:
                shutil.rmtree(folder, ignore_errors=True)
                git(self.path.parent, "init", "--quiet", "--bare", folder.name)
                git(folder, "config", "remote.origin.url", self._url)
            for left_by_a_kill in (folder / "refs").rglob("*.lock"):
                left_by_a_kill.unlink()
            fetch = ("fetch", "--quiet", "--no-auto-gc", "--prune", "--", self._url, *refs)
            git(folder, *fetch, env=self._environment())
            folder.rename(self.path)

    def _environment(self) -> dict[str, str]:
        """The token travels here, so that it is in no command line and no file."""
        settings = {
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "300",
            # Objects arrive as one pack, so a killed fetch leaves no commit without its files.
            "fetch.unpackLimit": "1",
        }
        if self._github.serves(self._url):
            login = b64encode(f"x-access-token:{self._github.token}".encode()).decode()
            settings[f"http.{self._url}.extraHeader"] = f"Authorization: Basic {login}"
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        variables = {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(first + len(settings))}
        for index, (key, value) in enumerate(settings.items(), start=first):
            variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return variables
