"""Small git repositories with merged pull requests, and tasks made from them."""

import os
import subprocess
import textwrap
from typing import NamedTuple

from curator.config import Config
from curator.harbor.task import HarborTask
from curator.harbor.trial import DockerTrials
from curator.swe.create import Options, create_tasks
from curator.swe.languages import languages
from curator.swe.sources.history import merged_pull_requests
from tests.harbor.tasks import BASE_IMAGE

# Fixed dates give the same commits and pins on every run, so the engine's cache serves them.
DATE = "2026-01-15T12:00:00Z"
BUILD_NETWORK = "host"


class Link(NamedTuple):
    target: str


class Executable(NamedTuple):
    content: str


class Repo:
    """Files are given as {path: text, bytes, Link, Executable or None to delete}."""

    def __init__(self, folder, files, origin="https://github.com/acme/calc.git"):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")
        if origin:
            self.git("remote", "add", "origin", origin)
        self.commit("Start", files)

    def git(self, *arguments, stdin=None):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        for who in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{who}_NAME": "a", f"GIT_{who}_EMAIL": "a@localhost"}
            env[f"GIT_{who}_DATE"] = DATE
        command = ["git", "-C", str(self.folder), *arguments]
        return subprocess.check_output(command, env=env, input=stdin).decode().strip()

    def commit(self, message, files):
        for name, content in files.items():
            path = self.folder / name
            path.unlink(missing_ok=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Link):
                path.symlink_to(content.target)
            elif isinstance(content, Executable):
                path.write_text(content.content)
                path.chmod(0o755)
            elif isinstance(content, bytes):
                path.write_bytes(content)
            elif content is not None:
                path.write_bytes(textwrap.dedent(content).lstrip("\n").encode())
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def squash(self, number, title, files, body=""):
        return self.commit(f"{title} (#{number})\n\n{body}", files)

    def merge(self, number, title, files, body=""):
        self.git("switch", "--quiet", "--create", f"pull-{number}")
        self.commit(f"{title}\n\n{body}", files)
        self.git("switch", "--quiet", "main")
        message = f"Merge pull request #{number} from someone/pull-{number}\n\n{title}"
        self.git("merge", "--quiet", "--no-ff", "--message", message, f"pull-{number}")
        return self.git("rev-parse", "HEAD")

    def pull(self, number):
        return next(merged_pull_requests(self.folder, [number]))


def settings(**more):
    """What config.yaml holds for the base images that docker/base-images.sh makes."""
    images = {name: f"curator-base/{name}:latest" for name in languages()} | {"python": BASE_IMAGE}
    return {"docker": {"build_network": BUILD_NETWORK, "base_images": images}, **more}


def create(repo, output, numbers=(), repositories=None, **options):
    """The funnel of one run."""
    config = Config.model_validate(settings(repositories=repositories or {}))
    candidates = merged_pull_requests(repo.folder, numbers)
    return create_tasks(candidates, Options(output, **{"repeats": 2, **options}), config)


def create_task(repo, output, number, **options):
    """The folder of one pull request's task, which has to be made."""
    [outcome] = create(repo, output, [number], **options).outcomes
    assert outcome.fate == "created", f"{outcome.reason}\n{outcome.detail}"
    return next(output.glob(f"*-cc/{outcome.task_id}"))


def trials(task):
    return DockerTrials(HarborTask.load(task), BUILD_NETWORK)


CALC = {
    "pyproject.toml": """
        [build-system]
        requires = ["flit_core"]
        build-backend = "flit_core.buildapi"

        [project]
        name = "calc"
        version = "1.0"
        description = "Sums."
    """,
    "src/calc/__init__.py": """
        def clamp(value, low, high):
            return max(low, value)


        def mean(values):
            return sum(values) / len(values)
    """,
    "tests/test_clamp.py": """
        from calc import clamp


        def test_clamp_raises_a_low_value():
            assert clamp(-1, 0, 9) == 0
    """,
    "tests/test_mean.py": """
        from calc import mean


        def test_mean_of_two_values():
            assert mean([1, 3]) == 2
    """,
}
CLAMP_FIX = {
    "src/calc/__init__.py": CALC["src/calc/__init__.py"].replace(
        "max(low, value)", "min(high, max(low, value))"
    ),
    "tests/test_clamp.py": CALC["tests/test_clamp.py"].rstrip()
    + """


        def test_clamp_lowers_a_high_value():
            assert clamp(12, 0, 9) == 9
    """,
}
CLAMP_TITLE = "Make clamp respect its upper bound"
CLAMP_BODY = (
    "When the value is above the range, `clamp` returns it unchanged: `clamp(15, 0, 10)` gives 15."
    " It should give the upper bound instead, as it already gives the lower bound for a value"
    " below the range. Values inside the range must come back as they are."
)


def calc_repo(folder):
    """A Python package whose pull request 1 makes a sound task."""
    repo = Repo(folder, CALC)
    repo.merge(1, CLAMP_TITLE, CLAMP_FIX, CLAMP_BODY)
    return repo
