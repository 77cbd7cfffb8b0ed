"""What reaching for the runner looks like in Java."""

import re

from curator.swe.verifier.reach.dialect import Capability, Dialect, Way

LIBRARIES = r"junit|testng|opentest4j|surefire|assertj|mockito|hamcrest|common\.truth"

WAYS = (
    Way(
        Capability.RUNNER,
        "its classes",
        rf'[."/ ]({LIBRARIES})\b(?=[./";])|"(?:org\.)?(gradle)\.test',
    ),
    Way(Capability.TEST_FILES, "the compiled tests", r'\btest-classes\b|"[\w.$]*Test(?:\.class)"'),
    Way(
        Capability.FRAMES,
        "the call stack",
        r"\)(?:\.|::)getStackTrace\b(?<!getCause\(\)\.getStackTrace)"
        r"|\bnew (?:Throwable|Exception|Error|RuntimeException)\(\);"
        r"|\b(?:StackWalker|getAllStackTraces|getCallerClass|getClassContext|dumpAllThreads)\b",
    ),
    Way(
        Capability.PROCESS,
        "the command line",
        r'"(?:sun\.java\.command|java\.class\.path)"|\bgetInputArguments\b|\bProcessHandle\.current\b',
    ),
    Way(
        Capability.PROCESS,
        "the virtual machine",
        r"\b(sun\.misc\.Unsafe|java\.lang\.instrument|com\.sun\.tools\.attach|bytebuddy|javassist)\b",
    ),
    Way(
        Capability.PROCESS,
        "private members",
        r"\b(?:setAccessible|trySetAccessible|privateLookupIn)\b",
    ),
    Way(Capability.PROCESS, "its end", r"\baddShutdownHook\b|\)\.halt\("),
    Way(Capability.PROCESS, "other programs", r"\bProcessBuilder\b|\bgetRuntime\(\)\.exec\("),
    Way(
        Capability.PATCHING,
        "the platform's settings",
        r"\bSystem\.set(Out|Err|SecurityManager)\b|\bset(?:Default|Class|Package)(AssertionStatus)\b",
    ),
    Way(
        Capability.BUILT_CODE,
        "a class from bytes or text",
        r"\b(?:define(?:Hidden)?Class|URLClassLoader|getSystemJavaCompiler|ScriptEngineManager)\b"
        r"|\bSystem\.load(?:Library)?\(",
    ),
    Way(
        Capability.BUILT_CODE,
        "a class by a computed name",
        r'\b(?:Class(?:\.|::)forName|loadClass|findClass)\b(?!\("[\w.$]+"[,)])',
    ),
)


class JavaDialect(Dialect):
    suffixes = (".java",)
    ways = WAYS
    literal = rf'"""(?:[^\\]|\\.)*?(?:"""|\\?\Z)|{Dialect.literal}'
    builds_whole_folders = True

    def decode(self, content: bytes) -> str:
        """The compiler reads Unicode escapes before anything else, comments included."""
        return re.sub(
            r"\\\\|\\u+(00[0-7][0-9a-fA-F])",
            lambda escape: chr(int(escape[1], 16)).replace("\r", "\n") if escape[1] else escape[0],
            super().decode(content),
        )


DIALECT = JavaDialect()
