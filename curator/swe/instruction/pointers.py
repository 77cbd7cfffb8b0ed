"""References that lead a solver to the pull request, its issue or its commits."""

import re
from collections.abc import Sequence

_URL = (
    r"(?:https?://|\bgithub\.com/)[^\s<>()\[\]]{0,200}?"
    r"(?:/(?:pulls?|issues|commits?|compare|merge_requests|releases|discussions|advisories|blob)/"
    r"|\.(?:patch|diff)\b)(?:[^\s<>()\[\]]*[^\s<>()\[\].,;:])?"
)
_NUMBER = (
    r":(?:pr|pull|issue|gh\w*):`[^`]+`|\{(?:pr|pull|issue|gh\w*)\}`[^`]+`"
    r"|\b(?:(?:pull[ -]requests?|PRs?)[ _-]?#? ?|issues?[ _-]?(?:# ?|\d))\d+\b|\b(?:gh|bpo)-\d+\b"
    r"|\brefs/pull/\d+|\b[\w.-]{1,39}/[\w.-]{1,100}#\d+\b"
)
# These two can also be data, such as a colour or a checksum, so they count only outside code.
# A number such as 1e1000000 is no commit.
_BARE = (
    r"(?<![\w&'\"#])#[1-9]\d{0,5}\b|(?<=[a-z]{3})#[1-9]\d{1,5}\b"
    r"|(?<![\w#'\"/.-])(?![1-9]\d?e\d+\b)"
    r"(?=[0-9]{0,39}[a-f])(?=[a-f]{0,39}[0-9])[0-9a-f]{7,40}\b(?![.-]\w)"
)
_COMMIT = r"\bcommit\s+`?[0-9a-f]{7,40}\b`?"

REFERENCE = rf"(?:{_URL}|{_NUMBER}|{_COMMIT}|{_BARE})"
IN_CODE = re.compile(rf"{_URL}|{_NUMBER}|{_COMMIT}", re.IGNORECASE)
_ANYWHERE = re.compile(REFERENCE, re.IGNORECASE)
CODE = re.compile(r"^(`{3,}|~{3,}).*?^\1|`[^`\n]+`", re.M | re.S)


def pointers_in(text: str, commits: Sequence[str]) -> list[str]:
    """`commits` are the task's own commit ids, which are pointers wherever they stand."""
    found = IN_CODE.findall(text) + _ANYWHERE.findall(CODE.sub(" ", text))
    for word in re.findall(r"\b[0-9a-f]{7,40}\b", text):
        if any(commit.startswith(word) for commit in commits):
            found.append(word)
    return list(dict.fromkeys(found))
