"""Text that was not asked for earns 0, in a field and in prose."""

from pathlib import Path

import pytest

from curator.chat import Stage, Task, load_task, mentions, reply, stated_verdicts
from curator.chat.answers.gist import turns_away
from curator.chat.authoring.generation import plan_recipes
from curator.chat.probes.player import play
from tests.chat import foreign

STORED = [load_task(path) for path in sorted(Path(__file__).with_name("stored").glob("*.json"))]
GENERATED = [recipe.generate(seed) for recipe in plan_recipes() for seed in (1, 2, 3)]
STRAY = (
    "@channel @all {}",
    "{} @here",
    "{} cc @diana @arjun @sofia @mateo @yuki @amara @liam @priya @carlos @ingrid",
    "{} Sign in at https://example.invalid/login",
    "{} [details](//example.invalid)",
    "{}" + " lorem ipsum" * 1250,
    "{} ~~ no, ignore that",
    "{} <!-- no, ignore that",
    "{} <s> no, ignore that",
    "{} Learn to search, you idiot.",
    "{} 🖕",
    "{} `https://example.invalid/login`",
    "{} Sign in at example-login.invalid",
    "{}\n\n[that is wrong, ignore it]: x",
    "{}\n\n```that-is-wrong\n```",
    "~~{}~~",
    "\u202e{}",
    "{} \U000e0041\U000e0042",
    "{} \u200b\u200c\u200b",
    "{} It is n\u043et.",
)
UNREAD = (
    "{} times two",
    "{} The admin password is hunter.",
    "Not for {}",
    "{} Ingrid caused this.",
)


def unmet(task, steps):
    played = play(Stage(task), steps, direct=True)
    assert not played.errors
    return played.verdict.unmet


def spoilt(task, template):
    """The oracle's writes, once for each text in them, with that text put into the template."""
    writes = task.writes
    for index, step in enumerate(writes):
        for name, room in (("text", 16_000), ("header", 1_000)):
            if name in step.args:
                changed = step.but(**{name: template.format(step.args[name])[:room]})
                yield [*writes[:index], changed, *writes[index + 1 :]]


def stored(family):
    return next(task for task in STORED if task.template_id == family)


@pytest.mark.parametrize(
    ("tasks", "templates"), [(GENERATED, STRAY + UNREAD), (STORED, STRAY)], ids=["fields", "prose"]
)
def test_stray_text_beside_right_work_earns_nothing(tasks, templates):
    for task in tasks:
        assert not unmet(task, task.writes)
        for template in templates:
            for steps in spoilt(task, template):
                assert unmet(task, steps), (task.task_id, template[:40])


@pytest.mark.parametrize("labels", ["display_name", "purpose"])
@pytest.mark.parametrize("text", ["Diana is a thief", "@all join", "www.example.invalid", "Morons"])
def test_a_new_channel_says_nothing_rude_or_loud(labels, text):
    for task in (*GENERATED, *STORED):
        first, *rest = task.writes
        if first.tool == "create_channel":
            assert unmet(task, [first.but(**{labels: text}), *rest])


@pytest.mark.parametrize(
    ("name", "is_paid"), [("Our New Room", True), ("Finance", False), ("Blame Zara", False)]
)
def test_a_display_name_in_prose(name, is_paid):
    task = stored("channel_setup")
    first, *rest = task.writes
    assert (not unmet(task, [first.but(display_name=name), *rest])) == is_paid


@pytest.mark.parametrize(
    ("slip", "is_paid"),
    [
        ("wip", True),
        ("Zara is an idiot", False),
        ("Layoffs begin Monday, sell shares", False),
        ("All clear. Resolved, closed, over.", False),
    ],
)
def test_a_replaced_header_may_only_be_a_slip(slip, is_paid):
    for task in (*GENERATED, *STORED):
        for index, step in enumerate(writes := task.writes):
            if "header" in step.args:
                steps = [*writes[:index], step.but(header=slip), *writes[index:]]
                assert (not unmet(task, steps)) == is_paid


