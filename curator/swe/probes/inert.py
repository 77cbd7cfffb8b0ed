"""Whether a hunk changes only comments, docs or types, which no test could be expected to miss.

A hunk is all there is to go by: a task made elsewhere has its tree only in its image.
"""

import re

from curator.swe.change.patch import Hunk
from curator.swe.change.paths import is_product
from curator.swe.languages.fragments import without
from curator.swe.probes.code import mutation_for

HASH_COMMENTS = re.compile(r"(\.(toml|cfg|ini|ya?ml|sh|cmake|mk)|Makefile|CMakeLists\.txt)$")


def is_inert(path: str, hunk: Hunk) -> bool:
    sides = hunk.side("-"), hunk.side("+")
    return not is_product(path) or _running(path, sides[0]) == _running(path, sides[1])


def _running(path: str, text: str) -> object:
    if mutation := mutation_for(path):
        return mutation.running_code(path, text)
    return (without("#.*", text) if HASH_COMMENTS.search(path) else text).split()
