"""`curator eval`, `report` and `calibrate`, against a provider on loopback."""

import json
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path
from random import Random

import pytest
import yaml
from typer.testing import CliRunner

from curator.calibration import results
from curator.chat import load_task
from curator.chat.authoring.registry import BUILT_IN
from curator.cli import build_app
from curator.contract import BadInput, CouldNotRun
from tests.calibration.curriculum import list_tasks, solving, task_of
from tests.llm.providers import KEY, PROVIDERS, ollama, serving

TASKS = [task_of("channel_setup"), task_of("thread_reply")]
SOLUTIONS = {task.prompt: solving(task) for task in TASKS}
RESULTS = Path("artifacts/results/ollama_m.jsonl")


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    list_tasks(Path("artifacts/curriculum"), TASKS)
    with serving(monkeypatch) as provider:
        provider.answer = lambda request: ollama(calls=SOLUTIONS[prompt_of(request)])
        yield provider


def prompt_of(request):
    content = next(each for each in request["messages"] if each["role"] == "user")["content"]
    return content if isinstance(content, str) else content[0]["text"]


def curator(line):
    return CliRunner().invoke(build_app(), line, catch_exceptions=False)


def rewards():
    return [json.loads(line)["passed"] for line in RESULTS.read_bytes().splitlines()]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_eval_then_report(server, provider):
    def answer(request):
        is_first = prompt_of(request) == TASKS[0].prompt
        return PROVIDERS[provider]("Done!", SOLUTIONS[TASKS[0].prompt] if is_first else ())

    server.answer = answer
    played = curator(f"eval --backend {provider}:m --rollouts 2")
    assert "2 passed, 2 failed, 0 could not be run; 40 tokens in, 12 out" in played.output
    report = curator("report").output
    assert re.search(r"L1 +2/2 .*\nL3 +0/2 ", report)
    assert "false completion 2" in report
    assert "Done!" in Path("artifacts/results/report.html").read_text(encoding="utf-8")


def test_only_listed_tasks_are_played(server):
    Path("artifacts/curriculum/verifiable_tasks.txt").write_text(TASKS[1].task_id)
    curator("eval --backend ollama:m --rollouts 1")
    assert [prompt_of(request) for request in server.requests] == [TASKS[1].prompt]


def test_tasks_are_chosen_by_family_and_level(server):
    curator("eval --backend ollama:m --rollouts 1 --level l3")
    assert rewards() == [True]
    with pytest.raises(BadInput, match="did you mean 'thread_reply'"):
        curator("eval --backend ollama:m --family thread_replies")


def test_rollouts_run_at_once(server):
    together, solve = threading.Barrier(4, timeout=20), server.answer
    server.answer = lambda request: (together.wait(), solve(request))[1]
    curator("eval --backend ollama:m --rollouts 2")
    assert rewards() == [True] * 4


def test_a_run_resumes_with_what_has_no_reward(server):
    solve = server.answer
    server.script(ollama("No."), (500, {"error": f"down for {KEY}"}))
    assert curator("eval --backend ollama:m --rollouts 1 --concurrency 1").exit_code == 1
    with RESULTS.open("a") as file:
        file.write('{"format": 1, "task_id": "killed in mid-wr')
    server.answer = solve
    assert curator("eval --backend ollama:m --rollouts 2").exit_code == 0
    assert "0 rollouts to play" in curator("eval --backend ollama:m --rollouts 2").output
    assert rewards() == [False, None, True, True, True]
    assert "could not be run" not in curator("report").output
    assert KEY not in RESULTS.read_text(encoding="utf-8")


def test_other_conditions_or_another_content_are_played_afresh(server):
    curator("eval --backend ollama:m --rollouts 1")
    assert "2 rollouts to" in curator("eval --backend ollama:m --rollouts 1 --max-calls 9").output
    list_tasks(Path("new"), [TASKS[0], TASKS[1].model_copy(update={"category": "other"})])
    assert "1 rollouts to" in curator("eval --backend ollama:m --rollouts 1 --tasks new").output


def test_rewards_from_another_grader_are_neither_reused_nor_averaged_in(server):
    curator("eval --backend ollama:m --rollouts 1")
    Path("families").mkdir()
    mended = (BUILT_IN / "channel_setup.py").read_bytes() + b"# Mended.\n"
    Path("families/channel_setup.py").write_bytes(mended)
    with pytest.raises(BadInput, match=r"grader changed since it was proven \(family\)"):
        curator("eval --backend ollama:m --rollouts 1")
    list_tasks(Path("new"), TASKS)
    assert "1 rollouts to" in curator("eval --backend ollama:m --rollouts 1 --tasks new").output
    assert re.search(r"L1 .*grader=1\) +1/1 .*\nL1 .*grader=2\) +1/1 ", curator("report").output)


