"""Users' families are protected from stray text, and the probes for it can go red."""

import shutil
from pathlib import Path

import pytest

from curator.chat.audit import Audit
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
