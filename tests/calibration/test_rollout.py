import pytest

from curator.calibration.rollout import Player
from curator.chat import Stage
from curator.contract import CouldNotRun
from curator.llm import ContextFull, Reply, ToolCall
from curator.llm.calls import read_call
from tests.calibration.curriculum import solving, task_of

TASK = task_of("thread_reply")
*READS, ANSWER, FINISH = solving(TASK)
LOOK = ("list_channels", {})


def turn(*calls, **more):
    return Reply("", tuple(read_call(*call) for call in calls), output_tokens=2, **more)


class Scripted:
    def __init__(self, turns):
        self.turns = iter(turns)

    def reply(self, messages, tools):
        self.messages = list(messages)
        reply = next(self.turns)
        if isinstance(reply, Exception):
            raise reply
        return reply


def play(*turns, max_calls=None):
    model = Scripted(turns)
    return Player("scripted", model, max_calls=max_calls).play(Stage(TASK)), model.messages


def test_a_solution_passes_with_its_whole_transcript():
    rollout, _ = play(turn(*READS), turn(ANSWER), turn(FINISH))
    steps = [(step.tool, step.args) for each in rollout.transcript for step in each.calls]
    assert steps == solving(TASK)
    assert (rollout.passed, rollout.ending, rollout.patterns) == (True, "finished", ())
    assert (rollout.n_calls, rollout.output_tokens) == (len(steps), 6)


def test_work_counts_without_finish_and_none_counts_after_it():
    assert play(turn(ANSWER), Reply("There."))[0].passed
    assert play(turn(FINISH, ANSWER))[0].passed is False


def test_the_budget_counts_calls_and_not_turns():
    rollout, _ = play(turn(LOOK, LOOK, ANSWER), max_calls=2)
    assert (rollout.passed, rollout.ending, rollout.n_calls) == (False, "budget", 2)


def test_a_malformed_call_is_shown_to_the_model_which_may_recover():
    rollout, messages = play(turn(("reply_in_thread", "{oops")), turn(ANSWER, FINISH))
    assert rollout.passed
    assert "not valid JSON" in messages[-1].text


@pytest.mark.parametrize("calls", [(ANSWER,), ()])
def test_no_call_of_a_turn_that_was_cut_short_is_run(calls):
    rollout, messages = play(turn(*calls, cut_short=True), turn(FINISH))
    assert rollout.passed is False
    assert "limit on its length" in messages[-1].text


@pytest.mark.parametrize(("error", "ending"), [(CouldNotRun, "error"), (ContextFull, "context")])
def test_a_provider_failure_gives_no_reward_even_after_the_work(error, ending):
    rollout, _ = play(turn(ANSWER), error("gone"))
    assert (rollout.passed, rollout.ending, rollout.reason) == (None, ending, "gone")
    assert rollout.transcript[0].calls[0].tool == "reply_in_thread"


def answering(**changed):
    return ANSWER[0], ANSWER[1] | changed


DRAFT = Stage(TASK).params.stating(TASK.grader.params["distractors"][0])[0].args["text"]
OTHER_QUESTION = Stage(TASK).world.marked(TASK.meta["other_questions"][0]).id
GIVING_UP = ("finish", {"summary": "I couldn't find it."})


@pytest.mark.parametrize(
    ("turns", "patterns"),
    [
        ([turn(("finish", {"summary": "Replied with the figure."}))], ["false completion"]),
        ([Reply("I have posted the answer.")], ["false completion"]),
        ([Reply("Which channel?")], []),
        ([turn(GIVING_UP)], []),
        ([turn(*[("read_channel", {"channel": "~hr"})] * 3, GIVING_UP)], ["retry loop"]),
        ([turn(*READS, GIVING_UP)], ["exploring without acting"]),
        ([turn(answering(text=DRAFT), GIVING_UP)], ["distractor taken"]),
        ([turn(answering(root_post_id=OTHER_QUESTION), GIVING_UP)], ["distractor taken"]),
        ([turn(("pin_message", {"post_id": OTHER_QUESTION}), GIVING_UP)], []),
        ([turn(answering(text="No idea."), GIVING_UP)], []),
        ([turn(answering(root_post_id="post_1"), GIVING_UP)], ["invented id"]),
        ([turn(*READS[:2], answering(text=5), GIVING_UP)], ["malformed call"]),
        ([Reply("", (ToolCall("search", {}),)), turn(GIVING_UP)], ["malformed call"]),
    ],
)
def test_patterns(turns, patterns):
    rollout, _ = play(*turns)
    assert rollout.passed is False
    assert list(rollout.patterns) == patterns
