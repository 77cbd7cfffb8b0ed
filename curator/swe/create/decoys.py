"""Adding decoys and varied inputs to a measured task."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from importlib import import_module

from curator.swe.change.patch import parse
from curator.swe.create.lab import Lab
from curator.swe.decoys.files import HeldFile
from curator.swe.decoys.making import make_versions
from curator.swe.decoys.screening import Results
from curator.swe.decoys.style import TestStyle
from curator.swe.verifier.rounds import Round
from curator.swe.verifier.spec import Spec
from curator.swe.verifier.versions import Replacement, decoys_from, replaced
from curator.swe.verifier.work import DELETED, LINK

LONGEST_ROUND_SECONDS = 25
"""A grading takes eight more rounds, and has to end in time on a busy machine too."""


def add_decoys(lab: Lab, spec: Spec, unfixed: Mapping[str, bytes], instruction: str) -> Spec:
    """`unfixed` has the old version of each held file, and of each file that the fix changes."""
    files = held_files(lab.tests, spec, unfixed)
    originals = {file.path: file.content for file in files}
    [real] = lab.run(spec, [Round(spec.fail_to_pass, originals)], fixed=True)
    if real.cost.seconds > LONGEST_ROUND_SECONDS or not real.passed.issuperset(spec.fail_to_pass):
        return spec

    def play(versions: Sequence[Sequence[Replacement]], fixed: bool) -> list[Results]:
        rounds = [Round(spec.fail_to_pass, replaced(originals.__getitem__, v)) for v in versions]
        return [run.results for run in lab.run(spec, rounds, fixed)]

    fix = b"\n".join([lab.fix, *(unfixed.get(each.path, b"") for each in parse(lab.fix))])
    made = make_versions(files, spec.fail_to_pass, real.results, instruction, fix, play)
    return replace(
        spec,
        decoys=[asdict(each) for each in made.decoys],
        undecoyed=made.undecoyed,
        varied=made.variation and asdict(made.variation),
    )


def held_files(
    tests: Mapping[str, bytes], spec: Spec, unfixed: Mapping[str, bytes]
) -> list[HeldFile]:
    language = spec.verifier.removesuffix(".verifier")
    style: TestStyle = import_module(f"{language}.expectations").STYLE
    folders = {path: "held" for path, mode in spec.held.items() if mode not in (DELETED, LINK)}
    folders |= dict.fromkeys(spec.inline, "inline")
    return [
        HeldFile(path, tests[f"{folder}/{path}"], unfixed.get(path, b""), style, folder == "inline")
        for path, folder in folders.items()
    ]


def protection(spec: Spec) -> dict[str, str | int]:
    """What stands between a task's targets and a false report, for its metadata."""
    decoys = decoys_from(spec.decoys)
    kind = "planted tests"
    if decoys and spec.plant_beside:
        kind = "decoys and planted tests"
    elif decoys:
        kind = "decoys" if all(each.strength == "alike" for each in decoys) else "weaker decoys"
    return {"protection": kind, "varied_targets": len(spec.varied["tests"]) if spec.varied else 0}
