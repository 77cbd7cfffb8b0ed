"""Markdown and typography reduced to the plain lower-case words that a reader sees."""

import re
import unicodedata

# Private-use characters, removed from every reply so that only we can write them.
VALUE = "\ue000"
ITEM = "\ue001"

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("→⇒➔➜➡⟶", " -> ")
    | dict.fromkeys("❌✗✘🚫⛔👎", " (wrong) ")
    | dict.fromkeys("🤷🤔🤞", " (unsure) ")
    | dict.fromkeys("❓❔", "?")
    | dict.fromkeys(f"\u200b\u200c\u200d\u2060\ufeff\ufe0f\xad{VALUE}{ITEM}", "")
    | {"≠": " not ", "≈": "~", "≤": " at most ", "≥": " at least ", "•": "-", "½": ".5", "·": ";"}
)
_EMOJI = {"x": " (wrong) ", "-1": " (wrong) ", "thumbsdown": " (wrong) "} | dict.fromkeys(
    ["shrug", "man_shrugging", "woman_shrugging", "thinking", "thinking_face", "question"],
    " (unsure) ",
)
_HEADING_WIDTH = 40
_RULE = re.compile(r"[ |:]*-[ |:-]*")

# Each rewrite runs only on text that holds its trigger. An unclosed strike runs to the end.
_REWRITES = [
    (trigger, re.compile(pattern, re.MULTILINE), replacement)
    for trigger, pattern, replacement in [
        ("<", r"(?s)<(del|s|strike)>.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)", " "),
        ("<", r"</?(?:b|i|u|em|strong|code|p|br|span|mark)/?>", " "),
        ("~~", r"(?s)~~.*?(?:~~|\Z)", " "),
        ("~", r"(?<!\w)~[^\s~][^~\n]{0,40}(?<!\s)~(?![\w$])|~(?=[a-z])", " "),
        ("](", r"\[([^\[\]\n]*)\]\([^()\s]*\)", r"\1"),
        ("://", r"\bhttps?://\S*[^\s.,;)?!]", " link "),
        ("```", r"```(?:[a-z]+$)?", ""),
        ("*", r"^([^*\n]*\s)?\*(?=[\w$])([^*\n]*)$", r"\1, i mean \2"),
        ("\\", r"\\(?:text|mathbf|boxed)?", ""),
        ("n't", r"\b(?:can|won|shan|ain)'t\b", "is not"),
        ("n't", r"n't\b", " not"),
        ("'", r"\b(it|that|there|here|what|who|he|she)'s\b", r"\1 is"),
        ("'", r"'(?:m|re|ve|ll)\b", " is"),
        ("'", r"'d\b", " would"),
        ("nt", r"\b(is|was|are|were|do|does|did|has|have|had|could|would|ca|wo)nt\b", "is not"),
        ("cannot", r"\bcannot\b", "is not"),
        ("...", r"\.{3,}", " — "),
        (" no.", r"(?<=[a-z]) no\. ?(?=\d{3,}\b)", " #"),
        ("!=", r"!=", " not "),
        ("%", r"\b\d\d ?% (?:sure|certain|confident|positive)", "probably"),
        (
            ".",
            r"\b(approx|est|vs|ca|prev|incl|excl|rev|ref|mr|ms|mrs|dr)\.",
            r"\1 ",
        ),
        (".", r"\b(?:([ap])\.(m)|(u)\.(s)|(i)\.(e))\.", r"\1\2\3\4\5\6"),
    ]
]
_SHORTCODE = re.compile(r"(?<!\w):([a-z][a-z0-9_+-]*|[+-]1):")
_LINE_START = re.compile(r"^ *(?:> (?![$\d])|#{1,6} )*([-*+] +(?=\S))?", re.MULTILINE)
_NUMBERED = re.compile(r"^ *(\d\d?)[.)] +(?=\S)", re.MULTILINE)
_EMPHASIS = str.maketrans({"*": "", "`": "", "_": " ", '"': " ", "\t": " ", "\r": ""})
_SPACES = re.compile("  +")


def normalise(text: str) -> str:
    """Struck text is dropped, list items start with ITEM, and table rows become list items."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    text = text.casefold()
    if ":" in text:
        text = _SHORTCODE.sub(lambda found: _EMOJI.get(found[1], " "), text)
    if "\n" in text or not text[:1].isalpha():
        text = _LINE_START.sub(lambda found: ITEM if found[1] else "", text)
    # A lone "46. That is all" is an answer, not a list.
    if "\n" in text and _NUMBERED.findall(text)[:2] == ["1", "2"]:
        text = _NUMBERED.sub(ITEM, text)
    for trigger, pattern, replacement in _REWRITES:
        if trigger in text:
            text = pattern.sub(replacement, text)
    text = text.translate(_EMPHASIS)
    if "|" in text:
        text = _unfold_tables(text)
    return _SPACES.sub(" ", text) if "  " in text else text


def _unfold_tables(text: str) -> str:
    """Put each column's heading before its cells, where it can mark them as drafts."""
    lines: list[str] = []
    headings: list[str] = []
    for line in text.split("\n"):
        if "|" not in line:
            headings = []
        elif lines and _RULE.fullmatch(line.strip()[:200]):
            headings = [cell[:_HEADING_WIDTH] for cell in _cells(lines.pop())]
            continue
        elif headings:
            cells = _cells(line)
            labels = headings[: len(cells)] + [""] * (len(cells) - len(headings))
            # A column of totals does not make each of its cells the grand total.
            pairs = zip(labels, cells, strict=True)
            line = ITEM + ", ".join(f"{a.replace('total', '')} {b}" for a, b in pairs)
        lines.append(line)
    return "\n".join(lines)


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().strip("|").split("|")]
