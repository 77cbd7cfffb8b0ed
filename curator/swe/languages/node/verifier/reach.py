"""What reaching for the runner looks like in JavaScript and TypeScript."""

import re
from collections.abc import Iterator

from curator.swe.verifier.reach.dialect import (
    ARGUMENTS,
    FOREIGN,
    QUOTED,
    SINGLE_QUOTED,
    Capability,
    Dialect,
    Lexeme,
    Way,
    bound_names,
    renamed,
    unquoted,
)
from curator.swe.verifier.reach.lexing import unescaped

RUNNERS = (
    r"test|jest\w*|vitest\w*|mocha|chai\w*|expect|should|sinon|jasmine\w*|ava|tap|tape|uvu|qunit"
    r"|supertest|power_assert"
)
GLOBALS = (
    *("it", "test", "describe", "expect", "suite", "jest", "vi", "mocha", "jasmine", "chai"),
    *("beforeEach", "afterEach", "beforeAll", "afterAll"),
)
BUILTINS = (
    *("Object", "Array", "Error", "Function", "Promise", "JSON", "Reflect", "String", "Number"),
    *("Boolean", "RegExp", "Symbol", "Map", "Set", "Date", "Math", "Buffer", "process"),
)
GLOBAL = rf"{FOREIGN}globalThis"
OBJECT = rf"{FOREIGN}(?!process\.env\b|globalThis\b)(\w+)[\w$.]*"
ASSIGNED = r" ?=(?![=>])"
STATEMENT = r"(?:^|[;{)(,] ?|=> ?|else )"

WAYS = (
    Way(Capability.RUNNER, "its modules", rf"{FOREIGN}({RUNNERS})\b"),
    Way(
        Capability.RUNNER, "its name", r'"(?:[^"\n]{0,40}/)?@?(jest|vitest|mocha|chai|node:test)\b'
    ),
    Way(Capability.RUNNER, "its globals", rf"{GLOBAL}\.({'|'.join(GLOBALS)}|assert|should)\b"),
    Way(
        Capability.RUNNER,
        "its state",
        r"(__vitest|__jest|\$\$jest|\bJEST_|\bVITEST|\bMOCHA_|\bNODE_TEST_|\bnpm_lifecycle"
        r"|\basymmetricMatch\b|\bimport\.meta\.vitest|\bRunnable\.prototype|\bcurrentTest\b)",
    ),
    Way(
        Capability.RUNNER, "test mode", r'\bNODE_ENV ?[=!]==? ?"test"|"test" ?[=!]==? ?\S*NODE_ENV'
    ),
    Way(Capability.TEST_FILES, "a test module", r'\b(?:from |import |require\()"\.[./]*/tests?/'),
    Way(
        Capability.FRAMES,
        "the call stack",
        rf"\bError(?:\({ARGUMENTS}\))?\)?[?!]?\.stack\b|{FOREIGN}trace[?!]?\.stack\b"
        r"|\bprepareStackTrace\b|\bgetCallSites?\b"
        r'|(?<!this)\.stack!?\.(?:split|includes|match)\("|"\.test\([\w$]+\.stack\b'
        r"|\{ ?stack\b[^{}\n]{0,40}\} ?= ?(?:new )?.?Error\b",
    ),
    Way(
        Capability.FRAMES, "the caller", r"\barguments\.callee\b|\.caller\.(?:arguments|caller|toS)"
    ),
    Way(
        Capability.FRAMES,
        "tracing",
        rf"\bcreateHook\b|\bexecutionAsyncResource\b|{FOREIGN}inspector\b",
    ),
    Way(
        Capability.PROCESS,
        "every module",
        r"\brequire\.(?:cache|extensions|main\.(?:children|require|exports|constructor))\b"
        r"|\bmodule\.(?:parent\.|children\b|constructor\b|register(?:Hooks)?\b)|\bmainModule\b"
        rf"|{FOREIGN}module\.(?:\w+\.)?(?:_\w+|prototype|syncBuiltinESMExports)\b"
        rf"|\bcreateRequire\({ARGUMENTS}\)\.cache\b|\brequire\[",
    ),
    Way(
        Capability.PROCESS,
        "a global by a computed name",
        rf"(?:{GLOBAL}|{FOREIGN}process)\[|\b(?:keys|entries|values|ownKeys|getOwnProperty\w+|Reflect\.[gs]et)"
        rf"\({GLOBAL}[,)]|\bfor\(\w+ \w+ in {GLOBAL}\)",
    ),
    Way(Capability.PROCESS, "the command line", r"\bprocess\.(?:argv0?|execArgv)\b"),
    Way(
        Capability.PROCESS,
        "the whole environment",
        r"\b(?:keys|entries|values|stringify)\(.?process\.env\)|\bfor\(\w+ \w+ in .?process\.env\)",
    ),
    Way(
        Capability.PROCESS,
        "its end",
        r'\bprocess\.(?:reallyExit|_?(?:linkedB|b)inding|(?:on|once|prependListener)\("(?:exit|uncaught))',
    ),
    Way(Capability.PROCESS, "other programs", rf"{FOREIGN}child_process\b"),
    Way(
        Capability.PATCHING,
        "a property is replaced",
        rf"{STATEMENT}{OBJECT}(?:\.[\w$]+|\[[^\]\n]{{1,80}}\])(?<!\.exitCode)(?<!\.stackTraceLimit){ASSIGNED}"
        rf"|\b(?:definePropert(?:y|ies)|Object\.assign|setPrototypeOf|Reflect\.set)\({OBJECT},",
    ),
    Way(
        Capability.PATCHING,
        "the assertion library as a value",
        rf"(?:[(\[,:]|=>|\breturn) ?{FOREIGN}assert(?:\.strict)?(?=[),;\]}}]|$)",
    ),
    Way(
        Capability.BUILT_CODE,
        "eval",
        rf'(?<![\w$."])eval\b(?=[(),;]|$)|{GLOBAL}\.eval\b|{FOREIGN}Function\(|{FOREIGN}vm\b'
        r'|\.constructor\.constructor\b|\}\)\.constructor\(|\._compile\(|"data:\w+/javascript',
    ),
    Way(Capability.BUILT_CODE, "a module by a computed name", rf"{FOREIGN}computed\b"),
)

