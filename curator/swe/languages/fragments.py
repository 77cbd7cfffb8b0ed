"""Reducing a fragment of code, such as one side of a hunk, to the part of it that runs."""

import re

STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
TYPE_NAME = (
    r"(?:(?:[a-z_]+\.)*[A-Z]\w*|str|int|float|bool|bytes|object|list|dict|set|frozenset|tuple|type"
    r"|string|number|boolean|any|unknown|never|void|null|undefined)\b"
)
TYPE_TERM = rf"{TYPE_NAME}(?:\[[^=\n]*\]|<[^=\n]*>)?"
TYPE = rf"""["']?{TYPE_TERM}(?:\s*\|\s*{TYPE_TERM})*["']?"""


def without(comment: str, text: str) -> str:
    """The text less what the expression `comment` matches outside strings."""
    return re.sub(f"{comment}|({STRING})", lambda match: match[1] or "", text)


def squeezed(code: str) -> str:
    """The code less its layout."""
    return re.sub(rf"({STRING})|\s+|,(?= *\n\s*[)\]}}])", lambda match: match[1] or "", code)


def c_like_code(text: str, types: re.Pattern[str] | None = None) -> str:
    """The code of a language with C's comments, less what `types` matches."""
    # A hunk can begin in the middle of a block comment.
    text = re.sub(r"\A(?:[ \t]*\*(?:[ \t].*)?(?<!\*/)(?:\n|\Z))+(?:[ \t]*\*/)?", "", text)
    text = re.sub(r"\A(?:(?!/\*)[^\"])*?\*/", "", text)
    code = without(r"//(?!go:).*|/\*[\s\S]*?(?:\*/|\Z)", text)
    return squeezed(types.sub("", code) if types else code)
