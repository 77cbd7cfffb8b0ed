"""What is loaded in every pytest run. Nothing else is imported until a suite is asked for."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_curator import hookspec

if TYPE_CHECKING:
    from pytest_curator.suite import Suite

NEED_A_SUITE = {
    "--curriculum-": "--curriculum or --curriculum-dir",
    "--workspace": "--curriculum or --curriculum-dir",
    "--harbor-": "--harbor-lang, as in --harbor-lang=all",
    "--shard": "--curriculum-dir or --harbor-lang",
    "--forget-refusals": "--curriculum-dir or --harbor-lang",
}
"""Options that would do nothing, by how they begin, and what has to be given with them."""


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspec)


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("curator", "proving reinforcement-learning tasks").addoption
    option("--curriculum", action="store_true", help="Prove chat tasks.")
    option(
        "--curriculum-dir",
        action="append",
        metavar="DIR",
        help="Folder of task files and their manifest. May be repeated.",
    )
    option(
        "--curriculum-count",
        type=int,
        metavar="N",
        help="With no folder: tasks to generate in memory for each family and level (default 5).",
    )
    option("--curriculum-family", action="append", metavar="NAME", help="Generate only these.")
    option("--curriculum-hard", action="store_true", help="Generate with the hard knob settings.")
    option("--curriculum-random", type=int, metavar="N", help="Random agents a task (default 10).")
    option(
        "--workspace",
        choices=("embedded", "mattermost"),
        default="embedded",
        help="Where chat episodes are played (default embedded).",
    )
    option(
        "--harbor-lang",
        action="append",
        metavar="LANG[,LANG]",
        help="Prove these pools of Harbor tasks, or all.",
    )
    option(
        "--harbor-root",
        action="append",
        metavar="DIR",
        help="Holds the pools (default artifacts/swe_tasks). May be repeated.",
    )
    option(
        "--harbor-only",
        choices=("new", "listed"),
        help="Only tasks that are unlisted or changed, or only those in the manifest.",
    )
    option(
        "--harbor-gate",
        choices=("full", "baselines"),
        default="full",
        help="Every probe (default), or NOP and Oracle only.",
    )
    option(
        "--harbor-min-strength",
        type=float,
        metavar="X",
        help="Least share of near misses that a task's tests must catch (default 0.25, if known).",
    )
    option("--harbor-env", metavar="NAME", help="Hand the runs to Harbor, on this environment.")
    option("--shard", metavar="I/N", help="Prove only the I-th of N parts of the tasks, from 1.")
    option(
        "--forget-refusals",
        action="store_true",
        help="List what passes now, even if it was flaky or a stronger gate refused it.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Refuse to start inside a pool's task, before pytest imports a conftest.py from there."""
    for argument in early_config.known_args_namespace.file_or_dir or ["."]:
        path = Path(os.path.normpath(early_config.invocation_params.dir / argument))
        for task in (path, *path.parents):
            in_a_pool = task.parent.name.endswith("-cc") or os.path.isdir(task.parent / ".merge")  # noqa: PTH112  (any name may come)
            if in_a_pool and is_harbor_task(task):
                raise pytest.UsageError(
                    f"{task} is a Harbor task, whose tests run only in containers; "
                    "prove it from outside, with --harbor-lang"
                )


def pytest_configure(config: pytest.Config) -> None:
    if _asks_for_ours(config) or any(map(_is_id_in_a_folder, config.args)):
        from pytest_curator.arguments import take_pools_from_arguments

        take_pools_from_arguments(config, is_asked_for=_asks_for_ours(config))
    with usage_errors():
        suites = [s for each in config.hook.pytest_curator_suites(config=config) for s in each]
        _refuse_idle_options(config, any_suite=bool(suites))
        if suites:
            from pytest_curator.session import start

            start(config, suites)


def pytest_curator_suites(config: pytest.Config) -> "Iterator[Suite]":
    if _asks_for_chat(config):
        from pytest_curator.chat.suite import ChatSuite

        yield ChatSuite(config)
    if config.option.harbor_lang:
        from pytest_curator.harbor.suite import HarborSuite

        yield HarborSuite(config)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Keep pytest out of Harbor tasks, whose tests are a candidate's code and run in containers."""
    parent = collection_path.parent
    in_a_pool = parent.name.endswith("-cc") and any(parent.glob("*/task.toml"))
    return in_a_pool or is_harbor_task(collection_path) or is_harbor_task(parent) or None


@pytest.fixture
def chat_task() -> object:
    """A `curator.chat.Task`. A test that takes it runs for each task, as part of the gate."""
    pytest.skip("this check runs with --curriculum or --curriculum-dir")


@pytest.fixture
def harbor_task() -> object:
    """A loaded Harbor task. A test that takes it runs for each task, as part of the gate."""
    pytest.skip("this check runs with --harbor-lang")


@contextmanager
def usage_errors() -> Iterator[None]:
    """Show a failure of ours as a usage error, with no traceback."""
    try:
        yield
    except Exception as error:
        from curator.contract import CuratorError

        if isinstance(error, CuratorError):
            raise pytest.UsageError(str(error)) from None
        raise


def is_harbor_task(path: Path) -> bool:
    parts = ("instruction.md", "environment", "steps")
    return (path / "task.toml").is_file() and any((path / each).exists() for each in parts)


def _asks_for_chat(config: pytest.Config) -> bool:
    option = config.option
    return bool(option.curriculum or option.curriculum_dir or option.curriculum_count is not None)


def _asks_for_ours(config: pytest.Config) -> bool:
    return _asks_for_chat(config) or bool(config.option.harbor_lang)


def _is_id_in_a_folder(argument: str) -> bool:
    """Whether this is a node id that pytest cannot resolve, as no file is behind it."""
    path, separator, _ = argument.partition("::")
    return bool(separator) and not Path(path).is_file()


def _refuse_idle_options(config: pytest.Config, *, any_suite: bool) -> None:
    """An option in `addopts` is a default for later. One that was typed is meant for this run."""
    chat, harbor = _asks_for_chat(config), bool(config.option.harbor_lang)
    is_on = {"--curriculum-": chat, "--workspace": chat, "--harbor-": harbor}
    for name in (str(each).partition("=")[0] for each in config.invocation_params.args):
        for start, needed in NEED_A_SUITE.items():
            is_ours = name == start or (start.endswith("-") and name.startswith(start))
            if is_ours and not is_on.get(start, any_suite):
                raise pytest.UsageError(f"{name} proves nothing by itself: add {needed}")
