"""C and C++, with CMake and CTest or with make."""

import base64
import posixpath

from curator.swe.languages.build_files import split_build_file
from curator.swe.languages.native.tools import MAKEFILES, build_of
from curator.swe.languages.native.verifier.helpers.native_runner import BUILD, SCRIPTS, TEST_WORD
from curator.swe.languages.protocol import (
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
from curator.swe.sources.git import Tree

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
# Export and attribute macros, which no grammar can know: `class YAML_CPP_API Node`.
_MACRO = (
    r"\b[A-Z][A-Z0-9_]*_(API|EXPORT|PUBLIC|INLINE|CONSTEXPR|NODISCARD)\b(?= +\w)"
    r"|(?:(?<=\bclass )|(?<=\bstruct ))[A-Z][A-Z0-9_]+(?= +(?!final\b)\w+\s*(?:[:{]|final))"
)
_FILTERS = {
    "min_stars": 10,
    "min_merged_prs": 3,
    "min_language_percentage": 0.25,
    "max_days_since_push": 1825,
    "max_files_changed": 35,
    "max_lines_changed": 2000,
}


class Native(Language):
    """What the two share: the build tools, the kinds of test, and the driver."""

    package = __name__
    compiled_suffixes = (".o",)
    grammars = {
        **dict.fromkeys(C_UNITS, Grammar("c", "tree_sitter_c", unreadable=_MACRO)),
        **dict.fromkeys(CPP_UNITS + HEADERS, Grammar("cpp", "tree_sitter_cpp", unreadable=_MACRO)),
    }
    conventions = Conventions(
        test=r"^\w*TEST\w*\(|^SCENARIO\(|\b[Tt]est\w*\(", public=None, headers=HEADERS
    )
    paths = Paths(
        ignored=["*.o", "*.lo", "*.gch", "CMakeFiles/"],
        tests=[f"{folder}/" for folder in (*_TEST_FOLDERS, "unittest*", "unit[-_]test*")],
        imports=[r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]*/)?NAME\.'],
        likely_tests=[name + suffix for name in _TEST_NAMES for suffix in (*UNITS, ".h", ".hpp")]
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
        units = (path for path in change.head.paths if path.endswith(UNITS))
        others = [p for p in units if self.paths.role(p) == "tests" and p not in change.tests]
        return TestPlan(
            near=change.tests,
            rest=[*others, SCRIPTS] if "count" in build.settings else (),
            build=build.build,
            compile_seconds=240,
            rebuilt=[f"^{BUILD}/"],
            tolerated=["^/app/"] if "command" in build.settings else (),
            settings={
                "sources": sources,
                "fixtures": _fixtures(change, sources),
                "changed": change.tests,
                **build.settings,
            },
        )


class C(Native):
    name = "c"
    folder = "c-cc"
    github = GitHubSearch("C", filters=_FILTERS)
    suffixes = (*C_UNITS, ".h")
    programs_run = 8

    def weight(self, tree: Tree) -> int:
        """C++ has `.h` files too, so they count for C only where C has the more units."""
        units = len(own_files(tree, C_UNITS))
        cpp = len(own_files(tree, (*CPP_UNITS, ".hpp")))
        if not units and not cpp:  # All in headers: the tests tell the language.
            units, cpp = (
                sum(p.endswith(kind) for p in tree.paths) for kind in (C_UNITS, CPP_UNITS)
            )
        return super().weight(tree) if units > cpp else 0


class Cpp(Native):
    name = "cpp"
    folder = "cpp-cc"
    github = GitHubSearch("C++", filters=_FILTERS)
    suffixes = (*CPP_UNITS, *HEADERS)
    programs_run = 2

    def weight(self, tree: Tree) -> int:
        return 0 if C().weight(tree) else super().weight(tree)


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


LANGUAGES = [C(), Cpp()]
