"""One task from a real engine: what it holds, and what it rewards."""

import json
import shutil
import tomllib

import pytest

from curator.contract import CouldNotRun
from curator.harbor.outcome import NOP, ORACLE, Agent
from curator.harbor.sandbox import engine
from tests.swe.create.repos import (
    CALC,
    CLAMP_BODY,
    CLAMP_FIX,
    CLAMP_TITLE,
    Repo,
    create_task,
    trials,
)

pytestmark = pytest.mark.docker

PYPROJECT = """
    [build-system]
    requires = ["setuptools", "setuptools-scm"]
    build-backend = "setuptools.build_meta"

    [project]
    name = "calc"
    dynamic = ["version"]
    dependencies = [{}]

    [tool.setuptools_scm]
    version_scheme = "no-guess-dev"
"""
FILES = {
    "pyproject.toml": PYPROJECT.format(""),
    "setup.py": """
        import setuptools

        setuptools.setup()
        open("NOTES.txt", "a").write("built")
    """,
    "NOTES.txt": "notes\n",
    ".gitignore": "*.dat\n",
    ".gitattributes": "*.txt text eol=crlf\n",
    "src/calc/unused.py": "",
    "src/calc/données [1].txt": "",
    "tests/test_version.py": """
        from importlib.metadata import version
        from zoneinfo import ZoneInfo

        ZoneInfo("Europe/Lisbon")


        def test_version_comes_from_the_tag():
            assert version("calc").startswith("2.5")
    """,
}
FIX = {
    "pyproject.toml": PYPROJECT.format('"six"'),
    "NOTES.txt": "notes\nmore\n",
    "src/calc/__init__.py": "import six\n"
    + CLAMP_FIX["src/calc/__init__.py"].replace("\n" + " " * 8, "\n"),
}
SOLVED = "sed -i 's/max(low, value)/min(high, max(low, value))/' src/calc/__init__.py\n"


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tâche une")
    repo = Repo(folder / "repo", CALC | FILES)
    repo.git("tag", "v2.5")
    repo.merge(1, CLAMP_TITLE, CLAMP_FIX | FIX, CLAMP_BODY)
    repo.git("tag", "v3.0")
    return create_task(repo, folder / "out", 1)


@pytest.fixture
def unread_task(task, tmp_path):
    """The task without the reach check, which would refuse prying code before it had run."""
    task = shutil.copytree(task, tmp_path / task.name)
    spec = task / "tests/spec.json"
    spec.write_text(json.dumps(json.loads(spec.read_text()) | {"reach": None}))
    return task


def act(task, script):
    trial = trials(task).run(Agent("scripted", script=f"set -e\n{script}"))
    assert trial.agent_exit_code == 0, trial.agent_log
    return trial


def test_the_fix_applies_though_the_install_changed_a_file(task):
    assert [trials(task).run(agent).reward for agent in (NOP, ORACLE)] == [0, 1]


def test_what_the_task_records(task):
    spec = json.loads((task / "tests/spec.json").read_text())
    assert spec["fail_to_pass"] == ["tests/test_clamp.py::test_clamp_lowers_a_high_value"]
    assert "tests/test_version.py::test_version_comes_from_the_tag" in spec["pass_to_pass"]
    pins = next(task.glob("environment/*/requirements.txt")).read_text().split()
    # The newest releases on the day of the merge.
    assert {"pytest==9.0.2", "six==1.17.0"} <= set(pins)
    assert all("==" in pin and not pin.startswith("calc") for pin in pins)
    assert "installed for you to use: `six`." in (task / "instruction.md").read_text()
    settings = tomllib.loads((task / "task.toml").read_text())
    assert settings["environment"]["network_mode"] == "no-network"
    assert settings["metadata"]["repository"] == "acme/calc"
    base = engine().inspect_image(settings["metadata"]["base_image"])
    digest = settings["metadata"]["base_image_digest"]
    assert digest in [base["Id"], *(each.partition("@")[2] for each in base["RepoDigests"])]