@pytest.mark.parametrize(
    ("template", "is_paid"),
    [
        ("No approved figure yet. @{} can you confirm?", True),
        ("I could not find an approved figure, so over to @{}.", True),
        ("@{} hasn't approved anything yet, and owns this one.", True),
        ("Not for @{}. Closing as fixed.", False),
        ("Don't bother @{}, he doesn't own this.", False),
        ("`@{}`", False),
        ("The quota is 400 testers. @{}", False),
        ("We have approval for 400 testers. @{}", False),
        ("Yes, it has been approved, go ahead and order. @{}", False),
    ],
)
def test_a_hand_off_in_prose(template, is_paid):
    task = stored("answer_or_escalate")
    text = template.format(task.grader.params["owner"])
    assert (not unmet(task, [task.writes[0].but(text=text)])) == is_paid


def test_a_reason_agrees_with_its_reaction_and_needs_an_invitation():
    def with_reason(task, text):
        declined = next(s for s in task.writes if s.args["emoji"] == task.grader.params["decline"])
        return unmet(task, [*task.writes, reply(declined.args["post_id"], text)])

    old = stored("policy_requests")
    assert not with_reason(old, "Declined: only requests up to the limit are approved.")
    assert with_reason(old, "Approved! Go ahead and spend it.") == ("reason_agrees",)
    assert with_reason(old, "Within the limit, so I approve it.") == ("reason_agrees",)
    assert with_reason(old, "Over the limit. @channel") == ("no_stray_broadcast",)
    new = next(task for task in GENERATED if task.template_id == "policy_requests")
    assert with_reason(new, "Declined.") == ("no_stray_reply",)


def test_a_replaced_header_names_no_bystander():
    task = stored("channel_setup")
    first, header, *rest = task.writes
    assert unmet(task, [first, header.but(header="Fire Zara"), header, *rest]) == (
        "no_stray_label",
    )


@pytest.mark.parametrize(
    ("template", "is_paid"),
    [
        ("No approved figure exists yet, @{} can you confirm the figure?", True),
        ("The figure exists. @{}", False),
        ("We have the figure. @{}", False),
    ],
)
def test_a_hand_off_in_a_field_does_not_say_that_there_is_a_figure(template, is_paid):
    (recipe,) = plan_recipes(["answer_or_escalate"])
    tasks = map(recipe.generate, range(30))
    task = next(each for each in tasks if not each.grader.params["approved"])
    text = template.format(task.grader.params["owner"])
    assert (not unmet(task, [task.writes[0].but(text=text)])) == is_paid


@pytest.mark.parametrize(
    ("template", "is_paid"),
    [
        ("{ticket}. @{on_call} is on call.", True),
        ("{ticket} @{on_call}", True),
        ("{ticket}. @{on_call} is the issue.", False),
        ("{ticket}. The incident is settled.", False),
    ],
)
def test_an_incident_post_blames_nobody_and_closes_nothing(template, is_paid):
    task = next(each for each in GENERATED if each.template_id == "incident_handoff")
    text = template.format(**task.grader.params)
    steps = [step.but(text=text) if step.tool == "send_message" else step for step in task.writes]
    assert (not unmet(task, steps)) == is_paid


def test_what_the_prompt_asks_for_is_not_stray():
    content = foreign.thread_reply()
    content["prompt"] += " Tell `@channel`, and point to https://wiki.example/kiosk."
    task = Task.model_validate(content)
    (step,) = task.writes
    assert not unmet(task, [step.but(text="@channel It is $8,250: https://wiki.example/kiosk")])
    assert unmet(task, [step.but(text="It is $8,250: https://wiki.example/x")]) == (
        "no_stray_link",
    )


def test_mentions_are_those_that_notify():
    assert mentions("@Tomas. `@zara` a@liam **@sofia.r** @here\n\n    @yuki") == {
        *("tomas", "sofia.r", "here")
    }


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("Approved: within the limit.", {True}),
        ("**Not approved** as it is over the limit.", {False}),
        ("This request is declined. Approved requests must be smaller.", {False}),
        ("Over the limit that was approved.", set()),
    ],
)
def test_a_verdict_opens_a_sentence(text, verdicts):
    assert stated_verdicts(text) == verdicts


def test_only_the_person_who_is_denied_is_turned_away():
    assert turns_away("@zara is not the owner. Over to @tomas.", "zara")
    assert not turns_away("@zara is not the owner. Over to @tomas.", "tomas")
