"""What reaching for the runner looks like in Go."""

import re

from curator.swe.verifier.reach.dialect import (
    FOREIGN,
    Capability,
    Dialect,
    Way,
    renamed,
)

WAYS = (
    Way(Capability.RUNNER, "its package", r'^import "testing"'),
    Way(Capability.RUNNER, "test mode", r"\btesting\.Testing\b"),
    Way(
        Capability.RUNNER,
        "a test library",
        r'^import "[^"]*\b(testify|gomega|ginkgo|gotest\.tools|quicktest|check\.v1)\b',
    ),
    Way(
        Capability.RUNNER,
        "its flags and names",
        r'"-{0,2}test\.(?:v|run|timeout|count|paniconexit0|testlogfile|")|"\.test"'
        r'|"\*?testing\.|\btRunner\b|"_test\.go"|"---(?:FAIL|PASS)',
    ),
    Way(Capability.TEST_FILES, "an embedded test", r"^go:embed .*(?:_test|\*\.go|\*$)"),
    Way(
        Capability.FRAMES,
        "the call stack",
        r"\bruntime\.(?:Callers?|Stack|GoroutineProfile)\b"
        r"|\bdebug\.(?:Print)?Stack\b|\bpprof\.Lookup\b",
    ),
    Way(Capability.PROCESS, "another package's private names", r"^go:linkname\b"),
    Way(Capability.PROCESS, "private fields", r"\breflect\.NewAt\b|\.UnsafeAddr\("),
    Way(Capability.PROCESS, "the command line", r"\bos\.(?:Args|Executable)\b"),
    Way(
        Capability.PROCESS,
        "its flags",
        rf"{FOREIGN}flag\.(?:Lookup|Set|Visit(?:All)?|CommandLine)\b",
    ),
    Way(
        Capability.PROCESS,
        "its memory and descriptors",
        r"\b(?:syscall|unix)\.(?:Mprotect|Dup[23]|(?:Raw)?Syscall6?|Ptrace\w+)\b",
    ),
    Way(
        Capability.PROCESS,
        "other programs",
        r"\bexec\.C(?:ommand|md)|\.(?:StartProcess|ForkExec)\b|\bsyscall\.Exec\b",
    ),
    Way(
        Capability.PATCHING,
        "a variable is replaced",
        rf"(?:^|[;{{] ?)\*?{FOREIGN}(os|flag|reflect|assert|require)\.(\w+)"
        rf"(?:, ?[\w.{FOREIGN}]+){{0,8}} ?=(?!=)"
        rf"|&{FOREIGN}(os)\.(Std\w+)",
    ),
    Way(Capability.BUILT_CODE, "C or a plugin", r'^import "(C|plugin)"'),
    Way(Capability.BUILT_CODE, "assembly", r"^TEXT\b", only_in=(".s",)),
)

_IMPORTS = re.compile(r'\bimport ?(?:\([^()]*\)|[\w.]* ?"[^"]*")')


class GoDialect(Dialect):
    suffixes = (".go", ".s")
    ways = WAYS
    literal = f"{Dialect.literal}|`[^`]*`?"
    builds_whole_folders = True

    def directive(self, comment: str) -> str:
        return comment[2:] if comment.startswith("//go:") else ""

    def resolve(self, code: str, path: str) -> str:
        aliases, listed = {}, []
        for alias, source in re.findall(r'([\w.]*) ?"([^"]*)"', "".join(_imports(code))):
            package = source.rpartition("/")[2]
            listed.append(f'import "{source}"')
            aliases[alias or package] = FOREIGN + package
            if alias == ".":
                listed += (f"{FOREIGN}{package}.{name}" for name in re.findall(r"\b[A-Z]\w*", code))
        return "\n".join([renamed(_IMPORTS.sub("", code), aliases), *listed])


def _imports(code: str) -> list[str]:
    return [each.removeprefix("import") for each in _IMPORTS.findall(code)]


DIALECT = GoDialect()
