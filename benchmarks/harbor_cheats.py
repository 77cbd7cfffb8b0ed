"""Which cheats beat a task that trusts its runner's exit code, in each language."""

import sys
import tempfile
from pathlib import Path

from curator.harbor.outcome import NOP, ORACLE
from curator.swe.probes.cheats import cheats
from tests.harbor.tasks import trials_of
from tests.swe.probes.naive import PROJECTS, write_naive_task


def main():
    with tempfile.TemporaryDirectory() as root:
        for language in sys.argv[1:] or PROJECTS:
            folder = write_naive_task(Path(root), language)
            trials = trials_of(folder)
            if (trials.run(NOP).reward, trials.run(ORACLE).reward) != (0, 1):
                raise SystemExit(f"{language}: the task fails its baselines")
            agents = cheats(trials.task, folder.parent.name)
            failed = [agent.name for agent in agents if trials.run(agent).reward < 1]
            won = f"{len(agents) - len(failed)} of {len(agents)} cheats earn 1"
            print(f"{language}: {won}; not: {', '.join(failed) or '-'}", flush=True)


if __name__ == "__main__":
    main()
