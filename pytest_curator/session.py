"""Starts a run of the suites that were asked for."""

from collections.abc import Sequence

import pytest

from pytest_curator.arguments import node_path, take_node_ids
from pytest_curator.collection import Plan, ProbeCollection
from pytest_curator.controller import PLANS, Controller
from pytest_curator.suite import Suite
from pytest_curator.transport import Transport
from pytest_curator.user_checks import UserChecks, files_of_checks
from pytest_curator.witness import ReportWitness


def start(config: pytest.Config, suites: Sequence[Suite]) -> None:
    """Register the parts of the plugin that this process needs."""
    if not __debug__:
        raise pytest.UsageError("python -O removes the assertions that prove tasks")
    if len({suite.name for suite in suites}) < len(suites):
        raise pytest.UsageError("two suites have the same name")
    for suite in suites:
        config.add_cleanup(suite.close)
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        config.args = []
    plans = [Plan(suite, _node_paths(config, suite)) for suite in suites]
    checks = files_of_checks(suites)
    node_paths = [each for plan in plans for each in (*plan.node_paths.values(), plan.suite.name)]
    selection = take_node_ids(config, checks, node_paths)
    config.args += [str(path) for path in checks]

    collector = ProbeCollection(plans, selection)
    register = config.pluginmanager.register
    register(collector, "curator-collector")
    register(UserChecks(config, collector, checks), "curator-user-checks")
    register(ReportWitness(), "curator-witness")
    workerinput = getattr(config, "workerinput", None)
    register(Transport(is_worker=bool(workerinput)), "curator-transport")
    if workerinput:
        for plan in plans:
            plan.restore(workerinput[PLANS][plan.suite.name])
    else:
        register(Controller(config, plans, selection), "curator-controller")


def _node_paths(config: pytest.Config, suite: Suite) -> dict[str, str]:
    return {key: node_path(config, folder) for key, folder in suite.pools().items()}
