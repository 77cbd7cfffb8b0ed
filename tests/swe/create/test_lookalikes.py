"""A file is held or taken for what it does, where its name says otherwise."""

import pytest

from curator.swe.create.change import split_change
from curator.swe.languages import languages
from curator.swe.verifier.roles import source_named_like_tests
from tests.swe.create.repos import CALC, CLAMP_FIX, Repo

PROJECTS = {
    "python": ("pkg/a.py", "tests/test_a.py"),
    "javascript": ("lib/a.js", "test/a.js"),
    "typescript": ("src/a.ts", "src/a.test.ts"),
    "go": ("a.go", "a_test.go"),
    "rust": ("src/a.rs", "tests/a.rs"),
    "java": ("src/main/java/com/example/A.java", "src/test/java/ATest.java"),
    "c": ("src/a.c", "tests/a.c"),
    "cpp": ("src/a.cpp", "tests/a.cpp"),
}


def split_of(folder, before, after):
    repo = Repo(folder / "repo", before)
    repo.squash(1, "Change", after)
    return split_change(repo.pull(1))


@pytest.mark.parametrize("language", PROJECTS)
def test_a_fixture_is_held_with_the_tests(tmp_path, language):
    source, test = PROJECTS[language]
    folders = ("testdata", "fixtures", "samples", "examples", "pkg/samples/deep")
    fixtures = [f"{folder}/case.json" for folder in folders] + ["testdata/input.c"]
    before = {source: "1", "samples/old.json": "1"}
    split = split_of(tmp_path, before, dict.fromkeys([*before, test, *fixtures], "2"))
    assert split.language.name == language
    assert (split.fix, split.held) == ([source], sorted([test, "samples/old.json", *fixtures]))


@pytest.mark.parametrize(
    ("language", "path", "code"),
    [
        ("python", "pkg/samples/iris.csv", 'open(HERE / "samples" / name)'),
        ("python", "examples/iris.csv", 'open("iris.csv")'),
        ("python", "pkg/fixtures/database.py", "2"),
        ("go", "examples/a.txt", "package a\n//go:embed examples/a.txt\nvar a string"),
        ("java", "src/main/resources/samples/a.txt", 'class A { String a = "/samples/" + b; }'),
        ("java", "src/main/resources/com/example/a.properties", "2"),
        ("rust", "samples/a.txt", 'const A: &str = include_str!("../samples/a.txt");'),
        ("javascript", "lib/fixtures/a.json", 'require("./fixtures/a.json")'),
        ("python", "pkg/word_tests.py", "from pkg.word_tests import is_word"),
        ("rust", "src/word_tests.rs", "pub mod word_tests;"),
    ],
)
def test_what_the_fix_needs_stays_in_the_fix(tmp_path, language, path, code):
    source, test = PROJECTS[language]
    split = split_of(tmp_path, {source: "1"}, {source: code, test: "2", path: "2"})
    assert (split.fix, split.held) == (sorted([source, path]), [test])
    assert split.language.paths.role(path) == "source" or split.opened == [path]


def test_prose_about_a_folder_does_not_keep_a_fixture_in_the_fix(tmp_path):
    code = '"""See examples/a.json."""\n# examples/a.json\nprint("for more examples.")\n'
    code += 'open("../examples/other.md")\n'
    after = {"src/calc/a.py": code, "noxfile.py": 'lint("examples")', "examples/a.json": "1"}
    assert "examples/a.json" in split_of(tmp_path, CALC, CLAMP_FIX | after).held


@pytest.mark.parametrize(("test", "held"), [("run('examples/demo.py')", True), ("run()", False)])
def test_an_example_program_is_held_only_if_tests_name_it(tmp_path, test, held):
    after = CLAMP_FIX | {"examples/demo.py": "1", "tests/test_demo.py": test}
    assert ("examples/demo.py" in split_of(tmp_path, CALC, after).held) == held


def test_an_example_program_is_held_with_its_expected_output(tmp_path):
    files = ["examples/demo.py", "examples/snapshots/demo.txt"]
    split = split_of(
        tmp_path, CALC | dict.fromkeys(files, "1"), CLAMP_FIX | dict.fromkeys(files, "2")
    )
    assert split.fix == ["src/calc/__init__.py"]


def test_tests_that_the_product_imports_are_still_held(tmp_path):
    after = {"pkg/a.py": "from . import self_test", "pkg/self_test.py": "def test(): assert 1"}
    split = split_of(tmp_path, {"pkg/a.py": "1"}, after)
    assert (split.held, split.opened) == (["pkg/self_test.py"], [])


@pytest.mark.parametrize(
    ("language", "path", "source", "taken"),
    [
        ("python", "pkg/word_tests.py", "from .word_tests import a", True),
        ("python", "pkg/test_mode.py", "from pkg import (\r\n    test_mode,\r\n)", True),
        ("python", "pkg/word_tests.py", "import os  # see word_tests.py", False),
        ("python", "pkg/conftest.py", "from . import conftest", False),
        ("python", "tests/test_a.py", "from tests import test_a", False),
        ("python", "src/sitecustomize_test.py", "import sitecustomize_test", False),
        ("typescript", "src/ab-test.ts", "import { a } from './ab-test.js'", True),
        ("javascript", "lib/api.spec.js", "require('./api.spec')", True),
        ("javascript", "lib/__mocks__/a.test.js", "require('./__mocks__/a.test')", False),
        ("javascript", "lib/fixtures/package.json", "require('./fixtures/package.json')", False),
        ("javascript", "vitest.setup.test.js", "require('./vitest.setup.test.js')", False),
        ("rust", "src/word_tests.rs", "mod word_tests;", True),
        ("rust", "src/tests.rs", "#[cfg(test)]\nmod tests;", False),
        ("c", "src/self_test.c", '#include "src/self_test.h"', True),
        ("cpp", "src/HitTest.hpp", "#include <lib/HitTest.hpp>", True),
        ("go", "main_test.go", 'import "main_test"', False),
    ],
)
def test_a_file_named_like_a_test_is_source_if_source_imports_it(language, path, source, taken):
    rules = languages()[language].paths.rules
    assert (path in source_named_like_tests({path: b""}, [source.encode()], rules)) == taken


def test_imports_are_followed_through_such_files():
    files = {"a_test.py": b"import b_test", "b_test.py": b"", "c_test.py": b"import a_test"}
    rules = languages()["python"].paths.rules
    assert source_named_like_tests(files, [b"import a_test"], rules) == {"a_test.py", "b_test.py"}
