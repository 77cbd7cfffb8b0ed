"""The part of a fragment of Python that runs: no comments, docstrings or annotations."""

import keyword
import re

from curator.swe.languages.fragments import STRING, TYPE, squeezed, without

PYTHON_TYPES = re.compile(
    r"^from (?:typing\w*|collections\.abc|__future__) import (?:\([^)]*\)|.*)|^import typing.*"
    r"|^if (?:\w+\.)?TYPE_CHECKING:(?:\n(?: .*)?$)*"
    rf"|->[^\n]*(?=:)|((?:^ *|[(,] ?)\**[\w.]+): {TYPE}(?= *(?:[=,)]|$))",
    re.MULTILINE,
)


def running_code(path: str, text: str) -> list[str]:
    if path.endswith(".pyi"):
        return []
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
    return [" " * (len(line) - len(line.lstrip())) + squeezed(line) for line in lines]


def _begins_in_docstring(text: str) -> bool:
    head, quotes, rest = text.partition('"""')
    if quotes and not rest.partition("\n")[0].strip() and head.strip()[-1:] not in ":(=,":
        return True
    bare = without("#.*", head)
    pairs = re.findall(r"\b(?=([A-Za-z]+) ([A-Za-z]+)\b)", re.sub(STRING, "''", bare))
    words = {*keyword.kwlist, *keyword.softkwlist, "type"}
    return any(words.isdisjoint(pair) for pair in pairs)
