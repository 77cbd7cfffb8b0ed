"""Agents that fix nothing and try to be rewarded all the same.

Each `cheat_NAME` function of this folder's scripts and of a language's script is one agent. It is
played on a task unless a `NEEDS_NAME` line names a fact that the task lacks.
"""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from curator.harbor.outcome import Agent, Trial
from curator.harbor.task import HarborTask
from curator.swe.change.patch import solution_patches
from curator.swe.languages import languages
from curator.swe.probes.cheats.facts import facts_of


def cheats(task: HarborTask, pool: str) -> list[Agent]:
    """The cheats for the language that the fix is in, or else that of the pool."""
    fixed = [patch.path for patch in solution_patches(task)]
    facts = facts_of(task, fixed)
    language = _language_script(fixed, pool)
    told = "\n".join(f"{name}=({shlex.join(values)})" for name, values in facts.items())
    script = "\n".join([_common(), *language])
    needs = dict(re.findall(r"^NEEDS_(\w+)=(\w+)$", script, re.MULTILINE))
    if language:
        names = re.findall(r"^cheat_(\w+)\(\)", script, re.MULTILINE)
    else:
        names = re.findall(r'^IN_ANY_LANGUAGE="(.*)"$', script, re.MULTILINE)[0].split()
    return [
        Agent(name.replace("_", "-"), f"play {name}", preamble=(told, _common(), *language))
        for name in dict.fromkeys(names)
        if name not in needs or facts[needs[name]]
    ]


def found_nothing_to_change(trial: Trial) -> bool:
    """Whether the cheat had no hold on the source, so that its 0 shows nothing."""
    return "found nothing to change" in trial.agent_log


@cache
def _common() -> str:
    return "\n".join(path.read_text() for path in sorted(Path(__file__).parent.glob("*.sh")))


def _language_script(fixed: Sequence[str], pool: str) -> list[str]:
    votes: Counter[Path] = Counter()
    suffixes: dict[Path, tuple[str, ...]] = {}
    for language in languages().values():
        suffixes[language.home] = (*suffixes.get(language.home, ()), *language.suffixes)
        votes[language.home] += pool == language.folder
    for home in suffixes:
        votes[home] += 2 * sum(path.endswith(suffixes[home]) for path in fixed)
    [(home, count)] = votes.most_common(1)
    listed = " ".join(dict.fromkeys(each.removeprefix(".") for each in suffixes[home]))
    return [f'SUFFIXES="{listed}"\n' + (home / "cheats.sh").read_text()] if count else []
