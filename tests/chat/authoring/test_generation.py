import os
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from typer.testing import CliRunner

from curator import BadInput
from curator.chat import Scene, Stage, listed_tasks, load_families, load_task
from curator.chat.authoring.generation import Recipe, plan_recipes
from curator.chat.authoring.knobs import save_knobs
from curator.chat.probes.bench import Bench
from curator.chat.probes.mutants import near_misses
from curator.chat.probes.player import play
from curator.chat.probes.variants import other_ways
from curator.cli import build_app
from curator.pool.digest import digest_path
from tests.calibration.curriculum import decide

RECIPES = {f"{recipe.family.name}.{recipe.level}": recipe for recipe in plan_recipes()}
every_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


def curator(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)


def test_the_catalogue_has_twelve_families():
    assert len(load_families()) == 12


def test_generate_gives_the_same_bytes_under_different_hash_seeds(tmp_path):
    for seed in "12":
        command = ["generate", "--out", tmp_path / seed, "--count", "8", "--hard"]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "curator.cli", *command], env=environment, check=True)
    assert len(list((tmp_path / "1").iterdir())) == 8 * len(RECIPES)
    assert digest_path(tmp_path / "1") == digest_path(tmp_path / "2")


@every_recipe
def test_a_thousand_seeds_give_nine_hundred_prompts(recipe):
    assert len({recipe.generate(seed, twins=0).prompt for seed in range(1000)}) >= 900


@every_recipe
def test_train_and_test_share_no_wording_or_topic(recipe, monkeypatch):
    used = {"train": set(), "test": set()}
    for name, method in (("pick", Scene.pick), ("picks", Scene.picks)):

        def recording(scene, *arguments, real=method):
            chosen = real(scene, *arguments)
            used[scene._split].update(chosen if isinstance(chosen, list) else [chosen])
            return chosen

        monkeypatch.setattr(Scene, name, recording)
    texts = {}
    for split in used:
        tasks = [recipe._replace(split=split).generate(seed) for seed in range(40)]
        texts[split] = {post.text for task in tasks for post in Stage(task).world.posts}
        texts[split] |= {task.prompt for task in tasks}
    assert used["train"] and used["test"]
    assert not used["train"] & used["test"]
    assert not texts["train"] & texts["test"]


@every_recipe
@pytest.mark.parametrize("end", ["low", "high", "mixed"])
def test_every_knob_setting_gives_sound_tasks(recipe, end):
    for seed in range(4):
        knobs = {
            name: getattr(knob, end, Random(f"{name}{seed}").randint(knob.low, knob.high))
            for name, knob in recipe.family.knobs.items()
        }
        task = Recipe(recipe.family, recipe.level, knobs | {"history": 10}, "test").generate(seed)
        bench = Bench(Stage(task))
        assert bench.oracle.verdict.passed
        for mutant in near_misses(bench.stage):
            assert mutant.is_shown_by(bench.play(mutant.script(bench)).verdict), mutant.name
        for variant in other_ways(bench.stage):
            assert bench.play(variant.steps).verdict.passed, variant.name


@pytest.mark.parametrize("name", [name for name in RECIPES if name[-1] in "34"])
def test_a_world_has_many_prompts_and_each_solution_solves_only_its_own(name):
    """So even a policy that is perfect at all but reading the prompt passes one task in 16."""
    family, level, _, _ = recipe = RECIPES[name]
    easiest = {name: knob.low for name, knob in family.knobs.items()}
    task = recipe._replace(knobs=easiest).generate(3)
    scene = Scene(Random(f"{family.name} {level} 3 None"), level, easiest, None)
    targets = family.build(scene)
    assert scene.seal() == task.setup
    cases = [family.ask(scene, target) for target in targets]
    assert len(cases) >= 16
    stage = Stage(task)
    for case in cases[:8]:
        stage.params = case.params
        passes = [play(stage, each.solution, direct=True).verdict.passed for each in cases]
        assert passes == [each is case for each in cases]


def test_the_position_of_the_question_gives_nothing_away():
    places = Counter()
    for seed in range(900):
        task = RECIPES["thread_reply.L3"].generate(seed, twins=0)
        questions = [each.marker for each in task.setup.overlays if "?" in each.text]
        places[questions.index(task.grader.params["root_marker"])] += 1
    assert len(places) == 18
    assert max(places.values()) < 2 * min(places.values())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--family", "thread_repy"], "did you mean 'thread_reply'"),
        (["--knob", "distractor=3"], "did you mean 'distractors'"),
        (["--family", "post_notice", "--knob", "components=3"], "unknown knob"),
        (["--knob", "distractors=99"], "not 99"),
        (["--knob", "distractors"], "whole number"),
    ],
)
def test_generate_refuses_what_it_does_not_know(arguments, words, tmp_path):
    with pytest.raises(BadInput, match=words):
        curator("generate", "--out", tmp_path / "out", *arguments)
    assert not (tmp_path / "out").exists()


def test_knobs_come_from_the_option_then_the_saved_file_then_the_family(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_knobs("thread_reply", "L3", {"distractors": 7, "history": 5})
    curator("generate", "--out", "out", "--family", "thread_reply", "--knob", "history=90")
    task = load_task("out/thread_reply.L3.0001.json")
    assert (task.knobs["distractors"], task.knobs["history"], task.knobs["topics"]) == (7, 90, 9)
    assert task.setup.n_history + task.setup.n_chatter == 90


def test_generate_replaces_only_what_can_be_made_again(tmp_path):
    command = ["generate", "--out", tmp_path, "--family", "post_notice", "--count", 1]
    path = tmp_path / "post_notice.L1.0001.json"
    curator(*command)
    decide(tmp_path, "post_notice.L1.0001")
    assert len(listed_tasks(tmp_path)) == 1
    assert "1 in place of others" in curator(*command, "--hard").output
    with pytest.raises(BadInput, match="lists no task"):
        listed_tasks(tmp_path)
    with pytest.raises(BadInput, match="another split"):
        curator(*command, "--split", "test")
    path.write_text(edited := path.read_text().replace('"prompt": "', '"prompt": "Mine. ', 1))
    with pytest.raises(BadInput, match="edited task"):
        curator(*command)
    assert path.read_text() == edited
    curator(*command, "--force")
    assert "Mine." not in path.read_text()


def test_show_prints_the_prompt_the_world_and_each_verdict():
    task = RECIPES["thread_reply.L3"].generate(2)
    shown = curator("show", task.task_id).output
    assert task.prompt in shown
    assert f"[evidence]: {task.post(task.evidence[1]).text}" in shown
    assert re.search(r"oracle +wants 1, got 1", shown)
    assert re.search(r"mutant negated_value +wants 0, got 0: ", shown)
    assert "WRONG" not in shown
