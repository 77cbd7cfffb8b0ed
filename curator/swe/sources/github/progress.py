"""A language's candidate list, and the record that lets a run go on where another stopped."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from curator.contract import BadInput
from curator.files import parse_json, read_bytes, read_text, validate, write_atomically
from curator.swe.sources.github.candidates import LIST_LIMIT, BadLine, PullId, read_candidates


class _Record(BaseModel):
    format: Literal[1] = 1
    rules: dict[str, float] = {}
    examined: list[str] = []
    """Ids of the repositories that `rules` were applied to."""
    ids: dict[str, str] = {}
    """Each repository's id by its name in the list, in lower case. An id outlives a rename."""


class CandidateList:
    """The list only ever grows, and is replaced whole. The caller holds the language's lock."""

    def __init__(self, folder: Path, language: str, rules: Mapping[str, float]) -> None:
        self.path = folder / f"{language}_pr_ids.txt"
        self._record_path = folder / "progress" / f"{language}.resume.json"
        record = _Record()
        if self._record_path.exists():
            content = parse_json(read_bytes(self._record_path), self._record_path)
            record = validate(_Record, content, self._record_path)
        self._rules, self._ids = dict(rules), record.ids
        self.numbers: dict[str, set[int]] = {}
        """The listed pull requests, by repository id where it is known and else by name."""
        for entry in read_candidates(self.path) if self.path.exists() else ():
            if isinstance(entry, BadLine):
                raise BadInput(f"{entry.place}: {entry.cause}")
            name = entry.repository.lower()
            self.numbers.setdefault(self._ids.get(name, name), set()).add(entry.number)
        # A repository whose lines were deleted from the list is due again.
        emptied = set(self._ids.values()) - set(self.numbers)
        self.examined = set(record.examined if record.rules == self._rules else ()) - emptied

    def __len__(self) -> int:
        return sum(map(len, self.numbers.values()))

    def unidentified(self) -> list[str]:
        known = set(self._ids.values())
        return [name for name in self.numbers if name not in known]

    def identify(self, name: str, repository_id: str) -> None:
        self._ids[name.lower()] = repository_id
        numbers = self.numbers.pop(name.lower(), set())
        self.numbers.setdefault(repository_id, set()).update(numbers)

    def add(self, examined: Iterable[tuple[str, str, list[int]]]) -> None:
        """Takes each repository's id, name and new pull requests."""
        lines = []
        for repository_id, name, numbers in examined:
            self.examined.add(repository_id)
            if numbers:
                self.identify(name, repository_id)
                self.numbers[repository_id].update(numbers)
                lines += [f"{PullId(name, number)}\n" for number in numbers]
        if lines or not self.path.exists():
            old = read_text(self.path, LIST_LIMIT).splitlines() if self.path.exists() else []
            write_atomically(self.path, "".join([*(f"{line}\n" for line in old), *lines]))
        record = _Record(rules=self._rules, examined=sorted(self.examined), ids=self._ids)
        write_atomically(self._record_path, json.dumps(dict(record)))
