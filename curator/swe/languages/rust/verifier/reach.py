"""What reaching for the runner looks like in Rust."""

import re
from collections.abc import Iterator

from curator.swe.verifier.reach.dialect import Capability, Dialect, Way, renamed

MACROS = r"assert(?:_eq|_ne|_matches)?|panic|matches|unreachable|test"

WAYS = (
    Way(
        Capability.RUNNER,
        "code that differs under test",
        r"\bcfg!\([^;{}]{0,80}\btest\b|\bcfg\([^\]]{0,80}\bnot\((?:any\(|all\()?test\b"
        r"|\bcfg\(test\)\]\s?(?:\{|return\b|if\b|let\b|match\b)",
    ),
    Way(
        Capability.RUNNER,
        "its variables and flags",
        r'"(?:RUST_TEST_|CARGO_TARGET_TMPDIR|NEXTEST|--(?:nocapture|test-threads|logfile))'
        r"|\bset_output_capture\b|\btest_runner\b",
    ),
    Way(Capability.RUNNER, "the test's name", r"\bcurrent\(\)\.name\(|\bThread::name\b"),
    Way(Capability.TEST_FILES, "a test's source", r'"[^"\n]{0,80}\btests/[^"\n]{0,80}\.rs"'),
    Way(
        Capability.FRAMES,
        "the call stack",
        r"\bBacktrace::(?:force_)?capture\b|\bbacktrace::trace\b",
    ),
    Way(Capability.FRAMES, "the caller", r"\bLocation::caller\b"),
    Way(Capability.PROCESS, "the panic hook", r"\b(?:set|take|update)_hook\b"),
    Way(
        Capability.PROCESS,
        "code that runs before main",
        r"\blink_section\b|#\[(?:\w+::)?[cd]tor\b|\batexit\b",
    ),
    Way(Capability.PROCESS, "the command line", r"\benv::(?:args(?:_os)?|current_exe)\b"),
    Way(
        Capability.PROCESS,
        "its memory and descriptors",
        r"\b(?:mprotect|dlsym|dup2|ptrace|_exit)\(",
    ),
    Way(Capability.PROCESS, "other programs", r"\bprocess::Command::new\b|\bfork\(\)"),
    Way(
        Capability.PATCHING,
        "an assertion is redefined",
        rf"\bmacro_rules ?! ?(?:r#)?({MACROS})\b|\bas (?:r#)?({MACROS})\b",
    ),
    Way(
        Capability.PATCHING,
        "a system function is replaced",
        r"\bexport_name\b|\bno_mangle\)?\][^{;]{0,80}\bfn "
        r"(write|exit|abort|_Unwind\w+|[bm]e?m?cmp)\(",
    ),
    Way(Capability.BUILT_CODE, "assembly", r"\b(?:global_)?asm!"),
)


class RustDialect(Dialect):
    suffixes = (".rs",)
    ways = WAYS
    comment = r"//[^\n]*|/\*(?:/\*.*?(?:\*/|\Z)|.)*?(?:\*/|\Z)"
    literal = (
        r'\b[bc]?r(?P<fence>#*)".*?(?:"(?P=fence)|\Z)|(?:\b[bc])?"(?:[^"\\]|\\.)*"?'
        r"|'(?:[^'\\]|\\.[^']{0,8})'"
    )
    includes = r'(?:\binclude ?![(\[{] ?|\bpath ?= ?)"([^"]*)"'

    def resolve(self, code: str, path: str) -> str:
        aliases: dict[str, str] = {}
        for tree in re.findall(r"\buse ?((?:::)?(?:std|core)::[^;]{1,2000});", code):
            aliases |= dict(_names(tree))
        for name, alias in re.findall(r"\blet (\w+) ?= ?[\w:]*\b(current)\(\);", code):
            aliases[name] = f"{alias}()"
        return renamed(code, aliases)


def _names(tree: str) -> Iterator[tuple[str, str]]:
    """Each name that a `use` binds, with the last two steps of its path."""
    parents = [""]
    for parent, name, alias, brace in re.findall(
        r"(?:(\w+)::)?(\w+)(?: as (\w+)|(::\{)|(?!\w|::))|\}", tree
    ):
        if not name:
            parents = parents[:-1] or [""]
        elif brace:
            parents.append(name)
        elif name == "self":
            yield alias or parents[-1], parents[-1]
        else:
            yield alias or name, f"{parent or parents[-1]}::{name}"


DIALECT = RustDialect()
