import re
from pathlib import Path

import pytest

from curator.config import Config, load_config, tasks_root
from curator.config.pipeline import Collection
from curator.config.section import Section
from curator.contract import BadInput

ROOT = Path(__file__).parents[2]
CLEAN = """\
docker:
  build_network: host
  base_images:
    cpp: gcc:14
pr_collection:
  languages: [python, cpp]
  output_dir: listes/été
  filters:
    min_stars: 100
"""
BROUGHT = """\
meta_info:
  name: curator
  blocks: {}
  resources: {ip: local, user: null}
  repos:
    tool: {name: tool, commit_id: 0123456789ABCDEF0123456789abcdef01234567, role: core}
runtime_info:
  input:
    pr_collection: {enabled: true, repo_num: 7, token_limit: 0, filters: {min_stars: 50}}
    llm_api: {api_key: sk-secret, cc_proxy_port: 4010}
    github_token: ghp_secret
    languages:
      py: {enabled: true, params: {timeout: 3200, max_verified_tasks: all}}
  output:
    swe_tasks_dir: {path: out/tasks, description: Tasks, structure: "{lang}-cc"}
    merged_tasks_dir: {path: out/merged, extract_command: python extract.py}
    logs: {path: out/logs}
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        content = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "config.yaml").write_bytes(content)
        return load_config(tmp_path)

    return load


def test_the_example_holds_the_defaults():
    assert load_config(ROOT) == Config(pr_collection=Collection())


def test_the_existing_pipelines_file_loads_and_shows_no_secret(load, tmp_path):
    config = load(BROUGHT)
    assert (config.collection.repo_num, config.collection.filters.min_stars) == (7, 50)
    assert config.meta_info.repos["tool"].commit_id == "0123456789abcdef" * 2 + "01234567"
    assert tasks_root(tmp_path / "a" / "subfolder") == tmp_path / "out/tasks"
    assert "secret" not in repr(config)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        "---\n" + CLEAN.replace("\n", "  \n\n").rstrip(),
        CLEAN.replace("[python, cpp]", "Python, C++")
        .replace("cpp:", "C++:")
        .replace("host", "Host"),
        CLEAN.replace("listes/", "listes\\").replace("100", '"100"'),
        CLEAN + "curriculum:\n#  count: 9\nrepositories:\n",
    ],
)
def test_a_file_as_people_save_it_loads_like_a_clean_one(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize("name", ["Config.yaml", "config.YAML"])
def test_the_files_name_may_have_capitals(tmp_path, name):
    (tmp_path / name).write_text(CLEAN, "utf-8")
    assert load_config(tmp_path).docker.build_network == "host"


@pytest.mark.parametrize("empty", ["", "# nothing\n", "---\n"])
def test_an_empty_file_gives_the_defaults(load, empty):
    assert load(empty) == Config()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Docker: {}", "unknown key 'Docker' (did you mean 'docker'?)"),
        ("dokcer:", "did you mean 'docker'"),
        (
            "runtime_info: {input: {pr_collection: {filters: {min_star: 1}}}}",
            "runtime_info.input.pr_collection.filters: unknown key 'min_star' (did you mean "
            "'min_stars'?)",
        ),
        ("pr_collection: {languages: [pyhton]}", "did you mean 'python'"),
        ("pr_collection: {filters: {min_language_percentage: 40}}", "less than or equal to 1"),
        ("calibration: {band: [0.6, 0.1]}", "0 <= low < high <= 1"),
        ("pr_collection: {}\nruntime_info: {input: {pr_collection: {}}}", "keep one"),
        ("docker: {}\ncurriculum: {}\ndocker: {}", "line 3: the key 'docker' is given twice"),
        ("docker:\n\tbuild_network: host", "line 2, column 1"),
        ("docker:\n\tbuild_network: host", "indent with spaces"),
        ("docker:\n  build_network:\xa0host", "line 2: a non-breaking space"),
        ("docker: host", "docker: expected `key: value` lines"),
        ("# été\n".encode("cp1252"), "save it as UTF-8"),
        ("meta_info: {repos: {../out: {commit_id: " + "a" * 40 + "}}}", "meta_info.repos.../out"),
        ("meta_info: {repos: {tool: {commit_id: main}}}", "tool.commit_id"),
        ("a: " + "[" * 5000, "nested too deeply"),
        ("a: &a [*a]", "aliases are expanded"),
        ("#" * (2 << 20), "larger than the limit"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_fault_is_named_with_its_file_and_place(load, content, message):
    with pytest.raises(BadInput, match=rf"config\.yaml: .*{re.escape(message)}"):
        load(content)


def test_a_syntax_error_does_not_quote_its_line(load):
    with pytest.raises(BadInput) as caught:
        load("runtime_info:\n  input:\n    github_token: ghp_secret: oops\n")
    assert "ghp_secret" not in str(caught.value)


def test_the_manual_names_every_key():
    manual = (ROOT / "docs/configuration.md").read_text()
    sections, keys = [Section], set()
    while sections:
        section = sections.pop()
        sections += section.__subclasses__()
        keys |= set(section.model_fields)
    assert {key for key in keys if not re.search(rf"[`.]{key}[`.]", manual)} == set()
