"""What C and C++ share: the same build tools, the same kinds of test, and the same driver."""

import base64
import posixpath

from curator.swe.languages.build_files import split_build_file
from curator.swe.languages.native_tools import MAKEFILES, build_of
from curator.swe.languages.protocol import (
    Change,
    Environment,
    Language,
    Paths,
    TestPlan,
    Workshop,
)
from curator.swe.sources.git import Tree
from curator.swe.verifier.drivers.native_runner import TEST_WORD

C_UNITS = (".c",)
CPP_UNITS = (".cc", ".cpp", ".cxx")
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp")
UNITS = C_UNITS + CPP_UNITS

_TEST_FOLDERS = ("[Tt]est", "[Tt]ests", "testing", "testsuite", "regress", "testdata", "test_data")
_TEST_NAMES = ("[Tt]est", "[Tt]ests", "test[-_0-9A-Z]*", "*test", "*tests", "*Test", "*Tests")
_NOT_TESTS = ("latest", "contest", "attest", "fastest", "greatest", "shortest")
_CMAKE = ("CMakeLists.txt", "*.cmake", "*.cmake.in")
_AUTOTOOLS = ("Makefile.*", "configure", "configure.ac", "config.status", "*.m4")
_VENDORED = {"third_party", "thirdparty", "3rdparty", "vendor", "external", "extern", "deps"}


class Native(Language):
    paths = Paths(
        ignored=["*.o", "*.lo", "*.gch", "CMakeFiles/"],
        tests=[f"{folder}/" for folder in (*_TEST_FOLDERS, "unittest*", "unit[-_]test*")]
        + [name + suffix for name in _TEST_NAMES for suffix in (*UNITS, ".h", ".hpp")]
        + [f"!*{word}.[ch]*" for word in _NOT_TESTS],
        config=["CTestCustom.*", "CTestConfig.cmake", "CTestTestfile.cmake"],
        build=[*MAKEFILES, *_CMAKE, *_AUTOTOOLS, "*.mk", "*.a", "*.so", "*.so.*"],
    )
    programs_run: int
    """How many test programs to run, where the change touches fewer."""

    def split(self, path: str, base: Tree, head: Tree) -> tuple[bytes, bytes] | None:
        if self.paths.role(path) != "build":
            return None
        return split_build_file(path, base, head, lambda hunk, _: bool(TEST_WORD.search(hunk)))

    def environment(self, change: Change, workshop: Workshop) -> Environment:
        build = build_of(change, self.programs_run)
        return Environment(
            "gcc:12-bookworm", packages=build.packages, install=build.install, memory_mb=4096
        )

    def test_plan(self, change: Change) -> TestPlan:
        build = build_of(change, self.programs_run)
        sources = [path for path in change.tests if path.endswith(UNITS)]
        return TestPlan(
            build.test,
            driver="native",
            ships=["build_files.py", "native_runner.py", "witness.c"],
            settings={"sources": sources, "fixtures": _fixtures(change, sources), **build.settings},
        )


def own_files(tree: Tree, suffixes: tuple[str, ...]) -> list[str]:
    """Those of the product itself, since a C library's tests are often in C++."""
    return [
        path
        for path in tree.paths
        if path.endswith(suffixes) and _VENDORED.isdisjoint(path.split("/"))
        if Native.paths.role(path) == "source"
    ]


def _fixtures(change: Change, test_sources: list[str]) -> dict[str, str]:
    """Changed data outside the tests' folders that the tests open. No solver could guess it."""
    tests = b"".join(change.head.read_all(test_sources).values()).decode(errors="replace")
    data = [
        path
        for path in change.sources
        if not path.endswith(UNITS + HEADERS) and Native.paths.role(path) == "source"
        if f'{posixpath.basename(path)}"' in tests
    ]
    files = change.head.read_all(data).items()
    return {path: base64.b64encode(content).decode() for path, content in files}
