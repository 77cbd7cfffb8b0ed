"""Which values a text shows, whatever it says of them."""

import re

_FIGURE = re.compile(r"(?<![\w.,])(\$?)(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?([km]\b)?(?!\w)", re.I)
_SCALES = {"": 1, "k": 1_000, "m": 1_000_000}


def figures_in(text: str, *, money: bool = False) -> list[float]:
    """With `money`, only those that carry a dollar sign."""
    return [
        round(float(whole.replace(",", "") + fraction) * _SCALES[scale.lower()], 6)
        for dollar, whole, fraction, scale in _FIGURE.findall(text)
        if dollar or not money
    ]


def with_figure(text: str, old: float, new: float) -> str:
    """The text with one figure in another's place."""

    def replaced(match: re.Match[str]) -> str:
        if figures_in(match[0]) != [abs(old)]:
            return match[0]
        return f"{match[1]}{new:{',' * (',' in match[2])}.15g}"

    return _FIGURE.sub(replaced, text)


def has_words(text: str, words: str) -> bool:
    """Whether lower-case `text` holds `words` whole."""
    words, start = words.lower(), -1
    while (start := text.find(words, start + 1)) >= 0:
        end = start + len(words)
        if not text[max(start - 1, 0) : start].isalnum() and not text[end : end + 1].isalnum():
            return True
    return False


def shows(text: str, value: float | str) -> bool:
    if isinstance(value, str):
        return has_words(text.lower(), value)
    return abs(value) in figures_in(text)
