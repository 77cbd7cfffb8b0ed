"""Toy has Python's syntax and no imports: all of a project's `.toy` files share their names.

A test is a function under tests/ whose name starts with `check`. It asserts with `same(a, b)`.
"""

from curator.swe.languages import (
    Change,
    Conventions,
    Environment,
    GitHubSearch,
    Grammar,
    Language,
    Paths,
    TestPlan,
    Workshop,
)


class Toy(Language):
    name = "toy"
    folder = "toy-cc"
    package = __name__
    suffixes = (".toy",)
    grammars = {".toy": Grammar("toy", "tree_sitter_python")}
    compiled_suffixes = ()
    paths = Paths(tests=["/tests/"])
    github = GitHubSearch("Toy")
    conventions = Conventions(test=r"\bdef check", public=None, untyped=(".toy",))

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        return Environment("python:3.12-bookworm")

    def test_plan(self, change: Change) -> TestPlan:
        tests = [path for path in change.head.paths if path.startswith("tests/")]
        tests = [path for path in tests if path.endswith(self.suffixes)]
        near = [path for path in tests if path in change.tests] or tests
        return TestPlan(near=near, rest=[path for path in tests if path not in near])
