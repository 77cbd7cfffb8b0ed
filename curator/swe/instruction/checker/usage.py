"""What the new lines of the target tests refer to."""

import re
from collections.abc import Callable, Iterator, Sequence

from curator.swe.change.syntax import Outline, Token
from curator.swe.instruction.revision import Revision
from curator.swe.instruction.writer.demands import TargetDemand
from curator.swe.instruction.writer.parts import CodePart


class Usage:
    """`parts` are those of the held files, and `demands` those that are required."""

    def __init__(
        self, files: Sequence[Revision], parts: Sequence[CodePart], demands: Sequence[TargetDemand]
    ) -> None:
        required = {demand.test for demand in demands}
        run = {file.path: set(file.written_rows) for file in files}
        quoting = {file.path: set(file.written_rows) for file in files}
        for part in parts:
            file = part.source.file
            if part.is_import or (part.titles and part not in required):
                quoting[file.path].difference_update(part.rows)
            # A compiler wants the names of every test in a file, required or not.
            if part.titles and part not in required and not file.is_typed:
                run[file.path].difference_update(part.rows)

        def on(rows: dict[str, set[int]], kind: Callable[[Outline], list[Token]]) -> list[str]:
            return [text for file in files for text in _within(kind(file.new), rows[file.path])]

        self.strings = list(dict.fromkeys(on(quoting, lambda outline: outline.strings)))
        """Its texts, less the paths of imports."""
        self.checked_names = set(on(quoting, lambda outline: outline.names))
        self.keys = set(on(run, lambda outline: outline.keys))
        self.names = set(on(run, lambda outline: outline.names))
        # A name in a string is a use too: `mock.patch("pkg._helper")`, `getattr(x, "size")`.
        strings = on(run, lambda outline: outline.strings)
        paths = [text for text in strings if re.fullmatch(r"[\w./@<>-]+", text)]
        paths += [file.after for file in files if file.path.endswith(".sh")]
        self.quoted = {word for text in paths for word in re.findall(r"\w+", text)}
        own = {
            each.name
            for file in files
            for each in file.new.declarations
            if each.kind not in ("export", "attribute", "impl")
            and (each.local or not each.owner)
            and not each.signature.startswith("extern ")
        }
        members = {
            word
            for file in files
            for row in run[file.path]
            for word in re.findall(r"(?:\.|->|::)(\w+)", file.new.code_lines[row])
        }
        self.borrowed = (self.names - own) | (members & self.names) | self.keys
        """The names that the tests use and do not define themselves."""


def _within(tokens: list[Token], rows: set[int]) -> Iterator[str]:
    for text, row in tokens:
        if not rows.isdisjoint(range(row, row + text.count("\n") + 1)):
            yield text
