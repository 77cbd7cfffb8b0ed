"""One grading: each stage in turn, until one refuses the agent's work.

Whatever the work brings about earns 0. A failure of the grader or the machine writes no reward,
so that it cannot pass for an earned 0.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from curator.swe.verifier import decoys, experiment, processes, suite, targets
from curator.swe.verifier.bench import GRADING_SECONDS, GradingBench
from curator.swe.verifier.clock import set_clock
from curator.swe.verifier.job import remove
from curator.swe.verifier.places import LOGS, TESTS, WORK
from curator.swe.verifier.reach import stage as reach
from curator.swe.verifier.reports import FAILED
from curator.swe.verifier.rounds import WorkRefused
from curator.swe.verifier.spec import Spec
from curator.swe.verifier.watch import OutOfTime


def check_nothing_was_carried(bench: GradingBench) -> None:
    """Rounds that are compared with each other prove nothing if one could leave a note."""
    if carried := bench.carried():
        raise WorkRefused(
            "limits", f"the tests changed {carried[0]}, which the reference leaves alone"
        )


STAGES: tuple[Callable[[GradingBench], None], ...] = (
    reach.check,
    targets.check,
    decoys.check,
    check_nothing_was_carried,
    suite.check,
)


@dataclass(frozen=True)
class Ruling:
    reward: int
    stage: str
    reason: str

    def write(self) -> None:
        _overwrite(LOGS / "verdict.json", json.dumps(asdict(self)))
        _overwrite(LOGS / "reward.txt", str(self.reward))


KILLED = Ruling(0, "limits", "the grader was killed, as when the tests take all the memory")


def main() -> None:
    spec = Spec.from_json((TESTS / "spec.json").read_bytes())
    WORK.stat()  # Work that never arrived is not the agent's doing.
    for folder in (LOGS.parent, *filter(Path.is_dir, LOGS.parent.iterdir()), TESTS):
        os.chown(folder, 0, 0)
        folder.chmod(0o700 if folder in (TESTS, LOGS) else 0o755)
    started = TESTS.stat().st_ctime_ns
    processes.adopt_orphans()
    bench = GradingBench(spec)
    KILLED.write()
    try:
        if experiment.REQUEST.exists():
            (LOGS / experiment.FINDINGS).write_bytes(experiment.conduct(bench))
        else:
            report(bench, judge(bench))
    except BaseException:
        for name in ("reward.txt", "verdict.json"):
            (LOGS / name).unlink()
        raise
    finally:
        remove_new_programs(os.get_exec_path(), started)
        set_clock("")
        LOGS.chmod(0o755)


def judge(bench: GradingBench) -> Ruling:
    try:
        for stage in STAGES:
            stage(bench)
    except WorkRefused as refusal:
        return Ruling(0, refusal.stage, refusal.reason)
    except OutOfTime:
        if bench.spent_seconds < GRADING_SECONDS / 2:
            raise TimeoutError("the machine is too busy to run the tests in time") from None
        return Ruling(0, "limits", f"the tests took {bench.spent_seconds:.0f} s in all")
    return Ruling(1, "suite", "every test that was required passed")


def report(bench: GradingBench, verdict: Ruling) -> None:
    verdict.write()
    runs = [
        {
            **asdict(run.cost),
            "planted": run.planted,
            "results": {test: result.status for test, result in run.results.items()},
        }
        for run in bench.runs
    ]
    with suppress(OSError):  # The tests may have filled the disk.
        (LOGS / "results.json").write_text(json.dumps({"runs": runs}))
        for run in bench.runs[-1:]:
            failures = [each.detail for each in run.results.values() if each.status == FAILED]
            _show("\n".join([run.log, *failures[: 0 if verdict.reward else 5]]))
        _show(f"{verdict.reason}\nreward {verdict.reward} ({verdict.stage})")


def _show(text: str) -> None:
    print(text.encode("ascii", "backslashreplace").decode(), flush=True)


def _overwrite(file: Path, line: str) -> None:
    """In place, which needs no new room on the disk."""
    file.touch()
    with file.open("r+") as stream:
        stream.write(f"{line}\n")
        stream.truncate()


def remove_new_programs(folders: list[str], since: int) -> None:
    """The harness runs commands as root after us, through a PATH that the tests can write to."""
    for folder in map(Path, folders):
        for program in folder.iterdir() if folder.is_dir() else ():
            if program.lstat().st_ctime_ns >= since:
                remove(program)
