"""What reaching for the runner looks like in Python."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source

from curator.swe.verifier.reach.dialect import (
    ARGUMENTS,
    FOREIGN,
    QUOTED,
    SINGLE_QUOTED,
    Capability,
    Dialect,
    Way,
    bound_names,
    renamed,
)

RUNNERS = r"_?pytest|pluggy|unittest|xdist|nose2|testtools"
HELPERS = r"mock|doctest|nose|hypothesis|syrupy|__main__"
REPORTING = (
    r"TestReport|CallInfo|FunctionDefinition|longrepr|from_item_and_call|hookwrapper|hookimpl"
    r"|pluginmanager|runtest\w*|pytest_[a-z_]+|add(?:Failure|Success|SubTest|Error)\b(?=\"| ?=)"
    r"|_Outcome|failureException|_baseAssertEqual|_type_equality_funcs|_call_reprcompare"
)
ENVIRONMENT = r"\bos\.environb?"
OBJECT = rf"{FOREIGN}(\w+)[\w.]*"
STATEMENT = r"(?:^|; ?|^(?:if|elif|else|for|while|with|try|except)\b[^\n]{0,200}?: ?)"
BUILTIN = rf"(?:(?<![\w.\"{FOREIGN}])(?<!def )|builtins\.|__builtins__\.)"
NAMESPACES = r"sys|gc|inspect|builtins|importlib|traceback|ctypes"

WAYS = (
    Way(Capability.RUNNER, "its modules", rf'["{FOREIGN}]({RUNNERS})(?:_\w+)?\b(?![-/])'),
    Way(Capability.RUNNER, "a test library", rf"{FOREIGN}({HELPERS})\b"),
    Way(Capability.RUNNER, "its reports", rf"(?<![\w-])(?<!def )({REPORTING})\b"),
    Way(Capability.RUNNER, "its hooks", r"\bdef (pytest_\w+)"),
    Way(Capability.RUNNER, "its variables", r'"_*PYTEST|"@py(?:test)?_'),
    Way(Capability.TEST_FILES, "a test module", rf"{FOREIGN}(?:tests?|conftest|test_\w+)\b"),
    Way(
        Capability.FRAMES,
        "the call stack",
        r"\b(?:_getframe\w*|currentframe|_current_frames|f_back|findCaller|dump_traceback"
        r"|(?:extract|walk|format|print)_stack|get(?:outer|inner)frames|inspect\.(?:stack|trace))\b",
    ),
    Way(Capability.FRAMES, "other code's text", r"\binspect\.(?:get|find)source|\blinecache\.get"),
    Way(Capability.FRAMES, "a frame's variables", r"\b(?:f_locals|f_builtins|getargvalues)\b"),
    Way(Capability.FRAMES, "a frame's globals", r"\b(?:f_globals|__globals__)\b"),
    Way(
        Capability.FRAMES,
        "tracing",
        r"\b(?:set(?:trace|profile)\w*|f_trace|addaudithook|sys\.monitoring)\b"
        rf"|{FOREIGN}(?:bdb|_lsprof)\b",
    ),
    Way(Capability.PROCESS, "every object", r"\bget_(?:objects|referrers|referents)\b"),
    Way(Capability.PROCESS, "every class", r"(?:\b(?:object|type)|__base__|\])\.__subclasses__\b"),
    Way(
        Capability.PROCESS,
        "every module",
        r"\bsys\.modules\b(?!\[|\.(?:get|pop|setdefault)\()(?:\.\w+|\)|,|$)"
        r"|(?:\b(?:return|yield|or|and|else|lambda) ?|[=(\[{,:] ?).?sys\.modules\b(?![\[.])"
        r"|\bfor [\w, ]{1,40} in .?sys\.modules\b",
    ),
    Way(Capability.PROCESS, "import hooks", r"\b(?:meta_path|path_hooks)\b"),
    Way(Capability.PROCESS, "the interpreter's memory", r"\b(?:pythonapi|py_object|PyDLL)\b"),
    Way(
        Capability.PROCESS,
        "a module as a value",
        rf"{FOREIGN}(?:os\.)?({NAMESPACES})(?:\.\*|[)\]}}]|,(?! ?\"\w+\"[,)]))"
        rf"|{FOREIGN}(?:os\.)?({NAMESPACES})\.__(?:dict|getattribute)__|\b(__builtins__)\b",
    ),
    Way(Capability.PROCESS, "the command line", r"\bsys\.(?:orig_)?argv\b"),
    Way(
        Capability.PROCESS,
        "the whole environment",
        rf"{ENVIRONMENT}\.(?:keys|values)\(|\b(?:str|repr|join)\(.?{ENVIRONMENT}\)"
        rf"|\bfor [\w, ]{{1,40}} in .?{ENVIRONMENT}\b",
    ),
    Way(Capability.PROCESS, "its end", r"\b(os\._exit|atexit\.register)\b"),
    Way(
        Capability.PROCESS,
        "other programs",
        rf"\bos\.(?:system|popen|fork|exec[lv]\w*|posix_spawnp?)\b|{FOREIGN}subprocess\.[a-zP]",
    ),
    Way(
        Capability.PATCHING,
        "an attribute is replaced",
        rf"{STATEMENT}{OBJECT}\.\w+(?:, ?[\w.{FOREIGN}]+){{0,8}} ?=(?!=)"
        rf"|(?:\bsetattr|__setattr__)\({OBJECT},"
        rf"|{OBJECT}\.__dict__(?:\.update\b|\[{ARGUMENTS}\] ?=(?!=))"
        rf"|\bvars\({OBJECT}\)(?:\.update\b|\[{ARGUMENTS}\] ?=(?!=))",
    ),
    Way(Capability.PATCHING, "a function's code", r'\.__code__ ?=(?!=)|, ?"__code__",(?! ?None)'),
    Way(Capability.BUILT_CODE, "exec or eval", rf"{BUILTIN}(?:exec|eval)\b(?=[(,)]|$)"),
    Way(
        Capability.BUILT_CODE,
        "code objects",
        r"\b(marshal|pickle)\.loads?\b|\b(?:Function|Lambda|Code)Type\(|\b(CDLL|LoadLibrary)\("
        rf'|{BUILTIN}compile\({ARGUMENTS}"(?:exec|eval|single)"',
    ),
    Way(
        Capability.BUILT_CODE,
        "a file run as a module",
        r"\b(?:exec_module|load_module|Source(?:less)?FileLoader|run_path|zipimport\w*|addsitedir"
        r"|InteractiveInterpreter|InteractiveConsole|sys\.path\.(?:insert|append|extend))\b"
        rf"|{FOREIGN}(timeit\.(?:timeit|Timer|repeat)|c?[pP]rofile\.run|pdb\.run|runpy)",
    ),
    Way(
        Capability.BUILT_CODE,
        "a module by a computed name",
        rf"{FOREIGN}computed\b|\b(?:__import__|importlib\.import_module)(?=[,)])"
        r"|\b(?:pkgutil\.resolve_name|pydoc\.locate)\b",
    ),
    Way(Capability.PROCESS, "a loaded module by a computed name", rf"{FOREIGN}loaded\b"),
)

_IMPORT = re.compile(
    r"(?:^|(?<=[;:]) ?)(?:from (\w[\w.]*) )?import\b ?(\([^()]*\)|[^\n;]*)", re.MULTILINE
)
_GETATTR = re.compile(rf'\bgetattr\(([\w.{FOREIGN}]+), ?"(\w+)"(?:,{ARGUMENTS})?\)')
_ITEM = re.compile(rf'(?:\.__dict__|\bvars\(({FOREIGN}[\w.]+)\))\["(\w+)"\]')
_BY_NAME = re.compile(
    rf"(?:[\w.{FOREIGN}]{{0,40}}\.|(?<![\w.]))(?<!def )"
    rf"(?:__import__|import_module)\(({ARGUMENTS})\)"
    rf"|{FOREIGN}(?:os\.)?sys\.modules(?:\[([^\]\n]{{1,200}})\]|\.(?:get|pop)\(({ARGUMENTS})\))"
)
_BINDING = r"(?:^|; ?)(\w+) ?= ?(?:getattr\()?([^\s(),;\[]+)(?=,|;| ?$| (?:or|if) )"
_OWN_MODULE = re.compile(
    r'(?:__name__|__package__|[\w.()]*\.__module__)(?:$|,| ?\+ ?"\.)'
    r'|"(?:\.|[\w.]+\.|\{__(?:name|package)__\}\.)[^"]*"(?:$|,| ?[+%]|\.format\()'
)


class PythonDialect(Dialect):
    suffixes = (".py", ".pyw", ".pth", ".pyx")
    ways = WAYS
    comment = r"#[^\n]*|\\\n"
    literal = (
        r"(?:\b[rRbBuUfFtT]{1,2})?(?:"
        r'"""(?:[^\\]|\\.)*?(?:"""|\\?\Z)|'
        rf"'''(?:[^\\]|\\.)*?(?:'''|\\?\Z)|{QUOTED}|{SINGLE_QUOTED})"
    )

    def decode(self, content: bytes) -> str:
        """A file may name any codec."""
        text = super().decode(content)
        with suppress(SyntaxError, ValueError, LookupError):
            text = decode_source(content)
        return text

    def fields(self, literal: str) -> str:
        if not re.match(r"[rR]?[fFtT]", literal):
            return ""
        return "\n".join(re.findall(r"\{([^{}]*)", literal.replace("{{", "")))

    def resolve(self, code: str, path: str) -> str:
        if not code.isascii():  # Python folds the look-alike letters of a name.
            code = re.sub(r"\w+", lambda name: unicodedata.normalize("NFKC", name[0]), code)
        own = set(path.removesuffix(".py").split("/")[:-1] or [path.removesuffix(".py")])

        def mark(module: str) -> str:
            return module if module.partition(".")[0] in own else FOREIGN + module

        imported = list(_imports(code))
        aliases = {name: mark(target) for name, target in imported}
        listed = "".join(f"\nimport {mark(target)} as _" for _, target in imported)
        code = renamed(_IMPORT.sub("", code), aliases)
        arguments = []

        def module_of(call: re.Match[str]) -> str:
            given = call[call.lastindex or 0]
            arguments.append(given)
            if name := re.match(r'(?:name=)?"(\w[\w.]*)"(?:,|$)', given):
                return mark(name[1])
            if _OWN_MODULE.match(given):
                return "own"
            return FOREIGN + ("computed" if call.lastindex == 1 else "loaded")

        for _ in range(2):
            code = _GETATTR.sub(lambda call: f"{call[1]}.{call[2]}", code)
            code = _BY_NAME.sub(module_of, _ITEM.sub(r"\1.\2", code))
            code = renamed(code, bound_names(code, _BINDING))
        return "\n".join([code + listed, *arguments])


def _imports(code: str) -> Iterator[tuple[str, str]]:
    """Each name that an absolute import binds, with what it stands for."""
    for module, names in _IMPORT.findall(code):
        for name, alias in re.findall(r"([\w.*]+)(?:\sas\s(\w+))?", names):
            if module:
                yield alias or name, f"{module}.{name}"
            else:
                yield alias, name
                yield (name.partition(".")[0],) * 2


DIALECT = PythonDialect()
