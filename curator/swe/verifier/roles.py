"""What part a path plays. Creation and grading decide it with the same rules."""

import re
from typing import Literal, cast

Role = Literal["ignored", "tests", "config", "build", "source"]

Rules = dict[str, list[tuple[str, bool]]]
"""For each role, expressions and whether a match gives the role. The last match decides."""


def role_of(path: str, rules: Rules) -> Role:
    for role, patterns in rules.items():
        matches = (given for pattern, given in reversed(patterns) if re.search(pattern, path))
        if next(matches, False):
            return cast(Role, role)
    return "source"
