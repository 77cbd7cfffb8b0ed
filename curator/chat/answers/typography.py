"""Case, typography and LaTeX reduced to one spelling."""

import re
import unicodedata

_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("→⇒➔➜➡⟶", " -> ")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\ufe0f\xad", "")
    | {"½": ".5", "²": "^2", "³": "^3"}
)
_COMMAND = re.compile(r"\\(?:text|textbf|mathbf|mathrm|boxed)\{([^{}]*)\}")
_MATH = re.compile(r"(?<![\w$])(\$\$?)(\$?[^\s$][^$\n]{0,80}?)(?<!\s)\1(?![\w$])|\$\$")


def fold(text: str) -> str:
    """`text` in lower case, with plain quotes and dashes, and without LaTeX's wrapping."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_CHARACTERS))
    text = text.casefold()
    if "{" in text:
        text = _COMMAND.sub(r"\1", _COMMAND.sub(r"\1", text.replace("{,}", ",")))
    return _MATH.sub(r"\2", text) if text.count("$") > 1 else text
