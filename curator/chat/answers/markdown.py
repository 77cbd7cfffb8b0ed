"""A post as Mattermost shows it: its text, what is struck or hidden, its links and its mentions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_BROADCASTS = ("all", "channel", "here")
_DEEPEST = 12
_MARKUP = re.compile(r"[*_`\[<&\\\n\r\0]|~~|^(?:[\s#>+-]|\d+[.)](?!\S))")
_MENTION = re.compile(r"(?<![^\W_])(?<!@)@(\w[\w.-]*)")
_BARE_LINK = re.compile(
    r"""(?<![a-z0-9])(?:[a-z]{2,20}://|www\d{0,3}\.|mailto:|tel:(?=[+\d]))[^\s<>]+
      | (?<![\w.@+-])[\w.+-]+(?:@[\w-]+\.[a-z]{2}|\.[a-z]{2,10}/)[^\s<>]*""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_LANGUAGE = re.compile(r"[^a-z]|.{13}")
_CELL_BORDER = re.compile(r"(?<!\\)\|")


@dataclass(slots=True)
class ShownLine:
    """One displayed line, without its struck text."""

    text: str = ""
    """A table row is its cells joined by ` | `."""
    marker: str = ""
    """The bullet or number of a list item, as written: `-`, `2.`."""
    cells: list[str] = field(default_factory=list)
    is_heading: bool = False
    """A `#` heading, or the first row of a table."""


@dataclass(slots=True)
class Rendered:
    """What a post holds. Raw HTML, comments and an unclosed `~~` are ordinary text."""

    lines: list[ShownLine] = field(default_factory=list)
    struck: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    """Code spans and blocks. They are displayed, so they are in `lines` too."""
    links: list[str] = field(default_factory=list)
    """The target of each link, and each address, even in code. A link's label is in `lines`."""
    images: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)
    """Written but not displayed: link titles, images' descriptions, reference definitions, what
    follows a fence's language, rows with surplus cells, and blocks nested too deeply to read."""
    mentions: list[str] = field(default_factory=list)
    """Whom it notifies, in lower case and without `@`. Struck text notifies, and code does not."""
    broadcasts: list[str] = field(default_factory=list)
    """Which of `all`, `channel` and `here` it notifies."""

    @property
    def text(self) -> str:
        """All that is displayed and not struck, with list markers: `42.` alone is a list."""
        return "\n".join(f"{line.marker} {line.text}".strip() for line in self.lines)


@lru_cache(maxsize=256)
def render(source: str) -> Rendered:
    """Read a post's Markdown. Callers share the result, so they leave it as it is."""
    post = Rendered()
    if not _MARKUP.search(source):
        post.lines.append(ShownLine(source.strip()))
        _note_addresses(post, source)
        return post
    lines = re.split(r"\r\n?|\n", source)
    definitions: dict[str, Any] = {}
    _read_blocks(post, _parser().parse(source, definitions), lines)
    for definition in (
        *definitions.get("references", {}).values(),
        *definitions.get("duplicate_refs", ()),
    ):
        post.hidden.append("\n".join(lines[slice(*definition["map"])]).strip())
    for code in post.code:
        _note_links(post, code)
    post.lines = [line for line in post.lines if line.text or line.marker]
    return post


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    options = {"html": False, "maxNesting": _DEEPEST}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def _read_blocks(post: Rendered, tokens: Sequence["Token"], source: list[str]) -> None:
    opened = ""
    for token in tokens:
        written = source[slice(*token.map)] if token.level >= _DEEPEST - 1 and token.map else []
        post.hidden += written if token.nesting == 1 else []
        if token.type == "list_item_open":
            post.lines.append(ShownLine(marker=token.info + token.markup))
        elif token.type == "tr_open" and token.map:
            post.lines.append(ShownLine(is_heading=opened == "thead_open"))
            row = source[token.map[0]]
        elif token.type == "tr_close":
            post.lines[-1].text = " | ".join(post.lines[-1].cells)
            if len(_CELL_BORDER.split(row.strip(" \t>").strip("|"))) > len(post.lines[-1].cells):
                post.hidden.append(row)
        elif token.type == "inline" and opened in ("th_open", "td_open"):
            post.lines[-1].cells.append("".join(_displayed(post, token)).strip())
        elif token.type == "inline":
            _add_lines(post, "".join(_displayed(post, token)), opened == "heading_open")
        elif token.type in ("fence", "code_block"):
            post.code.append(token.content)
            post.hidden += [token.info] if _NO_LANGUAGE.search(token.info.strip()) else []
            _add_lines(post, token.content, False)
        opened = token.type


def _add_lines(post: Rendered, text: str, is_heading: bool) -> None:
    lines = [ShownLine(line.strip(), is_heading=is_heading) for line in text.split("\n")]
    if post.lines and not post.lines[-1].text:
        lines[0].marker = post.lines.pop().marker
    post.lines += lines


def _displayed(post: Rendered, inline: "Token") -> Iterator[str]:
    """The pieces of a paragraph that stand. What else it holds is noted in `post`."""
    strikes = 0
    for token in inline.children or ():
        shown = ""
        if token.type == "text":
            shown = token.content
            _note_addresses(post, shown)
        elif token.type == "code_inline":
            shown = token.content
            post.code.append(shown)
        elif token.type in ("softbreak", "hardbreak"):
            shown = "\n"
        elif token.tag == "s":
            strikes += token.nesting
            yield " "  # The two sides of struck text are not one word.
        elif token.type == "link_open":
            post.links.append(str(token.attrs["href"]))
        elif token.type == "image":
            post.images.append(str(token.attrs["src"]))
            post.hidden += filter(None, [token.content])
        if title := token.attrs.get("title"):
            post.hidden.append(str(title))
        if not strikes:
            yield shown
        elif shown:
            post.struck.append(shown)


def _note_addresses(post: Rendered, text: str) -> None:
    """Note the people and the bare links in a run of ordinary text."""
    if "@" in text:
        for written in _MENTION.findall(text):
            name = written.lower().rstrip("._-")
            (post.broadcasts if name in _BROADCASTS else post.mentions).append(name)
    _note_links(post, text)


def _note_links(post: Rendered, text: str) -> None:
    if any(sign in text for sign in "/@:") or "www" in text.lower():
        post.links += (link.rstrip(".,;:!?)") for link in _BARE_LINK.findall(text))
