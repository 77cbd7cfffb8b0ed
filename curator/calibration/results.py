"""Results files: one JSON object a line, each a rollout."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal, NamedTuple

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from curator.contract import BadInput, CouldNotRun
from curator.files import MEBIBYTE, describe

MAX_LINE = 64 * MEBIBYTE
LONGEST_KEPT = 200_000
"""Characters of any one text, argument list or result in a stored transcript."""

_TRANSCRIPT_BEGINS = b', "prompt": '

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Values = dict[str, bool | int | float | str | None]
Ending = Literal["finished", "stopped", "budget", "context", "error"]


class RolloutSummary(BaseModel):
    """A rollout without its transcript. `passed` is None when it could not be run."""

    format: Literal[1] = 1
    task_id: Name
    template: Name
    difficulty: Annotated[Name, StringConstraints(to_upper=True)]
    backend: Name
    passed: bool | None
    reason: str = ""
    unmet: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    ending: Ending | None = None
    n_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    knobs: Values = Field(default_factory=dict)
    conditions: Values = Field(default_factory=dict)
    digest: str = ""
    grader: dict[str, str] = Field(default_factory=dict)
    rollout: int = 0
    id: str = ""


class LoggedCall(BaseModel):
    tool: str
    args: dict[str, Any]
    result: dict[str, Any]


class Turn(BaseModel):
    text: str = ""
    calls: list[LoggedCall] = []


class Rollout(RolloutSummary):
    prompt: str = ""
    transcript: list[Turn] = []


def results_files(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, or are in a named folder, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise BadInput(f"{path}: no such file or folder; `curator eval` writes results")
        inside = sorted(path.glob("[!.]*.[jJ][sS][oO][nN][lL]")) if path.is_dir() else [path]
        files |= {each.resolve(): each for each in inside}
    return list(files.values())


class ResultLine(NamedTuple):
    summary: RolloutSummary
    content: bytes
    place: str


def read_results(path: Path) -> Iterator[ResultLine]:
    """Each rollout of a file. A last line that a killed run tore is passed over."""
    with path.open("rb") as file:
        for number, line in enumerate(_lines(file), start=1):
            place = f"{path}: line {number}"
            if len(line) > MAX_LINE:
                raise BadInput(f"{place}: longer than the limit of {MAX_LINE // MEBIBYTE} MiB")
            try:
                yield ResultLine(RolloutSummary.model_validate_json(line), line, place)
            except ValidationError as error:
                if line.strip() and not _is_torn(line):
                    raise BadInput(f"{place}: {_cause(line, error)}") from None


def _lines(file: BinaryIO) -> Iterator[bytes]:
    while chunk := file.readline(MAX_LINE + 1):
        # Any line may have the mark, where files were joined.
        chunk = chunk.removeprefix(BOM_UTF8)
        if len(chunk) > MAX_LINE and (head := _without_transcript(chunk)):
            while chunk and not chunk.endswith(b"\n"):
                chunk = file.readline(MAX_LINE)
            chunk = head + chunk[-1:]
        yield from chunk.splitlines(keepends=True) if b"\r" in chunk else [chunk]


def _without_transcript(line: bytes) -> bytes:
    """The summary with which a line of ours begins, however long the rest of it is."""
    head, found, _ = line.partition(_TRANSCRIPT_BEGINS)
    return head + b"}" if found and head.startswith(b'{"format": ') else b""


def _is_torn(line: bytes) -> bool:
    if line.endswith((b"\n", b"\r")) or not line.startswith(b'{"format": '[: len(line)]):
        return False
    try:
        RolloutSummary.model_validate_json(line)
    except ValidationError as error:
        return "EOF while parsing" in error.errors()[0]["msg"]
    return False


def _cause(line: bytes, error: ValidationError) -> str:
    if b"\0" in line or line.decode(errors="ignore").encode() != line:
        return "not UTF-8; save it as UTF-8"
    return f"{describe(error)} (a results file holds one JSON object a line)"


@contextmanager
def appending(path: Path) -> Iterator[Callable[[Rollout], None]]:
    """Be the only writer of a results file, and carry on where the last one stopped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path.with_name(f".{path.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise CouldNotRun(f"{path}: another run is writing it") from None
    with lock, path.open("a+b") as file:

        def append(rollout: Rollout) -> None:
            line = json.dumps(_clipped(rollout), ensure_ascii=False)
            file.write(line.encode(errors="replace") + b"\n")
            file.flush()

        # A file that is not results is refused before anything in it is changed.
        for _ in read_results(path):
            pass
        _end_last_line(file)
        yield append


def _clipped(rollout: Rollout) -> dict[str, Any]:
    """The rollout as data, with only the start of anything huge that the model wrote."""
    data = rollout.model_dump()
    calls = (call for turn in data["transcript"] for call in turn["calls"])
    for part in (data, *data["transcript"], *calls):
        for key in part.keys() & {"reason", "text", "tool", "args", "result"}:
            if len(text := str(part[key])) > LONGEST_KEPT:
                cut = f"{text[:1000]}... ({len(text):,} characters)"
                part[key] = cut if isinstance(part[key], str) else {"cut short": cut}
    return data


def _end_last_line(file: BinaryIO) -> None:
    file.seek(0)
    last = b""
    for last in _lines(file):  # noqa: B007
        pass
    if last and _is_torn(last):
        file.truncate(file.tell() - len(last))
    elif last and not last.endswith(b"\n"):
        file.write(b"\n")
