"""Builds the libraries beside shift.c again. It needs the `ziglang` package."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
TARGETS = {"amd64": "x86_64-linux-gnu.2.17", "arm64": "aarch64-linux-gnu.2.17"}

for architecture, target in TARGETS.items():
    compiler = [sys.executable, "-m", "ziglang", "cc", "-target", target, "-shared", "-Os", "-s"]
    subprocess.run([*compiler, "shift.c", "-o", f"shift.{architecture}"], cwd=HERE, check=True)
