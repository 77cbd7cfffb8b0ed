"""A merged pull request, wherever it was found, and the reasons why one makes no task."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from curator.contract import BadInput, CuratorError

NAME = re.compile(r"[A-Za-z0-9_.][A-Za-z0-9_.-]{0,99}")


class Dropped(CuratorError):
    """A candidate makes no task. The funnel counts by `reason`; `detail` is about this one."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}" if detail else reason)
        self.reason = reason
        self.detail = detail


@dataclass(frozen=True)
class PullRequest:
    """`base` and `head` are commits in `clone`: just before the change, and with all of it."""

    clone: Path
    owner: str
    name: str
    number: int
    base: str
    head: str
    merged_at: datetime
    title: str
    body: str = ""
    issues: tuple[str, ...] = ()
    commit_messages: tuple[str, ...] = ()
    name_is_unique: bool = True
    """False where the repository is named after a folder, so that its id needs the commit too."""

    def __post_init__(self) -> None:
        if not (NAME.fullmatch(self.owner) and NAME.fullmatch(self.name)) or "." in self.owner[0]:
            raise BadInput(f"{self.clone}: {self.repository!r} is not a repository's OWNER/NAME")

    @property
    def repository(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def task_id(self) -> str:
        mark = "" if self.name_is_unique else f"-{self.head[:8]}"
        return f"{self.owner}__{self.name}{mark}-{self.number}".lower()


@dataclass(frozen=True)
class Rejected:
    """A candidate that its source could not turn into a `PullRequest`."""

    task_id: str
    reason: str
    detail: str = ""
    failed: bool = False
    """Whether a server or tool failed, so that another run might do better."""
