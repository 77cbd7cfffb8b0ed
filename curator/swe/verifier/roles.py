"""What part a path plays. Creation and grading decide it with the same rules."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Literal, get_args

Role = Literal["ignored", "tests", "config", "build", "source"]
ROLES: tuple[Role, ...] = get_args(Role)

Rules = dict[str, list[tuple[str, bool]]]
"""For each role, expressions and whether a match gives the role. The last match decides.

Two more keys serve `source_named_like_tests`: `surely_tests` and `imports`.
"""


def role_of(path: str, rules: Rules) -> Role:
    for role in ROLES:
        patterns = reversed(rules.get(role, []))
        if next((given for pattern, given in patterns if re.search(pattern, path)), False):
            return role
    return "source"


def may_be_source(path: str, rules: Rules) -> bool:
    """Whether it counts as a test only for a name that source can have too: `word_tests.py`."""
    narrower = {**rules, "tests": rules.get("surely_tests", rules["tests"])}
    return role_of(path, rules) == "tests" and role_of(path, narrower) == "source"


def source_named_like_tests(
    doubtful: Mapping[str, bytes], sources: Iterable[bytes], rules: Rules
) -> set[str]:
    """Those of `doubtful` that may be source, and that `sources` import, or import through them.

    Such a file can do nothing that the file which imports it could not do itself.
    """
    waiting = {path for path in doubtful if may_be_source(path, rules)}
    unread = list(sources) if waiting else []
    found = set()
    while unread:
        source = unread.pop()
        for path in [each for each in waiting if _imports(source, each, rules)]:
            waiting.remove(path)
            found.add(path)
            unread.append(doubtful[path])
    return found


def _imports(source: bytes, path: str, rules: Rules) -> bool:
    name = PurePosixPath(path).stem
    if name.encode(errors="replace") not in source:
        return False
    # Lines are cut short, so that an expression cannot be made slow.
    text = "\n".join(line[:500] for line in source.decode(errors="replace").splitlines())
    patterns = (each.replace("NAME", re.escape(name)) for each, _ in rules["imports"])
    return any(re.search(each, text, re.MULTILINE) for each in patterns)
