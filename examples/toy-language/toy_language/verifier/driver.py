"""Runs Toy's tests and reads their report. Ids are `tests/file.toy::check_name`."""

import shlex
from collections.abc import Iterator

from curator.swe.verifier.job import ChosenTests, Job
from curator.swe.verifier.reports import Result, read_junit


def prepare(job: Job) -> None:
    """Toy keeps no test inside a source file."""


def command(job: Job, choice: ChosenTests) -> str:
    files = sorted({test.partition("::")[0] for test in choice.tests}) or choice.units
    return job.command or f'python3 -I "$HELPERS/toy.py" "$REPORTS/toy.xml" {shlex.join(files)}'


def plant(job: Job) -> list[str]:
    planted = []
    for path, name in dict(test.split("::") for test in job.fail_to_pass).items():
        text = job.read(path).decode()
        twin = job.lookalike([name], text)
        job.write(path, f"{text}\n\ndef {twin}():\n    same(1, 2)\n".encode())
        planted.append(f"{path}::{twin}")
    return planted


def read(job: Job) -> Iterator[Result]:
    for report in job.report_files("*.xml"):
        yield from read_junit(report)
