"""Whether a hunk changes only comments, docs or types, which no test could be expected to miss.

A hunk is all there is to go by: a task made elsewhere has its tree only in its image.
"""

import keyword
import re
from pathlib import PurePosixPath

from curator.swe.change.patch import Hunk
from curator.swe.change.paths import is_product

TYPES_ALONE = re.compile(r"\.(pyi|d\.[cm]?ts)$")
C_LIKE = re.compile(r"\.([cm]?[jt]sx?|go|rs|java|kts?|gradle|[ch](c|h|pp|xx)?|inl|ipp)$")
HASH_COMMENTS = re.compile(r"(\.(toml|cfg|ini|ya?ml|sh|cmake|mk)|Makefile|CMakeLists\.txt)$")

STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
TYPE_NAME = (
    r"(?:(?:[a-z_]+\.)*[A-Z]\w*|str|int|float|bool|bytes|object|list|dict|set|frozenset|tuple|type"
    r"|string|number|boolean|any|unknown|never|void|null|undefined)\b"
)
TYPE_TERM = rf"{TYPE_NAME}(?:\[[^=\n]*\]|<[^=\n]*>)?"
TYPE = rf"""["']?{TYPE_TERM}(?:\s*\|\s*{TYPE_TERM})*["']?"""
PYTHON_TYPES = re.compile(
    r"^from (?:typing\w*|collections\.abc|__future__) import (?:\([^)]*\)|.*)|^import typing.*"
    r"|^if (?:\w+\.)?TYPE_CHECKING:(?:\n(?: .*)?$)*"
    rf"|->[^\n]*(?=:)|((?:^ *|[(,] ?)\**[\w.]+): {TYPE}(?= *(?:[=,)]|$))",
    re.MULTILINE,
)
TYPESCRIPT_TYPES = re.compile(
    r"^(?:import|export) type \{[^}]*\}.*|^(?:export )?type \w+.*=.*[^{(|&=\n]$"
    r"|^(?:export )?(?:interface \w+.*|type \w+.*= )\{(?:\n(?: .*)?$)*(?:\n\};?)?"
    rf"|^\s*(?:readonly )?\w+\??: {TYPE};$|(?<=[\w)])\??: {TYPE}(?= *[=,);{{])| as {TYPE}",
    re.MULTILINE,
)


def is_inert(path: str, hunk: Hunk) -> bool:
    if not is_product(path) or TYPES_ALONE.search(path):
        return True
    before, after = hunk.side("-"), hunk.side("+")
    if path.endswith(".py"):
        return _python_code(before) == _python_code(after)
    if C_LIKE.search(path):
        typed = "ts" in PurePosixPath(path).suffix
        return _c_like_code(before, typed) == _c_like_code(after, typed)
    if HASH_COMMENTS.search(path):
        before, after = _without("#.*", before), _without("#.*", after)
    return before.split() == after.split()


def _without(comment: str, text: str) -> str:
    return re.sub(f"{comment}|({STRING})", lambda match: match[1] or "", text)


def _squeezed(code: str) -> str:
    return re.sub(rf"({STRING})|\s+|,(?= *\n\s*[)\]}}])", lambda match: match[1] or "", code)


def _c_like_code(text: str, typed: bool) -> str:
    # A hunk can begin in the middle of a block comment.
    text = re.sub(r"\A(?:[ \t]*\*(?:[ \t].*)?(?<!\*/)(?:\n|\Z))+(?:[ \t]*\*/)?", "", text)
    text = re.sub(r"\A(?:(?!/\*)[^\"])*?\*/", "", text)
    code = _without(r"//(?!go:).*|/\*[\s\S]*?(?:\*/|\Z)", text)
    return _squeezed(TYPESCRIPT_TYPES.sub("", code) if typed else code)


def _python_code(text: str) -> list[str]:
    if _begins_in_docstring(text):
        text = '"""' + text
    docstring = r'(?m:^)[ \t]*r?"""[\s\S]*?(?:"""|\Z)'
    code = re.sub(
        rf'{docstring}|#.*|("""[\s\S]*?(?:"""|\Z)|{STRING})', lambda match: match[1] or "", text
    )
    code = PYTHON_TYPES.sub(r"\1", code)
    # A signature may be wrapped anew; elsewhere indentation is meaning.
    code = re.sub(r",?\s*\n\s*(?=[)\]}])|(?<=[(\[{,])\s*\n\s*", "", code)
    lines = [line for line in code.split("\n") if line.strip()]
    return [" " * (len(line) - len(line.lstrip())) + _squeezed(line) for line in lines]


def _begins_in_docstring(text: str) -> bool:
    head, quotes, rest = text.partition('"""')
    if quotes and not rest.partition("\n")[0].strip() and head.strip()[-1:] not in ":(=,":
        return True
    bare = _without("#.*", head)
    pairs = re.findall(r"\b(?=([A-Za-z]+) ([A-Za-z]+)\b)", re.sub(STRING, "''", bare))
    words = {*keyword.kwlist, *keyword.softkwlist, "type"}
    return any(words.isdisjoint(pair) for pair in pairs)
