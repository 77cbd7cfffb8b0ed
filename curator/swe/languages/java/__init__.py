"""Java, with Maven or Gradle."""

import posixpath
import re
import shlex
from collections.abc import Iterable
from dataclasses import replace

from curator.swe.languages.build_files import split_build_file
from curator.swe.languages.java.tools import BuildTool, Gradle, Maven
from curator.swe.languages.java.verifier.driver import FRAMEWORKS
from curator.swe.languages.protocol import (
    Change,
    Conventions,
    Environment,
    GitHubSearch,
    Grammar,
    Language,
    Layer,
    Paths,
    TestPlan,
    Workshop,
)
from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import Dropped

SKELETON = "/opt/env/skeleton"
EMPTY_TEST = "NothingYetTest"
NEIGHBOURS = 5
VARIABLES = {
    # A run is over in seconds, before the optimising compiler would have paid for itself.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:-UsePerfData",
    # javac runs in Maven's process, and a long chain of calls overflows the usual stack.
    "MAVEN_OPTS": "-XX:+UseSerialGC -Xss16m",
    # The official image points this at root's home.
    "MAVEN_CONFIG": "",
}
TEST_SOURCE = re.compile(r"(?:(?P<module>.*?)/)??src/test/java/(?P<name>.+)\.java")
TEST_CLASS = re.compile(r"@(\w+\.)*\w*Test\b|@RunWith|\bextends\s+\w*Test")
TEST_LINES = re.compile(r"<scope>test</scope>|\btest(Implementation|CompileOnly|RuntimeOnly)\b")
# The solver's classes come before the libraries on the class path.
TEST_LIBRARIES = ("org/junit", "junit/framework", "org/testng", "org/assertj", "org/hamcrest")
GRADLE_FOLDERS = ("/gradle/", "/buildSrc/", "/build-logic/")


