"""The hook that adds a kind of task, as the docs use it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("workers", [(), ("-n2",)], ids=["serial", "xdist"])
def test_the_suite_in_the_docs_lists_its_sound_tasks(pytester, workers):
    page = (ROOT / "docs/extending.md").read_text()
    pytester.makeconftest(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[1])
    riddles = pytester.mkdir("riddles")
    for name, answer in {"sound": "echo", "free": "", "long": "a very long answer"}.items():
        (riddles / f"{name}.riddle").write_text(answer)
    check = "def test_is_short(riddle): assert len(riddle.read_text()) < 10"
    (pytester.mkdir("checks") / "test_mine.py").write_text(check)
    pytester.runpytest_subprocess("--riddles", *workers).assert_outcomes(passed=4, failed=2)
    assert (riddles / "verifiable_tasks.txt").read_text() == "sound.riddle\n"
