"""What the reference fix reaches for, and so what any solution may."""

from functools import cache
from importlib import import_module

from curator.swe.create.change import Split
from curator.swe.sources.git import LINK
from curator.swe.verifier.reach import Capability, Review, Submission, review
from curator.swe.verifier.reach.review import ASIDE


def review_of_reference(split: Split) -> Review:
    """What would be held against the reference fix if a solver had submitted it."""
    base, head, paths = split.change.base, split.change.head, split.language.paths
    dialect = import_module(f"{split.language.package}.verifier.reach").DIALECT
    taken = ("source", "build")
    changed = head.read_all(path for path in split.fix if paths.role(path) in taken)
    changed |= {path: source for path, (source, _) in split.inline.items() if path in changed}
    before = base.read_all(changed)

    @cache
    def product() -> dict[str, bytes]:
        code = (path for path in base.paths if path.endswith(dialect.suffixes))
        return base.read_all(path for path in code if paths.role(path) in taken)

    def read(path: str) -> bytes:
        return before.get(path, b"") if path in changed else product()[path]

    held = list(head.read_all(split.held).values())
    found = review(Submission(changed, lambda: {*product(), *before}, read, held), dialect)
    return Review(found.refused, [each for each in found.left_out if not ASIDE.search(each.path)])


def allowed_reach(split: Split) -> list[str]:
    """The names of the capabilities that the task opens."""
    found = review_of_reference(split)
    # A project may load a new module without naming it, as it does a plugin.
    opened = {each.capability for each in found.refused + found.left_out}
    entries = split.change.head.entries
    if any(entries[path].mode == LINK for path in split.fix if path in entries):
        opened.add(Capability.TEST_FILES)
    return sorted(each.name for each in opened)
