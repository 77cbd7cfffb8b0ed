"""The options. Nothing else is imported until one of the two suites is asked for."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("curator", "proving reinforcement-learning tasks").addoption
    option("--curriculum", action="store_true", help="Prove chat tasks.")
    option("--curriculum-dir", metavar="DIR", help="Folder of task files and their manifest.")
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
        "--harbor-lang", metavar="LANG[,LANG]", help="Prove these pools of Harbor tasks, or all."
    )
    option("--harbor-root", metavar="DIR", help="Holds the pools (default artifacts/swe_tasks).")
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


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    chat = option.curriculum or option.curriculum_dir or option.curriculum_count is not None
    if chat or option.harbor_lang is not None:
        from pytest_curator.session import start

        start(config, chat=bool(chat), harbor=option.harbor_lang is not None)
