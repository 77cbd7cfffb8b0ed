"""Mutants and gutted functions are valid code that behaves differently, in each language."""

import subprocess

import pytest

from curator.harbor.runner import TaskRunner
from curator.harbor.sandbox import Container
from curator.harbor.task import HarborTask
from curator.swe.probes.mutants import mutants
from curator.swe.probes.regression import noticed_by, regressions
from curator.swe.probes.solved import Solved, look_at_solution
from curator.swe.probes.variants import without_fixtures
from tests.harbor.tasks import BUILD_NETWORK, base_image, rewarding, write_code_task
from tests.swe.probes.naive import PROJECTS

BRACES = "if (n > 9 && n != 11) {\n  n -= 2;\n}\nreturn n;\n}\n"
CLAMP = {
    "a.py": "def clamp(n):\n  if n > 9 and n != 11:\n    n -= 2\n  return n\n",
    "a.js": "function clamp(n) {\n" + BRACES,
    "a.ts": "function clamp(n: number) {\n" + BRACES,
    "a.c": "int clamp(int n) {\n" + BRACES,
    "a.cpp": "int clamp(int n) {\n" + BRACES,
    "A.java": "class A { int clamp(int n) {\n" + BRACES + "}\n",
    "a.go": "package a\nfunc clamp(n int) int {\nif n > 9 && n != 11 {\n  n -= 2\n}\nreturn n\n}\n",
    "a.rs": "fn clamp(mut n: i32) -> i32 {\nif n > 9 && n != 11 {\n  n -= 2;\n}\nn\n}\n",
}


def mutants_of(folder, before, after):
    task = HarborTask.load(write_code_task(folder, before, after, test="true"))
    code = {path: text.encode() for path, text in (before | after).items()}
    return list(mutants(task, Solved({}, [], "/app", code)))


@pytest.mark.parametrize("path", CLAMP)
def test_each_kind_comes_before_any_comes_twice(tmp_path, path):
    found = mutants_of(tmp_path, {}, {path: CLAMP[path]})
    kinds = [agent.name.split()[1] for agent in found]
    assert kinds[:5] == ["(condition)", "(statement)", "(bound)", "(constant)", "(operator)"]
    assert len({agent.replaced["fix.patch"] for agent in found}) == len(found) == 10


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_new_lines_are_mutated_and_each_patch_applies(tmp_path, newline):
    old = "def f(a):\n    a.run(1)\n" + "    pass\n" * 9 + "    a.stop(2)\n"
    new = old.replace("    a.stop(2)", '    if a.busy:  # 7\n        """8."""\n        a.stop(2)')
    before, after = ({"a.py": text.replace("\n", newline)} for text in (old, new))
    found = mutants_of(tmp_path, before, after)
    assert {agent.name.split()[0] for agent in found} == {"a.py:12"}
    for agent in found:
        (tmp_path / "a.py").write_bytes(before["a.py"].encode())
        subprocess.run(
            ["git", "apply"], input=agent.replaced["fix.patch"], cwd=tmp_path, check=True
        )
        assert "(a.busy))" in (tmp_path / "a.py").read_text()


def test_a_text_is_mutated_only_if_nothing_else_can_be(tmp_path):
    (only,) = mutants_of(tmp_path / "text", {"a.py": "A = 'old'\n"}, {"a.py": "A = 'news'\n"})
    assert only.name == "a.py:1 (text) A = 'neXws'"
    (only,) = mutants_of(tmp_path / "both", {"a.py": "A = 'old'\n"}, {"a.py": "A = 'new', 1\n"})
    assert only.name == "a.py:1 (constant) A = 'new', 2"


def test_a_fix_that_only_adds_a_call_has_mutants_too(tmp_path):
    found = mutants_of(tmp_path, {"a.py": "A = x\n"}, {"a.py": "A = min(x, high, key=k)\n"})
    assert {agent.name for agent in found} == {"a.py:1 (call) A = x", "a.py:1 (call) A = high"}


def test_a_binary_fixture_is_cut_from_between_other_changes(tmp_path):
    repository = tmp_path / "repository"
    (repository / "fixtures").mkdir(parents=True)
    for name, content in {
        "a.py": b"a\n",
        "fixtures/b.bin": bytes(range(99)),
        "z.py": b"z\n",
    }.items():
        (repository / name).write_bytes(content)
    diff = "git init -q && git add -A && git diff --cached --binary"
    patch, rest = (
        subprocess.check_output(diff + paths, shell=True, cwd=repository) for paths in ("", " *.py")
    )
    task = write_code_task(
        tmp_path / "task", {}, {}, test="true", files={"solution/fix.patch": patch}
    )
    agent = without_fixtures(HarborTask.load(task), Solved({}, [], "/app", {}))
    assert agent.replaced == {"fix.patch": rest}


@pytest.mark.docker
@pytest.mark.parametrize("language", ["javascript", "go", "rust", "c"])
def test_a_gutted_function_builds_and_the_projects_own_tests_notice(tmp_path, language):
    project = PROJECTS[language]
    source = project.files[project.source].replace("first - second", "first + second")
    source = source.replace("=> first + second;", "=> { return first + second; };")
    folder = write_code_task(
        tmp_path,
        project.files | {project.source: source},
        {"notes.txt": "new\n"},
        test=rewarding("true"),
        base=base_image(language),
        before=project.before,
        after=project.after,
    )
    runner = TaskRunner(HarborTask.load(folder), BUILD_NETWORK)
    solved = look_at_solution(runner.docker)
    (regression,) = regressions(runner.task, solved)
    assert noticed_by(runner.docker, solved, regression) == regression.test_files[0]


@pytest.mark.docker
@pytest.mark.parametrize(
    ("language", "path", "build"),
    [
        ("c", "a.c", "cc -Wall -Werror -c a.c"),
        ("go", "a.go", "go tool compile -p a a.go"),
        ("rust", "a.rs", "rustc -D warnings -A dead_code --crate-type lib --emit metadata a.rs"),
    ],
)
def test_mutants_compile_under_a_strict_compiler(tmp_path, language, path, build):
    found = mutants_of(tmp_path, {}, {path: CLAMP[path]})
    patches = {f"/tmp/{n}.patch": agent.replaced["fix.patch"] for n, agent in enumerate(found[:5])}
    with Container(base_image(language), files=patches, workdir="/tmp") as box:
        built = box.run(
            f"set -e; for each in *.patch; do git apply $each; {build}; rm {path}; done"
        )
    assert built.exit_code == 0, built.text
