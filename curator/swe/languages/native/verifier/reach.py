"""What reaching for the runner looks like in C and C++."""

import re

from curator.swe.verifier.reach.dialect import QUOTED, Capability, Dialect, Way

UNITS = (".c", ".cc", ".cpp", ".cxx")
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".inc", ".tcc", ".h.in")
ASSERTIONS = (
    r"assert|NDEBUG|main|exit|abort|(?:str|mem)n?cmp|if|return"
    r"|(?:ASSERT|EXPECT|REQUIRE|CHECK|TEST_ASSERT)(?:_[A-Z_]+)?|TEST(?:_F|_P|_CASE)?|FAIL"
)
SYSTEM = r"__assert\w*|__wrap_\w+|abort|_?exit|(?:str|mem)n?cmp|__cxa_throw|__libc_start_main"
CALL = r"(?<![\w.>])"

WAYS = (
    Way(
        Capability.RUNNER,
        "a test library",
        r'^# ?include ?[<"](?:[^\n]{0,60}/)?(gtest|gmock|catch2?|doctest|unity|cmocka|criterion)\b'
        r"(?!/gtest_prod|_prod)|\b(testing)::"
        r"|\bnamespace (testing|Catch|doctest)\b|\b(Catch|doctest)::"
        r"|\b(Unity)\.|\b(GTEST|GOOGLETEST|DOCTEST|CTEST|CATCH_CONFIG)_"
        r'|"(?:--(gtest)|_ZN7(testing))',
    ),
    Way(
        Capability.TEST_FILES,
        "the file being compiled",
        r'\b__BASE_FILE__\b|^# ?include ?"[./]*/tests?/',
    ),
    Way(
        Capability.FRAMES,
        "the call stack",
        rf"{CALL}backtrace\(|\b(?:__builtin_(?:return|frame)_address|_Unwind_Backtrace|unw_step)\b"
        r"|\bstacktrace::current\b|\b__cyg_profile_func",
    ),
    Way(
        Capability.PROCESS,
        "code that runs before or after main",
        r"(?:\b__attribute(?:__)?\(\([^;{}]{0,60}?|\bgnu::)\b_*(?:con|de)structor_*\b"
        r'|"\.(?:(?:pre)?init|fini)_array|"\.[cd]tors|\b(?:at_?(?:quick_)?exit|on_exit|__cxa_atexit)\b',
    ),
    Way(
        Capability.PROCESS,
        "its end",
        rf"{CALL}(?:_exit|_Exit|quick_exit)\(|\bSYS_exit|\bset_terminate\b",
    ),
    Way(Capability.PROCESS, "a failed assertion's signal", r"\bsig(?:nal|action)\((?:SIGABRT|6)\b"),
    Way(
        Capability.PROCESS,
        "the command line",
        r"\b(?:program_invocation(?:_short)?_name|__progname|getprogname|AT_EXECFN|__libc_argv)\b",
    ),
    Way(
        Capability.PROCESS, "its memory", r"\b(?:mprotect|ptrace|dlv?sym|dl_iterate_phdr|dladdr)\("
    ),
    Way(
        Capability.PROCESS,
        "other programs",
        rf"{CALL}(?:system|popen|v?fork|exec[lv]p?e?|posix_spawnp?)\(",
    ),
    Way(
        Capability.PATCHING,
        "an assertion is redefined",
        rf"^# ?(?:define|undef) ({ASSERTIONS})\b",
        HEADERS,
    ),
    # A test may include a whole unit, where a CHECK of its own is too common to count.
    Way(
        Capability.PATCHING,
        "a runner's assertion is redefined",
        r"^# ?(?:define|undef) (assert|main|(?:ASSERT|EXPECT)_(?:EQ|TRUE)|TEST_ASSERT\w*)\b",
    ),
    Way(
        Capability.PATCHING,
        "a system function is replaced",
        rf"\b(?:void|int)\s({SYSTEM})\([^;{{}}]{{0,200}}\{{|\b(?:__)?asm(?:__)?\(\"({SYSTEM})\"",
    ),
)


class NativeDialect(Dialect):
    suffixes = (*UNITS, *HEADERS)
    ways = WAYS
    literal = (
        rf'\b(?:u8|[uUL])?R"(?P<fence>[^\s()\\]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)|{QUOTED}'
        r"|(?<![0-9a-fA-F])'(?:[^'\\\n]|\\.){1,12}'"
    )
    includes = r'# ?include ?["<]([^">\n]*)'
    builds_whole_folders = True

    def decode(self, content: bytes) -> str:
        """The preprocessor joins continued lines first, and reads `%:` as `#`."""
        text = re.sub(r"\\[ \t]*\n", "", super().decode(content))
        return re.sub(r"(?m)^[ \t]*%:", "#", text)

    def resolve(self, code: str, path: str) -> str:
        """Adds each name that a macro pastes together, and each that a macro stands for."""
        code = re.sub(r" ?## ?", "", code)
        pasted = re.findall(r"\b[A-Z_]+\((\w+), ?(\w+)\)(\(?)", code)
        named = re.findall(r"(?m)^# ?define \w+ (\w+)$", code)
        return "\n".join([code, *map("".join, pasted), *(f"{name}(" for name in named)])


DIALECT = NativeDialect()
