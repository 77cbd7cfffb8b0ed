"""JavaScript and TypeScript, with npm, Yarn or pnpm, and Jest, Vitest, Mocha or node:test."""

import re

from curator.swe.languages.node import commands, install
from curator.swe.languages.node.files import JAVASCRIPT, PATHS, SUFFIXES, TYPESCRIPT
from curator.swe.languages.node.suites import suites_of
from curator.swe.languages.protocol import (
    Change,
    Conventions,
    Environment,
    GitHubSearch,
    Grammar,
    Language,
    TestPlan,
    Workshop,
)
from curator.swe.sources.git import Tree

BESIDE_THE_PRODUCT = re.compile(
    r"(^|/)(\.|(docs?|website|examples?|scripts|bench\w*|\w*perf\w*)/)|\.(d|config)\.[cm]?[jt]s$"
)
_ROOT_FILES = r"package\.json|package-lock\.json|yarn\.lock|pnpm-lock\.yaml"


class Node(Language):
    package = __name__
    compiled_suffixes = (".js", ".mjs", ".cjs")
    suffixes = SUFFIXES
    grammars = {
        **dict.fromkeys(JAVASCRIPT, Grammar("javascript", "tree_sitter_javascript")),
        **dict.fromkeys(
            TYPESCRIPT, Grammar("typescript", "tree_sitter_typescript", "language_typescript")
        ),
        ".tsx": Grammar("tsx", "tree_sitter_typescript", "language_tsx"),
    }
    conventions = Conventions(
        test=r"\bfunction test",
        public=r"\bpublic ",
        untyped=JAVASCRIPT,
        front_modules=("index",),
        stubs=(".d.ts",),
    )
    paths = PATHS
    main_suffixes: tuple[str, ...]

    def weight(self, tree: Tree) -> int:
        """Both languages' files count, for the one that the product itself is written in."""
        files = [path for path in tree.paths if path.endswith(SUFFIXES)]
        product = [
            path
            for path in files
            if not BESIDE_THE_PRODUCT.search(path) and PATHS.role(path) == "source"
        ]
        typed = sum(path.endswith(TYPESCRIPT) for path in product)
        main = TYPESCRIPT if 2 * typed > len(product) else JAVASCRIPT
        return len(files) if main == self.main_suffixes else 0

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        return install.environment(change, [suite.package for suite in suites_of(change)])

    def test_plan(self, change: Change) -> TestPlan:
        return commands.test_plan(change, suites_of(change))


class JavaScript(Node):
    name = "javascript"
    folder = "js-cc"
    github = GitHubSearch("JavaScript", _ROOT_FILES, {"max_files_changed": 30})
    main_suffixes = JAVASCRIPT


class TypeScript(Node):
    name = "typescript"
    folder = "ts-cc"
    github = GitHubSearch("TypeScript", rf"{_ROOT_FILES}|tsconfig\.json", {"max_files_changed": 30})
    main_suffixes = TYPESCRIPT


LANGUAGES = [JavaScript(), TypeScript()]