def test_a_huge_call_leaves_the_results_readable(server, monkeypatch):
    monkeypatch.setattr(results, "MAX_LINE", 1_000_000)
    call = ("send_message", {"channel": "random", "text": "x" * 2_000_000})
    server.answer = lambda request: ollama(calls=[call, ("finish", {})])
    curator("eval --backend ollama:m --rollouts 1 --level L1")
    assert RESULTS.stat().st_size < 10_000
    monkeypatch.setattr(results, "LONGEST_KEPT", 10**9)
    curator("eval --backend ollama:m --rollouts 2 --level L1")
    assert "1 rollouts to" in curator("eval --backend ollama:m --rollouts 3 --level L1").output
    assert re.search(r"L1 +0/3 ", curator("report").output)


def test_ctrl_c_stops_eval_while_the_server_hangs(server):
    asked, over = threading.Event(), threading.Event()
    server.answer = lambda request: (asked.set(), over.wait(120), ollama("Late."))[2]
    command = [sys.executable, "-m", "curator.cli", "eval", "--backend", "ollama:m"]
    with subprocess.Popen(command) as run:
        try:
            assert asked.wait(60)
            run.send_signal(signal.SIGINT)
            assert run.wait(30) != 0
        finally:
            over.set()
    assert rewards() == []


def test_a_provider_that_keeps_failing_stops_the_run(server):
    server.script((404, {"error": "model 'm' not found"}))
    with pytest.raises(CouldNotRun, match=r"8 rollouts in a row.*not found"):
        curator("eval --backend ollama:m --rollouts 100 --concurrency 1")
    assert rewards() == [None] * 8


LADDER_FAMILY = """
from curator.chat import Case, Family, Knob, Strict, create

class Params(Strict):
    pass

class Ladder(Family[Params, str]):
    params_model = Params
    levels = ("L1",)
    knobs = {"size": Knob(0, 4, 8, 12, "how hard it is")}

    def build(self, scene):
        return ["one"]

    def ask(self, scene, target):
        return Case(f"{scene.knobs['size']} {scene.rng.random()}", Params(), [create("one")])

    def grade(self, params, audit):
        audit.require("made", audit.claim("channel", "one"), "not made")

    def mutants(self, task, params):
        return ()

    variants = mutants
"""
CALIBRATE = "calibrate --backend ollama:m --family ladder"


def with_skill(server, rate_at):
    def answer(request):
        prompt = prompt_of(request)
        solves = Random(prompt).random() < rate_at(int(prompt.split()[0]))
        return ollama(calls=[("create_channel", {"name": "one"})] * solves + [("finish", {})])

    Path("families").mkdir()
    Path("families/ladder.py").write_text(LADDER_FAMILY)
    server.answer = answer


def test_calibrate_saves_a_setting_in_the_band_which_generate_uses(server):
    with_skill(server, lambda size: 0.97 if size < 9 else 0.35 if size < 11 else 0.01)
    first = curator(CALIBRATE).output
    assert "ladder L1: IN BAND, " in first
    curator("generate --out tuned --family ladder --count 1")
    assert load_task("tuned/ladder.L1.0001.json").knobs["size"] in (9, 10)
    asked = len(server.requests)
    assert curator(CALIBRATE).output.splitlines()[0] == first.splitlines()[0]
    assert len(server.requests) == asked


@pytest.mark.parametrize(
    ("rate_at", "advice"),
    [
        (lambda size: 1, r"hard enough, so the gap is structural\. Next family: \w+ L2"),
        (lambda size: 0, r"easy enough, so the gap is structural\. Next family: \w+ L1"),
        (lambda size: size < 6, "jumps over the band between two settings, so the gap is struct"),
    ],
)
def test_calibrate_names_a_structural_gap(server, rate_at, advice):
    with_skill(server, rate_at)
    assert re.search(advice, curator(CALIBRATE).output)
    assert not Path("knobs.yaml").exists()


@pytest.mark.parametrize("budget", [4, 8])
def test_calibrate_saves_nothing_after_no_pass(server, budget):
    with_skill(server, lambda size: 0)
    assert "keep their knobs: ladder L1" in curator(f"{CALIBRATE} --budget {budget}").output
    assert not Path("knobs.yaml").exists()


@pytest.mark.parametrize(
    "before",
    [
        "# why\n# and when\n",
        "\ufeff# why\r\nthread_reply:\r\n  L3: {history: 300}  # and when\r\n",
        "# why\nladder:\n  L1:\n    size: 2  # and when\n",
    ],
)
def test_calibrate_keeps_the_comments_of_the_knobs_file(server, before):
    with_skill(server, lambda size: 0.97 if size < 9 else 0.35 if size < 11 else 0.01)
    Path("knobs.yaml").write_bytes(before.encode())
    curator(CALIBRATE)
    after = Path("knobs.yaml").read_text(encoding="utf-8")
    assert "# why" in after and "# and when" in after
    saved = yaml.safe_load(after)
    assert saved.pop("ladder")["L1"]["size"] in (9, 10)
    assert saved == ({"thread_reply": {"L3": {"history": 300}}} if "300" in before else {})


@pytest.mark.parametrize("error", ["down", "the input length exceeds the context length"])
def test_calibrate_saves_nothing_from_rollouts_that_could_not_be_run(server, error):
    with_skill(server, None)
    server.script((400, {"error": error}))
    assert CliRunner().invoke(build_app(), CALIBRATE).exit_code == 1
    assert not Path("knobs.yaml").exists()