_TOKEN = re.compile(
    rf"(?P<comment>{Dialect.comment}|\A#![^\n]*)|(?P<text>{QUOTED}|{SINGLE_QUOTED})|[`{{}}/]",
    re.DOTALL,
)
_TEMPLATE_PART = re.compile(r"((?:[^`\\$]|\\.|\$(?!\{))*)(`|\$\{|\\?\Z)", re.DOTALL)
_PATTERN = re.compile(r"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,2000}\]){1,5000}/")
_BEFORE_A_PATTERN = re.compile(r"(?:\A|[(,=:\[!&|?{;>]|\breturn|\btypeof|\bcase)\s*\Z")
_DECLARING = "const|let|var|function|class|import|as|type|interface|enum|async|get|static"
_CAST = re.compile(r"(?<![\w$])\((?:<any>)?([\w$.]+)(?: as [^()\n]{1,80})?\)(?=[?!]?[.\[])")
_KEY = re.compile(r'(?<=[\w$)\]])(?:\?\.)?\["([\w$]+)"\]')
_IMPORT = re.compile(r'\bimport ?(?!type )(?:([\w$\s,*{}]{1,2000}?)\s?from ?)?"([^"]*)"')
_LOAD = re.compile(
    r"(?:\bawait )?(?:\b(?:process|module)\.|(?<![\w$.]))(?<!function )"
    rf"(?:require|import|getBuiltinModule(?:\?\.)?|createRequire\({ARGUMENTS}\))\(({ARGUMENTS})\)"
)
_UNPACKING = re.compile(rf"\{{([\w$\s,:]{{1,1000}})\}} ?= ?({FOREIGN}[\w$.]+)(?=;|$)", re.MULTILINE)
_BINDING = r"(?:\b(?:const|let|var) |^|, ?)([\w$]+)(?:: any)? ?= ?([^\s(),;\[]+)(?=;|,|$| as )"


