"""Rounds that creation asks for, in place of a grading. They earn no reward of their own."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from curator.swe.verifier.bench import GradingBench
from curator.swe.verifier.build_files import as_bytes, as_text
from curator.swe.verifier.places import PRIVATE
from curator.swe.verifier.reports import Result
from curator.swe.verifier.rounds import Round, Run
from curator.swe.verifier.spec import Cost

REQUEST = PRIVATE / "rounds.json"
FINDINGS = "findings.json"
START_WITHIN_SECONDS = 240
"""Later rounds are left for another container, so that none meets the verifier's time-out."""


@dataclass(frozen=True)
class Findings:
    runs: list[Run]
    writable: Sequence[str]
    rewritten: Sequence[str]

    @classmethod
    def from_json(cls, content: bytes) -> "Findings":
        fields = json.loads(content)
        return cls(**fields | {"runs": [_run(each) for each in fields["runs"]]})


def _run(fields: dict[str, Any]) -> Run:
    results = {test: Result(*row) for test, row in fields["results"].items()}
    fields.update(results=results, cost=Cost(**fields["cost"]))
    return Run(**fields)


def request(rounds: Sequence[Round]) -> bytes:
    return json.dumps([asdict(each) for each in rounds], default=as_text).encode()


def conduct(bench: GradingBench) -> bytes:
    """Run the requested rounds, up to the first after which the state is not fresh."""
    started = time.monotonic()
    for fields in json.loads(REQUEST.read_bytes()):
        files = {path: as_bytes(text) for path, text in fields["files"].items()}
        cost = fields["cost"] and Cost(**fields["cost"])
        bench.run(Round(**fields | {"files": files, "cost": cost}))
        bench.reset()
        if bench.rewritten or time.monotonic() > started + START_WITHIN_SECONDS:
            break
    return json.dumps(
        asdict(Findings(bench.runs, bench.writable, sorted(bench.rewritten)))
    ).encode()
