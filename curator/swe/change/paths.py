"""What a path is, in any language.

Whether it is a test or a build file is for its language to say, in `Language.paths`.
"""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from curator.swe.change.syntax import is_code, outline

__all__ = [
    "fixture_folder",
    "is_changelog",
    "is_code",
    "is_fixture",
    "is_needed_by",
    "is_product",
    "is_prose",
]

_PROSE = re.compile(
    r"\.(md|mdx|rst|adoc|markdown|rdoc|textile)$"
    r"|(^|/)(readme|licen[cs]e|copying|authors|contribut(ors|ing))([-_][\w-]*)?(\.txt)?$",
    re.IGNORECASE,
)
_TEXT_SUFFIX = r"(\.(md|mdx|rst|adoc|markdown|rdoc|textile|txt|xml))?$"
_CHANGELOG = re.compile(
    r"(^|/)(change_?logs?|release[-_ ]?notes|whats_?new|\.changeset|newsfragments|unreleased)"
    r"([-_.][\w.-]*)?(/|$)"
    # A product may have a part called history or news, so there the file has to look like a note.
    rf"|(^|/)(changes|history|news)([-_][\w-]*|[-_.][\d.x]+)?{_TEXT_SUFFIX}"
    rf"|(^|/)(changes|history|news)(\.d)?/([^/]+/)?([\w-]+{_TEXT_SUFFIX}|[\d+][^/]*$)",
    re.IGNORECASE,
)
# Deeper down these words name packages, as in com/example/.
_BESIDE_THE_PRODUCT = re.compile(
    r"^((packages|crates|apps|modules)/[^/]+/)?_?(docs?|examples?|samples|bench(es|marks?)?)/"
    r"|(^|/)(\.[^/]|testdata/)|\.lock$|-lock\.(json|yaml)$|(^|/)go\.sum$",
    re.IGNORECASE,
)
_FIXTURE_FOLDER = re.compile(
    r"(?:^|/)_*(?:test[-_]?data|fixtures|samples|examples)_*(?=/)", re.IGNORECASE
)


def is_changelog(path: str) -> bool:
    return not is_code(path) and bool(_CHANGELOG.search(path))


def is_prose(path: str) -> bool:
    """Whether it is written for people to read."""
    return is_changelog(path) or bool(_PROSE.search(path))


def is_product(path: str) -> bool:
    """Whether it can change what the project does: prose, examples and lock files cannot."""
    return not (is_prose(path) or _BESIDE_THE_PRODUCT.search(path))


def fixture_folder(path: str) -> PurePosixPath | None:
    """The outermost folder above a file that has a name under which tests' inputs are kept."""
    match = _FIXTURE_FOLDER.search(path)
    return PurePosixPath(path[: match.end()]) if match else None


def is_fixture(path: str, files: Mapping[str, bytes]) -> bool:
    """Whether it is data that only tests read. `files` are the fixed ones, without the tests."""
    return bool(fixture_folder(path)) and not is_code(path) and not is_needed_by(files, path)


def is_needed_by(files: Mapping[str, bytes], path: str) -> bool:
    """Whether the product's code quotes the name of a file, or of the fixture folder above it."""
    name, folder = PurePosixPath(path).name, fixture_folder(path)
    for user, content in files.items():
        if not (is_code(user) and is_product(user)) or fixture_folder(user) == folder:
            continue
        # A script at the top, such as setup.py, names the folders there only to leave them out.
        above = folder.name if folder and "/" in f"{user}{folder}" else name
        text = content.decode(errors="replace")
        for quoted in _quoted_paths(user, text) if name in text or above in text else ():
            is_one_file = re.search(r"/[\w-]+\.\w+$", quoted)
            if name in quoted.split("/") or (above in re.split("[/.]", quoted) and not is_one_file):
                return True
    return False


def _quoted_paths(path: str, code: str) -> list[str]:
    """Strings that are no sentences, and the arguments of directives such as `//go:embed`."""
    found = outline(path, code)
    directives = (each.text for each in found.comments if re.match(r"//\w+:", each.text))
    strings = [each.text for each in found.strings if each.text.count(" ") < 2]
    return strings + [word for directive in directives for word in directive.split()]
