"""Chooses the Harbor tasks of a run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pytest

from curator.config import load_config, tasks_root
from curator.contract import BadInput, CuratorError
from curator.files import unknown
from curator.harbor.sandbox import engine, wait_for_removals
from curator.pool.digest import digest_path
from curator.pool.manifest import Pool, is_task_id
from pytest_curator.harbor.audit import audit_lines
from pytest_curator.harbor.gate import HarborGate
from pytest_curator.harbor.subject import Subject
from pytest_curator.suite import Candidate, Entry, Finding


class HarborSuite:
    name = "Harbor tasks"

    def __init__(self, config: pytest.Config) -> None:
        self._option = option = config.option
        start = config.invocation_params.dir
        self._root = start / Path(option.harbor_root or tasks_root(start)).expanduser()
        self._build_network = load_config(start).docker.build_network
        self._gate = HarborGate(option.harbor_gate, option.harbor_min_strength)
        self.gate = self._gate.record

    def pools(self) -> Mapping[str, Path]:
        names = [name.strip().lower() for name in self._option.harbor_lang.split(",")]
        found = sorted(path.name for path in self._root.glob("*-cc") if path.is_dir())
        wanted = [each for name in names if name for each in _folders(name, found)]
        if not wanted:
            raise BadInput(f"{self._root}: no pools here, such as py-cc; see --harbor-root")
        if missing := [each for each in wanted if each not in found]:
            raise BadInput(f"{self._root}: no folder {', '.join(missing)}")
        return {each: self._root / each for each in wanted}

    def path(self, entry: Entry) -> Path:
        return self._root / entry.pool / entry.task_id

    def plan(self) -> Sequence[Entry]:
        pools = self.pools()
        tasks = {key: _task_ids(folder) for key, folder in pools.items()}
        if not any(tasks.values()):
            raise BadInput(f"no tasks in {', '.join(map(str, pools.values()))}")
        entries = [entry for key, ids in tasks.items() for entry in self._chosen(key, ids)]
        if entries:
            self._require_somewhere_to_run()
        return entries

    def _chosen(self, pool: str, task_ids: Sequence[str]) -> list[Entry]:
        entries = [Entry(task_id, pool) for task_id in task_ids]
        listings = Pool(self._root / pool).read()
        listed = [each for each in entries if each.task_id in listings.ids]
        if self._option.harbor_only == "listed":
            return listed
        if self._option.harbor_only == "new":
            proven = {
                each
                for each in listed
                if listings.is_proven(each.task_id, self._digest(each), self.gate)
            }
            return [each for each in entries if each not in proven]
        return entries

    def _require_somewhere_to_run(self) -> None:
        """One message now, in place of the same error from every item."""
        elsewhere = any("popen" not in spec for spec in getattr(self._option, "tx", None) or [])
        if self._option.collectonly or elsewhere:
            return
        if self._option.harbor_env:
            from curator.harbor.delegate import find_harbor

            find_harbor("--harbor-env")
        else:
            engine()

    def _digest(self, entry: Entry) -> str:
        with suppress(OSError, CuratorError):
            return digest_path(self.path(entry))
        return ""

    def candidates(self, entries: Sequence[Entry]) -> Iterator[Candidate]:
        for entry in entries:
            digest = self._digest(entry)
            task = Subject(self.path(entry), self._build_network, self._option.harbor_env)
            probes = self._gate.probes(task)
            yield Candidate(entry, probes, digest, {"task": task}, {"pool": entry.pool})

    def summarize(self, terminal: pytest.TerminalReporter, findings: Sequence[Finding]) -> None:
        for line in audit_lines(findings):
            terminal.line(line)

    def close(self) -> None:
        wait_for_removals()


def _folders(name: str, found: list[str]) -> list[str]:
    """The pools that one word of --harbor-lang stands for."""
    if name == "all":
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


def _task_ids(pool: Path) -> list[str]:
    folders = sorted(path.name for path in pool.iterdir() if path.is_dir() and path.name[0] != ".")
    if odd := [name for name in folders if not is_task_id(name)]:
        raise BadInput(f"{pool}: {odd[0]!r} cannot be a line of a manifest; rename the folder")
    return folders
