"""A user's folder, in which the suite is run on tasks and families that are broken on purpose."""

import json
import re
from pathlib import Path

from typer.testing import CliRunner

# Imported here, since pytester forgets whatever a run imports.
import pytest_curator.arguments
import pytest_curator.chat.suite
import pytest_curator.session  # noqa: F401
from curator.chat.authoring.generation import plan_recipes
from curator.chat.tasks.curriculum import write_tasks
from curator.cli import build_app

PAGE = (Path(__file__).parents[2] / "docs/writing-a-family.md").read_text()
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]


class Project:
    def __init__(self, pytester):
        self.pytester = pytester
        self.tasks = pytester.mkdir("my tâsks")

    def family(self, *changes, extra=""):
        """The docs' example, with each (old, new) replaced and `extra` added to its class."""
        source = EXAMPLE
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        path = self.pytester.path / "families/desk_lookup.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(source + extra)

    def generate(self, *families, count=1):
        recipes = plan_recipes(families)
        write_tasks(
            self.tasks, [(each, n + 1) for each in recipes for n in range(count)], force=True
        )
        return sorted(path.stem for path in self.tasks.glob("*.L?.*.json"))

    def add(self, task):
        (self.tasks / f"{task['task_id']}.json").write_text(json.dumps(task))
        return task["task_id"]

    def edit(self, task_id, change):
        task = json.loads((self.tasks / f"{task_id}.json").read_text())
        change(task)
        self.add(task)

    def prove(self, *options):
        parallel = any(option.startswith(("-n", "--tx")) for option in options)
        run = self.pytester.runpytest_subprocess if parallel else self.pytester.runpytest
        return run("-q", "--curriculum", f"--curriculum-dir={self.tasks}", *options)

    @property
    def listed(self):
        manifest = self.tasks / "verifiable_tasks.txt"
        return manifest.read_text().splitlines() if manifest.exists() else []


def run_curator(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


def failed(result):
    """The failed items, as `test_name` or `test_name-probe`."""
    found = re.findall(r"^FAILED .+?::(\w+)\[[^]-]+(-[^]]+)?\]", result.stdout.str(), re.MULTILINE)
    return {check + probe for check, probe in found}
