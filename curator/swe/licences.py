"""Names a repository's licence from the licence files in its root."""

import re
from collections.abc import Mapping

_FILE = re.compile(r"(un)?licen[cs]e[^/]*|copying[^/]*", re.IGNORECASE)
# Titles count only near the top of a file, because these licences mention one another.
_TITLES = {
    "AGPL-3.0": r"gnu affero general public license",
    "LGPL-3.0": r"gnu lesser general public license version 3",
    "LGPL-2.1": r"gnu lesser general public license version 2 1",
    "GPL-3.0": r"gnu general public license version 3",
    "GPL-2.0": r"gnu general public license version 2",
    "MPL-2.0": r"mozilla public license (version|v) 2",
    "EPL-2.0": r"eclipse public license v 2",
    "EPL-1.0": r"eclipse public license v 1",
    "Apache-2.0": r"apache license version 2",
    "BSL-1.0": r"boost software license",
    "CC0-1.0": r"cc0 1 0",
}
_TITLE_LENGTH = 500
_TERMS = {
    "JSON": r"shall be used for good not evil",
    "MIT": r"permission is hereby granted free of charge to any person obtaining a copy",
    "BSD-4-Clause": r"all advertising materials mentioning features",
    "BSD-3-Clause": r"redistribution and use in source and binary forms.*endorse or promote",
    "BSD-2-Clause": r"redistribution and use in source and binary forms",
    "ISC": r"for any purpose with or without fee is hereby granted provided",
    "Zlib": r"altered source versions must be plainly marked",
    "Unlicense": r"free and unencumbered software released into the public domain",
}


def licence_of(tree: Mapping[str, str]) -> str:
    """SPDX ids, joined by commas. NONE: there is no licence file. NOASSERTION: it is unknown."""
    found = {_identify(text) for path, text in tree.items() if _FILE.fullmatch(path)}
    return ", ".join(sorted(found)) or "NONE"


def _identify(text: str) -> str:
    words = " ".join(re.findall(r"[a-z0-9]+", text.lower()))
    if "commons clause" in words:
        return "NOASSERTION"
    for table, searched in ((_TITLES, words[:_TITLE_LENGTH]), (_TERMS, words)):
        for name, pattern in table.items():
            if re.search(pattern, searched):
                return name
    return "NOASSERTION"
