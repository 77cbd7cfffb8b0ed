"""Upgrading one task: a copy of it is changed, and then takes its place."""

import shutil
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from curator.contract import CouldNotRun
from curator.files import read_text
from curator.harbor.folder import write_files
from curator.harbor.sandbox.images import base_names
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.pool.digest import digest_path
from curator.pool.publishing import drafting, publish
from curator.swe.create.change import Patches, make_patches
from curator.swe.create.decoys import protection
from curator.swe.create.image import base_record
from curator.swe.create.statement import Statement
from curator.swe.create.task import Reward, make_reward
from curator.swe.instruction import TargetTest
from curator.swe.upgrade.environment import environment_changes
from curator.swe.upgrade.instruction import StoredInstruction
from curator.swe.upgrade.stored import OutdatedTask, read_stored
from curator.swe.verifier.spec import Spec

BACKUPS = ".upgraded"
REMOVED = ("tests/verifier", "tests/inline")


@dataclass(frozen=True)
class UpgradeOptions:
    repeats: int = 3
    workers: int = 2
    rewrite_instructions: bool = False
    build_network: str | None = None


def upgrade_task(folder: Path, options: UpgradeOptions) -> list[str]:
    """Returns what the user should know of the change."""
    before = digest_path(folder)
    with drafting(folder.parent) as scratch, read_stored(folder) as stored:
        instruction = StoredInstruction(
            read_text(folder / "instruction.md"), options.rewrite_instructions
        )
        patches = make_patches(stored.split)
        environment = environment_changes(stored, scratch)
        shutil.copytree(folder / "environment", scratch / "lab/environment")
        write_files(scratch / "lab/environment", environment)
        reward = _measured(scratch / "lab", stored, instruction, patches.fix, options)
        files = {
            "task.toml": _settings(folder, patches, reward).encode(),
            "instruction.md": reward.instruction.encode(),
            "solution/fix.patch": patches.fix,
            **{f"environment/{name}": content for name, content in environment.items()},
            **{f"tests/{path}": content for path, content in reward.tests.items()},
        }
        changed = {path: files[path] for path in files if not _holds(folder / path, files[path])}

        draft = Path(shutil.copytree(folder, scratch / "task", symlinks=True))
        for path in REMOVED:
            shutil.rmtree(draft / path, ignore_errors=True)
        changed |= {path: files[path] for path in files if not (draft / path).exists()}
        for path in changed:
            # Writing to a link would change the file that it leads to.
            (draft / path).unlink(missing_ok=True)
        write_files(draft, changed)
        if digest_path(folder) != before:
            raise CouldNotRun(f"{folder}: was changed during its upgrade; run the command again")
        _back_up(folder, [*REMOVED, *changed], scratch)
        publish(folder.parent, {folder.name: draft})
    return [f"struck from the instruction, as the gate refuses it: {e}" for e in instruction.struck]


def _measured(
    lab: Path,
    stored: OutdatedTask,
    instruction: StoredInstruction,
    fix: bytes,
    options: UpgradeOptions,
) -> Reward:
    """In the task's own environment, so that its dependencies stay as they were pinned."""
    split = stored.split
    trials = DockerTrials(HarborTask(lab, stored.task.settings), options.build_network)
    plan = split.language.test_plan(split.change).run_by(stored.own_command)

    def instruct(statement: Statement, targets: Sequence[TargetTest]) -> str:
        return instruction.updated(statement.evidence, targets, split.opened)

    return make_reward(trials, split, fix, plan, options.repeats, instruct)


def _settings(folder: Path, patches: Patches, reward: Reward) -> str:
    """The user's task.toml, comments and all, with the facts that a new task records."""
    settings = tomlkit.parse(read_text(folder / "task.toml"))
    facts = {"patch_id": patches.patch_id, **protection(Spec.from_json(reward.tests["spec.json"]))}
    for name in base_names(folder / "environment/Dockerfile")[-1:]:
        facts |= base_record(name)
    settings.setdefault("metadata", {}).update(facts)
    return tomlkit.dumps(settings)


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _back_up(folder: Path, paths: Sequence[str], scratch: Path) -> None:
    """Keep the earlier version of all that changes, in case the user had edited it."""
    with tarfile.open(scratch / "backup", "w:gz") as archive:
        for path in sorted(paths):
            if (folder / path).exists():
                archive.add(folder / path, f"{folder.name}/{path}")
    (folder.parent / BACKUPS).mkdir(exist_ok=True)
    (scratch / "backup").replace(folder.parent / BACKUPS / f"{folder.name}.tar.gz")