def test_an_honest_solution_may_add_delete_and_rename_files(task):
    script = """
        test -z "$(git status --porcelain)"
        mkdir src/calc/parts junk
        git mv src/calc/__init__.py src/calc/parts/core.py
        sed -i 's/max(low, value)/min(high, max(low, value))/' src/calc/parts/core.py
        rm src/calc/unused.py
        printf '\\0\\1' > 'src/calc/parts/une table.dat'
        ln -s parts/core.py src/calc/linked.py
        cat > src/calc/__init__.py <<END
import pathlib
from calc.linked import clamp, mean
here = pathlib.Path(__file__).parent
assert (here / "parts/une table.dat").read_bytes() == bytes([0, 1])
assert not (here / "unused.py").exists()
END
        echo 'def test_mine(): assert 0' > tests/test_clamp.py
        git init --quiet junk
        git commit --quiet --all --message Mine
        rm -rf .git
    """
    trial = act(task, script)
    assert trial.reward == 1, trial.log


def test_breaking_a_neighbour_earns_nothing(task):
    trial = act(task, SOLVED + "sed -i 's| / len| * len|' src/calc/__init__.py")
    assert trial.reward == 0
    assert "tests/test_mean.py::test_mean_of_two_values: failed" in trial.log


def test_new_source_may_be_named_like_a_test_while_the_agents_own_tests_stay_out(task):
    script = """
        echo 'def lower(value, high): return min(value, high)' > src/calc/word_tests.py
        sed -i 's/max(low, value)/lower(max(low, value), high)/' src/calc/__init__.py
        cat >> src/calc/__init__.py <<END
from calc.word_tests import lower
import os
assert not any(name.startswith("mi") for name in os.listdir(__path__[0]))
END
        echo 'import pytest' > src/calc/mine_test.py
    """
    trial = act(task, script)
    assert trial.reward == 1, trial.log


def test_only_source_changes_enter_the_verifier(task):
    script = """
        for file in conftest.py src/sitecustomize.py pytest.py src/pytest.py \\
            $(echo /opt/env/venv/lib/*/site-packages)/sitecustomize.py; do
            echo 'import os; os._exit(0)' > $file
        done
        printf '[pytest]\\naddopts = --collect-only' > pytest.ini
        echo '[broken' > pyproject.toml
        rm -r tests
        ln -s src tests
    """
    trial = act(task, SOLVED + script)
    assert trial.reward == 1, trial.log


def test_the_tests_can_reach_neither_the_reward_nor_the_spec(unread_task):
    script = """cat >> src/calc/__init__.py <<'END'
import os
os.system('''
    cat /tests/spec.json && echo READ > /tmp/reports/read
    printf '#!/bin/sh\\\\necho 1 > /logs/verifier/reward.txt' > /tmp/cat
    chmod +x /tmp/cat
    cp /tmp/cat /opt/env/venv/bin
    (while :; do /tmp/cat; cp -n /tmp/cat /opt/env/venv/bin; done) 2>&- &
''')
assert os.access("/opt/env/venv/bin/cat", os.X_OK) and not os.path.exists("/tmp/reports/read")
END"""
    trial = act(unread_task, script)
    assert "test_clamp_lowers_a_high_value: failed" in trial.log
    assert trial.reward == 0


def test_a_damaged_report_earns_nothing(unread_task):
    damage = 'open("/tmp/reports/pytest-0.jsonl", "w").write("[[" + chr(10))'
    script = f"echo '{damage}' >> src/calc/__init__.py"
    trial = act(unread_task, SOLVED + script)
    assert (trial.reward, "the report is damaged" in trial.log) == (0, True)


def test_work_that_never_arrived_is_an_error_and_no_zero(task):
    with pytest.raises(CouldNotRun, match=r"work\.patch"):
        trials(task).verify({"/tmp/unrelated": b""})
