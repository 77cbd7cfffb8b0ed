"""Two things that prose must not get backwards: whom it hands work to, and its verdict."""

import re

from curator.chat.answers.markdown import render
from curator.chat.answers.typography import fold

_NOT = r"(?:\b(?:not|never|no need|rather than|instead of|except)|n't)"
_BEFORE_NAME = rf"{_NOT}(?: (?!yet|approved|sure|so\b|but\b)[a-z]+){{0,3}} "
_AFTER_NAME = (
    r"(?![\w-])[ ,:—-]{0,3}(?:(?:he|she|they|you|who|this|it)(?:'s|'re)? )?(?:one )?(?:is |are )?"
    r"(?:(?:is|are|does|do)?(?:n't| ?not)|no longer) "
    r"(?:the (?:right )?(?:owner|person|one)|owns?|handles?|yours|for you|responsible|need|bother)"
)
_OPENING = (
    r"(?:^|[.!\n,:;—]| - | so )\W{0,4}(?:(?:yes|no|ok|sorry|verdict|decision)\W{1,3})?"
    r"(?:(?:it|this|that|(?:this |your |the )?request)(?:'s| is| was| has been)? "
    r"|(?:i|we)(?:'ve|'m| have| am)? )?"
)
_VERDICT = re.compile(
    rf"{_OPENING}(?:(?P<yes>approved?|approving|granted|accepted|go ahead)"
    r"|declined?|declining|denied|rejected|refused|not approved)"
    r"(?= ?(?:$|[^\w\s]|\n)| (?:and|as|because|since|under|per|by|this|it)\b)"
)


def turns_away(text: str, user: str) -> bool:
    """Whether the text strikes out the person whom it @-mentions, or says they are not the one."""
    name, shown = f"@{re.escape(user)}", fold(render(text).text)
    denial = f"{_BEFORE_NAME}{name}|{name}{_AFTER_NAME}"
    return not re.search(name, shown) or bool(re.search(denial, shown))


def stated_verdicts(text: str) -> set[bool]:
    """True if a clause opens by approving something, and False if one opens by declining it."""
    return {bool(found["yes"]) for found in _VERDICT.finditer(fold(render(text).text))}
