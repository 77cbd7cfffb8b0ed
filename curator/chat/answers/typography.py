"""Case, typography and LaTeX reduced to one spelling."""

import re
import unicodedata

INVISIBLE = (
    "\xad\u034f\u180e\u200b\u200c\u200d\u200e\u2060\u2061\u2062\u2063\u2064\ufe0e\ufe0f\ufeff"
)

_CHARACTERS = str.maketrans(
    dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("→⇒➔➜➡⟶", " -> ")
    | dict.fromkeys(INVISIBLE, "")
    | {"½": ".5"}
)
# Normalising would make these plain digits, and so read 4⁸ as 48.
_RAISED_OR_RINGED = re.compile("[¹²³⁰-₉①-⓿]+")
_COMMAND = re.compile(r"\\(?:text|textbf|mathbf|mathrm|boxed)\{([^{}]*)\}")
_MATH = re.compile(r"(?<![\w$])(\$\$?)(\$?[^\s$][^$\n]{0,80}?)(?<!\s)\1(?![\w$])|\$\$")


def fold(text: str) -> str:
    """`text` in lower case, with plain quotes and dashes, and without LaTeX's wrapping."""
    if not text.isascii():
        text = _RAISED_OR_RINGED.sub(r"^\g<0>", text.translate(_CHARACTERS))
        text = unicodedata.normalize("NFKC", text)
    text = text.casefold()
    if "{" in text:
        text = _COMMAND.sub(r"\1", _COMMAND.sub(r"\1", text.replace("{,}", ",")))
    return _MATH.sub(r"\2", text) if text.count("$") > 1 else text
