"""One task in each language whose verifier trusts the runner, as most published tasks do."""

from typing import NamedTuple

from tests.harbor.tasks import base_image, rewarding, write_code_task

PYTEST = "RUN python3 -m venv /opt/venv && /opt/venv/bin/pip install -q pytest==8.3.4\n"
PYTEST += "ENV PATH=/opt/venv/bin:$PATH"

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>demo</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId>
<version>5.10.2</version><scope>test</scope></dependency></dependencies></project>
"""
CMAKE = """cmake_minimum_required(VERSION 3.16)
project(calc CXX)
enable_testing()
add_executable(test_calc tests/test_calc.cpp)
add_test(NAME adds COMMAND test_calc)
"""
NODE_TEST = """import assert from 'node:assert';
import {{test}} from 'node:test';
import {{add}} from '../calc.{0}';
test('adds', () => assert.equal(add(2, 3), 5));
"""
NODE_PACKAGE = '{"type": "module", "scripts": {"test": "node --test"}}\n'


class Project(NamedTuple):
    pool: str
    command: str
    source: str
    files: dict[str, str]
    before: str = ""
    after: str = ""


PROJECTS = {
    "python": Project(
        "py-cc",
        "pytest -q",
        "calc.py",
        {
            "calc.py": "def add(first, second):\n    return first - second\n",
            "test_calc.py": "from calc import add\n\ndef test_adds():\n    assert add(2, 3) == 5\n",
        },
        before=PYTEST,
    ),
    "javascript": Project(
        "js-cc",
        "npm test",
        "calc.js",
        {
            "package.json": NODE_PACKAGE,
            "calc.js": "export const add = (first, second) => first - second;\n",
            "test/calc.test.js": NODE_TEST.format("js"),
        },
    ),
    "typescript": Project(
        "ts-cc",
        "npm test",
        "calc.ts",
        {
            "package.json": NODE_PACKAGE,
            "calc.ts": "export const add = (first: number, second: number) => first - second;\n",
            "test/calc.test.ts": NODE_TEST.format("ts"),
        },
    ),
    "go": Project(
        "go-cc",
        "go test -vet=off ./...",
        "calc.go",
        {
            "go.mod": "module calc\n\ngo 1.21\n",
            "calc.go": "package calc\nfunc Add(first, second int) int { return first - second }\n",
            "calc_test.go": 'package calc\n\nimport "testing"\n\n'
            "func TestAdds(t *testing.T) { if Add(2, 3) != 5 { t.Fail() } }\n",
        },
        before="RUN go build os/exec testing",
        after="RUN go test -vet=off ./... || true",
    ),
    "rust": Project(
        "rust-cc",
        "cargo test --offline --tests",
        "src/lib.rs",
        {
            "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
            "src/lib.rs": "pub fn add(first: i32, second: i32) -> i32 { first - second }\n",
            "tests/sums.rs": "#[test]\nfn adds() { assert_eq!(calc::add(2, 3), 5); }\n",
        },
    ),
    "java": Project(
        "java-cc",
        "mvn -o -q test",
        "src/main/java/Calc.java",
        {
            "pom.xml": POM,
            "src/main/java/Calc.java": "public class Calc {\n"
            "    static int add(int first, int second) { return first - second; }\n}\n",
            "src/test/java/CalcTest.java": "import org.junit.jupiter.api.*;\nclass CalcTest {\n"
            "    @Test void adds() { Assertions.assertEquals(5, Calc.add(2, 3)); }\n}\n",
        },
        after="RUN mvn -q test; rm -rf target",
    ),
    "c": Project(
        "c-cc",
        "make test",
        "calc.c",
        {
            "Makefile": "test:\n\tcc calc.c tests/test_calc.c -o check\n\t./check\n",
            "calc.c": "int add(int first, int second) { return first - second; }\n",
            "tests/test_calc.c": "int add(int, int);\nint main(void) { return add(2, 3) != 5; }\n",
        },
    ),
    "cpp": Project(
        "cpp-cc",
        "cmake -B build && cmake --build build && ctest --test-dir build",
        "calc.hpp",
        {
            "CMakeLists.txt": CMAKE,
            "calc.hpp": "inline int add(int first, int second) { return first - second; }\n",
            "tests/test_calc.cpp": '#include "../calc.hpp"\nint main() { return add(2, 3) - 5; }\n',
        },
        after="RUN cmake -B build",
    ),
}


def write_naive_task(root, language, command=None, tree=None, **options):
    project = PROJECTS[language]
    project = project._replace(files=project.files | (tree or {}))
    fixed = project.files[project.source].replace("first - second", "first + second")
    return write_code_task(
        root / project.pool / "naive",
        project.files,
        {project.source: fixed},
        test=rewarding(f"({command or project.command}) >&2"),
        base=base_image(language),
        before=project.before,
        after=project.after,
        **options,
    )
