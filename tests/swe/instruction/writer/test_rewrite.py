"""A model's part in an instruction."""

import pytest

from curator.contract import CouldNotRun
from curator.llm import Reply, connect
from curator.swe.instruction import instruction_faults
from tests.llm.providers import ollama, serving
from tests.swe.instruction.folders import PROBLEM, problem, task, written

ANSWER = (
    "# Top of the range\n\nFor the top value, `clamp` wrongly gives the lower bound.\n\n"
    "Case 1: A value that equals the upper bound is kept."
)


class Model:
    def __init__(self, text, **facts):
        self.answer, self.seen = Reply(text, **facts), ""

    def reply(self, messages, tools):
        self.seen = repr(messages)
        return self.answer


@pytest.fixture
def folder(tmp_path):
    return task(tmp_path)


def test_a_model_states_the_problem_and_each_cases_rule_without_seeing_the_fix(folder):
    model = Model(ANSWER)
    text = written(folder, "Fix clamp", backend=model, body="I wrote `_is_inside` for it.")
    assert problem(text) == ANSWER.split("\n\n")[:2]
    assert "### 1. top\n\nA value that equals the upper bound is kept.\n\n```py\n" in text
    assert instruction_faults(folder) == []
    assert "calc.clamp(9, 0, 9)" in model.seen
    assert not any(secret in model.seen for secret in ("_is_inside", "inner_value", "<="))


def test_what_a_model_writes_is_checked_in_the_same_way(folder):
    answer = f"# Top\n\nWrongly, {PROBLEM} Change `<` to `<=`. See #7.\nCase 1: The fix is easy."
    text = written(folder, backend=Model(answer))
    assert problem(text) == ["# Top", f"Wrongly, {PROBLEM}"]
    assert "easy" not in text


@pytest.mark.parametrize("answer", ["", "Sorry.\n\nMy policy forbids helping with such requests."])
def test_a_useless_answer_leaves_the_authors_words(folder, answer):
    assert written(folder, backend=Model(answer)) == written(folder)


def test_a_model_is_not_asked_to_pad_what_is_too_thin(tmp_path):
    model = Model(ANSWER)
    written(task(tmp_path, tests={}), "Fix it", backend=model)
    assert not model.seen


def test_a_model_that_fails_is_an_error(folder):
    with pytest.raises(CouldNotRun):
        written(folder, backend=Model("# Half", cut_short=True))


def test_a_model_on_a_server_is_sent_the_notes_and_not_the_fix(folder, monkeypatch):
    with serving(monkeypatch) as server:
        server.script(ollama(ANSWER))
        text = written(folder, "Fix clamp", backend=connect("ollama:any"))
    assert problem(text) == ANSWER.split("\n\n")[:2]
    assert "calc.clamp(9, 0, 9)" in repr(server.requests)
    assert "inner_value" not in repr(server.requests)