class Java(Language):
    name = "java"
    folder = "java-cc"
    package = __name__
    compiled_suffixes = (".class",)
    github = GitHubSearch(
        "Java",
        r"pom\.xml|(build|settings)\.gradle(\.kts)?|gradlew|mvnw",
        {
            "min_stars": 20,
            "min_merged_prs": 3,
            "min_language_percentage": 0.35,
            "max_days_since_push": 1460,
            "max_files_changed": 35,
            "max_lines_changed": 1800,
        },
    )
    suffixes = (".java",)
    grammars = {".java": Grammar("java", "tree_sitter_java")}
    conventions = Conventions(test=r"@\w*Test\b|\bvoid test", public=r"\bpublic ")
    paths = Paths(
        ignored=["target/", "build/", "!**/src/**", ".gradle/"],
        tests=["**/src/test/", "**/src/it/", "**/src/*Test/", "**/src/testFixtures/"],
        config=[".mvn/", "mvnw*", "gradlew*", "/gradle/wrapper/", "junit-platform.properties"]
        + ["**/META-INF/services/org.junit.*", "**/META-INF/services/org.testng.*"]
        + [f"**/{package}/" for package in TEST_LIBRARIES],
        build=["pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", *GRADLE_FOLDERS],
    )

    def split(self, path: str, base: Tree, head: Tree) -> tuple[bytes, bytes] | None:
        if self.paths.role(path) != "build":
            return None
        return split_build_file(path, base, head, lambda hunk, _: bool(TEST_LINES.search(hunk)))

    def toolchain(self, change: Change, workshop: Workshop) -> Environment:
        tool = _tool(change.base)
        return Environment(tool.image, variables=VARIABLES, layers=tool.setup, memory_mb=4096)

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        base, tool = change.base, _tool(change.base)
        if added := _dependencies(tool, change.head) - _dependencies(tool, base):
            raise Dropped("needs a new dependency", ", ".join(sorted(added)))

        # Both tools fetch their test runner only once there is a class to give it.
        modules = _modules(base.paths) or [""]
        stubs = [posixpath.join(each, f"src/test/java/{EMPTY_TEST}.java") for each in modules]
        quoted = shlex.join(stubs)
        warm = [
            f"for at in {quoted}; do install -D <(echo 'class {EMPTY_TEST} {{}}') \"$at\"; done",
            f"{tool.test(base, [EMPTY_TEST], online=True)} || true",
            f"find . -name '*{EMPTY_TEST}*' -delete",
        ]
        files = base.read_all(filter(tool.describes_build, base.paths))
        layers = [*tool.setup, Layer("; ".join(warm), files, SKELETON)]
        # Modules and strict compilers refuse a stub, so the tree's own classes stand in for it.
        own = (path for path in filter(TEST_SOURCE.fullmatch, base.paths) if "Test" in _stem(path))
        one_each = {_modules([path])[0]: path for path in own}
        if no_methods := [f"{_class(path)}#{EMPTY_TEST}" for path in one_each.values()]:
            warm = [f"{tool.test(base, no_methods, online=True)} || true"]
        return replace(self.toolchain(change, workshop), layers=layers, install=warm)

    def test_plan(self, change: Change) -> TestPlan:
        sources = change.head.read_all(filter(TEST_SOURCE.fullmatch, change.head.paths))
        texts = {path: content.decode(errors="replace") for path, content in sources.items()}
        tests = {path: text for path, text in texts.items() if TEST_CLASS.search(text)}
        chosen = _choose(tests, change)
        if not chosen:
            raise Dropped("no test to run", "no test class under src/test/java uses the change")
        rest = [path for path in tests if path not in chosen]
        everything = "".join(texts.values())
        framework = next((each for each in FRAMEWORKS if each in everything), "org.junit.")
        tool = _tool(change.base)
        return TestPlan(
            near=chosen,
            rest=rest,
            units_a_part=60,
            compile_seconds=60,
            rebuilt=["^/app/(?!(.*/)?src/)(.*/)?(target|build|\\.gradle)/"],
            tolerated=["/\\.gradle/", "/\\.m2/", "^/tmp/"],
            settings={
                "classes": {_class(path): path for path in (*chosen, *rest)},
                "framework": framework,
                "tool": tool.name,
                "command": tool.test(change.base, (), online=False),
                "modules": {
                    path: module
                    for path in tests
                    if (module := _modules([path])[0]) and f"{module}/pom.xml" in change.base
                },
            },
        )


def _tool(tree: Tree) -> BuildTool:
    if "pom.xml" in tree:
        return Maven()
    if any(re.fullmatch(r"(build|settings)\.gradle(\.kts)?", path) for path in tree.paths):
        return Gradle()
    raise Dropped("no supported build tool", "no Maven or Gradle build at the repository's top")


def _dependencies(tool: BuildTool, tree: Tree) -> set[str]:
    paths = [path for path in tree.paths if Java.paths.role(path) == "build"]
    files = tree.read_all(filter(tool.describes_build, paths)).values()
    return tool.dependencies(b"\n".join(files).decode(errors="replace"))


def _modules(paths: Iterable[str]) -> list[str]:
    matches = filter(None, map(TEST_SOURCE.fullmatch, paths))
    return sorted({match["module"] or "" for match in matches})


def _class(path: str) -> str:
    return path.partition("src/test/java/")[2].removesuffix(".java").replace("/", ".")


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _choose(tests: dict[str, str], change: Change) -> list[str]:
    """The changed test classes, and the few that have most to do with the other changed files."""
    changed = [path for path in change.tests if path in tests]
    stems = {_stem(path) for path in (*change.sources, *change.tests) if path not in tests}
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(filter(None, stems))))})\b")
    nearness = {
        path: (_stem(path).startswith(tuple(stems)), len(mention.findall(text)))
        for path, text in tests.items()
        if path not in changed
    }
    ranked = sorted(nearness, key=nearness.__getitem__, reverse=True)
    return changed + [path for path in ranked[:NEIGHBOURS] if any(nearness[path])]


LANGUAGES = [Java()]
