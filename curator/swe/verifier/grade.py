"""One grading: take the agent's source, restore the tests, run them unprivileged, and judge.

A failure of the grader itself writes no reward, so that it cannot pass for an earned 0.
"""

import json
import os
import pwd
import shutil
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from .job import Job, remove
from .reports import Result, faults, worst_of_each
from .roles import role_of
from .stalls import wait_unless_stalled
from .work import DELETED, Edit, apply, read_edits

USER = "agent"
UNUSED_ID = 4243
TREE = Path("/app")
PRIVATE = Path("/opt/curator")
WORK = PRIVATE / "out/work.patch"
TESTS = Path("/tests")
LOGS = Path("/logs/verifier")
HELPERS = Path("/opt/helpers")
REPORTS = Path("/tmp/reports")


def main() -> None:
    spec = json.loads((TESTS / "spec.json").read_bytes())
    for folder, mode in ((TESTS, 0o700), (LOGS, 0o755), (LOGS.parent, 0o755)):
        os.chown(folder, 0, 0)
        folder.chmod(mode)
    inline = {path: (TESTS / "inline" / path).read_bytes() for path in spec["inline"]}
    job = Job(TREE, REPORTS, spec["fail_to_pass"], spec["pass_to_pass"], spec["settings"], inline)
    driver = import_module(f"{spec['verifier']}.driver")

    started = TESTS.stat().st_ctime_ns
    image_path = os.get_exec_path()
    take_work(job, spec)
    restore_tests(job, spec["held"])
    planted = driver.prepare(job)
    (LOGS / "reward.txt").write_text("0\n")
    idle = run_tests(spec)
    remove_new_programs(image_path, started)
    results: dict[str, Result] = {}
    try:
        results = worst_of_each(driver.read(job))
    except (ValueError, SyntaxError, TypeError, RecursionError) as error:
        print(f"the report is damaged: {error}")

    found = faults(results, job.fail_to_pass + job.pass_to_pass, planted)
    record = {"planted": planted, "idle_seconds": idle, "results": list(results.values())}
    (LOGS / "results.json").write_text(json.dumps(record))
    summary = "\n".join([*found[:20], f"reward {int(not found)}: {len(found)} faults"])
    print("\n" + summary.encode("ascii", "backslashreplace").decode())
    (LOGS / "reward.txt").write_text(f"{int(not found)}\n")


def take_work(job: Job, spec: dict[str, Any]) -> None:
    installed = set(os.fsdecode((PRIVATE / "installed").read_bytes()).split("\0"))

    def is_source(path: str) -> bool:
        if path in installed or any(f"{each}/" in installed for each in Path(path).parents):
            return False
        return role_of(path, spec["roles"]) == "source" or path in spec["open_build_files"]

    for edit in read_edits(PRIVATE / "git", WORK, is_source):
        place = job.tree / edit.path
        # Deletions come first, so a folder that is still there holds more than source.
        if place.is_symlink() or not place.is_dir():
            apply(job, edit)


def restore_tests(job: Job, held: dict[str, str]) -> None:
    for path, mode in sorted(held.items(), key=lambda each: each[1] != DELETED):
        content = b"" if mode == DELETED else (TESTS / "held" / path).read_bytes()
        apply(job, Edit(path, mode, content))


def run_tests(spec: dict[str, Any]) -> int:
    """Returns the longest time for which the tests did nothing."""
    user = pwd.getpwnam(USER)
    HELPERS.mkdir()
    for helper in TESTS.joinpath(*spec["verifier"].split(".")).glob("helpers/[!_]*"):
        shutil.copyfile(helper, HELPERS / helper.name)
        (HELPERS / helper.name).chmod(0o755)
    (HELPERS / "skip.json").write_text(json.dumps(spec["skip"]))
    REPORTS.mkdir()
    os.chown(REPORTS, user.pw_uid, user.pw_gid)
    os.environ.update(HOME=user.pw_dir, USER=USER, LOGNAME=USER)
    os.environ.update(HELPERS=str(HELPERS), REPORTS=str(REPORTS), SKIP=f"{HELPERS}/skip.json")
    for name, value in spec["variables"].items():
        os.environ[name] = os.path.expandvars(value)

    ids = [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups", "--no-new-privs"]
    command = ["/usr/bin/setpriv", *ids, "/bin/bash", "-c", spec["command"]]
    sys.stdout.flush()
    tests = subprocess.Popen(command, cwd=TREE, stdin=subprocess.DEVNULL, start_new_session=True)
    idle = wait_unless_stalled(tests, spec["stall_seconds"])
    kill_processes_of(user.pw_uid)
    return idle


def kill_processes_of(user: int) -> None:
    """With only its effective id that user's, the killer cannot be killed by them first."""
    if killer := os.fork():
        os.waitpid(killer, 0)
        return
    try:
        os.setresuid(UNUSED_ID, user, UNUSED_ID)
        os.kill(-1, signal.SIGKILL)
    finally:
        os._exit(0)


def remove_new_programs(folders: list[str], since: int) -> None:
    """The harness runs commands as root after us, through a PATH that the tests can write to."""
    for folder in map(Path, folders):
        for program in folder.iterdir() if folder.is_dir() else ():
            if program.lstat().st_ctime_ns >= since:
                remove(program)
