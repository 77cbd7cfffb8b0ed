"""Chooses the Harbor tasks of a run."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pytest

from curator.config import load_config, tasks_root
from curator.contract import BadInput, CuratorError
from curator.files import unknown
from curator.harbor.bases import base_images_now
from curator.harbor.sandbox import engine, wait_for_removals
from curator.harbor.task import HarborTask
from curator.pool.decisions import Listings
from curator.pool.digest import is_litter
from curator.pool.manifest import Pool, is_task_id
from curator.pool.merging import WORK
from curator.pool.publishing import restore_replaced
from pytest_curator.harbor.audit import audit_lines
from pytest_curator.harbor.gate import HarborGate
from pytest_curator.harbor.subject import Subject
from pytest_curator.plugin import is_harbor_task
from pytest_curator.suite import Candidate, Entry, Finding, Suite
from pytest_curator.user_checks import digest_of_checks


class HarborSuite(Suite):
    name = "Harbor tasks"
    fixture = "harbor_task"

    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config)
        self._option = option = config.option
        start = config.invocation_params.dir
        if "" in (option.harbor_root or ()):
            raise BadInput("--harbor-root is empty; name the folder that holds the pools")
        given = [Path(each).expanduser() for each in option.harbor_root or [tasks_root(start)]]
        self._roots = list(dict.fromkeys(Path(os.path.normpath(start / each)) for each in given))
        words = ",".join(option.harbor_lang).split(",")
        self._languages = [word.strip() for word in words if word.strip()]
        self._is_all = "all" in map(str.lower, self._languages)
        self._build_network = load_config(start).docker.build_network
        self._gate = HarborGate(option.harbor_gate, option.harbor_min_strength)
        self.gate = self._gate.record
        self._bases_now: dict[str, str] = {}

    @cached_property
    def _pools(self) -> dict[str, Path]:
        found = [[p.name for p in sorted(root.glob("*-cc")) if p.is_dir()] for root in self._roots]
        names = sorted(set().union(*found))
        wanted = [each for language in self._languages for each in _folders(language, names)]
        if missing := [each for each in wanted if each not in names]:
            raise BadInput(f"{', '.join(map(str, self._roots))}: no folder {', '.join(missing)}")
        pools: dict[str, Path] = {}
        for number, (root, own) in enumerate(zip(self._roots, found, strict=True)):
            if not set(wanted) & set(own):
                raise BadInput(f"{root}: no pools here, such as py-cc; see --harbor-root")
            pools |= {f"{number}/{name}": root / name for name in wanted if name in own}
        return pools

    def pools(self) -> Mapping[str, Path]:
        return self._pools

    def _folder(self, entry: Entry) -> Path:
        return self._pools[entry.pool] / entry.task_id

    def plan(self) -> Sequence[Entry]:
        if self._is_all:
            for root in self._roots:
                _refuse_tasks_outside_pools(root, besides=self._roots)
        tasks = {key: _task_ids(folder) for key, folder in self._pools.items()}
        places = ", ".join(map(str, self._pools.values()))
        if not any(tasks.values()):
            raise BadInput(f"no tasks in {places}")
        entries = [entry for key, ids in tasks.items() for entry in self._chosen(key, ids)]
        if entries:
            self._require_somewhere_to_run()
        elif self._option.harbor_only == "listed":
            raise BadInput(f"--harbor-only=listed: no manifest lists a task of {places}")
        return entries

    def _chosen(self, pool: str, task_ids: Sequence[str]) -> list[Entry]:
        entries = [Entry(task_id, pool) for task_id in task_ids]
        listings = Pool(self._pools[pool]).read()
        if self._option.harbor_only == "listed":
            if entries and not Pool(self._pools[pool]).manifest.exists() and not self._is_all:
                raise BadInput(f"--harbor-only=listed: {self._pools[pool]} has no manifest")
            return [each for each in entries if each.task_id in listings.ids]
        if self._option.harbor_only == "new":
            checks = digest_of_checks(self, pool)
            return [each for each in entries if not self._is_proven(each, listings, checks)]
        return entries

    def _is_proven(self, entry: Entry, listings: Listings, checks: str) -> bool:
        """Whether a run of this gate, with these checks and base images, would tell nothing new."""
        task_id = entry.task_id
        if task_id not in listings.ids or not listings.is_proven(
            task_id, self.version(entry), dict(self.gate)
        ):
            return False
        decision = listings.decisions[task_id]
        if decision.base_image and decision.base_image not in self._bases_now:
            self._bases_now[decision.base_image] = ""
            with suppress(CuratorError):  # With no engine at hand, nothing says that it moved.
                self._bases_now[decision.base_image] = base_images_now(self._folder(entry))
        has_moved = self._bases_now.get(decision.base_image, "") not in ("", decision.base_image)
        return checks in ("", decision.checks) and not has_moved

    def _require_somewhere_to_run(self) -> None:
        """Fail once, now, in place of the same error from every item."""
        elsewhere = any("popen" not in spec for spec in getattr(self._option, "tx", None) or [])
        if self._option.collectonly or elsewhere:
            return
        if self._option.harbor_env:
            from curator.harbor.delegate import find_harbor

            find_harbor("--harbor-env")
        else:
            engine()

    def load(self, entry: Entry) -> HarborTask:
        return HarborTask.load(self._folder(entry))

    def candidates(self, entries: Sequence[Entry]) -> Iterator[Candidate]:
        for entry in entries:
            # Taken before the task is read, so that no edit in between goes unseen.
            version, folder = self.version(entry), self._folder(entry)
            task = Subject(folder, self._build_network, self._option.harbor_env)
            labels = {"pool": folder.parent.name}
            yield Candidate(entry, self._gate.probes(task), {"task": task}, labels, version)

    def summarize(self, terminal: pytest.TerminalReporter, findings: Sequence[Finding]) -> None:
        for line in audit_lines(findings):
            terminal.line(line)

    def close(self) -> None:
        wait_for_removals()


def _folders(name: str, found: list[str]) -> list[str]:
    """The pools that one word of --harbor-lang stands for."""
    if name in found:
        return [name]
    if (name := name.lower()) == "all":
        return found
    if (folder := f"{name.removesuffix('-cc')}-cc") in found or name == "chat":
        return [folder]
    from curator.swe.languages import languages

    known = {"c++": "cpp-cc"}
    for language in languages().values():
        known |= dict.fromkeys([language.name, language.folder[:-3]], language.folder)
    if name not in known:
        raise BadInput(f"--harbor-lang: {unknown('language', name, [*known, 'chat', 'all'])}")
    return [known[name]]


def _refuse_tasks_outside_pools(root: Path, besides: Sequence[Path]) -> None:
    """`all` has to mean all, so a task near the root that no run would prove is an error."""
    others = [each for each in root.glob("[!.]*/") if not each.name.endswith("-cc")]
    for folder in (each for each in others if each not in besides):
        for task in (folder, *folder.glob("[!.]*/"), *folder.glob("[!.]*/[!.]*/")):
            if is_harbor_task(task) and not (task.parent / WORK).exists():
                raise BadInput(f"{task}: a task in no pool; move it to a folder {root}/NAME-cc")


def _task_ids(pool: Path) -> list[str]:
    restore_replaced(pool)
    names = (path.name for path in pool.iterdir() if path.is_dir())
    folders = sorted(name for name in names if name[0] != "." and not is_litter(name))
    if odd := [name for name in folders if not is_task_id(name)]:
        raise BadInput(f"{pool}: {odd[0]!r} cannot be a line of a manifest; rename the folder")
    return folders
