"""Finds what a text gives away of the fix."""

import re
from collections.abc import Iterable, Iterator

from curator.swe.change.declarations import Declaration
from curator.swe.change.syntax import is_code
from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.writer.brief import Needs

_TOKEN = re.compile(r"\w+|[<>=!&|+*/:-]+|\S")
_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_COINED = re.compile(r"_|[a-z0-9][A-Z]")
# How prose names a case: `n < 0`, `strict=True`, `len(items)`.
_PLAIN_CASE = re.compile(
    r' [\w. ]+ (\( \w+ \)|([<>=!]+|is|is not) (- )?(\d+|none|true|false|null|nil|" .*")) ',
    re.IGNORECASE,
)
_NAME = re.compile(r"[*&]?[\w@./-]+")
_COLUMNS = re.compile(r'"?[A-Za-z_][\w .-]*"?(?:[,;\t|]"?[A-Za-z_][\w .-]*"?)+')
_KEY_ALONE = re.compile(r'[\s{\[]*"[^"]*":(?:[\[\]{}, ]|null|"")*')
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


def _is_offered(each: Declaration, file: Revision) -> bool:
    """Whether the language itself marks it as interface, which an instruction may ask for."""
    marked = file.conventions.public
    return bool(marked and not each.local and re.search(marked, f"{each.name} {each.signature}"))


def _is_a_given(line: str, text: str) -> bool:
    """Whether it is a field of the output whose numbers the prose lays down."""
    field = re.fullmatch(r'\s*"(\w+)": *\[([-\d., ]+)\],?', line)
    stated = field and re.search(rf"`{field[1]}`[^`.]*`\[([-\d., ]+)\]`", text)
    if not (field and stated):
        return False
    return len({re.sub(r"\.0+\b| ", "", numbers) for numbers in (field[2], stated[1])}) == 1


def _solving_rows(file: Revision) -> list[int]:
    """The new rows, less those of a data file that only give its format."""
    rows = sorted(file.new_rows)
    if is_code(file.path):
        return rows
    lines = file.new.code_lines
    rows = rows[1:] if rows[:1] == [0] and _COLUMNS.fullmatch(lines[0]) else rows
    return [row for row in rows if not _KEY_ALONE.fullmatch(lines[row])]


class Secrets:
    """The code and the names that only the fix holds."""

    def __init__(self, evidence: Evidence, needs: Needs) -> None:
        self._evidence = evidence
        added = [file.new.code_lines[row] for file in evidence.fix for row in _solving_rows(file)]
        self._added = _joined(added)
        self._lines = {_statement(line): line for line in added}
        self._before = "\n".join(file.before for file in evidence.fix)
        kept = {line.strip() for file in evidence.fix for line in file.new.code_lines}
        old_lines = (line for file in evidence.fix for line in file.old.code_lines)
        self._removed = _joined(line for line in old_lines if line.strip() not in kept)
        self._tested = _joined(
            file.new.code_lines[row] for file in evidence.tests for row in file.new_rows
        )
        self._held = _joined(line for file in evidence.tests for line in file.after.split("\n"))
        offered = (
            each.signature
            for file in evidence.fix
            for each in file.new.declarations
            if each.row in file.new_rows and _is_offered(each, file)
        )
        needed = (name.signature for name in needs.names)
        self._stated = _joined([*needed, *offered, *(text.template for text in needs.texts)])
        announced = _joined([*evidence.changelog, *(name.owner for name in needs.names)])
        public = {*self._stated.split(), *self._held.split()}
        public |= {word for word in announced.split() if not word.startswith("_")}
        self._public = public
        self._names = {
            each.name
            for file in evidence.fix
            for each in file.new.declarations
            if each.row in file.new_rows
            and each.kind != "export"
            and _COINED.search(each.name)
            and not re.fullmatch(r"_+|__\w+__", each.name)
            and (evidence.tree_is_whole or not each.local or each.name.startswith("_"))
        } - public

    def found_in(self, text: str) -> Iterator[str]:
        spaced = _spaced(re.sub(r"^[+>]", "", text, flags=re.M))
        for code, line in self._lines.items():
            is_held = code in spaced and not _is_a_given(line, text)
            if is_held and self._is_secret(code, self._before):
                yield f"holds a line of the fix: {line.strip()}"
        for span in dict.fromkeys(_CODE_SPAN.findall(text)):
            code = _spaced(span)
            is_plain = code in self._lines or _PLAIN_CASE.fullmatch(code) or _NAME.fullmatch(span)
            is_fair = is_plain or self._is_expected_value(span)
            if not is_fair and code in self._added and self._is_secret(code, self._evidence.code):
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

    def _is_expected_value(self, span: str) -> bool:
        """Whether it is a literal, such as a JSON body, of which the tests check every word."""
        is_literal = re.fullmatch(r'(?:"[^"]*"|[\s\d{}\[\]:,]|true|false|null)+', span)
        return bool(is_literal) and self._public.issuperset(re.findall(r"\w+", span))

    def _is_secret(self, code: str, known: str) -> bool:
        is_setting = re.fullmatch(r' " \w+ " : \w+ ', code)
        if is_setting or not _is_telling(code) or code in self._stated or code in self._held:
            return False
        anywhere = r"\s*".join(map(re.escape, code.split())).replace('"', "[\"']")
        return re.search(anywhere, known) is None

    def _is_the_edit(self, old: str, new: str) -> bool:
        """A value or name that the tests check is behaviour, however it is phrased."""
        is_behaviour = re.search(r"\w", new) and (new in self._tested or new in self._stated)
        return old in self._removed and new in self._added and not is_behaviour
