"""Parts a build file's change into what the fix needs and what only the tests need."""

import json
from collections.abc import Callable
from difflib import SequenceMatcher

from curator.swe.sources.git import Tree
from curator.swe.verifier.build_files import as_bytes, as_text

AboutTests = Callable[[str, str], bool]
"""Given a hunk's lines, and all the lines above it."""


def split_build_file(
    path: str, base: Tree, head: Tree, about_tests: AboutTests
) -> tuple[bytes, bytes] | None:
    """As `Language.split`. The held half is for `verifier.build_files.declare_tests`."""
    if path not in base or path not in head:
        return None
    old, new = (as_text(tree.read(path)).splitlines(keepends=True) for tree in (base, head))
    fixed: list[str] = []
    held: list[str] = []
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        was, now = old[old_from:old_to], new[new_from:new_to]
        is_held = kind != "equal" and about_tests("".join(was + now), "".join(new[:new_from]))
        fixed += was if is_held else now
        held += now if is_held else was
    if held == old:
        return None
    return as_bytes("".join(fixed)), json.dumps(["".join(old), "".join(held)]).encode()
