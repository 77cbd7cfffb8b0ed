"""Finds what a text gives away of the fix."""

import re
from collections.abc import Iterable, Iterator

from curator.swe.change.declarations import Declaration
from curator.swe.instruction.brief import Needs
from curator.swe.instruction.evidence import Evidence

_TOKEN = re.compile(r"\w+|[<>=!&|+*/:-]+|\S")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_COINED = re.compile(r"_|[a-z0-9][A-Z]")
# How prose names a case: `n < 0`, `strict=True`, `len(items)`.
_PLAIN_CASE = re.compile(
    r' [\w. ]+ (\( \w+ \)|([<>=!]+|is|is not) (- )?(\d+|none|true|false|null|nil|" .*")) ',
    re.IGNORECASE,
)
_NAME = re.compile(r"[\w@./-]+")
_SWAP = re.compile(
    r"\b(?:chang|replac|swap|switch)\w*\b[^`.]{0,80}`{1,2}([^`]{1,200})`{1,2}[^`.]{0,30}?\b(?:to|with|by|for)\b"
    r"[^`.]{0,12}`{1,2}([^`]{1,200})`|\bus(?:e|es|ing)\b[^`.]{0,80}`{1,2}([^`]{1,200})`{1,2}[^`.]{0,30}?"
    r"\b(?:instead of|rather than)\b[^`.]{0,12}`{1,2}([^`]{1,200})`",
    re.IGNORECASE,
)


def _spaced(text: str) -> str:
    """Code as tokens between single spaces, so that layout and quote style do not count."""
    return " " + " ".join(_TOKEN.findall(text.replace("'", '"'))) + " "


def _joined(lines: Iterable[str]) -> str:
    return "\n".join(map(_spaced, lines))


def _is_telling(code: str) -> bool:
    """Longer than what prose or chance would produce."""
    tokens, words = code.split(), re.findall(r"\w+", code)
    has_operator = any(not token[0].isalnum() and token[0] not in '_.,"' for token in tokens)
    return len(words) >= 2 and len(tokens) >= (3 if has_operator else 6)


def _statement(line: str) -> str:
    """A line without its ending, unless only that tells `if not items:` from prose."""
    bare = _spaced(line.strip().rstrip(";:,{ ").lstrip("} "))
    return _spaced(line) if re.match(" (if|elif|while) ", bare) and not _is_telling(bare) else bare


def _is_offered(each: Declaration, path: str) -> bool:
    """Whether the language itself marks it as interface, which an instruction may ask for."""
    if each.local:
        return False
    if path.endswith(".go"):
        return each.name[0].isupper()
    is_variant = path.endswith(".rs") and each.owner != "" and each.name[0].isupper()
    return is_variant or bool(re.search(r"\b(pub|public) ", each.signature))


class Secrets:
    """The code and the names that only the fix holds."""

    def __init__(self, evidence: Evidence, needs: Needs) -> None:
        self._evidence = evidence
        added = [edit.new.code_lines[row] for edit in evidence.fix for row in sorted(edit.new_rows)]
        self._added = _joined(added)
        self._lines = {_statement(line): line for line in added}
        self._before = "\n".join(edit.before for edit in evidence.fix)
        kept = {line.strip() for edit in evidence.fix for line in edit.new.code_lines}
        old_lines = (line for edit in evidence.fix for line in edit.old.code_lines)
        self._removed = _joined(line for line in old_lines if line.strip() not in kept)
        self._tested = _joined(
            edit.new.code_lines[row] for edit in evidence.tests for row in edit.new_rows
        )
        offered = (
            each.signature
            for edit in evidence.fix
            for each in edit.new.declarations
            if each.row in edit.new_rows and _is_offered(each, edit.path)
        )
        needed = (name.signature for name in needs.names)
        self._stated = _joined([*needed, *offered, *(text.example for text in needs.texts)])
        announced = _joined([*evidence.changelog, *(name.owner for name in needs.names)])
        public = {*self._stated.split(), *self._tested.split()}
        public |= {word for word in announced.split() if not word.startswith("_")}
        self._public = public
        self._names = {
            each.name
            for edit in evidence.fix
            for each in edit.new.declarations
            if each.row in edit.new_rows
            and each.kind != "export"
            and _COINED.search(each.name)
            and not re.fullmatch(r"_+|__\w+__", each.name)
            and (evidence.tree_is_whole or not each.local or each.name.startswith("_"))
        } - public

    def found_in(self, text: str) -> Iterator[str]:
        spaced = _spaced(re.sub(r"^[+>]", "", text, flags=re.M))
        for code, line in self._lines.items():
            if code in spaced and self._is_secret(code, self._before):
                yield f"holds a line of the fix: {line.strip()}"
        for span in dict.fromkeys(_CODE_SPAN.findall(text)):
            code = _spaced(span)
            is_plain = code in self._lines or _PLAIN_CASE.fullmatch(code) or _NAME.fullmatch(span)
            if not is_plain and code in self._added and self._is_secret(code, self._evidence.code):
                yield f"holds code that only the fix has: {span}"
        for name in sorted(self._names.intersection(spaced.split())):
            if not self._evidence.has_name(name):
                yield f"names {name}, which is private to the fix"
        for swap in _SWAP.finditer(text):
            old, new = (swap[1], swap[2]) if swap[1] else (swap[4], swap[3])
            if self._is_the_edit(_spaced(old.removesuffix("()")), _spaced(new.removesuffix("()"))):
                yield f"dictates the edit from {old} to {new}"

    def names_internals(self, text: str) -> bool:
        """Whether a text names private code, which hints at the patch even if it is not new."""
        return not self._public.issuperset(re.findall(r"(?<![\w*])_[A-Z]?[a-z]\w*[^\W_]\b", text))

    def _is_secret(self, code: str, known: str) -> bool:
        is_setting = re.fullmatch(r' " \w+ " : \w+ ', code)
        if is_setting or not _is_telling(code) or code in self._stated or code in self._tested:
            return False
        anywhere = r"\s*".join(map(re.escape, code.split())).replace('"', "[\"']")
        return re.search(anywhere, known) is None

    def _is_the_edit(self, old: str, new: str) -> bool:
        """A value or name that the tests check is behaviour, however it is phrased."""
        is_behaviour = re.search(r"\w", new) and (new in self._tested or new in self._stated)
        return old in self._removed and new in self._added and not is_behaviour
