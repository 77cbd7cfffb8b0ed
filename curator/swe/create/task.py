"""Making one task, as a value, from a pull request that has been split."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from curator.config import DockerConfig, RepositoryConfig
from curator.harbor.folder import TaskContent, write_files
from curator.harbor.settings import TaskSettings
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.swe.change.patch import parse
from curator.swe.create.change import Patches, Split
from curator.swe.create.decoys import add_decoys, protection
from curator.swe.create.image import BUILD_SECONDS, ImageBuilder, base_record, version_tag
from curator.swe.create.lab import Lab
from curator.swe.create.measure import confirm, measure
from curator.swe.create.options import Options
from curator.swe.create.spec import grading_files, unmeasured_spec
from curator.swe.create.statement import Statement
from curator.swe.instruction import TargetTest
from curator.swe.languages import Environment, TestPlan
from curator.swe.scoring import describe_task
from curator.swe.verifier.places import PRIVATE, TREE, USER, WORK
from curator.swe.verifier.spec import Spec

CPUS = 1
AGENT_SECONDS = 3600
VERIFIER_SECONDS = 900
SOLVE = f"""#!/bin/bash
set -e
cd {TREE}
git apply --whitespace=nowarn /solution/fix.patch
"""


class Reward(NamedTuple):
    """What a task asks for, and the files of the tests/ folder that check it."""

    instruction: str
    tests: dict[str, bytes]


def make_task(
    scratch: Path,
    split: Split,
    patches: Patches,
    options: Options,
    docker: DockerConfig,
    overrides: RepositoryConfig,
) -> TaskContent:
    """`scratch` is for what the engine has to be given as a folder."""
    language, change = split.language, split.change
    plan = language.test_plan(change).run_by(overrides.test)
    base_image = docker.base_images.get(language.name)
    builder = ImageBuilder(
        scratch, base_image, docker.build_network, language.paths.ignored, version_tag(change.base)
    )
    if overrides.install is None:
        environment = language.environment(change, builder)
    else:
        environment = replace(language.toolchain(change, builder), install=overrides.install)
    context = builder.context(environment, change.base) | {"bug.patch": patches.bug}
    solution = {"fix.patch": patches.fix, "solve.sh": SOLVE.encode()}
    settings = _settings(split, environment)

    def instruct(statement: Statement, targets: Sequence[TargetTest]) -> str:
        return statement.text(targets, environment.notes, options.backend)

    with TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        write_files(folder / "environment", context)
        task = HarborTask(folder, TaskSettings.model_validate(settings))
        trials = DockerTrials(task, docker.build_network)
        instruction, tests = make_reward(
            trials, split, patches.fix, plan, options.repeats, instruct
        )

    top = change.base.read_all(path for path in change.base.paths if "/" not in path)
    changed_tests = change.head.read_all(change.tests)
    metadata = describe_task(language, instruction, list(parse(patches.fix)), changed_tests, top)
    metadata |= _provenance(split, patches) | base_record(builder.base_of(environment))
    metadata |= protection(Spec.from_json(tests["spec.json"]))
    return TaskContent(instruction, settings | {"metadata": metadata}, context, solution, tests)


def make_reward(
    trials: DockerTrials,
    split: Split,
    fix: bytes,
    plan: TestPlan,
    repeats: int,
    instruct: Callable[[Statement, Sequence[TargetTest]], str],
) -> Reward:
    """Measure the tests in the scratch task of `trials`, and settle what is graded and told."""
    statement = Statement(split)
    lab = Lab(trials, grading_files(split), fix)
    measured = measure(lab, unmeasured_spec(split, plan), plan, repeats, statement.fair)
    spec = measured.spec
    targets = [TargetTest(test, measured.failures[test]) for test in spec.fail_to_pass]
    instruction = instruct(statement.beside(spec.pass_to_pass), targets)
    unfixed = split.change.base.read_all([*split.held, *split.inline, *split.fix])
    spec = add_decoys(lab, spec, unfixed, instruction)
    tests = lab.tests | {"spec.json": confirm(lab, spec).to_json()}
    return Reward(instruction, tests)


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


def _settings(split: Split, environment: Environment) -> dict[str, Any]:
    collect = f"/bin/bash {PRIVATE}/collect.sh"
    if split.language.paths.despite_gitignore:
        collect += " --despite-gitignore"
    return {
        "artifacts": [str(WORK)],
        "metadata": {},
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
