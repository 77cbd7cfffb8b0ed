"""A state machine that makes the same calls on both workspaces, in every family's worlds."""

import os
from contextlib import ExitStack
from functools import cache

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from curator.chat.authoring.generation import plan_recipes
from curator.chat.episode import Episode
from curator.chat.probes.player import play
from curator.chat.tasks.stage import Stage
from curator.chat.tools import TOOLS
from tests.chat.workspaces.worlds import live

EXAMPLES = int(os.environ.get("CURATOR_AGREEMENT_EXAMPLES", 50))

WRITES = [name for name, tool in TOOLS.items() if tool.writes]
READS = [name for name, tool in TOOLS.items() if not tool.writes and name != "finish"]
ODD_TEXT = st.text("ab Z9-_#@~:*.,/'\"\n\x00é\u202e🎉", max_size=8)
TEXT = ODD_TEXT | st.sampled_from(
    ["Approved: $48,500", "@channel see ~finance", " INV-2041 #launch ", "/away", "x" * 1025]
)
NEW_CHANNEL = st.sampled_from(["launch", "launch-2", "a", "Launch", "ab" * 20])
EMOJI = st.sampled_from(["eyes", ":EYES:", "+1", "thumbsup", "not_an_emoji", "👍"])


@cache
def recipes():
    return plan_recipes()


def argument_strategies(world, words_only):
    """By argument name: mostly what the world holds, and sometimes what it does not."""
    channels = st.sampled_from([*world.channels, "FINANCE", "~hr"]) | NEW_CHANNEL
    users = st.sampled_from([*sorted(world.users), "nobody", "@diana", "Diana"])
    own_ids = st.integers(0, 2).map(world.new_post_id)
    post_ids = st.sampled_from([post.id for post in reversed(world.posts)] + ["z" * 26]) | own_ids
    known = sorted({word for post in world.posts for word in post.text.split()} | {"approve"})
    words = st.sampled_from([word for word in known if word.isalpha() or not words_only])
    terms = [words, words.map("-{}".format), words.map("{:.4}*".format)]
    if not words_only:
        terms += [ODD_TEXT, st.sampled_from([f'"{post.text}"' for post in world.posts])]
    filters = st.builds("{}in:{}".format, st.sampled_from(["", "-"]), channels) | st.builds(
        "{}from:{}".format, st.sampled_from(["", "-"]), users
    )
    return {
        "channel": channels,
        "name": NEW_CHANNEL | channels,
        "username": users,
        "post_id": post_ids,
        "root_post_id": post_ids,
        "query": st.lists(st.one_of(words, *terms, filters), min_size=1, max_size=3).map(" ".join),
        "page": st.sampled_from([0, 0, 0, 1, -1]),
        "emoji": EMOJI,
        **dict.fromkeys(("text", "header", "display_name", "purpose"), TEXT),
    }


class Pair(ExitStack):
    """Two episodes of one task, used as one."""

    def __init__(self, stage):
        super().__init__()
        self.embedded = self.enter_context(Episode(stage))
        self.real = self.enter_context(Episode(stage, "mattermost"))

    def call(self, tool, arguments):
        result = self.real.call(tool, arguments)
        assert self.embedded.call(tool, arguments) == result
        return result

    def compare_outcomes(self):
        assert self.embedded.audit().state == self.real.audit().state
        assert self.embedded.audit().changes == self.real.audit().changes
        assert self.embedded.grade() == self.real.grade()


@live
def test_both_workspaces_give_the_same_results_and_verdicts(searches_as_observed):
    verdicts = []

    @seed(0)
    class SameCalls(RuleBasedStateMachine):
        pair = None

        @initialize(
            recipe=st.sampled_from(recipes()),
            number=st.integers(0, 99),
            plan=st.sampled_from(["wander", "solve, then wander", "solve, then only read"]),
        )
        def start(self, recipe, number, plan):
            stage = Stage(recipe.generate(number))
            self.arguments = argument_strategies(stage.world, not searches_as_observed)
            self.tools = READS if plan.endswith("read") else WRITES + READS
            self.pair = Pair(stage)
            if plan.startswith("solve"):
                for call in play(stage, stage.task.oracle_solution).calls:
                    if call.tool != "finish":
                        self.pair.call(call.tool, call.args)

        @rule(data=st.data())
        def call(self, data):
            tool = data.draw(st.sampled_from(self.tools))
            strategies = {name: self.arguments[name] for name in TOOLS[tool].model_fields}
            self.pair.call(tool, data.draw(st.fixed_dictionaries(strategies)))

        def teardown(self):
            if self.pair is not None:
                with self.pair:
                    self.pair.compare_outcomes()
                    verdicts.append(self.pair.real.grade().passed)

    run_state_machine_as_test(
        SameCalls,
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=15,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert set(verdicts) == {True, False}
