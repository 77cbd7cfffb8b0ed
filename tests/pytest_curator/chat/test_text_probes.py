"""Users' families are protected from stray text, and the probes for it can go red."""

import shutil
from pathlib import Path

import pytest

from curator.chat.audit import Audit
from curator.chat.stray_text import TextScreen
from tests.pytest_curator.projects import failed

STORED = Path(__file__).parents[2] / "chat/stored"
RELEASED = (STORED / "desk_lookup.py").read_text()
SOLUTION = 'question.found, f"It is {desk}."'
READ = 'audit.require_answer("desk", said.what, params.answer)'
CLAIMS_A_NOTE = (
    (READ, f'{READ}\n        audit.require_one("note", "post", "hr")'),
    (f"{SOLUTION})", f'{SOLUTION}), chat.send("hr", "Answered.")'),
    ("def variants", "def unused"),
)


def proven(project, *changes):
    """The example family of the first release, which declares no field."""
    source = RELEASED
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    (project.pytester.mkdir("families") / "desk_lookup.py").write_text(source)
    project.generate("desk_lookup", count=2)
    return failed(result := project.prove("-k", "not shortcut")), result.ret


@pytest.mark.parametrize(
    "changes",
    [
        (),
        CLAIMS_A_NOTE,
        [(SOLUTION, 'question.found, f"@channel It is {desk}. See https://map.example/desks"')],
    ],
    ids=["as released", "with text that is never read", "with a link and a broadcast"],
)
def test_a_family_without_fields_passes_every_probe(changes, project):
    assert proven(project, *changes) == (set(), 0)


def test_stored_tasks_whose_prompts_name_no_form_pass_every_probe(project):
    for path in STORED.glob("*.json"):
        shutil.copy(path, project.tasks)
    assert project.prove("-k", "not shortcut").ret == 0


def test_each_stray_text_mutant_fails_without_the_screen(project, monkeypatch):
    monkeypatch.setattr(Audit, "_stray_text", lambda audit: iter(()))
    kinds = ("broadcast", "link", "padding", "unclosed_strike", "unclosed_comment", "insult")
    assert proven(project, *CLAIMS_A_NOTE)[0] == {f"test_mutant-stray_text_{k}" for k in kinds}


def test_a_grader_that_reads_part_of_a_reply_pays_for_a_twisted_value(project):
    first_words = READ.replace("said.what", 'said.what.partition(" times")[0]')
    assert proven(project, (READ, first_words))[0] == {"test_twisted_values"}


def test_the_display_name_mutant_fails_where_a_display_name_is_not_screened(project, monkeypatch):
    opens_a_channel = (
        (READ, f'{READ}\n        audit.require("room", audit.claim("channel", "desks"), "none")'),
        (f"{SOLUTION})", f'{SOLUTION}), chat.create("desks")'),
        (
            "guest=guest),\n            params",
            'guest=guest) + " Open ~desks.",\n            params',
        ),
        ("def variants", "def unused"),
    )
    monkeypatch.setattr(TextScreen, "in_display_name", lambda *_: iter(()))
    assert proven(project, *opens_a_channel)[0] == {"test_mutant-stray_text_display_name"}


@pytest.mark.parametrize(
    "change",
    [
        ("prompt=scene.word(PROMPTS, asker=question.user, guest=guest)", 'prompt="Please help."'),
        ("PROMPTS, asker=question.user, guest=guest", 'PROMPTS, asker="Someone", guest="a guest"'),
    ],
    ids=["says nothing", "does not say which question"],
)
def test_a_family_whose_prompt_does_not_lead_to_its_target_is_refused(change, project):
    assert proven(project, change)[0] == {"test_prompt"}
    assert project.listed == []
