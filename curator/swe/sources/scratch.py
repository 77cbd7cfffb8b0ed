"""A temporary repository for new objects, which also keeps the user's git settings out."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from curator.swe.sources.git import TreeEntry, git, git_text

_ISOLATED = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


@dataclass(frozen=True)
class ScratchRepository:
    folder: Path

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return git(self.folder, *arguments, stdin=stdin, env=_ISOLATED)

    def store(self, content: bytes) -> str:
        """The id of a new blob."""
        return self.git("hash-object", "-w", "--stdin", stdin=content).decode().strip()

    def store_all(self, contents: Sequence[bytes]) -> list[str]:
        """The ids of many new blobs, with one call of git."""
        stream = b"".join(
            b"blob\nmark :1\ndata %d\n%b\nget-mark :1\n" % (len(each), each) for each in contents
        )
        return self.git("fast-import", "--quiet", stdin=stream).decode().split()

    def tree(self, entries: Mapping[str, TreeEntry]) -> str:
        """The id of a new tree. Of a file and a folder with one name, the later entry stays."""
        self.git("read-tree", "--empty")
        listing = "".join(f"{mode} {blob}\t{path}\0" for path, (mode, blob) in entries.items())
        self.git("update-index", "-z", "--index-info", stdin=os.fsencode(listing))
        return self.git("write-tree").decode().strip()

    def patched(self, tree: str, patch: bytes, reverse: bool = False) -> str:
        """The id of the tree that a patch makes of another."""
        self.git("read-tree", tree)
        if patch.strip():
            options = ["--cached", "--whitespace=nowarn", *["--reverse"] * reverse]
            self.git("apply", *options, stdin=patch)
        return self.git("write-tree").decode().strip()


@contextmanager
def scratch_repository(beside: Path | None = None) -> Iterator[ScratchRepository]:
    """It can read the objects of the clone `beside`."""
    algorithm = git_text(beside, "rev-parse", "--show-object-format") if beside else "sha1"
    with TemporaryDirectory() as folder:
        scratch = ScratchRepository(Path(folder))
        scratch.git("init", "--quiet", "--bare", "--template=", f"--object-format={algorithm}")
        if beside:
            objects = git(beside, "rev-parse", "--path-format=absolute", "--git-path", "objects")
            Path(folder, "objects/info/alternates").write_bytes(objects)
        yield scratch
