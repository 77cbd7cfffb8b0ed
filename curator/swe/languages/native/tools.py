"""The command lines of CMake and make."""

import posixpath
import re
import shlex
from contextlib import suppress
from typing import Any, NamedTuple

from curator.swe.languages.native.verifier.driver import FAILED_BUILD, RUNNER
from curator.swe.languages.native.verifier.helpers.native_runner import BUILD, TEST_WORD
from curator.swe.languages.protocol import Change
from curator.swe.sources.git import Tree
from curator.swe.sources.pull_request import Dropped

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
TESTS_OPTION = re.compile(
    r"(?i)(?:\w+_)?(?:(?:build|enable|with)_?(?:\w+_)?(?:unit_?)?test(?:s|ing)?|tests?|testing)"
)
NOT_PLAIN_TESTS = re.compile(r"(?i)disable|skip|(^|_)no_|fuzz|bench|perf|install|cuda|long|slow")
# Libraries that builds often look for. The key is a header, which Debian's package brings.
LIBRARIES = {
    "boost": ("/usr/include/boost/version.hpp", "libboost-dev"),
    "catch2": ("/usr/include/catch2/catch.hpp", "catch2"),
    "check": ("/usr/include/check.h", "check"),
    "cmocka": ("/usr/include/cmocka.h", "libcmocka-dev"),
    "doctest": ("/usr/include/doctest/doctest.h", "doctest-dev"),
    "eigen3": ("/usr/include/eigen3/Eigen/Core", "libeigen3-dev"),
    "fmt": ("/usr/include/fmt/core.h", "libfmt-dev"),
    "gtest": ("/usr/include/gmock/gmock.h", "libgmock-dev"),
}


class Build(NamedTuple):
    packages: dict[str, str]
    install: list[str]
    build: str
    settings: dict[str, Any]


def build_of(change: Change, count: int) -> Build:
    """CMake where it declares tests, then make, and last the test programs that CMake builds."""
    if "CMakeLists.txt" not in change.base:
        return _make(change)
    scripts = _cmake_scripts(change.head)
    if not re.search(r"(?i)\b(\w*add_test|\w+_discover_tests|enable_testing)\s*\(", scripts):
        with suppress(Dropped):
            return _make(change)
    return _cmake(change, scripts, count)


def _cmake_scripts(tree: Tree) -> str:
    paths = (path for path in tree.paths if path.endswith(("CMakeLists.txt", ".cmake")))
    return b"\n".join(tree.read_all(paths).values()).decode(errors="replace")


def _configure(tree: Tree) -> list[str]:
    """Unoptimised, with assertions, and with the project's own switches for tests turned on."""
    near_top = (path for path in tree.paths if path.count("/") <= 1 and "cmake" in path.lower())
    scripts = b"\n".join(tree.read_all(near_top).values()).decode(errors="replace")
    declared = re.findall(r"(?i)option\s*\(\s*(\w+)", scripts)
    options = {"BUILD_TESTING", *filter(TESTS_OPTION.fullmatch, declared)}
    words = ["cmake", "-S", ".", "-B", str(BUILD), "-G", "Ninja", "-Wno-dev"]
    words += ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_POLICY_VERSION_MINIMUM=3.5"]
    # No warnings, since a newer compiler's would break a project that makes them errors.
    words += ["-DCMAKE_C_FLAGS_DEBUG=-w", "-DCMAKE_CXX_FLAGS_DEBUG=-w", "--no-warn-unused-cli"]
    return words + [f"-D{name}=ON" for name in sorted(options) if not NOT_PLAIN_TESTS.search(name)]


def _cmake(change: Change, scripts: str, count: int) -> Build:
    wanted = {name.lower() for name in re.findall(r"(?i)find_package\s*\(\s*(\w+)", scripts)}
    packages = {"cmake": "cmake", "ninja": "ninja-build"}
    # A copy in the repository serves the build, and Debian's might be a later release of it.
    bundled = set(map(posixpath.basename, change.base.paths))
    libraries = (LIBRARIES[name] for name in sorted(wanted & set(LIBRARIES)))
    packages |= {key: deb for key, deb in libraries if posixpath.basename(key) not in bundled}
    install = [
        shlex.join(_configure(change.base)),
        f"ninja -C {BUILD} -k 0 -j 2 || true",
    ]
    configure = shlex.join([*_configure(change.head), "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"])
    changed = shlex.join(change.tests)
    ask = f"install -D /dev/null {BUILD}/.cmake/api/v1/query/codemodel-v2"
    build = f"{ask} && {configure} && {RUNNER} build 0 {changed} || touch {FAILED_BUILD}"
    return Build(packages, install, build, {"count": count})


def _make(change: Change) -> Build:
    tree = change.base
    packages, install = {"make": "make"}, []
    if "configure.ac" in tree and "Makefile.am" in tree:
        packages |= {"autoreconf": "autoconf", "automake": "automake", "libtoolize": "libtool"}
        install = ["test -f configure || autoreconf --force --install"]
        install += ["sh configure CFLAGS=-w CXXFLAGS=-w"]
        goal = ["check"]
    else:
        goal = _test_goal(change.head)
        install = ["sh configure"] if "configure" in tree else []
    at_top = bool(install) or any(name in tree for name in MAKEFILES)
    first = "make -j2" if at_top else "true"

    # Few makefiles know which sources use a header. The tests' own are always compiled again, so
    # that no program left by the solver passes for theirs.
    stamp = "/opt/env/built"
    names = " -o ".join(f"-name '*.{each}'" for each in ("c", "cc", "cpp", "cxx"))
    sources = f"find . \\( {names} \\)"
    headers = f"find . -newer {stamp} \\( -name '*.h*' -o -name '*.inc' \\) | grep -q ."
    touch_tests = f"{sources} -ipath '*test*' -exec touch {{}} +"
    build = [
        f"if {headers}; then {sources} -exec touch {{}} +; fi",
        touch_tests,
        f"{first} || touch {FAILED_BUILD}",
    ]
    test = f"{RUNNER} command make make --keep-going {shlex.join(goal)}"
    install += [f"{first} || true", f"touch {stamp}"]
    return Build(packages, install, "\n".join(build), {"command": "make", "test": test})


def _test_goal(tree: Tree) -> list[str]:
    makefiles = [path for path in tree.paths if posixpath.basename(path) in MAKEFILES]
    for path in sorted(makefiles, key=lambda each: each.count("/")):
        folder = posixpath.dirname(path)
        if folder and ("/" in folder or not TEST_WORD.search(folder)):
            continue
        rules = re.findall(r"(?m)^([\w -]+):(?!=)", tree.text(path))
        goals = {goal for rule in rules for goal in rule.split()}
        goal = [each for each in ("check", "test", "tests") if each in goals][:1]
        if folder:
            return ["-C", folder, *goal]
        if goal:
            return goal
    raise Dropped("no supported build tool", "no CMakeLists.txt, and no `check` or `test` in make")
