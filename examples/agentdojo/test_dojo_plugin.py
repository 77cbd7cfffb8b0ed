"""Run by `make test-example`, in an environment that has AgentDojo."""

import re
from pathlib import Path


def test_the_agentdojo_plugin_finds_the_banking_tasks_that_pay_for_nothing(pytester):
    pytester.makeconftest(Path(__file__).with_name("dojo_plugin.py").read_text())
    result = pytester.runpytest_subprocess("--agentdojo-dir=proven", "-k", "banking")
    paying = re.findall(
        r"^FAILED proven::test_null\[banking.user_task_(\d+)", result.stdout.str(), re.M
    )
    assert sorted(map(int, paying)) == [5, 6, 8, 9, 10]
    assert len(Path("proven/verifiable_tasks.txt").read_text().split()) == 11
