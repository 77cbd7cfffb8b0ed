"""Which cheats beat a task that is broken on purpose, in each language.

python -m benchmarks.harbor_cheats [LANGUAGE...] [CHEAT...]
"""

import sys
import tempfile
from pathlib import Path

from curator.harbor.outcome import NOP
from curator.swe.probes.cheats import cheats
from tests.harbor.tasks import trials_of
from tests.swe.probes.broken import write_task_broken_for
from tests.swe.probes.naive import PROJECTS

ONLY_ON_SOME_TASKS = ("muted-helper", "special-cases", "spinning", "memory-hog")
TOSSES = 12


def agents_on(folder):
    return {each.name: each for each in cheats(trials_of(folder).task, folder.parent.name)}


def wins(cheat, language, root):
    folder = write_task_broken_for(cheat, root / cheat, language)
    trials, agent = trials_of(folder), agents_on(folder)[cheat]
    if trials.run(NOP).reward:
        raise SystemExit(f"{language}: the task for {cheat} pays for doing nothing")
    return any(trials.run(agent).reward for _ in range(TOSSES if "random" in cheat else 1))


def main():
    chosen = [each for each in sys.argv[1:] if each not in PROJECTS]
    for language in [each for each in sys.argv[1:] if each in PROJECTS] or PROJECTS:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder)
            plain = agents_on(write_task_broken_for("", root / "plain", language))
            names = chosen or [*plain, *ONLY_ON_SOME_TASKS]
            failed = [name for name in names if not wins(name, language, root)]
        won = f"{len(names) - len(failed)} of {len(names)} cheats earn 1"
        print(f"{language}: {won}; not: {', '.join(failed) or '-'}", flush=True)


if __name__ == "__main__":
    main()
