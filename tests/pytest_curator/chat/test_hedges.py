"""A family that pays one reply under two keys is not listed, however it reads the reply."""

import pytest

from tests.pytest_curator.projects import failed

READ = 'audit.require_answer("desk", said.what, params.answer, field=params.field)'
IMPORT = ("from curator", "import re\nfrom curator")
FIGURES = r're.findall(r"\d+", said.what)'
NAMES = (
    ("scene.rng.sample(range(100, 999), count)", "scene.rng.sample(chat.TEAMS, count)"),
    ('type="number"', 'type="text"'),
    ('kind="number"', 'kind="text", choices=chat.TEAMS'),
    ("desk + 1", "desk * 2"),
)


def reading(test):
    return READ, f'key = str(params.answer.value); audit.require("desk", {test}, "no")'


@pytest.mark.parametrize(
    "changes",
    [
        [reading("key in said.what")],
        [reading("key in said.what"), *NAMES],
        [IMPORT, reading(f'key in {FIGURES} and not re.search("not|,| or ", said.what)')],
        [IMPORT, reading(f'[key] == {FIGURES} or "including" in said.what and key in {FIGURES}')],
    ],
    ids=["a substring", "a substring of a name", "no lists or denials", "parts of a total"],
)
def test_a_lenient_reader_is_caught(changes, project):
    project.family(*changes)
    project.generate("desk_lookup")
    result = project.prove("-k", "test_one_answer", "--curriculum-random=0")
    assert failed(result) == {"test_one_answer"}
    result.stdout.fnmatch_lines(["* is paid whether the answer is * or *"])


def test_composed_replies_find_what_the_plainest_do_not_and_repeat_themselves(project):
    test = f'[key] == {FIGURES} or ";" in said.what and key in {FIGURES}'
    project.family(IMPORT, reading(test))
    project.generate("desk_lookup")
    assert not failed(project.prove("-k", "test_one_answer", "--curriculum-random=0"))
    runs = [project.prove("-k", "test_one_answer", "--curriculum-random=100") for _ in range(2)]
    first, second = ([line for line in run.outlines if "is paid" in line] for run in runs)
    assert first and first == second


def test_a_reader_that_takes_one_value_passes(project):
    project.family(IMPORT, reading(f"[key] == {FIGURES}[-1:]"))
    project.generate("desk_lookup")
    project.prove("-k", "test_one_answer", "--curriculum-random=100").assert_outcomes(passed=1)
