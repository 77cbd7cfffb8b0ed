"""Running chosen tests on the agent's work, any number of times, each time in fresh state."""

import os
import pwd
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from string import Template

from curator.swe.verifier import processes
from curator.swe.verifier.checkpoint import Checkpoint, matches, writable_places
from curator.swe.verifier.clock import real_time, set_clock
from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.places import HELPERS, PRIVATE, REPORTS, TESTS, TREE, USER, WORK
from curator.swe.verifier.reports import worst_of_each
from curator.swe.verifier.roles import may_be_source, role_of, source_named_like_tests
from curator.swe.verifier.rounds import Round, Run, WorkRefused
from curator.swe.verifier.spec import Cost, Spec
from curator.swe.verifier.watch import Ending, Watch
from curator.swe.verifier.work import DELETED, LINK, FileEdit, apply, read_edits

GRADING_SECONDS = 870
"""A little less than the verifier's time-out, after which Harbor would take no reward."""
UNMEASURED = Cost(cpu_seconds=300, idle_seconds=60)
"""The limit for a build, and for tests whose cost is not known yet."""
SPARE = Cost(cpu_seconds=10, idle_seconds=20)
CPU_FACTOR, IDLE_FACTOR = 5, 3


class GradingBench:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        inline = {path: (TESTS / "inline" / path).read_bytes() for path in spec.inline}
        targets, settings = list(spec.fail_to_pass), dict(spec.settings)
        self.job = Job(TREE, REPORTS, targets, spec.pass_to_pass, settings, inline)
        self.job.command = spec.command
        self.runs: list[Run] = []
        self.rewritten: set[str] = set()
        """The files of the image that a run changed, and that could not be put back."""
        self.spent_seconds = 0.0
        self._driver = import_module(f"{spec.verifier}.driver")
        self._deadline = time.monotonic() + GRADING_SECONDS
        self._used = False

    @cached_property
    def edits(self) -> list[FileEdit]:
        """The agent's changes to source files. The first round applies them, and nothing else."""
        installed = set(os.fsdecode((PRIVATE / "installed").read_bytes()).split("\0"))
        roles = self.spec.roles

        def is_source(path: str) -> bool:
            return role_of(path, roles) == "source" or path in self.spec.open_build_files

        def is_wanted(path: str) -> bool:
            if path in installed or any(f"{each}/" in installed for each in Path(path).parents):
                return False
            is_new = path not in self.spec.held and not os.path.lexists(TREE / path)
            return is_source(path) or (is_new and may_be_source(path, roles))

        with _blamed_on_work("patch", "the patch cannot be used"):
            edits = list(read_edits(PRIVATE / "git", WORK, is_wanted))
            sources = {edit.path: edit.content for edit in edits if is_source(edit.path)}
            doubtful = {
                e.path: e.content for e in edits if e.path not in sources and e.mode != LINK
            }
            taken = {*sources, *source_named_like_tests(doubtful, sources.values(), roles)}
            return [e._replace(before=self.job.read(e.path)) for e in edits if e.path in taken]

    @cached_property
    def writable(self) -> list[str]:
        return list(self.spec.writable) or writable_places()

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        """The work and the held tests in place, and built. None of the work has run yet."""
        places, edits = self.writable, self.edits
        HELPERS.mkdir()
        set_clock(self.spec.clock)
        started = real_time() - 0.1
        for helper in TESTS.joinpath(*self.spec.verifier.split(".")).glob("helpers/[!_]*"):
            shutil.copyfile(helper, HELPERS / helper.name)
            (HELPERS / helper.name).chmod(0o755)
        REPORTS.mkdir()
        shutil.chown(REPORTS, USER, USER)
        with _blamed_on_work("patch", "the patch cannot be used"):
            for edit in edits:
                place = TREE / edit.path
                # Deletions come first, so a folder that is still there holds more than source.
                if place.is_symlink() or not place.is_dir():
                    apply(self.job, edit)
            restore_tests(self.job, self.spec, TESTS / "held")
            self._driver.prepare(self.job)
        if self.spec.build:
            built = self._execute(self.spec.build, Round(), UNMEASURED)
            if built.stopped:
                raise WorkRefused("limits", f"in the build, {built.stopped}")
        return Checkpoint(places, started, self.spec.rewritten, PRIVATE / "copies")

    def run(self, round: Round) -> Run:
        self.reset()
        self._used = True
        job = replace(self.job, settings=dict(self.job.settings), written=set())
        with _blamed_on_work("patch", "the tests cannot be put in place"):
            self._put_files(job, round)
            planted: list[str] = []
            if round.plant:
                planted = self._driver.plant(replace(job, fail_to_pass=self.spec.plant_beside))
        choice = self._choice(round, planted)
        script = self._driver.command(job, choice)
        ending = self._execute(script, round, self._limit(round))
        run = Run({}, planted, ending.log, ending.cost, ending.stopped, ending.stalled)
        try:
            run.results.update(worst_of_each(self._driver.read(job)))
        except Exception as error:
            stopped = run.stopped or f"the report is damaged: {error!r:.200}"
            run = replace(run, stopped=stopped, stalled=False)
        self.runs.append(run)
        return run

    def reset(self) -> None:
        """Undo what the last round did."""
        checkpoint = self._checkpoint
        if self._used:
            self._used = False
            with _blamed_on_work("limits", "what the tests wrote cannot be undone"):
                self.rewritten.update(checkpoint.restore(self.spec.rebuilt))
            subprocess.run(processes.as_user("/usr/bin/ipcrm", "--all"), capture_output=True)

    def carried(self) -> list[str]:
        """The files through which one round could have told a later one something."""
        return sorted(path for path in self.rewritten if not matches(path, self.spec.tolerated))

    def _put_files(self, job: Job, round: Round) -> None:
        if not round.files:
            return
        inline = {path: text for path, text in round.files.items() if path in job.inline}
        for path in sorted(round.files.keys() - inline.keys()):
            job.write(path, round.files[path], self.spec.held.get(path, "100644"))
        self._driver.prepare(replace(job, inline=inline))
        for path in inline:
            os.utime(TREE / path, follow_symlinks=False)

    def _choice(self, round: Round, planted: list[str]) -> ChosenTests:
        units = round.units or self.spec.near
        if not round.tests or not (round.units or self.spec.alone):
            return ChosenTests(units, skip=self.spec.skip)
        # A planted test may take a real one's name.
        needed = round.tests if round.stop_at_failure and not planted else ()
        return ChosenTests(units, [*round.tests, *planted], self.spec.skip, needed)

    def _limit(self, round: Round) -> Cost:
        cost = round.cost or (None if round.units else self.spec.target_cost)
        if cost is None:
            return UNMEASURED
        # Another solution may touch a file on which far more depends than on the reference's.
        is_built = self.spec.build and not (round.units or round.files or round.plant)
        spare = SPARE.cpu_seconds + (0 if is_built else self.spec.compile_seconds)
        return Cost(
            spare + CPU_FACTOR * cost.cpu_seconds,
            SPARE.idle_seconds + IDLE_FACTOR * cost.idle_seconds,
        )

    def _execute(self, script: str, round: Round, limit: Cost) -> Ending:
        variables = dict(os.environ, HOME=pwd.getpwnam(USER).pw_dir, USER=USER, LOGNAME=USER)
        variables |= {"HELPERS": str(HELPERS), "REPORTS": str(REPORTS)}
        variables |= {"ONE_CORE": "1"} if round.one_core else {}
        variables |= {"UNDER_LOAD": "1"} if round.slowdown > 1 else {}
        for name, value in self.spec.variables.items():
            variables[name] = Template(value).safe_substitute(variables)
        file = HELPERS / "run.sh"
        file.write_text(script + "\n", encoding="utf-8", errors="surrogateescape")
        variables["CLOCK_OFFSET"] = str(set_clock(round.clock or self.spec.clock))
        watch = Watch(limit, self._deadline, round.one_core, round.slowdown)
        try:
            return watch.run(file, variables)
        finally:
            self.spent_seconds += watch.cost.seconds


def restore_tests(job: Job, spec: Spec, held: Path) -> None:
    for path, mode in sorted(spec.held.items(), key=lambda each: each[1] != DELETED):
        apply(job, FileEdit(path, mode, b"" if mode == DELETED else (held / path).read_bytes()))


@contextmanager
def _blamed_on_work(stage: str, what: str) -> Iterator[None]:
    """For steps that the reference fix gets through, and in which only the work differs."""
    try:
        yield
    except Exception as error:
        raise WorkRefused(stage, f"{what}: {error!r:.300}") from error