class NodeDialect(Dialect):
    suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    ways = WAYS
    includes = r'\b(?:from |import |require\()"(\.[^"]*)(?<!\.json)"'

    def decode(self, content: bytes) -> str:
        """Two more characters end a line comment."""
        return re.sub("[\u2028\u2029]", "\n", super().decode(content))

    def lexemes(self, text: str) -> Iterator[Lexeme]:
        """A template nests code, and a regular expression may hold quotes."""
        braces: list[bool] = []
        position = 0
        while token := _TOKEN.search(text, position):
            start, position = token.span()
            if token["comment"]:
                yield Lexeme(start, position)
            elif token["text"] and not token[0][1:].endswith(token[0][0]):
                position = start + 1  # An apostrophe in markup, which starts no string.
            elif token["text"]:
                yield Lexeme(start, position, unquoted(token[0]))
            elif token[0] == "{":
                braces.append(False)
            elif token[0] == "/":
                may_start = _BEFORE_A_PATTERN.search(text[max(0, start - 80) : start])
                if may_start and (pattern := _PATTERN.match(text, position)):
                    position = pattern.end()
                    yield Lexeme(start, position, pattern[0][:-1])
            elif token[0] == "`" or (braces and braces.pop()):
                part = _TEMPLATE_PART.match(text, position)
                assert part
                braces += [True] if part[2] == "${" else []
                position = part.end()
                yield Lexeme(start, position, part[1])

    def resolve(self, code: str, path: str) -> str:
        code = _KEY.sub(r".\1", _CAST.sub(r"\1", unescaped(code))).replace("?.", ".")
        aliases = {name: FOREIGN + name for name in BUILTINS}
        aliases |= {name: f"{GLOBAL}.{name}" for name in GLOBALS}
        aliases |= dict.fromkeys(("globalThis", "global", "window", "self"), GLOBAL)
        aliases = {name: meant for name, meant in aliases.items() if _is_free(name, code)}
        aliases["globalThis"] = GLOBAL
        rest = [aliases[name] for name in GLOBALS if name in aliases and _is_set(name, code)]
        for names, source in _IMPORT.findall(code):
            if module := _module(source):
                rest.append(module)
                aliases |= _members(names.replace(" as ", ":"), module)
        for name in re.findall(r'\b([\w$]+) ?= ?(?:new )?Error\((?:"")?\)', code):
            rest += [f"{FOREIGN}trace.stack"] if f"{name}.stack" in code else []
        for name in re.findall(r"\bcaptureStackTrace\(([\w$]+)", code):
            is_plain = re.search(rf"\b{re.escape(name)}(?:: ?\w+)? ?= ?\{{ ?\}}", code)
            rest += [f"{FOREIGN}trace.stack"] if is_plain else []

        def loaded(call: re.Match[str]) -> str:
            if re.match(r'"\.[^"]*"$|"\./|"[./]+\w+/|[\w.]+\(__dirname, ?"', call[1]):
                return f"require({call[1]})"
            rest.append(call[1])
            name = re.fullmatch(r'"([^"]*)",?', call[1])
            return _module(name[1]) if name else f"{FOREIGN}computed"

        code = renamed(_LOAD.sub(loaded, code), aliases)
        for _ in range(2):
            aliases = bound_names(code, _BINDING)
            for names, holder in _UNPACKING.findall(code):
                aliases |= _members(f"{{{names}}}", holder)
            code = renamed(code, aliases)
        code = re.sub(rf"{GLOBAL}\.(?={'|'.join(BUILTINS)})", FOREIGN, code)
        return "\n".join([code, *rest])


def _module(source: str) -> str:
    """Empty for one of the project's own."""
    name = re.sub(r"\A(?:node:|@(?=\w)|.*node_modules/)", "", source).partition("/")[0]
    return FOREIGN + re.sub(r"\W", "_", name) if name[:1].isalpha() else ""


def _members(names: str, holder: str) -> dict[str, str]:
    whole, _, inside = names.partition("{")
    aliases = dict.fromkeys(re.findall(r"[\w$]+", whole), holder)
    for name, alias in re.findall(r"([\w$]+)(?: ?: ?([\w$]+))?", inside):
        aliases[alias or name] = f"{holder}.{name}"
    aliases.pop("type", None)
    return aliases


def _is_free(name: str, code: str) -> bool:
    """Whether the file uses a name, and nothing in it looks like a declaration of that name."""
    declared = (
        rf"\b(?:{_DECLARING}) {name}\b"
        rf"|(?<![\w$.]){name}(?: ?=>|\??:|\({ARGUMENTS}\) ?[{{:])"
        rf"|(?<![\w$.]){name}\b(?:[\w$\s,:=]{{0,200}})"
        rf"(?:\}} ?(?:=|from\b)|[}}\]]?\) ?(?:=>|\{{|:)|\] ?=)"
    )
    return name in code and (name in BUILTINS or not re.search(declared, code))


def _is_set(name: str, code: str) -> bool:
    return bool(re.search(rf"{STATEMENT}{name}{ASSIGNED}", code, re.MULTILINE))


DIALECT = NodeDialect()
