"""Clocks and the one-line report that every benchmark prints."""

import subprocess
import sys
import time
from pathlib import Path

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
CURATOR = [str(Path(sys.executable).with_name("curator"))]


def seconds(action, repeats=1):
    """The best of `repeats` wall-clock times, since noise only ever adds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return min(times)


def run(command, **options):
    """Run a command that has to succeed: timing a failure would mean nothing."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def command_seconds(command, repeats=1, **options):
    return seconds(lambda: run(command, **options), repeats)


def ratio(name, numerator, denominator, *, at_most=None, at_least=None):
    value = numerator / denominator
    target = ""
    if at_most is not None:
        target = f"  target <= {at_most}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        target = f"  target >= {at_least}: {'met' if value >= at_least else 'MISSED'}"
    print(f"{name}: {value:.2f}x ({numerator:.4g} / {denominator:.4g}){target}", flush=True)
