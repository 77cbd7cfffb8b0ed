"""Reading task folders and reward files."""

import os

import pytest

from curator.contract import BadInput, CouldNotRun
from curator.harbor.outcome import NoReward, read_reward
from curator.harbor.settings import read_settings
from curator.harbor.task import HarborTask, resolve_variables
from tests.harbor.tasks import DOCKERFILE, SEPARATE, write_task


def load(tmp_path, files=None, **options):
    return HarborTask.load(write_task(tmp_path / "tâche une", files, **options))


def test_task_toml_as_windows_saves_it_reads_the_same(tmp_path):
    text = SEPARATE + '[[verifier.collect]]\ncommand = """one\ntwo"""\n'
    windows = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    assert load(tmp_path / "a", toml=windows).settings == load(tmp_path / "b", toml=text).settings


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        (SEPARATE.encode("utf-16"), "save it as UTF-8"),
        ("[agent\n", "line 1"),
        ('[verifier]\ntimeout_sec = "soon"', "verifier.timeout_sec"),
        ('artifacts = ["/app/../etc"]', "must not contain '..'"),
        ('[verifier]\nenvironment_mode = "shared"\n[verifier.environment]\n', "shared verifier"),
        ('[task]\nname = "no-organisation"', "task.name"),
        ("a = " + "[" * 100_000, "nested too deeply"),
        ("#" * 2**21, "larger than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_settings_name_the_file_and_the_cause(tmp_path, toml, cause):
    with pytest.raises(BadInput, match=r"task\.toml") as raised:
        load(tmp_path, toml=toml)
    assert cause in str(raised.value)


def test_older_spellings_and_unknown_tables_are_read_as_harbor_reads_them(tmp_path):
    path = tmp_path / "task.toml"
    path.write_text('[scoring]\nx = 1\n[environment]\nmemory = "2G"\nallow_internet = false\n')
    environment = read_settings(path).environment
    assert (environment.memory_mb, environment.network_mode) == (2048, "no-network")


@pytest.mark.parametrize(
    "name",
    ["task.toml", "instruction.md", "environment/Dockerfile", "tests/test.sh"],
)
def test_a_missing_file_is_named(tmp_path, name):
    with pytest.raises(BadInput, match=name):
        load(tmp_path, {name: None})


def test_a_task_needs_no_solution_to_load(tmp_path):
    assert load(tmp_path / "with").has_solution
    assert not load(tmp_path / "without", {"solution/solve.sh": None}).has_solution


def test_a_task_with_steps_has_its_instructions_in_them(tmp_path):
    files = {"task.toml": '[[steps]]\nname = "one"', "instruction.md": None, "tests/test.sh": None}
    with pytest.raises(BadInput, match=r"no steps/one/instruction\.md"):
        load(tmp_path, files)
    task = load(tmp_path, files | {"steps/one/instruction.md": "Go."})
    assert [part.name for part in task.parts] == ["one"]


def test_a_link_cannot_bring_in_a_file_from_outside_the_task(tmp_path):
    task = load(tmp_path).folder
    (task / "tests/inside").symlink_to("../instruction.md")
    HarborTask.load(task)
    (task / "tests/outside").symlink_to(tmp_path)
    with pytest.raises(BadInput, match="leads outside the task"):
        HarborTask.load(task)


def test_a_pipe_is_refused_instead_of_read(tmp_path):
    os.mkfifo(write_task(tmp_path, {"task.toml": None}) / "task.toml")
    with pytest.raises(BadInput, match="a pipe"):
        HarborTask.load(tmp_path)


def test_harborignore_keeps_files_out(tmp_path):
    files = {"tests/.harborignore": "*.log\n", "tests/deep/.harborignore": "!kept.log\n"}
    files |= dict.fromkeys(["tests/a.log", "tests/deep/b.log", "tests/deep/kept.log"], "")
    assert list(load(tmp_path, files).files("tests")) == ["/tests/deep/kept.log", "/tests/test.sh"]


@pytest.mark.parametrize(
    ("files", "feature"),
    [
        ({"task.toml": '[[steps]]\nname = "one"', "steps/one/instruction.md": "Go."}, "[[steps]]"),
        ({"task.toml": "[environment]\ngpus = 1"}, "gpus or a tpu"),
        ({"task.toml": '[environment]\nos = "windows"'}, "an os other than Linux"),
        ({"task.toml": '[environment]\nnetwork_mode = "allowlist"'}, "a network allowlist"),
        (
            {"task.toml": '[agent]\nnetwork_mode = "no-network"'},
            "a network that changes between phases",
        ),
        ({"environment/docker-compose.yaml": "services: {}"}, "docker-compose.yaml"),
        ({"environment/Dockerfile": DOCKERFILE + "RUN <<END\nls\nEND\n"}, "BuildKit syntax"),
        ({"environment/Dockerfile": DOCKERFILE + "RUN --mount=type=cache ls"}, "BuildKit syntax"),
        ({"environment/Dockerfile": DOCKERFILE + "RUN cat <<<word && echo $((1 << 2))"}, None),
    ],
)
def test_features_that_we_do_not_run_are_named(tmp_path, files, feature):
    assert load(tmp_path, files).features_for_harbor() == ([feature] if feature else [])


def test_a_task_gets_a_host_variable_only_if_it_is_handed_over(monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "secret")
    table = {"A": "${UNSET_NAME:-plain}", "B": "keep ${SOME_TOKEN}"}
    assert resolve_variables(table) == {"A": "plain", "B": "keep ${SOME_TOKEN}"}
    with pytest.raises(CouldNotRun, match=r"SOME_TOKEN.*CURATOR_PASS_ENV"):
        resolve_variables({"A": "${SOME_TOKEN}"})
    monkeypatch.setenv("CURATOR_PASS_ENV", "OTHER,SOME_TOKEN")
    assert resolve_variables({"A": "${SOME_TOKEN}"}) == {"A": "secret"}


@pytest.mark.parametrize(
    ("files", "reward"),
    [
        ({"reward.txt": b" 0.5\n"}, 0.5),
        ({"reward.txt": b"1", "reward.json": b'{"reward": 0, "style": 1}'}, 0),
        ({"reward.json": b'{"passed": true}'}, 1),
    ],
)
def test_rewards(files, reward):
    assert read_reward(files, "") == reward


@pytest.mark.parametrize(
    "files",
    [{}]
    + [{"reward.txt": text} for text in (b"", b"\n", b"pass", b"nan", b"inf")]
    + [{"reward.json": text} for text in (b"1", b"{}", b'{"reward": "1"}', b'{"a": 1, "b": 0}')],
    ids=str,
)
def test_an_unusable_reward_is_never_a_zero(files):
    with pytest.raises(NoReward, match="the log's end"):
        read_reward(files, "the log's end")
