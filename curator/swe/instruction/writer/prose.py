"""Cleans what people wrote: templates, diffs, references and talk of the patch go."""

import re
import textwrap
from collections.abc import Callable, Iterator

from curator.swe.instruction.pointers import IN_CODE, REFERENCE
from curator.swe.instruction.wording import DEBRIS_LINE, TOOL_TAG, is_housekeeping, sentences

Judge = Callable[[str], bool]

TEXT_LIMIT = 65_536
"""GitHub's own limit for a body. The rest of a longer text is not read."""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_FENCE = re.compile(r"^ *(`{3,}|~{3,})[^\n`]*\n.*?(?:^ *\1|\Z)", re.M | re.S)
_HEADING = _pattern(r"\A(?:(#{1,6}) +(.+?)#*|\*\*([^*\n]+)\*\*:?|([A-Z][\w ]{1,24}):)\s*\Z")
_BULLET = r" *(?:[-*+]|\d+[.)]) +"
_DIFF = _pattern(r"\A *[`~]+ *(diff|patch|suggestion)|^ *(diff --git |@@ -\d|\+\+\+ b/)")
_UNWANTED_SECTION = _pattern(
    r"^\W*((pr |pull request |pre-?\w+ |\w+ )?check ?list|(the |proposed |suggested |possible )?"
    r"(fix|solution|patch|implementation( details| notes)?|approach)|how( it works)?|type of change"
    r"|test(s|ing| plan| coverage| results)?|verification|validation|how (has this been|to) test\w*"
    r"|related( issues?| prs?)?|references?|conflicts|files? changed|notes? (to|for) reviewers?"
    r"|environment|system info\w*|code of conduct|screenshots?)\W*$"
)
_NOISE_LINE = _pattern(
    rf"^(?:{_BULLET}\[[ x]\] .*|_?no response_?|[-=_*~^]{{3,}}|\[[^\]\n]+\]: \S+|#\t.*|\.\. _.*"
    rf"|[\w-]+-(?:by|id|session|with|to): .*|for more information, see .*|{DEBRIS_LINE}) *$"
)
_LEAD_IN = (
    r"(?:\b(?:fix(?:e[sd]|ing)?|(?:clos|resolv)(?:e[sd]?|ing)|refs?|references?|see(?: also)?|issue"
    r"|towards|addresses|relate[sd](?: to)?|part of|follow[- ]?up (?:to|of|on)|supersedes"
    r"|reported in|introduced (?:in|by)|in|from|by|since|for|of):? +(?:the )?(?:issue:? +)?)?"
)
_REFERENCES = _pattern(rf"{_LEAD_IN}<?{REFERENCE}>?(?:(?:,? +and +| ?[,/]? *)<?{REFERENCE}>?)*")
_MARKUP = [
    (_pattern(r"!\[[^\][]*\]\([^()]*\)|</?(?:img|details|summary|br|p|sub|sup)\b[^<>]*>"), ""),
    (_pattern(rf"\[([^\][]*)\]\({REFERENCE}\)"), r"\1"),
    (_pattern(rf"`({REFERENCE})(?: <[^>]*>)?`_+"), r"\1"),
    (_pattern(r"(?::(?:py:)?(?!pr|issue|pull|gh)\w+:|\{(?!pr|issue|pull|gh)\w+\})`[~!]?"), "`"),
    (_pattern(r"``([^`\n]+)``"), r"`\1`"),
    (_pattern(r"\(?\b(?:thanks(?: to)?|by|from|cc),? +\[?@[\w-]+\]?(?:\([^)]*\))?\)?"), ""),
    (_pattern(r"(?: -)? by \[[\w-]+\]\(https://github\.com/[\w-]+\)"), ""),
]
_LEFTOVERS = [
    (re.compile(r"(?<![\w`>])(?:\(\W{0,6}\)|\[[ ,]*\])"), ""),
    (re.compile(r" +(?=[.,;:)](?: |$))|^[ .,;:\u2013\u2014-]+(?: |$)|[,;] *(?=\)|$)"), ""),
    (re.compile(r"([.,;:])(?: *[.,;:](?!\.))+(?= |$)(?<!\.\.\.)"), r"\1"),
    (re.compile(r" {2,}"), " "),
]
_CODE_SPAN = re.compile(r"[:{]\w+[:}]`[^`]+`|(`[^`]+`)")
_CAUSE = re.compile(
    r",? (?:because|since|by \w+ing|so (?:we|I)|instead of \w+ing|rather than \w+ing)\b|; | \u2014 "
)
_EFFECT = re.compile(r"^This (?=caus|led to|leads to|result\w+ in)")
_REFERS_BACK = re.compile(r"(?:This|That|These|Those|It|They|The same|So|However|Also|Instead)\b")


def blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Headings, paragraphs and list items, each on one line, and (True) code as it stands."""
    start = 0
    for fence in _FENCE.finditer(text):
        yield from _unfenced(text[start : fence.start()])
        yield textwrap.dedent(fence[0]).rstrip(), True
        start = fence.end()
    yield from _unfenced(text[start:])


def _unfenced(text: str) -> Iterator[tuple[str, bool]]:
    text = _NOISE_LINE.sub("", TOOL_TAG.sub("", text))
    text = re.sub(r"^(#{1,6} .*|\*\*[^*\n]+\*\*:?)$", r"\n\1\n", text, flags=re.M)
    text = re.sub(r"(?<=:)\n(?= {2,}[^ *-]|\t)", "\n\n", text)
    for paragraph in re.split(r"\n(?:[ \t]*\n)+", text):
        paragraph = paragraph.strip("\n")
        is_listing = re.match(r" {2,}[^ ]|\t|>>> |\$ |\||Traceback", paragraph)
        if _DIFF.search(paragraph) or (is_listing and not re.match(_BULLET, paragraph)):
            yield f"```\n{textwrap.dedent(paragraph)}\n```", True
            continue
        for item in re.split(rf"\n(?={_BULLET})", paragraph):
            if item.strip():
                yield " ".join(item.split()), False


def clean(text: str, gives_away: Judge, is_wanted: Judge = bool) -> list[str]:
    """The blocks worth reading.

    A sentence or listing that `gives_away` the fix is left out, and so is what only continues it.
    Of the other sentences, those stay that `is_wanted` accepts.
    """
    text = re.sub(r"<!--.*?(-->|\Z)", "", text[:TEXT_LIMIT].replace("\r\n", "\n"), flags=re.S)
    kept: list[str] = []
    heading = ""
    unwanted_level = None
    lost_lead = False
    for block, is_code in blocks(text):
        if not is_code and (match := _HEADING.match(block)):
            level = len(match[1] or "#######")
            if unwanted_level is None or level <= unwanted_level:
                title = _clean_sentences(match[2] or match[3] or match[4], gives_away).rstrip(":")
                unwanted = _UNWANTED_SECTION.match(match[2] or match[3] or match[4])
                unwanted_level = level if unwanted else None
                heading = f"**{title}**" if title and not unwanted else ""
        elif unwanted_level is None:
            is_continued = is_code or re.match(_BULLET, block)
            if lost_lead and is_continued:
                continue
            lost_lead = False
            if not is_code:
                leads = block.endswith(":")
                lost_lead = leads and gives_away(sentences(block)[-1])
                block = _clean_sentences(block, gives_away, is_wanted)
            elif _DIFF.search(block) or gives_away(block):
                block = ""
                if kept and kept[-1].endswith(":"):
                    kept[-1] = kept[-1][:-1] + "."
            if block:
                kept += [heading] * bool(heading) + [IN_CODE.sub("", block)]
                heading = ""
    return kept


def _clean_sentences(block: str, gives_away: Judge, is_wanted: Judge = bool) -> str:
    bullet = re.match(_BULLET, block)
    block = block[bullet.end() :] if bullet else block
    for pattern, replacement in _MARKUP:
        block = pattern.sub(replacement, block)
    kept = []
    lost_last = False
    for sentence in map(_without_references, sentences(block)):
        part = _harmless_part(sentence, gives_away) if _is_prose(sentence) else ""
        part = _EFFECT.sub("The present behaviour ", part) if lost_last else part
        if part and is_wanted(part) and not (lost_last and _REFERS_BACK.match(part)):
            kept.append(part)
            lost_last = part != sentence
        else:
            lost_last = _is_prose(sentence)
    text = " ".join(kept)
    return f"- {text}" if bullet and text else text


def _is_prose(sentence: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}", sentence)) and not is_housekeeping(sentence)


def _harmless_part(sentence: str, gives_away: Judge) -> str:
    """People tend to give the symptom first, and the cause or the cure after it."""
    if not gives_away(sentence):
        return sentence
    symptom = _CAUSE.split(sentence, maxsplit=1)[0]
    is_whole = len(symptom.split()) >= 4 and symptom.count("`") % 2 == 0
    return f"{symptom}." if is_whole and not gives_away(symptom) else ""


def _without_references(sentence: str) -> str:
    """Code is set aside meanwhile, since `#123` or a hex string there is data."""
    sentence = sentence.replace("\0", "")
    spans = [span for span in _CODE_SPAN.findall(sentence) if span]
    plain = _CODE_SPAN.sub(lambda span: "`\0`" if span[1] else span[0], sentence)
    cleaned = _REFERENCES.sub("", plain)
    if cleaned == plain or cleaned.count("\0") != len(spans):
        return sentence
    for pattern, replacement in _LEFTOVERS:
        cleaned = pattern.sub(replacement, cleaned)
    return re.sub("`\0`", lambda _: spans.pop(0), cleaned).strip()
