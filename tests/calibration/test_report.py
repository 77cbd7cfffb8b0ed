import json
from html.parser import HTMLParser

import pytest

from curator.calibration import results
from curator.calibration.page import as_html
from curator.calibration.report import build_report
from curator.calibration.results import Rollout, appending, results_files
from curator.calibration.terminal import as_text
from curator.contract import BadInput, CouldNotRun


def row(task, passed, **more):
    basics = {"template": "rollup_reply", "difficulty": "L4", "backend": "ollama:é", "n_calls": 3}
    return {"task_id": f"task.{task}", **basics, "passed": passed, "reason": "why", **more}


def lines(*rows):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in rows)


CLEAN = lines(*(row(task, task < 2) for task in range(5)))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mes résultats.jsonl"


@pytest.fixture
def report_of(path):
    def build(content, k=None):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return build_report(results_files([path.parent, path]), (0.1, 0.6), k, examples=2)

    return build


def test_rows_with_only_the_basic_fields_load(report_of):
    level = next(line for line in as_text(report_of(CLEAN)).splitlines() if line.startswith("L4"))
    assert " ".join(level.split()) == "L4 2/5 5 40% 12-77% 40% 40% - IN BAND?"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \n\n\ufeff"),
        CLEAN.rstrip(),
        CLEAN.replace("L4", "l4 ", 1).replace("true", '"TRUE"').replace("false", "0"),
        CLEAN + '{"format": 1, "task_id": "torn by a ki',
    ],
    ids=["windows", "cr", "joined", "no final newline", "typed", "torn"],
)
def test_a_file_as_people_save_it_gives_the_same_report(report_of, saved):
    assert as_text(report_of(saved)) == as_text(report_of(CLEAN))


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.encode("utf-16"), "line 1: not UTF-8"),
        (CLEAN.encode("cp1252"), "line 1: not UTF-8"),
        ('{"format": 1, "task_id": "torn\n' + CLEAN, "line 1: Invalid JSON"),
        (CLEAN + lines(row(9, "perhaps")), "line 6: passed"),
        (CLEAN.replace('"passed"', '"pased"'), "line 1: passed: Field required"),
        (lines(row(1, True, format=2)), "line 1: format"),
        ("[" * 10_000 + "\n", "line 1: Invalid JSON"),
        ("\n", "no results"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_by_line_and_cause(report_of, saved, message):
    with pytest.raises(BadInput, match=message):
        report_of(saved)


def test_a_line_past_the_limit_is_refused(report_of, monkeypatch):
    monkeypatch.setattr(results, "MAX_LINE", 100)
    with pytest.raises(BadInput, match="line 1: longer than the limit"):
        report_of(CLEAN)


def test_what_could_not_be_run_is_in_no_rate(report_of):
    report = report_of(lines(row(1, None), row(2, None, reason="down"), row(1, True)))
    [summary] = report.tables["level"]["L4"]
    assert (summary.passed, summary.played) == (1, 1)
    assert "could not be run, and left out: 1\n    1 x down" in as_text(report)


def test_a_model_with_no_graded_rollout_still_has_a_report(report_of):
    assert "1 could not be run" in as_html(report_of(lines(row(1, None))))


def test_a_copied_rollout_counts_once(report_of):
    report = report_of(lines(row(1, True, id="a"), row(1, True, id="a"), row(1, False, id="b")))
    assert report.tables["level"]["L4"][0].played == 2


def test_models_conditions_and_knobs_are_kept_apart(report_of):
    report = report_of(
        lines(
            row(1, True, conditions={"max_calls": 20, "protocol": "auto"}, knobs={"parts": 2}),
            row(1, False, conditions={"max_calls": 5, "protocol": "auto"}, knobs={"parts": 4}),
            row(1, False, backend="hf:small"),
        )
    )
    names = [model.name for model in report.models]
    assert names == ["hf:small", "ollama:é (max_calls=20)", "ollama:é (max_calls=5)"]
    cells = report.tables["knob setting"]["L4 rollup_reply parts=2"]
    assert [cell and cell.rate for cell in cells] == [None, 1, None]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.markup, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.markup |= {tag, *dict(attrs)}

    def handle_data(self, data):
        self.text += data


def test_model_text_stays_text(report_of):
    text = "</pre></title><img src=x onerror=alert(1)><script>{{ 6 * 7 }}</script>\x1b[2J"
    turn = {"text": text, "calls": [{"tool": text, "args": {text: text}, "result": {"e": text}}]}
    everywhere = dict.fromkeys(["backend", "template", "difficulty", "reason", "prompt"], text)
    failure = row(text, False, transcript=[turn], patterns=[text], unmet=[text], **everywhere)
    report = report_of(lines(failure, failure | {"passed": None, "rollout": 1}))
    page = Page(as_html(report))
    assert text in page.text
    assert not page.markup & {"img", "script", "onerror", "src", "href", "link"}
    assert "\x1b" not in as_text(report)


def test_failures_are_grouped_and_a_few_are_shown(report_of):
    rows = [row(n, False, unmet=["total"], patterns=["retry loop"]) for n in range(3)]
    text = Page(as_html(report_of(lines(*rows)))).text
    assert "rollup_reply: total × 3, first 2 shown" in text
    assert "retry loop × 3" in text
    assert ("task.1" in text, "task.2" in text) == (True, False)


@pytest.mark.parametrize("ending", ["", "\n", '\n{"for', '\n{"format": 1, "task_id": "to'])
def test_appending_carries_on_after_any_ending(path, ending):
    path.write_bytes((CLEAN.rstrip() + ending).encode())
    with appending(path) as append:
        append(Rollout(**row(5, True)))
    tasks = [json.loads(line)["task_id"] for line in path.read_bytes().splitlines()]
    assert tasks == [f"task.{number}" for number in range(6)]


def test_appending_leaves_a_file_that_is_not_results(path):
    path.write_text("my notes")
    with pytest.raises(BadInput), appending(path):
        pass
    assert path.read_text() == "my notes"


def test_there_is_one_writer(path):
    with appending(path), pytest.raises(CouldNotRun, match="another run"), appending(path):
        pass
