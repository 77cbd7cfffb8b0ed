"""What a task's tests/spec.json holds."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from curator.swe.verifier.roles import Rules


@dataclass(frozen=True)
class Cost:
    """Time that a busy machine does not stretch."""

    cpu_seconds: float = 0.0
    idle_seconds: float = 0.0
    """While no thread ran or waited for a processor."""

    @property
    def seconds(self) -> float:
        return self.cpu_seconds + self.idle_seconds


@dataclass(frozen=True)
class Part:
    """A piece of the project's suite. It always runs whole, as it was measured."""

    units: Sequence[str]
    tests: Sequence[str] = ()
    """Those that have to pass."""
    cost: Cost = Cost()
    homes: Mapping[str, str] = field(default_factory=dict)
    """The source file of each test that the solver is free to rewrite, such as a doctest."""


@dataclass(frozen=True)
class Spec:
    format: int = 2
    verifier: str = ""
    """The package that holds the language's driver."""

    roles: Rules = field(default_factory=dict)
    open_build_files: Sequence[str] = ()
    held: Mapping[str, str] = field(default_factory=dict)
    """The git mode of each file under held/, or of a deletion."""
    inline: Sequence[str] = ()

    # These come from the language's `TestPlan`, which describes them.
    near: Sequence[str] = ()
    command: str = ""
    build: str = ""
    compile_seconds: int = 0
    variables: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    rebuilt: Sequence[str] = ()
    tolerated: Sequence[str] = ()

    clock: str = ""
    """The moment at which the tests' clock starts, in ISO format."""
    writable: Sequence[str] = ()
    """The places that the tests can write to. Looked for if empty."""
    rewritten: Sequence[str] = ()
    """Files of the image that the tests change, and that are therefore copied beforehand."""
    skip: Sequence[str] = ()
    """Tests that hang, crash or take long to fail even with the fix."""

    fail_to_pass: Sequence[str] = ()
    alone: bool = True
    """Whether the targets pass without the tests around them."""
    target_cost: Cost | None = None
    parts: Sequence[Part] = ()
    sensitive: Sequence[str] = ()
    """Pass-to-pass tests that failed under load."""

    reach: Sequence[str] | None = None
    """The capabilities that the reference fix opens. None turns the reach check off."""
    decoys: Any = None
    varied: Any = None
    undecoyed: Sequence[str] | None = None
    """The targets beside which tests are planted. All of them if None."""

    @property
    def pass_to_pass(self) -> list[str]:
        return [test for part in self.parts for test in part.tests]

    @property
    def plant_beside(self) -> list[str]:
        wanted = self.fail_to_pass if self.undecoyed is None else self.undecoyed
        return sorted(set(wanted) & set(self.fail_to_pass))

    def to_json(self) -> bytes:
        """Other readers find the pass-to-pass tests in one list. A part has only their number."""
        fields: dict[str, Any] = asdict(self) | {"pass_to_pass": self.pass_to_pass}
        fields["parts"] = [part | {"tests": len(part["tests"])} for part in fields["parts"]]
        return json.dumps(fields, indent=1).encode() + b"\n"

    @classmethod
    def from_json(cls, content: bytes) -> "Spec":
        fields = json.loads(content)
        named, parts = iter(fields.pop("pass_to_pass")), []
        for part in fields["parts"]:
            tests = [next(named) for _ in range(part["tests"])]
            parts.append(Part(part["units"], tests, Cost(**part["cost"]), part["homes"]))
        cost = fields["target_cost"] and Cost(**fields["target_cost"])
        return cls(**fields | {"parts": parts, "target_cost": cost})
