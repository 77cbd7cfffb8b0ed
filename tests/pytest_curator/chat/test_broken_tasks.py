"""Each check goes red, and unlists the task, when its claim is false."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.chat import foreign
from tests.pytest_curator.projects import PAGE, failed

CLAIM_ALL = """
        for change in audit.changes:
            audit.claim(change.kind)
"""
GRADE = "\n    def grade(self, params, audit):"
DOCSTRING = '"""Any write that is not claimed here fails the episode."""\n'
ANSWER_CHECK = 'audit.require_answer("desk", said.what, params.answer, field=params.field)'
NEGATED = '"negated", "desk", params.saying(f"It is not {desk}.")'

BROKEN_FAMILIES = {
    "always passes": (
        [], GRADE + CLAIM_ALL, {"test_null", "test_random", "test_mutant-next_desk"}
    ),
    "never passes": (
        [], GRADE + CLAIM_ALL + '        audit.require("no", False, "never")\n', {"test_oracle"}
    ),
    "ignores collateral posts": (
        [(DOCSTRING, 'audit.claim("post")\n')], "", {"test_mutant-correct_plus_spam"}
    ),
    "ignores pins": ([(DOCSTRING, 'audit.claim("pin")\n')], "", {"test_mutant-stray_pin"}),
    "matches a substring": (
        [(ANSWER_CHECK, 'audit.require("desk", str(params.answer.value) in said.what, "no")')],
        "",
        {"test_mutant-negated"},
    ),
    "wants the oracle's very words": (
        [(ANSWER_CHECK, ANSWER_CHECK + '; audit.require("desk", "It is" in said.what, "no")')],
        "",
        {"test_variant-terse"},
    ),
    "wants a word that nothing shows": (
        [
            ("asker=question.user)", 'echoes=["ahoy"])'),
            (ANSWER_CHECK, ANSWER_CHECK + '; audit.require("sign", "ahoy" in said.what, "no")'),
            ('question.found, f"It is {desk}."', 'question.found, f"It is {desk}. ahoy"'),
        ],
        "",
        {"test_evidence", "test_requirements"},
    ),
    "crashes": ([(ANSWER_CHECK, "1 / 0")], "", {"test_oracle"}),
    "has a mutant whose call fails": (
        [('send("support"', 'send("suport"')], "", {"test_mutant-not_in_thread"}
    ),
    "has a mutant that fails for another reason": (
        [(NEGATED, '"negated", "desk", []')], "", {"test_mutant-negated"}
    ),
    "has a twin with the same solution": (
        [("return targets", "return targets[:1] * 20")], "", {"test_mutant-twin_1"}
    ),
    "has one prompt for a world": (
        [("return targets", "return targets[:1]")], "", {"test_mutant-twin"}
    ),
}  # fmt: skip


def test_the_page_on_writing_a_family_works_as_written(project):
    assert len(PAGE.splitlines()) < 80
    project.family()
    for line in re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines():
        program, *arguments = shlex.split(line)
        subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True)
    assert len(Path("tasks/verifiable_tasks.txt").read_text().split()) == 50


@pytest.mark.parametrize("fault", BROKEN_FAMILIES)
def test_a_family_that(fault, project):
    changes, extra, expected = BROKEN_FAMILIES[fault]
    project.family(*changes, extra=extra)
    project.generate("desk_lookup")
    (project.tasks / "verifiable_tasks.txt").write_text("desk_lookup.L3.0001\n")
    result = project.prove("-k", "not shortcut")
    assert result.ret == 1
    assert expected <= failed(result)
    assert project.listed == []


LEAKS = {
    "pinned": [
        ("scene.word(FACTS, guest=guest, desk=desk))", "f'{guest}: {desk}', pinned=not targets)"),
        ("scene.word(ASKS, guest=guest))", "scene.word(ASKS, guest=guest), pinned=not targets)"),
        ("return targets", "return targets[:2]"),
    ],
    "key_word": [
        ("scene.word(ASKS, guest=guest))", "'Urgent! ' * (len(targets) < 4) + f'{guest}?')"),
        ("return targets", "return targets[:4]"),
    ],
    "newest": [("default=10", "default=2"), ("low=8", "low=2")],
}


@pytest.mark.parametrize("feature", LEAKS)
def test_a_leaky_family_fails_its_shortcut_and_all_its_tasks_are_unlisted(feature, project):
    project.family(*LEAKS[feature])
    project.generate("desk_lookup", "post_notice")
    result = project.prove()
    assert f"test_shortcut-{feature}" in failed(result)
    assert all(name.startswith("test_shortcut") for name in failed(result))
    result.stdout.fnmatch_lines(["a prompt-blind policy passes *% of * seeds (post: *"])
    assert project.listed == ["post_notice.L1.0001"]


def test_a_shortcut_alone_withdraws_the_familys_tasks(project):
    project.family(*LEAKS["newest"])
    (project.tasks / "verifiable_tasks.txt").write_text(project.generate("desk_lookup")[0])
    assert project.prove("-x", "-k", "shortcut").ret == 1
    assert project.listed == []


def test_a_family_with_two_mutants_is_refused_at_collection(project):
    project.family((f"yield chat.Mutant({NEGATED})", "return"))
    project.generate("desk_lookup")
    result = project.prove()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    result.stdout.fnmatch_lines(["*desk_lookup.py: a family needs at least 3 mutants*"])


def test_a_family_that_cannot_be_loaded_is_named_with_its_line(project):
    project.family(("levels = ", "levels = missing + "))
    result = project.pytester.runpytest("--curriculum")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*desk_lookup.py, line 13: NameError*"])


def test_foreign_tasks_are_listed_and_the_summary_says_what_they_did_not_get(project):
    ids = [project.add(make()) for make in (foreign.channel_setup, foreign.rollup_reply)]
    result = project.prove()
    assert result.ret == 0
    assert project.listed == ids
    result.stdout.fnmatch_lines(["*another generator, with no shortcut or twin check: 1"])


def test_an_oracle_that_finds_the_wrong_post(project):
    task = foreign.thread_reply()
    task["setup"]["overlays"].append(foreign.post("product", "How much is lunch?"))
    project.add(task)
    result = project.prove()
    assert "test_oracle" in failed(result)
    result.stdout.fnmatch_lines(["*found the wrong post*lunch*root_question*kiosk*"])
    assert project.listed == []


def test_a_task_that_the_world_already_satisfies(project):
    (task_id,) = project.generate("finish_setup")

    def finish_it(task):
        params = task["grader"]["params"]
        room = {"op": "create_channel", "channel": params["channel"], "header": params["header"]}
        note = foreign.post(params["channel"], params["note"], op="pin_message")
        task["setup"]["overlays"] = [room, note]
        task.update(oracle_solution=[{"tool": "finish"}], evidence=[], twins=[])

    project.edit(task_id, finish_it)
    assert "test_null" in failed(project.prove())
    assert project.listed == []


def _out_of_reach(task):
    task["setup"]["overlays"][1]["op"] = "post_message"


@pytest.mark.parametrize(
    ("make", "damage"),
    [
        (foreign.thread_reply, lambda task: task["setup"]["overlays"].pop(1)),
        (foreign.thread_reply, _out_of_reach),
        (foreign.thread_reply, lambda task: task["oracle_solution"].pop(0)),
        (foreign.rollup_reply, lambda task: task["setup"]["overlays"].pop()),
        (foreign.channel_setup, lambda task: task.update(prompt="Set up #kiosk-plans for @yuki.")),
        (foreign.channel_setup, lambda task: task.update(prompt=task["prompt"][:-12])),
    ],
)
def test_a_foreign_task_without_its_evidence(make, damage, project):
    task = make()
    damage(task)
    project.add(task)
    assert failed(project.prove()) == {"test_evidence"}
    assert project.listed == []


@pytest.mark.parametrize("damage", ["deleted", "unread"])
def test_every_generated_task_needs_its_evidence(damage, project):
    def spoil(task):
        if damage == "unread":
            task["oracle_solution"] = [{"tool": "finish"}]
        else:
            gone = task["evidence"][-1]
            task["setup"]["overlays"] = [
                each
                for each in task["setup"]["overlays"]
                if gone not in (each.get("marker"), each.get("root_marker"))
            ]

    ids = [each for each in project.generate() if re.search(r"\.L[34]\.", each)]
    for task_id in ids:
        project.edit(task_id, spoil)
    result = project.prove("-k", "(test_evidence or test_load) and (L3 or L4)")
    result.assert_outcomes(failed=len(ids))


def test_random_agents_shrink_to_the_fewest_calls_and_repeat_themselves(project):
    project.family(
        extra=GRADE + '\n        audit.require("one_reply", audit.changes, "idle")' + CLAIM_ALL
    )
    project.generate("desk_lookup")
    # No short summary, which repeats the whole message where CI is set.
    runs = [project.prove("-k", "test_random", "-rN").stdout.str() for _ in range(2)]
    first, second = (re.findall(r"^  \w+\(.*", run, re.MULTILINE) for run in runs)
    assert len(first) == 1
    assert first == second


def test_random_agents_that_solve_a_task_honestly_are_counted(project):
    ids = project.generate("mark_message")
    result = project.prove("--curriculum-random=300")
    result.stdout.fnmatch_lines(["random sequences that did their task honestly*: [1-9]*"])
    assert project.listed == ids


def test_a_failure_shows_the_task_the_probe_its_calls_and_the_reason_but_no_stack(project):
    project.family((DOCSTRING, 'audit.claim("post")\n'))
    project.generate("desk_lookup")
    output = project.prove("-k", "correct_plus_spam").stdout
    output.fnmatch_lines(
        [
            "the near miss earned the reward",
            "task:  desk_lookup.L3.0001",
            "probe: test_mutant correct_plus_spam",
            '  send_message(channel="random", text=*) -> ok',
            "grader: reward 1, ok",
        ]
    )
    assert ".py" not in output.str()
