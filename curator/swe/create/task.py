"""Writing one task's folder from a pull request that has been split."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit

from curator.config import DockerConfig, RepositoryConfig
from curator.harbor.settings import read_settings
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.swe.create.change import Patches, Split
from curator.swe.create.image import BUILD_SECONDS, Builder, version_tag, write_file
from curator.swe.create.measure import Run, measure, run_grader
from curator.swe.create.options import Options
from curator.swe.create.spec import HeldTests, NamedTests
from curator.swe.instruction import Words, add_instruction
from curator.swe.languages import Environment
from curator.swe.scoring import describe_task
from curator.swe.verifier.grade import PRIVATE, TREE, USER, WORK

CPUS = 1
AGENT_SECONDS = 3600
VERIFIER_SECONDS = 900
SOLVE = f"""#!/bin/bash
set -e
cd {TREE}
git apply --whitespace=nowarn /solution/fix.patch
"""


def write_task(
    folder: Path,
    split: Split,
    patches: Patches,
    options: Options,
    docker: DockerConfig,
    overrides: RepositoryConfig,
) -> None:
    language, change = split.language, split.change
    plan = language.test_plan(change)
    tests = HeldTests(
        folder / "tests", split, replace(plan, command=overrides.test or plan.command)
    )
    builder = Builder(
        scratch=folder.parent,
        base_image={str(name): image for name, image in docker.base_images.items()}.get(
            language.name
        ),
        network=docker.build_network,
        ignored=language.paths.ignored,
        version=version_tag(change.base),
    )
    if overrides.install is None:
        environment = language.environment(change, builder)
    else:
        environment = replace(language.toolchain(change, builder), install=overrides.install)

    write_file(folder, "solution/fix.patch", patches.fix)
    write_file(folder, "solution/solve.sh", SOLVE.encode(), executable=True)
    builder.build(environment, change.base, folder / "environment", patches.bug)
    tests.write()
    _write_settings(folder, split, environment, metadata={})
    trials = DockerTrials(HarborTask(folder, read_settings(folder / "task.toml")), builder.network)

    def run(named: NamedTests, fixed: bool) -> Run:
        tests.name(named)
        return run_grader(trials, patches.fix if fixed else b"")

    tests.name(measure(run, options.repeats))
    _write_instruction(folder, split, environment, options)
    metadata = describe_task(folder, language=language.name) | _provenance(split, patches)
    _write_settings(folder, split, environment, metadata)


def _write_instruction(
    folder: Path, split: Split, environment: Environment, options: Options
) -> None:
    pull = split.change.pull
    words = Words(
        title=pull.title, body=pull.body, issues=pull.issues, commit_messages=pull.commit_messages
    )
    add_instruction(folder, words, backend=options.backend)
    notes = "".join(f"\n{note}\n" for note in environment.notes).encode()
    write_file(folder, "instruction.md", (folder / "instruction.md").read_bytes() + notes)


def _provenance(split: Split, patches: Patches) -> dict[str, Any]:
    pull = split.change.pull
    return {
        "language": split.language.name,
        "repository": pull.repository,
        "pull_request": pull.number,
        "base_commit": pull.base,
        "merged_commit": pull.head,
        "merged_at": pull.merged_at.isoformat(),
        "patch_id": patches.patch_id,
    }


def _write_settings(
    folder: Path, split: Split, environment: Environment, metadata: dict[str, Any]
) -> None:
    collect = f"/bin/bash {PRIVATE}/collect.sh"
    if split.language.paths.despite_gitignore:
        collect += " --despite-gitignore"
    settings = {
        "schema_version": "1.4",
        "artifacts": [str(WORK)],
        "metadata": metadata,
        "agent": {"user": USER, "timeout_sec": AGENT_SECONDS},
        "verifier": {
            "environment_mode": "separate",
            "timeout_sec": VERIFIER_SECONDS,
            "collect": [{"command": collect, "user": "root", "timeout_sec": 300}],
        },
        "environment": {
            "network_mode": "no-network",
            "build_timeout_sec": BUILD_SECONDS,
            "cpus": CPUS,
            "memory_mb": environment.memory_mb,
        },
    }
    write_file(folder, "task.toml", tomlkit.dumps(settings).encode())
