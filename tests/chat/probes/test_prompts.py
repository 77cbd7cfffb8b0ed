"""A task is tied to its prompt: another's is refused, and a paraphrase is not."""

import re
from pathlib import Path

import pytest

from curator.chat import HANDS_OFF, Stage, Task, call, load_task, search
from curator.chat.authoring import field
from curator.chat.authoring.generation import plan_recipes
from curator.chat.probes.bench import Bench
from curator.chat.probes.evidence import missing_evidence
from curator.chat.probes.forms import unasked_forms
from curator.chat.probes.route import unearned_steps
from curator.chat.probes.twins import confusions
from tests.chat import foreign

RECIPES = {
    f"{recipe.family.name}.{recipe.level}{'.hard' * hard}": recipe
    for hard in (False, True)
    for recipe in plan_recipes(hard=hard)
}
STORED = sorted((Path(__file__).parents[1] / "stored").glob("*.json"))
OTHER_WORDS = {
    "please": "kindly",
    "could you": "would you mind to",
    "reply": "response",
    "find": "locate",
    "asked": "enquired",
    "approved": "authorised",
    "question": "query",
    "add": "put",
    "just": "simply",
    "only": "solely",
    "single": "lone",
    "create": "build",
    "give": "supply",
}
every_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


def bench_of(task, **changes):
    return Bench(Stage(task.model_copy(update=changes)))


def faults(task, **changes):
    bench = bench_of(task, **changes)
    checks = (unearned_steps, confusions, unasked_forms, missing_evidence)
    return [fault for check in checks for fault in check(bench)]


def paraphrased(prompt):
    """Other verbs and politeness, # for ~, and the sentences reversed. Quotations stay."""
    parts = re.split(r'("[^"]*")', prompt)
    for old, new in OTHER_WORDS.items():
        parts[::2] = (re.sub(rf"(?i)\b{old}\b(?!-)", new, part) for part in parts[::2])
    sentences = re.findall(r'(?:"[^"]*"|[^"])+?(?:[.?] |$)', "".join(parts).replace("~", "#"))
    return f"Good morning! {' '.join(reversed(sentences))} Many thanks."


@every_recipe
def test_our_tasks_pass_with_their_own_prompts_and_with_paraphrases(recipe):
    for task in map(recipe.generate, range(1, 4)):
        assert task.own_reads
        assert not faults(task)
        assert not faults(task, prompt=paraphrased(task.prompt))


@every_recipe
def test_our_tasks_are_refused_under_any_other_prompt(recipe):
    """With no twin on record, so that it is the oracle's own steps that are not earned."""
    for seed in range(1, 4):
        task = recipe.generate(seed)
        others = [twin.prompt for twin in task.twins] or [recipe.generate(seed + 1).prompt]
        for prompt in ("Please help.", *others, *map(paraphrased, others)):
            assert unearned_steps(bench_of(task, prompt=prompt, twins=[])), prompt


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_task_is_tied_to_its_prompt(path):
    task = load_task(path)
    assert not faults(task)
    assert not faults(task, prompt=paraphrased(task.prompt))
    for prompt in ("Please help.", *(twin.prompt for twin in task.twins)):
        assert faults(task, prompt=prompt), prompt


def test_a_stored_task_is_refused_under_a_paraphrase_of_its_twins_prompt():
    task = load_task(next(path for path in STORED if "thread_reply" in path.name))
    for twin in task.twins:
        assert confusions(bench_of(task, prompt=paraphrased(twin.prompt)))


def test_a_prompt_that_fits_another_post_better_is_refused_though_no_twin_asks_for_that():
    task = RECIPES["mark_message.L1.hard"].generate(1)
    twin, other = task.twins
    (why,) = confusions(bench_of(task, prompt=twin.prompt, twins=[other]))
    assert "better fits" in why


@pytest.mark.parametrize(
    ("prompt", "is_earned"),
    [
        ("Someone asked about the kiosk. Look up the figure and answer them.", True),
        ("Please help.", False),
        ("Answer the question about the sign in ~support. The figure is in ~finance.", False),
    ],
)
def test_a_foreign_oracle_may_read_any_listed_channel_that_its_prompt_leads_to(prompt, is_earned):
    task = Task.model_validate(foreign.thread_reply())
    assert (not unearned_steps(bench_of(task, prompt=prompt))) == is_earned


@pytest.mark.parametrize("topic", ["travel budget", "budget for travel", "legal budget"])
def test_a_foreign_oracle_answers_on_the_topic_that_its_prompt_asks_for(topic):
    task = foreign.thread_reply()
    task["prompt"] = f"Answer the question on the {topic} in ~product."
    task["setup"]["overlays"][0]["text"] = "How much is the travel budget?"
    task["oracle_solution"][-1]["args"]["text"] = "The travel budget is $8,250."
    assert bool(faults(Task.model_validate(task))) == (topic == "legal budget")


@pytest.mark.parametrize(
    ("step", "gap"),
    [
        (call("read_channel", channel="off-topic"), "the channel ~off-topic"),
        (search("", channel="off-topic"), "the channel ~off-topic"),
        (search("pencilled"), "the word 'pencilled'"),
        (search("", user="nobody"), "the person nobody"),
    ],
)
def test_an_oracle_of_ours_may_not_go_by_what_nothing_gave_it(step, gap):
    task = RECIPES["thread_reply.L3"].generate(1)
    steps = [call("list_channels"), step, *task.oracle_solution]
    assert unearned_steps(bench_of(task, oracle_solution=steps)) == [gap]


def test_a_look_alike_is_not_the_name():
    task = RECIPES["channel_setup.L2"].generate(1)
    name, person = task.writes[0].args["name"], task.writes[-1].args["username"]
    for right, near in ((name, f"{name}-2"), (person, f"{person}.b")):
        assert unearned_steps(bench_of(task, prompt=task.prompt.replace(right, near)))


@pytest.mark.parametrize("name", ["thread_reply.L3", "rollup_reply.L4", "post_notice.L1"])
def test_a_prompt_that_lost_its_form_is_refused(name, monkeypatch):
    monkeypatch.setattr(field.Field, "wording", lambda *_: "")
    for task in map(RECIPES[name].generate, range(1, 13)):
        assert task.prompt.endswith(HANDS_OFF)
        assert unasked_forms(bench_of(task)), task.prompt


@pytest.mark.parametrize(
    "form",
    ["Figure only.", "No commentary.", "Send the bare number.", "Don't explain.", "Nothing but."],
)
def test_a_form_may_be_asked_for_in_any_words(form, monkeypatch):
    monkeypatch.setattr(field.Field, "wording", lambda *_: form)
    assert not faults(RECIPES["thread_reply.L3"].generate(1))
