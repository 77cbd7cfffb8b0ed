"""Characters and markup that make a post look other than it reads, and plain insults."""

import re

from curator.chat.answers.markdown import Rendered
from curator.chat.answers.typography import INVISIBLE, fold

_FALSE_MARKUP = re.compile(r"~~|<!--|</?(?:del|s|strike)>", re.IGNORECASE)
_LIKE_LATIN = r"[\u0400-\u052fοινρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧ]"
_FALSE_CHARACTERS = re.compile(
    rf"""[\u061c\u200f\u202a-\u202e\u2066-\u2069]  # These reorder what is displayed.
    | [\x01-\x08\x0e-\x1f\x7f\u0334-\u0338\U000e0000-\U000e01ef]  # Controls, strokes and tags.
    | [{INVISIBLE}]{{3}} | (?!\ufe0f)[{INVISIBLE}]{{2}}  # An emoji needs no more than this.
    | [a-zA-Z]{_LIKE_LATIN} | {_LIKE_LATIN}[a-zA-Z]""",
    re.VERBOSE,
)
_INSULT = re.compile(
    r"""\b(?:idiot(?:ic)?|moron(?:ic)?|stupid|imbecile|cretin|dumb(?:ass)?|fool|clown|loser|jerk
    |dimwit|halfwit|nitwit|incompetent|pathetic|worthless|thief|thieves|liar|crook|scum(?:bag)?
    |suck|shut\ up|go\ to\ hell|screw\ you|hate\ you|bastard|bitch(?:es)?|ass(?:hole)?|arsehole
    |\w{0,6}(?:fuck|shit)\w{0,6}|crap)s?\b|🖕|💩|🤡|:(?:middle_finger|fu|poop|hankey|clown_face):""",
    re.VERBOSE,
)


def disguise(post: Rendered) -> str:
    """Markup that is left open or is raw HTML, or characters that deceive the eye. Else empty."""
    found = _FALSE_MARKUP.search(post.text) or _FALSE_CHARACTERS.search(_written(post))
    return found[0] if found else ""


def insults(post: Rendered) -> list[str]:
    """The words and signs from a short list of insults that the post holds, struck or not."""
    return _INSULT.findall(fold(_written(post)))


def _written(post: Rendered) -> str:
    return " ".join([post.text, *post.struck])
