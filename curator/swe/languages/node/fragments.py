"""The part of a fragment of JavaScript or TypeScript that runs: no comments or types."""

import re
from pathlib import PurePosixPath

from curator.swe.languages.fragments import TYPE, c_like_code

TYPESCRIPT_TYPES = re.compile(
    r"^(?:import|export) type \{[^}]*\}.*|^(?:export )?type \w+.*=.*[^{(|&=\n]$"
    r"|^(?:export )?(?:interface \w+.*|type \w+.*= )\{(?:\n(?: .*)?$)*(?:\n\};?)?"
    rf"|^\s*(?:readonly )?\w+\??: {TYPE};$|(?<=[\w)])\??: {TYPE}(?= *[=,);{{])| as {TYPE}",
    re.MULTILINE,
)


def running_code(path: str, text: str) -> str:
    if re.search(r"\.d\.[cm]?ts$", path):
        return ""
    return c_like_code(text, TYPESCRIPT_TYPES if "ts" in PurePosixPath(path).suffix else None)
