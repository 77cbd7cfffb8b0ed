"""Choosing a pull request's language, and splitting its change into a fix and held tests."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from curator.swe.change.paths import is_product
from curator.swe.create.archive import LFS_POINTER, check_paths
from curator.swe.create.lookalikes import Lookalikes, is_example
from curator.swe.languages import Change, Language, languages
from curator.swe.sources.git import SUBMODULE, Tree, git
from curator.swe.sources.pull_request import Dropped, PullRequest
from curator.swe.sources.scratch import scratch_repository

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
    """For a file that holds both: its fixed source with the old tests, and its new tests."""
    opened: list[str]
    """What the verifier takes from an agent although its name says that it is not source."""


def split_change(pull: PullRequest, language_name: str | None = None) -> Split:
    listing = git(pull.clone, "diff-tree", "-r", "-z", "--name-only", pull.base, pull.head)
    changed = [os.fsdecode(path) for path in listing.split(b"\0")[:-1]]
    base, head = Tree(pull.clone, pull.base), Tree(pull.clone, pull.head)
    language = languages()[language_name] if language_name else _language_of(changed, base)
    roles = {path: language.paths.role(path) for path in changed}
    lookalikes = Lookalikes(language.paths, base, head, changed)
    fixtures = lookalikes.fixtures()
    misnamed = lookalikes.source_named_like_tests() if fixtures or "tests" in roles.values() else []
    roles |= {path: "source" for path in changed if path in misnamed}
    roles |= dict.fromkeys(fixtures, "tests")
    code = [path for path in changed if roles[path] == "source"]
    mixed = [path for path in changed if roles[path] in ("source", "build") and path in head]
    inline = {path: parts for path in mixed if (parts := language.split(path, base, head))}
    tests = [
        path for path in changed if path in inline or (roles[path] == "tests" and path in head)
    ]
    # A new example is no sign of a new test, though tests may read it.
    tests = [path for path in tests if not (path in fixtures and is_example(path))]
    if not tests:
        raise Dropped("changes no tests")
    tests_alone = {path for path, (source, _) in inline.items() if source == base.read(path)}
    sources = [path for path in code if path not in tests_alone and is_product(path)]
    fix = [path for path in changed if roles[path] != "tests" and path not in tests_alone]
    held = [path for path in changed if roles[path] in ("tests", "config")]
    opened = [path for path in fix if roles[path] == "build"] + misnamed
    return Split(language, Change(pull, base, head, tests, sources), fix, held, inline, opened)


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
    change = split.change
    with scratch_repository(beside=change.pull.clone) as scratch:
        fixed = dict(change.head.entries)
        for path, (source, _) in split.inline.items():
            fixed[path] = fixed[path]._replace(blob=scratch.store(source))

        def diff_of(paths: Sequence[str], *options: str) -> bytes:
            untouched = change.base.entries.keys() - paths
            entries = {path: change.base.entries[path] for path in sorted(untouched)}
            entries |= {path: fixed[path] for path in paths if path in fixed}
            return scratch.git(*DIFF, *options, change.base.commit, scratch.tree(entries))

        essence = diff_of(change.sources or split.fix, "--unified=1")
        patch_id = scratch.git("patch-id", "--stable", stdin=essence).decode().partition(" ")[0]
        bug = scratch.git(*DIFF, change.head.commit, change.base.commit)
        return Patches(diff_of(split.fix), bug, patch_id or change.pull.head)
