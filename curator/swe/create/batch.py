"""Many candidates: cheap filters in order, then builds and measurements in parallel."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from tempfile import TemporaryFile

from curator.config import Config, RepositoryConfig
from curator.contract import BadInput, CuratorError
from curator.harbor.sandbox import BuildFailed, engine, wait_for_removals
from curator.harbor.settings import read_settings
from curator.pool.digest import digest_bytes
from curator.swe.create.change import Patches, Split, check_portable, make_patches, split_change
from curator.swe.create.funnel import CandidateOutcome, Fate, Funnel
from curator.swe.create.options import Options
from curator.swe.create.output import BROKEN_BUILD, OutputFolder
from curator.swe.create.task import make_task
from curator.swe.languages import languages
from curator.swe.sources.pull_request import Dropped, PullRequest, Rejected

Progress = Callable[[CandidateOutcome], None]


def create_tasks(
    candidates: Iterable[PullRequest | Rejected],
    options: Options,
    config: Config,
    progress: Progress = lambda outcome: None,
) -> Funnel:
    """One bad candidate never stops the others."""
    languages()  # A faulty language stops the run, rather than failing each candidate.
    return _Batch(options, config, progress).run(candidates)


class _Batch:
    def __init__(self, options: Options, config: Config, progress: Progress) -> None:
        self.options, self.config, self.progress = options, config, progress
        self.output = OutputFolder(options.output)
        self.overrides = {name.lower(): each for name, each in config.repositories.items()}
        self.funnel = Funnel()
        self.started = False
        self.free_workers = threading.Semaphore(options.workers)

    def run(self, candidates: Iterable[PullRequest | Rejected]) -> Funnel:
        try:
            self._start_each(candidates)
        except CuratorError as error:
            if not self.started and not self.funnel.outcomes:
                raise
            self.funnel.stopped = error
        for _ in range(self.options.workers):
            self.free_workers.acquire()
        wait_for_removals()
        return self.funnel

    def _start_each(self, candidates: Iterable[PullRequest | Rejected]) -> None:
        seen: set[str] = set()
        attempted = 0
        for candidate in map(self._named_as_before, candidates):
            if candidate.task_id in seen:
                continue
            seen.add(candidate.task_id)
            screened = self._screen(candidate)
            if isinstance(screened, CandidateOutcome):
                self._report(screened)
            else:
                self._check_writable()
                engine()
                self.started = True
                self.free_workers.acquire()
                # A daemon, so that Ctrl-C does not wait for a build. Containers end with us.
                threading.Thread(target=self._work, args=screened, daemon=True).start()
            attempted += not (
                isinstance(screened, CandidateOutcome) and screened.fate == "filtered"
            )
            if attempted == self.options.limit:
                break

    def _named_as_before(self, pull: PullRequest | Rejected) -> PullRequest | Rejected:
        """A task that was stored under an id without its commit keeps that id."""
        if isinstance(pull, PullRequest) and not pull.name_is_unique:
            short = replace(pull, name_is_unique=True)
            for language in languages().values():
                path = self.options.output / language.folder / short.task_id / "task.toml"
                with suppress(BadInput):
                    if read_settings(path).metadata.get("merged_commit") == pull.head:
                        return short
        return pull

    def _check_writable(self) -> None:
        folder = self.options.output
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError as error:
            raise BadInput(
                f"{folder}: tasks cannot be written here ({error.strerror});"
                " make the folder writable, or name another with --output"
            ) from None

    def _report(self, outcome: CandidateOutcome) -> None:
        self.funnel.outcomes.append(outcome)
        self.progress(outcome)

    def _screen(self, pull: PullRequest | Rejected) -> CandidateOutcome | tuple[Split, Patches]:
        if isinstance(pull, Rejected):
            fate: Fate = "failed" if pull.failed else "filtered"
            return CandidateOutcome(pull.task_id, fate, pull.reason, pull.detail)
        if self._is_made(pull):
            return CandidateOutcome(pull.task_id, "kept")
        try:
            split = split_change(pull, self._overrides(pull).language)
            self._check_size(len(split.change.sources))
            check_portable(split)
            if not split.fix:
                raise Dropped("changes only tests")
            patches = make_patches(split)
            holder = self.output.fixes.setdefault(patches.patch_id, pull.task_id)
            if holder != pull.task_id:
                raise Dropped("the same fix as another candidate", holder)
        except Dropped as dropped:
            return CandidateOutcome(pull.task_id, "filtered", dropped.reason, dropped.detail)
        except Exception as error:
            return _failure(pull, error)
        earlier = self.output.earlier_drop(pull.task_id, self._inputs(pull))
        return earlier if earlier and not self.options.force else (split, patches)

    def _check_size(self, source_files: int) -> None:
        if source_files < self.options.min_source_files:
            raise Dropped("changes too few source files", str(source_files))
        if source_files > self.options.max_source_files:
            raise Dropped("changes too many source files", str(source_files))

    def _work(self, split: Split, patches: Patches) -> None:
        pull = split.change.pull
        try:
            outcome = self._attempt(split, patches)
            self._report(outcome)
            if outcome.reason:
                self.output.remember(outcome, self._inputs(pull))
        finally:
            self.free_workers.release()

    def _attempt(self, split: Split, patches: Patches) -> CandidateOutcome:
        pull = split.change.pull
        try:
            with self.output.draft(pull.task_id) as draft:
                if self._is_made(pull):
                    return CandidateOutcome(pull.task_id, "kept")
                docker, overrides = self.config.docker, self._overrides(pull)
                task = make_task(draft.parent, split, patches, self.options, docker, overrides)
                task.write(draft)
                self.output.publish(draft, split.language.folder, pull.task_id)
        except Dropped as dropped:
            return CandidateOutcome(pull.task_id, "dropped", dropped.reason, dropped.detail)
        except BuildFailed as error:
            return CandidateOutcome(pull.task_id, "dropped", BROKEN_BUILD, str(error))
        except Exception as error:
            return _failure(pull, error)
        return CandidateOutcome(pull.task_id, "created")

    def _is_made(self, pull: PullRequest) -> bool:
        return not self.options.force and self.output.has_task(pull.task_id)

    def _overrides(self, pull: PullRequest) -> RepositoryConfig:
        return self.overrides.get(pull.repository.lower(), RepositoryConfig())

    def _inputs(self, pull: PullRequest) -> str:
        inputs = (_release(), pull.base, pull.head, self.config.docker, self._overrides(pull))
        return digest_bytes(repr(inputs).encode())


@cache
def _release() -> str:
    return version("pytest-curator")


def _failure(pull: PullRequest, error: Exception) -> CandidateOutcome:
    detail = str(error) if isinstance(error, CuratorError) else repr(error)
    return CandidateOutcome(pull.task_id, "failed", "could not be run", detail)
