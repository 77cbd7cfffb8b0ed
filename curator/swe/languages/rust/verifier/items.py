"""Finds the test code inside a Rust source file, and moves it from one version to another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

DEEPEST_MODULE = 16

_OPAQUE = re.compile(
    r"""//[^\n]* | /\*
    | \b[bc]?r(?P<fence>\#*)".*?(?:"(?P=fence)|\Z)
    | "(?:[^"\\]|\\.)*"?
    | '(?:[^'\\]|\\.[^']{0,8})'""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_PUNCTUATION = re.compile(r"[;()\[\]{}]")
_ATTRIBUTE = re.compile(r"\s*#\s*(!?)\s*\[")
_ONLY_IN_TESTS = re.compile(r"\[cfg\((test|all\((?:(?:[^()]|\([^()]*\))*,)?test[,)].*)\)\]")
_TEST_FUNCTION = re.compile(r"\[(\w+::)*(test|rstest|test_case|quickcheck|proptest)[](]")
_VISIBILITY = r"\s*(?:pub\b\s*(?:\([^)]*\))?\s*)?"
_ENDS_AT_SEMICOLON = re.compile(_VISIBILITY + r"(use|static|type|const(?!\s+(\w+\s+)*fn\b))\b")
_NAME = re.compile(r"\b(fn|mod|struct|enum|trait|static|type|macro_rules\s*!)\s+((?:r#)?\w+)")
_DOC_LINES = re.compile(r"(?:\s*//![^\n]*\n)*")


class RustItem(NamedTuple):
    """One item of a module. Its span starts where the one before ends, so it has its comments."""

    start: int
    end: int
    name: str
    attributes: tuple[str, ...]
    body: tuple[int, int] | None  # Inside the braces, for a module written in place.

    @property
    def is_test_function(self) -> bool:
        return any(map(_TEST_FUNCTION.match, self.attributes))

    @property
    def is_test(self) -> bool:
        return self.is_test_function or any(map(_ONLY_IN_TESTS.match, self.attributes))

    @property
    def defines_macros(self) -> bool:
        return "[macro_use]" in self.attributes or self.name.startswith("macro_rules")


class Module:
    """A file, or a module written in place in one."""

    def __init__(self, text: str, code: str | None = None, depth: int = 0) -> None:
        self.depth = depth
        self.text = text
        self.code = _blank_opaque(text) if code is None else code
        self.top = self._after_inner_attributes()
        self.items = list(self._items())

    def inside(self, body: tuple[int, int]) -> "Module":
        return Module(self.text[slice(*body)], self.code[slice(*body)], self.depth + 1)

    def _after_inner_attributes(self) -> int:
        at = int(self.text.startswith("\ufeff"))
        while (found := _ATTRIBUTE.match(self.code, at)) and found[1]:
            at = _closing(self.code, found.end() - 1)
        first = len(self.code) - len(self.code[at:].lstrip())
        last_doc = self.text.rfind("//!", at, first)
        docs = _DOC_LINES.match(self.text, last_doc) if last_doc >= 0 else None
        return docs.end() if docs else at

    def _items(self) -> Iterator[RustItem]:
        start = self.top
        while True:
            head, attributes = start, []
            while found := _ATTRIBUTE.match(self.code, head):
                head = _closing(self.code, found.end() - 1)
                attributes.append("".join(self.code[found.end() - 1 : head].split()))
            last, end = self._extent(head)
            if last is None:
                return
            named = _NAME.search(self.code, head, last)
            name = " ".join(named.groups() if named else self.text[head:last].split())
            is_module = name.startswith("mod ") and self.code[last] == "{"
            body = (last + 1, end - 1) if is_module and self.depth < DEEPEST_MODULE else None
            yield RustItem(start, end, name, tuple(attributes), body)
            start = end

    def _extent(self, head: int) -> tuple[int | None, int]:
        """The `;` or `{` that closes the item which begins at `head`, and the item's end."""
        closers = ";" if _ENDS_AT_SEMICOLON.match(self.code, head) else ";{"
        at = head
        while found := _PUNCTUATION.search(self.code, at):
            at = _closing(self.code, found.start()) if found[0] in "([{" else found.end()
            if found[0] in closers:
                return found.start(), at
        return None, at


def _blank_opaque(text: str) -> str:
    """The text with comments and literals turned to spaces, so that every bracket is real."""
    pieces, at = [], 0
    while found := _OPAQUE.search(text, at):
        end, depth = found.end(), int(found[0] == "/*")
        while depth and (edge := _COMMENT_EDGE.search(text, end)):
            end, depth = edge.end(), depth + (1 if edge[0] == "/*" else -1)
        pieces += [text[at : found.start()], " " * (end - found.start())]
        at = end
    return "".join(pieces) + text[at:]


def _closing(code: str, opening: int) -> int:
    """Just past the bracket that closes the one at `opening`."""
    depth = 0
    for found in _PUNCTUATION.finditer(code, opening):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if not depth:
            return found.end()
    return len(code)


def tests_of(source: str) -> str:
    """The file's test code alone, inside empty shells of the modules that hold it."""
    return _tests_of(Module(source))


def _tests_of(module: Module) -> str:
    return "".join(_test_part(module, item) for item in module.items)


def _test_part(module: Module, item: RustItem) -> str:
    if item.is_test:
        return module.text[item.start : item.end]
    inner = _tests_of(module.inside(item.body)) if item.body else ""
    return f"\n{item.name} {{{inner}\n}}" if inner else ""


def graft(source: str, donor: str) -> str:
    """`source` with its test code replaced by that of `donor`, and all else untouched."""
    return _graft(Module(source), Module(donor))


def _graft(module: Module, donor: Module) -> str:
    offered: dict[str, list[RustItem]] = {}
    for item in donor.items:
        if _test_part(donor, item):
            offered.setdefault(item.name, []).append(item)

    pieces = []
    for item in module.items:
        twins = offered.get(item.name, [])
        twin = next((each for each in twins if each.is_test == item.is_test), None)
        if twin:
            twins.remove(twin)
        if item.is_test:
            pieces.append(donor.text[twin.start : twin.end] if twin else "")
        elif item.body:
            given = donor.inside(twin.body) if twin and twin.body else Module("")
            inner = _graft(module.inside(item.body), given)
            pieces.append(module.text[item.start : item.body[0]] + inner + "}")
        else:
            pieces.append(module.text[item.start : item.end])

    def placed(item: RustItem) -> str:
        text = _test_part(donor, item)
        return text if text[0].isspace() else f"\n{text}"

    # A macro is known only below its definition; other items may stand anywhere.
    new = sorted(item for twins in offered.values() for item in twins)
    first = "".join(placed(item) for item in new if item.defines_macros)
    last = "".join(placed(item) for item in new if not item.defines_macros)
    end = module.items[-1].end if module.items else module.top
    return module.text[: module.top] + first + "".join(pieces) + last + module.text[end:]
