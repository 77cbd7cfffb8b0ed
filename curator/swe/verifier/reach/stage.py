"""The reach check as a stage of grading. It comes before any of the solver's code is in place."""

import os
import posixpath
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from curator.swe.verifier.bench import GradingBench
from curator.swe.verifier.places import PRIVATE, TESTS
from curator.swe.verifier.reach import Capability, Submission, review
from curator.swe.verifier.roles import role_of
from curator.swe.verifier.rounds import WorkRefused
from curator.swe.verifier.work import DELETED, LINK

CPU_SECONDS = 240
MOST_REASONS = 5


def check(bench: GradingBench) -> None:
    """Refuse work that reaches further than the task opens, and drop scratch files that do."""
    if bench.spec.reach is None or not bench.edits:
        return
    dialect = import_module(f"{bench.spec.verifier}.reach").DIALECT
    with _limited_to(CPU_SECONDS):
        found = review(_submission(bench), dialect, [Capability[each] for each in bench.spec.reach])
    if found.refused:
        raise WorkRefused("reach", "; ".join(map(str, found.refused[:MOST_REASONS])))
    unloaded = {each.path: each for each in found.left_out}
    for each in unloaded.values():
        print(f"nothing loads it, so left out: {str(each)!a}")
    bench.edits = [edit for edit in bench.edits if edit.path not in unloaded]


def _submission(bench: GradingBench) -> Submission:
    listing = ["git", f"--git-dir={PRIVATE / 'git'}", "ls-tree", "-rz", "--name-only", "HEAD"]
    paths = os.fsdecode(subprocess.check_output(listing, cwd=PRIVATE)).split("\0")[:-1]
    sources = {path for path in paths if role_of(path, bench.spec.roles) in ("source", "build")}
    changed = {edit.path: edit.content for edit in bench.edits if edit.mode not in (DELETED, LINK)}
    links = {edit.path: os.fsdecode(edit.content) for edit in bench.edits if edit.mode == LINK}
    links_out = {}
    for path, target in links.items():
        reached = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
        if reached in links or not (reached in changed or reached in sources):
            links_out[path] = target
        else:
            changed[path] = changed[reached] if reached in changed else bench.job.read(reached)
    held = [file.read_bytes() for file in (TESTS / "held").rglob("*") if file.is_file()]
    return Submission(changed, lambda: sources, bench.job.read, held, links_out)


@contextmanager
def _limited_to(cpu_seconds: int) -> Iterator[None]:
    """Work that could hold the check up until the verifier's time-out would escape its 0."""

    def give_up(*_: object) -> None:
        raise WorkRefused("reach", f"the change could not be read in {cpu_seconds} s")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
