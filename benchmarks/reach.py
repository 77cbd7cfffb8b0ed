"""How many real merged fixes the reach check would refuse, were they not the reference.

    python -m benchmarks.reach [--each N] CLONE...

It takes the newest N pull requests of each clone that change tests and source, and runs nothing.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from curator.swe.create.change import Split, split_change
from curator.swe.create.reach import review_of_reference
from curator.swe.sources.git import GitFailed
from curator.swe.sources.history import merged_pull_requests
from curator.swe.sources.pull_request import Dropped, PullRequest


def fixes(clone: Path) -> Iterator[Split]:
    for pull in merged_pull_requests(clone):
        with suppress(Dropped, GitFailed):
            if isinstance(pull, PullRequest) and (split := split_change(pull)).change.sources:
                yield split


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=70)
    options = parser.parse_args()
    judged: Counter[str] = Counter()
    refused: Counter[str] = Counter()
    trimmed = 0
    for clone in options.clones:
        for split in islice(fixes(clone), options.each):
            found = review_of_reference(split)
            judged[split.language.name] += 1
            refused[split.language.name] += bool(found.refused)
            trimmed += bool(found.left_out and not found.refused)
            for fate, reaches in (("refused", found.refused), ("left out", found.left_out)):
                for reach in reaches[:2]:
                    print(f"{clone.name} {split.change.pull.number} {fate}: {reach}", flush=True)
    for language, count in sorted(judged.items()):
        print(f"{language}: {refused[language]} of {count} refused")
    share = refused.total() / max(judged.total(), 1)
    print(f"all: {refused.total()} of {judged.total()} refused ({share:.2%})")
    print(f"{trimmed} more lose a new file that nothing imports")


if __name__ == "__main__":
    main()
