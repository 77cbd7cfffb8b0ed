"""Choosing a pull request's language, and splitting its change into a fix and held tests."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from curator.swe.create.archive import LFS_POINTER, check_paths
from curator.swe.languages import Change, Language, languages
from curator.swe.sources.git import SUBMODULE, Entry, Tree, git, git_text
from curator.swe.sources.pull_request import Dropped, PullRequest

NOT_CODE = re.compile(
    r"^(docs?|examples?|bench(es|marks?)?|changelog[^/]*|news[^/]*|changes)/|(^|/)\.[^/]"
    r"|\.(md|mdx|rst|adoc|lock)$|(^|/)(package-lock\.json|pnpm-lock\.yaml|go\.sum)$"
    r"|(^|/)(change(s|log)|news|history|authors|contributors|licen[cs]e|readme)(\.txt|\.xml)?$",
    re.IGNORECASE,
)
DIFF = ("diff-tree", "-r", "--patch", "--binary", "--full-index", "--find-renames")


@dataclass(frozen=True)
class Split:
    """The unfixed tree with `fix`, `held` and `inline` is the merged tree."""

    language: Language
    change: Change
    fix: list[str]
    held: list[str]
    """What the verifier takes from the merged tree: tests and their settings, deleted ones too."""
    inline: dict[str, tuple[bytes, bytes]]


def split_change(pull: PullRequest, language_name: str | None = None) -> Split:
    listing = git(pull.clone, "diff-tree", "-r", "-z", "--name-only", pull.base, pull.head)
    changed = [os.fsdecode(path) for path in listing.split(b"\0")[:-1]]
    base, head = Tree(pull.clone, pull.base), Tree(pull.clone, pull.head)
    language = languages()[language_name] if language_name else _language_of(changed, base)
    roles = {path: language.paths.role(path) for path in changed}
    code = [path for path in changed if roles[path] == "source"]
    mixed = [path for path in changed if roles[path] in ("source", "build") and path in head]
    inline = {path: parts for path in mixed if (parts := language.split(path, base, head))}
    tests = [
        path for path in changed if path in inline or (roles[path] == "tests" and path in head)
    ]
    if not tests:
        raise Dropped("changes no tests")
    tests_alone = {path for path, (source, _) in inline.items() if source == base.read(path)}
    sources = [path for path in code if path not in tests_alone and not NOT_CODE.search(path)]
    fix = [path for path in changed if roles[path] != "tests" and path not in tests_alone]
    held = [path for path in changed if roles[path] in ("tests", "config")]
    return Split(language, Change(pull, base, head, tests, sources), fix, held, inline)


def _language_of(changed: list[str], base: Tree) -> Language:
    known = list(languages().values())
    touched = [each for each in known if any(path.endswith(each.suffixes) for path in changed)]
    weight, language = max(
        ((each.weight(base), each) for each in touched or known), key=lambda pair: pair[0]
    )
    if not (weight or touched):
        raise Dropped("in no supported language")
    return language


def check_portable(split: Split) -> None:
    """Refuse a change that a patch cannot carry."""
    paths = sorted({*split.fix, *split.held})
    for tree in (split.change.base, split.change.head):
        check_paths(tree)
        for path in paths:
            if path in tree.entries and tree.entries[path].mode == SUBMODULE:
                raise Dropped("moves a submodule", path)
        for path, content in tree.read_all(paths).items():
            if LFS_POINTER.fullmatch(content):
                raise Dropped("changes a Git LFS file", path)


@dataclass(frozen=True)
class Patches:
    fix: bytes
    bug: bytes
    patch_id: str
    """The same for a backport: it leaves out line numbers, white space and prose."""


def make_patches(split: Split) -> Patches:
    """New objects go to a repository of our own, which also keeps the user's settings out."""
    change = split.change
    pull = change.pull
    objects = git_text(pull.clone, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    algorithm = git_text(pull.clone, "rev-parse", "--show-object-format")
    isolated = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    with TemporaryDirectory() as folder:

        def own(*arguments: str, stdin: bytes = b"") -> bytes:
            return git(Path(folder), *arguments, stdin=stdin, env=isolated)

        def diff_of(paths: list[str], *options: str) -> bytes:
            own("read-tree", pull.base)
            deletions_first = sorted(paths, key=lambda path: path in fixed)
            gone = Entry("0", "0" * len(pull.base))
            entries = ((*fixed.get(path, gone), path) for path in deletions_first)
            listing = "".join(f"{mode} {blob}\t{path}\0" for mode, blob, path in entries)
            own("update-index", "-z", "--index-info", stdin=os.fsencode(listing))
            return own(*DIFF, *options, pull.base, own("write-tree").decode().strip())

        own("init", "--quiet", "--bare", "--template=", f"--object-format={algorithm}")
        Path(folder, "objects/info/alternates").write_bytes(os.fsencode(objects))
        fixed = dict(change.head.entries)
        for path, (source, _) in split.inline.items():
            blob = own("hash-object", "-w", "--stdin", stdin=source).decode().strip()
            fixed[path] = fixed[path]._replace(blob=blob)
        essence = diff_of([*change.sources] or split.fix, "--unified=1")
        patch_id = own("patch-id", "--stable", stdin=essence).decode().partition(" ")[0]
        return Patches(diff_of(split.fix), own(*DIFF, pull.head, pull.base), patch_id or pull.head)
