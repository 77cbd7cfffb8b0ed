"""What a run of `curator create` was asked for."""

from dataclasses import dataclass
from pathlib import Path

from curator.llm import Backend


@dataclass(frozen=True)
class Options:
    output: Path
    limit: int | None = None
    min_source_files: int = 1
    max_source_files: int = 10
    repeats: int = 3
    workers: int = 2
    force: bool = False
    backend: Backend | None = None
