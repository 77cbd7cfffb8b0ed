import json

import jsonschema
import pytest
from typer.testing import CliRunner

from curator import BadInput, load_task
from curator.chat import Stage, Task
from curator.chat.authoring.generation import plan_recipes
from curator.chat.tasks.stage import MAX_TASK_BYTES
from curator.cli import build_app
from curator.pool.digest import digest_bytes
from tests.chat import foreign


def saved(tmp_path, content):
    path = tmp_path / "tâche one.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def test_the_schema_accepts_every_family_and_the_foreign_format_and_refuses_a_bad_task():
    schema = json.loads(CliRunner().invoke(build_app(), ["schema"]).output)
    validator = jsonschema.Draft202012Validator(schema)
    generated = [json.loads(recipe.generate(1).to_json()) for recipe in plan_recipes()]
    for task in (*generated, foreign.thread_reply(), foreign.channel_setup()):
        validator.validate(task)
    assert not validator.is_valid(foreign.thread_reply() | {"difficulty": "L9"})


@pytest.mark.parametrize("recipe", plan_recipes(), ids=lambda recipe: recipe.task_id(12345))
def test_a_task_comes_back_from_its_file_as_it_was(recipe, tmp_path):
    task = recipe.generate(12345)
    assert task.task_id.endswith(".12345")
    assert load_task(saved(tmp_path, task.to_json().encode())).to_json() == task.to_json()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved_is_the_same_task(encoding, tmp_path):
    task = foreign.channel_setup()
    text = json.dumps(task, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert load_task(saved(tmp_path, text.encode(encoding))) == Task.model_validate(task)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda t: t.pop("prompt"), "prompt: Field required"),
        (lambda t: t.update(task_id="../escape"), "task_id"),
        (lambda t: t.update(format=2), "format"),
        (lambda t: t["setup"].update(n_histroy=5), "did you mean 'n_history'"),
        (lambda t: t["setup"].update(n_history=10**9), "setup.n_history"),
        (lambda t: t["setup"]["overlays"][1].update(channel="finanse"), "overlays.1: .*'finance'"),
        (lambda t: t["setup"]["overlays"][1].update(user="nobody"), "overlays.1: .*'nobody'"),
        (lambda t: t["setup"]["overlays"][1].update(root_marker="x"), "overlays.1: .*'x'"),
        (lambda t: t["setup"]["overlays"][1].update(marker="root_question"), "used twice"),
        (lambda t: t["setup"]["overlays"][1].update(text="a\0"), "overlays.1.pin_message.text"),
        (lambda t: t["grader"].update(module="os.system"), "grader.module: unknown family"),
        (lambda t: t["grader"].update(module="../thread_reply"), "grader.module: unknown family"),
        (lambda t: t["grader"]["params"].pop("answer"), "grader.params: answer"),
        (lambda t: t["oracle_solution"][0].update(tool="sudo"), "oracle_solution.0.tool"),
        (lambda t: t["oracle_solution"][0]["args"].update(channel={"marker": "a"}), "solution.0"),
    ],
)
def test_a_malformed_task_names_the_file_and_the_field(damage, words, tmp_path):
    task = foreign.thread_reply()
    damage(task)
    with pytest.raises(BadInput, match=f"tâche one.json: .*{words}"):
        load_task(saved(tmp_path, task))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{"task_id": \n}', "line 2 column 1"),
        (b"", "not valid JSON"),
        (b"[]", "dictionary"),
        (b'{"prompt": "caf\xe9"}', "utf-8"),
        (b"[" * 1_000_000, "nested too deeply"),
        (b" " * (MAX_TASK_BYTES + 1), "limit of 8 MiB"),
    ],
    ids=range(6),
)
def test_what_is_no_task_at_all_is_refused_by_its_cause(content, words, tmp_path):
    with pytest.raises(BadInput, match=words):
        load_task(saved(tmp_path, content))


def test_a_stored_setup_keeps_giving_the_world_that_was_proven():
    task = foreign.thread_reply()
    task["setup"].update(n_chatter=9)
    posts = Stage(Task.model_validate(task)).world.posts
    assert digest_bytes(json.dumps(posts).encode()).endswith("7a88432a29cc0315")
