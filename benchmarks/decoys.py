"""For how many of each clone's newest pull requests a decoy can be proposed. Nothing is run.

python -m benchmarks.decoys 20 CLONE...
"""

import random
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice
from pathlib import Path

from curator.swe.create.change import split_change
from curator.swe.create.decoys import held_files
from curator.swe.create.spec import grading_files
from curator.swe.decoys.files import LocatedTarget
from curator.swe.decoys.proposals import propose
from curator.swe.sources.history import merged_pull_requests
from curator.swe.sources.pull_request import Dropped, PullRequest
from curator.swe.verifier.spec import Spec

KINDS = ("value", "condition", "none")


def splits(clone):
    for pull in merged_pull_requests(clone):
        with suppress(Dropped):
            if isinstance(pull, PullRequest) and (split := split_change(pull)).change.sources:
                yield split


def best_kind(split):
    """Every new or changed test is taken for a target."""
    head = split.change.head
    spec = Spec(
        verifier=f"{split.language.package}.verifier",
        held={path: head.entries[path].mode for path in split.held if path in head},
        inline=list(split.inline),
    )
    unfixed = split.change.base.read_all([*split.held, *split.inline])
    files = held_files(grading_files(split), spec, unfixed)
    tests = [
        LocatedTarget(file, test, frozenset(["target"])) for file in files for test in file.tests
    ]
    new = [test for test in tests if test.is_new]
    proposals = propose(files, new, {"target": None}, random.Random(0))
    if any(not each.rank.is_condition and not each.rank.hope for each in proposals):
        return "value"
    return "condition" if proposals else "none"


def main():
    counts = defaultdict(Counter)
    for clone in sys.argv[2:]:
        for split in islice(splits(Path(clone)), int(sys.argv[1])):
            counts[split.language.name][best_kind(split)] += 1
    for language, kinds in sorted(counts.items()):
        shares = ", ".join(f"{kind} {kinds[kind]}" for kind in KINDS)
        print(f"{language}: {kinds.total()} pull requests; {shares}")


if __name__ == "__main__":
    main()
