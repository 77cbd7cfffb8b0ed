"""The names and signatures that the held tests need and the unfixed tree lacks."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from curator.swe.change.declarations import Declaration
from curator.swe.change.syntax import is_code
from curator.swe.instruction.checker.evidence import Evidence
from curator.swe.instruction.checker.texts import needed_errors, needed_texts
from curator.swe.instruction.checker.usage import Usage
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.writer.brief import NeededName, Needs

Required = tuple[str, ...] | None
"""The words that an instruction must hold for a declaration, or None if it is not needed."""


def find_needs(evidence: Evidence, usage: Usage) -> Needs:
    names: list[NeededName] = []
    shown_in: dict[tuple[str, str], str] = {}
    for file in sorted(evidence.fix, key=_stubs_last):
        found = _NeededDeclarations(file, usage, evidence)
        if found.is_a_needed_file():
            names.append(NeededName("", file.path, "", (PurePosixPath(file.path).stem,)))
        for each, required in found.declarations():
            # A header and its source file, or a module and its stub, say the same thing.
            path = "" if each.kind == "export" else file.path
            if not path or shown_in.setdefault((each.owner, each.name), path) == path:
                names.append(NeededName(each.signature, file.path, each.owner, required))
    names = _without_repeats(names)
    stated = {word for name in names for word in re.findall(r"\w+", name.signature)}
    names += _options(evidence, usage, stated)
    texts = [
        text for text in needed_texts(evidence, usage) if text.template.strip(".()") not in stated
    ]
    errors = [error for error in needed_errors(evidence, usage) if error not in stated]
    return Needs(tuple(names), tuple(texts), tuple(errors))


def _stubs_last(file: Revision) -> tuple[bool, bool]:
    kinds = file.conventions
    return file.path.endswith(kinds.stubs), not file.path.endswith(kinds.headers)


def _without_repeats(names: list[NeededName]) -> list[NeededName]:
    """A C++ member and its definition outside the class are one declaration."""
    unique: dict[tuple[str, str, str], NeededName] = {}
    for name in names:
        pattern = r"\b(extern|inline|static|virtual|override)\b|\w+::|=[^,)]*|\s"
        unique.setdefault((name.path, name.owner, re.sub(pattern, "", name.signature)), name)
    return list(unique.values())


class _NeededDeclarations:
    """Goes through the declarations of one file of the fix."""

    def __init__(self, file: Revision, usage: Usage, evidence: Evidence) -> None:
        self._file, self._usage, self._evidence = file, usage, evidence
        self._stem = PurePosixPath(file.path).stem
        self._typed = file.is_typed

    def is_a_needed_file(self) -> bool:
        is_new = is_code(self._file.path) and not self._file.before
        is_used = self._stem in self._usage.borrowed | self._usage.quoted
        return is_new and is_used and not self._evidence.has_name(self._stem)

    def declarations(self) -> Iterator[tuple[Declaration, tuple[str, ...]]]:
        before: dict[tuple[str, str, bool], list[Declaration]] = {}
        for each in self._file.old.declarations:
            before.setdefault((each.owner, each.name, each.local), []).append(each)
        for each in self._file.new.declarations:
            if each.kind == "parameter" or (each.local and each.kind in ("value", "export")):
                continue
            if not each.name.strip("_"):
                continue
            earlier = before.get((each.owner, each.name, each.local))
            required = self._changed(each, earlier) if earlier else self._added(each)
            if required is not None and not self._was_there(each):
                yield each, required

    def _was_there(self, each: Declaration) -> bool:
        """Macros can make a parser read the same text differently before and after."""
        if not self._file.conventions.headers:
            return False
        before, after = ("".join(text.split()) for text in (self._file.before, self._file.after))
        signature = "".join(each.signature.split())
        return 0 < after.count(signature) <= before.count(signature)

    def _is_used(self, each: Declaration) -> bool:
        if each.is_constructor or each.is_operator:
            return each.owner in self._usage.names
        return each.name in self._usage.borrowed

    def _added(self, each: Declaration) -> Required:
        usage, evidence = self._usage, self._evidence
        used = self._is_used(each)
        if not used and each.name not in usage.quoted:
            return None
        keywords = tuple(name for name in each.parameters if name in usage.keys)
        if each.kind == "export":
            return (
                (each.name,)
                if used and self._stem in self._file.conventions.front_modules
                else None
            )
        if each.kind == "impl":
            return (each.name,) if " for " in each.signature else None
        if each.is_constructor or each.is_operator:
            return keywords
        is_common = each.kind == "attribute" or (each.owner and re.fullmatch("[a-z]+", each.name))
        if is_common and not evidence.tree_is_whole:
            return None  # Code that we cannot see may well have a `run` or a `size` already.
        if not evidence.has_name(each.name):
            return (each.name, *keywords)
        # The tree has the word already, so the tests may well mean something else by it.
        if not used or each.local or each.kind == "attribute":
            return None
        if re.search(r"@Override|\b(private|override)\b", each.signature):
            return None
        if each.owner and each.owner not in usage.names and not evidence.has_name(each.owner):
            return None
        if self._typed or not each.owner:
            return (each.name, *keywords)
        return () if each.owner in usage.names or not evidence.declares(each.name) else None

    def _changed(self, each: Declaration, earlier: list[Declaration]) -> Required:
        if any(old.shape == each.shape for old in earlier) and self._typed:
            return None
        if each.kind == "impl":
            return () if " for " in each.signature and each.name in self._usage.names else None
        if each.kind != "function":
            return None
        known = {name for old in earlier for name in old.parameters}
        keywords = tuple(n for n in each.parameters if n not in known and n in self._usage.keys)
        if not self._is_used(each):
            return tuple(name for name in keywords if not self._evidence.has_name(name)) or None
        if keywords:
            return keywords
        if each.local or re.search(r"\bprivate\b", each.signature):
            return None
        if all(len(old.parameters) != len(each.parameters) for old in earlier):
            return (each.owner if each.is_constructor else each.name,) if self._typed else ()
        return () if self._typed else None


def _options(evidence: Evidence, usage: Usage, stated: set[str]) -> Iterator[NeededName]:
    """Keys that the tests pass or read and the fix only looks up: `options.strict`."""
    for file in evidence.fix if evidence.tree_is_whole else ():
        mentions = (*file.new.names, *file.new.strings)
        read = {text for text, row in mentions if row in file.new_rows} & usage.keys
        written = {text for text, row in file.new.keys if row in file.new_rows} & usage.borrowed
        for key in sorted((read | written) - stated):
            if key.isidentifier() and not evidence.has_name(key):
                stated.add(key)
                yield NeededName(key, file.path, "", (key,))
