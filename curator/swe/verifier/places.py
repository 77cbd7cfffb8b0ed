"""Who and where things are in a task's container."""

from pathlib import Path

USER = "agent"
TREE = Path("/app")
PRIVATE = Path("/opt/curator")
WORK = PRIVATE / "out/work.patch"
TESTS = Path("/tests")
LOGS = Path("/logs/verifier")
HELPERS = Path("/opt/helpers")
REPORTS = Path("/tmp/reports")
