"""What the plugin costs a run that does not use it, and how quickly the command starts."""

import tempfile
from pathlib import Path

from benchmarks.timing import CURATOR, PYTEST, command_seconds, ratio

ROUNDS = 30

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test_empty.py").write_text("def test_empty():\n    pass\n")
        commands = (PYTEST, [*PYTEST, "-p", "no:curator"], [*CURATOR, "--help"])
        # In turns, so that a change in the machine's load falls on all three.
        rounds = [[command_seconds(each, cwd=folder) for each in commands] for _ in range(ROUNDS)]
        installed, without, usage = map(min, zip(*rounds, strict=True))
    ratio("empty pytest run, with the plugin / without", installed, without, at_most=1.05)
    ratio("curator --help / empty pytest run", usage, without, at_most=1)
