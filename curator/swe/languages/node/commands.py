"""The plan from which the driver makes the commands that run suites."""

from collections.abc import Sequence

from curator.swe.languages.node.building import build_commands
from curator.swe.languages.node.suites import PackageTests
from curator.swe.languages.protocol import Change, TestPlan


def test_plan(change: Change, suites: Sequence[PackageTests]) -> TestPlan:
    described = [
        {
            "folder": suite.package.folder,
            "runner": suite.invocation.runner,
            "options": suite.invocation.options,
            "variables": suite.invocation.variables,
            "builds": build_commands(change, suite),
            "changed": suite.changed,
            "files": suite.changed + suite.neighbours + suite.distant,
        }
        for suite in suites
    ]
    return TestPlan(
        near=[path for suite in suites for path in suite.changed + suite.neighbours],
        rest=[path for suite in suites for path in suite.distant],
        units_a_part=20,
        rebuilt=[r"/node_modules/\.(cache|vite|vitest)/", "^/tmp/", r"/\.npm/_", r"\.tsbuildinfo$"],
        # CI stops runners from watching, and from writing a snapshot that is missing.
        variables={"CI": "true"},
        settings={"suites": described},
    )
